"""The pytest plugin for ordinary tests: those that import the student's module by its name.

pytest collects them once, with no submission at hand. For each test its file is then run again,
and the new function takes the old one's place, so nothing passes from one test to the next.
"""

import builtins
import contextlib
import copy
import enum
import inspect
import itertools
import re
import unittest
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import pytest

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.ordinary.blame import accident
from autograder.ordinary.pending import Pending, StudentModule, globals_in
from autograder.ordinary.running import RunningTest
from autograder.ordinary.stage import Stage
from autograder.ordinary.unittests import as_plain_class, is_left_out
from autograder.ordinary.verdict import missing_name, verdict
from autograder.student.student import Student

ATOMS = (int, float, str, bytes, bool, type(None), tuple)
PLACEHOLDERS = (Pending, StudentModule)
LEFT_OUT = (
    "Not graded, since pytest skips them, expects them to fail, or won't collect a class that has "
    "an __init__: {}."
)


class Ordinary:
    def __init__(
        self, assignment: Assignment, files: list[Path], imported: Callable[..., ModuleType]
    ) -> None:
        self._imported = imported
        self.assignment, self.files, self.stage = assignment, files, Stage(assignment)
        folders = sorted({folder for file in files for folder in file.parents})
        within = [folder for folder in folders if folder.is_relative_to(assignment.package)]
        self.conftests = [path for f in within if (path := f / "conftest.py").is_file()]
        self._collected: dict[ModuleType, dict[str, Any]] = {}  # each module's first globals
        self._params: dict[pytest.Function, dict[str, Any]] = {}
        self._left_out: list[str] = []

    def module(self, path: Path) -> ModuleType:
        """For collection."""
        if path.suffix != ".py":
            from autograder.ordinary.doctests import doctest_module

            return doctest_module(self.stage, path)
        module = self.stage.importer.test_file(path)
        self._collected[module] = dict(vars(module))
        return module

    def has(self, item: pytest.Function) -> bool:
        own = item._fixtureinfo.name2fixturedefs.get("student")
        takes_student = own and own[-1].func.__name__ == "student_fixture"
        return item.path in self.files and not takes_student

    def run(
        self, item: pytest.Function, student: Student, protocol: Callable[[], BaseException | None]
    ) -> BaseException | None:
        warnings, warning = (
            student.session.sheet.warnings,
            LEFT_OUT.format(", ".join(self._left_out)),
        )
        if self._left_out and warning not in warnings:
            warnings.append(warning)
        with self.stage.testing(student) as running:
            try:
                self._refresh(item, running)
            except BaseException as error:
                raised: BaseException | None = error
            else:
                raised = protocol()
            if not raised:
                running.examine()
            running.patches.end()
            if said := running.screen.getvalue().strip():
                student.say(said[:2000])
            raised = verdict(running, raised)
        if isinstance(raised, KeyboardInterrupt):
            raise raised
        return raised

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, Any, Any]:
        """A KeyboardInterrupt from student code is a crash, and must not end the grading."""
        try:
            return (yield)
        except KeyboardInterrupt as error:
            if (running := self.stage.running) and id(error) in running.raised:
                running.stop(accident(running.raised[id(error)][1]))
            raise

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, Any, Any]:
        with self.stage.collecting():
            for path in self.conftests:
                module = self._imported(partial(self.module, path))
                session.config.pluginmanager.register(module, str(path))
            return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> Any:
        if type(obj) in PLACEHOLDERS:
            return []
        if isinstance(obj, type) and issubclass(obj, unittest.TestCase):
            node = pytest.Class.from_parent(collector, name=name)
            node.obj = as_plain_class(obj, collector.obj, name)
            marks = [mark for base in obj.__mro__ for mark in _marks(vars(base).get("pytestmark"))]
            node.own_markers += marks
            return node
        if isinstance(obj, type) and name.startswith("Test"):  # pytest drops one that has these
            has_tests = any(member.startswith("test") for member in vars(obj))
            if has_tests and {"__init__", "__new__"} & {
                n for b in obj.__mro__[:-1] for n in vars(b)
            }:
                self._left_out.append(f"{collector.nodeid}::{name}")
        return None

    def pytest_make_parametrize_id(self, val: object) -> str | None:
        """A student's function or class goes by its name, as it would under plain pytest."""
        name = repr(val).rpartition(".")[2] if type(val) is Pending else ""
        return name if name.isidentifier() else None

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        """A test that is always skipped, or is meant to fail, has no points to give."""
        from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

        for item in [item for item in items if self.has(item)]:
            if is_left_out(item.obj) or evaluate_skip_marks(item) or evaluate_xfail_marks(item):
                self._left_out.append(item.nodeid)
                items.remove(item)
                continue
            # The test's own time limit would count waiting for a busy machine.
            budget = self.assignment.settings.limits.clock_budget
            item.add_marker(pytest.mark.timeout(budget + 30), append=False)
            item.add_marker("ordinary")
            if hasattr(item, "callspec"):
                self._params[item] = dict(item.callspec.params)

    def pytest_unconfigure(self) -> None:
        self.stage.room.remove()

    @pytest.fixture(scope="session")
    def tmp_path_factory(self) -> Any:
        def mktemp(basename: str, numbered: bool = True) -> Path:
            paths = (self.stage.room.temporary / f"{basename}{n}" for n in itertools.count())
            path = next(path for path in paths if not path.exists())
            path = path if numbered else path.with_name(basename)
            path.mkdir()
            return path

        return SimpleNamespace(mktemp=mktemp, getbasetemp=lambda: self.stage.room.temporary)

    @pytest.fixture
    def tmp_path(self, tmp_path_factory: Any) -> Any:
        return tmp_path_factory.mktemp("test")

    @pytest.fixture
    def tmpdir(self, tmp_path: Path) -> Any:
        from _pytest.compat import legacy_path

        return legacy_path(tmp_path)

    @pytest.fixture
    def subtests(self) -> Any:
        """The first one that fails is the test's failure."""
        return SimpleNamespace(test=lambda *args, **keywords: contextlib.nullcontext())

    @pytest.fixture
    def caplog(self) -> None:
        raise KitError("caplog can't see the logs of student code. Check what it prints")

    def _refresh(self, item: pytest.Function, running: RunningTest) -> None:
        """Run the test's files afresh, and point the item at what they make."""
        if item.path.suffix != ".py":
            return
        self.stage.importing = True
        try:
            files = [path for path in self.conftests if item.path.is_relative_to(path.parent)]
            modules = [self.stage.importer.test_file(path) for path in [*files, item.path]]
        finally:
            self.stage.importing, running.preamble = False, len(running.student.attempts)
        owner: Any = modules[-1]
        for node in item.listchain():
            if isinstance(node, pytest.Class):
                owner = getattr(owner, node.name)
                if not issubclass(owner, unittest.TestCase):
                    _replace_class(node, item, owner)
        function = getattr(owner, item.originalname)
        if isinstance(owner, type) and issubclass(owner, unittest.TestCase):
            item.function.__graded__ = function
        else:
            vars(item).pop("_instance", None)
            item.obj = getattr(item.instance, item.originalname) if item.cls else function
        if item in self._params:
            item.callspec.params.update(self._copied(self._params[item], modules))
        code = getattr(inspect.unwrap(function), "__code__", None)
        for name in globals_in(code) if code and running.missing else ():
            is_there = name in vars(modules[-1]) or name in vars(builtins)
            if name in running.missing and not is_there:
                raise missing_name(running, name, running.missing[name])

    def _copied(self, params: dict[str, Any], modules: list[ModuleType]) -> dict[str, Any]:
        """New copies, in which each class or object of the file's is the one that it has now."""
        memo = {
            id(old): vars(module)[name]
            for module in modules
            for name, old in self._collected[module].items()
            if name in vars(module) and type(old) not in ATOMS
        }
        for old in [old for m in modules for old in self._collected[m].values()]:
            if isinstance(old, enum.EnumMeta) and id(old) in memo:
                members: Mapping[str, Any] = old.__members__
                memo |= {id(member): memo[id(old)][name] for name, member in members.items()}
        return {name: _copy(value, memo) for name, value in params.items()}


def _copy(value: Any, memo: dict[int, Any]) -> Any:
    if type(value) is StudentModule or isinstance(value, ModuleType):
        return value
    try:
        return copy.deepcopy(value, memo)
    except TypeError as error:
        if not re.match("cannot pickle", str(error)):
            raise
        kind = type(value).__name__
        raise KitError(
            f"A parameter ({kind}) can't be made afresh: {error}. Use a fixture"
        ) from None


def _replace_class(node: pytest.Class, item: pytest.Function, new: type) -> None:
    """pytest gives a fixture the test's `self` only if that is of the fixture's own class."""
    for definitions in item._fixtureinfo.name2fixturedefs.values():
        for definition in definitions:
            holder = getattr(definition.func, "__self__", None)
            if type(holder).__qualname__ == new.__qualname__:
                holder.__class__ = new
    node.obj = new


def _marks(marks: Any) -> Iterator[Any]:
    for mark in marks if isinstance(marks, list) else filter(None, [marks]):
        yield getattr(mark, "mark", mark)
