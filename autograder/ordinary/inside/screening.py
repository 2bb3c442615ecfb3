"""Call one test's function directly, for the search, which tries thousands of edited programs.

Nothing here is a verdict: real pytest proves whatever the search finds.
"""

import io
import os
import sys
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from autograder.ordinary.inside.doctests import doctest_module
from autograder.ordinary.inside.pytest_session import bare_config
from autograder.ordinary.inside.recorder import Recorder
from autograder.sandbox.inside import stack
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import Packer

FIXTURES = ("capsys", "monkeypatch")  # all that can be had without pytest's runner
FOLDER = "<tests>/"


class TestModules:
    """Imports test files from their text, afresh for each program but compiled only once."""

    def __init__(self) -> None:
        self.recorder = Recorder(())
        self.sources: dict[str, str] = {}
        # By name and text, since a file has its hidden tests in one stage and not in another.
        self._code: dict[tuple[str, str], CodeType] = {}
        self._imported: list[str] = []
        self._configured: set[str] = set()

    def configure(self) -> None:
        """Call each conftest.py's pytest_configure once, as tests may rely on what it sets."""
        for file, source in self.sources.items():
            is_conftest = os.path.basename(file) == "conftest.py"
            if is_conftest and "pytest_configure" in source and file not in self._configured:
                self._configured.add(file)
                config = bare_config("--assert=plain")
                conftest = self.load(file)
                config.pluginmanager.register(conftest)  # which adds its options
                conftest.pytest_configure(config)

    def forget(self) -> None:
        """Drop the modules, which hold the last program's functions."""
        while self._imported:
            sys.modules.pop(self._imported.pop(), None)

    def load(self, file: str) -> ModuleType:
        """Return a new module for a test file."""
        if not file.endswith(".py"):
            return doctest_module(self.sources[file], file)
        module = ModuleType(file.removesuffix(".py").replace("/", "."))
        module.__package__ = module.__name__.rpartition(".")[0]
        sys.modules[module.__name__] = module
        self._run(file, module)
        return module

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Return the spec of a helper of the tests', as a finder on sys.meta_path does."""
        stem = "/" + name.replace(".", "/")
        for ending in (".py", "/__init__.py"):
            for file in self.sources:
                if f"/{file}".endswith(stem + ending):
                    return ModuleSpec(name, self, origin=file, is_package=ending != ".py")  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave that to Python."""

    def exec_module(self, module: ModuleType) -> None:
        """Run a helper's file."""
        assert module.__spec__
        self._run(str(module.__spec__.origin), module)

    def _run(self, file: str, module: ModuleType) -> None:
        source = self.sources[file]
        if (file, source) not in self._code:
            tree = self.recorder.rewrite(source, FOLDER + file, calls=False)
            self._code[file, source] = compile(tree, FOLDER + file, "exec", dont_inherit=True)
        self._imported.append(module.__name__)
        module.__file__ = file
        exec(self._code[file, source], vars(module))


def serve(case: Any, body: dict[str, Any]) -> None:
    """Run the test `body["key"]` of `body["sources"]`, and reply with whether it passed."""
    modules = _test_modules()
    modules.sources = body["sources"]
    modules.forget()
    modules.recorder.reset()
    for name in body["libraries"]:  # before the clock starts
        __import__(name)
    # A test may find its data by a path that leads through its own folder.
    for folder in {os.path.dirname(file) for file in modules.sources} - {""}:
        os.makedirs(folder, exist_ok=True)
    modules.configure()
    case.loaded()
    failures: list[BaseException] = []

    def run_test() -> None:
        try:
            _call_test(modules, body["key"])
        except BaseException as error:
            is_assertion = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
            if not is_assertion or stack.frames_of(error):
                raise
            failures.append(error)

    case.console.reset([], spare_reads=0)
    case.start(1)
    reply = case.run(run_test)
    reply.update(case.finish())
    passed = reply["ending"] is Ending.RETURNED and not failures
    reply["seen"] = {"passed": passed, "checks": max(modules.recorder.assertions - 1, 0)}
    assertion = modules.recorder.failed_assertion(failures[0]) if failures else None
    if assertion:
        reply["args"] = [Packer(2000).pack(value) for value in assertion.values]
    case.send(reply)


def _test_modules() -> TestModules:
    for finder in sys.meta_path:
        if isinstance(finder, TestModules):
            return finder
    modules = TestModules()
    sys.meta_path.append(modules)
    return modules


def _call_test(modules: TestModules, key: str) -> None:
    path, _, number = key.rpartition("#")
    file, *classes, name = path.split("::")
    usual = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), io.StringIO(), io.StringIO()
    try:
        owner: Any = modules.load(file)
        for each in classes:
            owner = getattr(owner, each)
        if hasattr(owner, "assertEqual"):
            _run_unittest(owner, name)
        else:
            _run_function(owner() if classes else owner, name, int(number))
    finally:
        sys.stdin, sys.stdout, sys.stderr = usual


def _run_unittest(test_class: Any, name: str) -> None:
    test = test_class(name)
    test_class.setUpClass()
    try:
        test.debug()
    finally:
        test.doCleanups()
        test_class.tearDownClass()


def _run_function(owner: Any, name: str, number: int) -> None:
    function = getattr(owner, name)
    arguments = _parameters(function, number)
    wanted = function.__code__.co_varnames[: function.__code__.co_argcount]
    if "capsys" in wanted:
        arguments["capsys"] = SimpleNamespace(readouterr=_read_out_and_err)
    if "monkeypatch" in wanted:
        arguments["monkeypatch"] = sys.modules["pytest"].MonkeyPatch()
    if hasattr(owner, "setup_method"):
        owner.setup_method(*[function][: owner.setup_method.__code__.co_argcount - 1])
    try:
        function(**arguments)
    finally:
        if "monkeypatch" in wanted:
            arguments["monkeypatch"].undo()


def _parameters(function: Any, number: int) -> dict[str, Any]:
    """Return the arguments of one case of a parametrized test. The last mark varies fastest."""
    arguments: dict[str, Any] = {}
    marks = [mark for mark in getattr(function, "pytestmark", []) if mark.name == "parametrize"]
    for mark in reversed(marks):
        names, cases = mark.args[0], list(mark.args[1])
        number, index = divmod(number, len(cases))
        values = cases[index]
        if isinstance(names, str):
            names = [name.strip() for name in names.split(",") if name.strip()]
            values = [values] if len(names) == 1 else values
        if type(cases[index]).__name__ == "ParameterSet":
            values = cases[index].values
        arguments |= zip(names, values, strict=True)
    return arguments


class Captured(tuple[str, str]):
    """What capsys.readouterr() gives."""

    out = property(lambda self: self[0])
    err = property(lambda self: self[1])


def _read_out_and_err() -> Captured:
    streams: list[Any] = [sys.stdout, sys.stderr]
    captured = Captured(stream.getvalue() for stream in streams)
    for stream in streams:
        stream.seek(0)
        stream.truncate()
    return captured
