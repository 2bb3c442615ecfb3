"""The tests' end of the witness: pytest again, but with proxies for the student's modules.

No student code runs in this process, so none can tamper with its verdicts. A test that would
bring some in, with exec or another program, is refused and so goes unwitnessed.
"""

import builtins
import importlib
import os
import pkgutil
import random
import runpy
import subprocess
import sys
import tempfile
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any, NoReturn

from autograder.ordinary.inside.importer import Importer
from autograder.ordinary.inside.runner import Runner
from autograder.ordinary.inside.surroundings import TEMPORARY
from autograder.ordinary.inside.tests_peer import RemoteModule, TestsPeer
from autograder.ordinary.inside.workspace import Workspace
from autograder.sandbox.inside.stack import module_name

# A test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))

UNSAFE_EVENTS = {"os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.system", "os.startfile"}
UNSAFE_EVENTS |= {"subprocess.Popen", "_winapi.CreateProcess", "pickle.find_class"}
# These run code that they have written themselves.
CODE_WRITERS = {"dataclasses", "collections", "unittest.mock", "autograder.api"}
FRAMES_FOR_CALLBACKS = 3000


def serve(case: Any, body: dict[str, Any]) -> NoReturn:
    """Collect the tests in `body`, and run them on request until the judge ends the process."""
    Witness(case, body, ProxyImporter(Workspace(case.folder), body["program"])).main()


class ProxyImporter(Importer):
    """Imports each of the student's files in the other process."""

    peer: TestsPeer

    def __init__(self, workspace: Workspace, program: dict[str, Any]) -> None:
        super().__init__(workspace, program)
        self._imported: set[str] = set()

    def run_students_file(self, loader: SourceFileLoader, module: ModuleType) -> None:
        file = self.workspace.name_of(loader.path)
        if type(module) is RemoteModule:
            self.peer.ask("reload", module)
            return
        is_repeat = file in self._imported
        self._imported.add(file)
        remote = self.peer.ask("import", module_name(file), self.wants_whole_program(), is_repeat)
        RemoteModule.connect(module, remote, self.peer)


class Witness(Runner):
    """A Runner whose verdicts the judge can trust."""

    importer: ProxyImporter

    def begin(self) -> None:
        self._watch_patches()
        self._send_programs_away()
        # Each change to Python's libraries from here on is taken as a test's.
        self.peer = TestsPeer(self.case, self.workspace, self.streams, self.body["witness"])
        self.importer.peer = self.peer
        self.peer.begin_test(self.body["seconds"], self.body["privileges"])
        tempfile.tempdir = os.path.join(self.workspace.source, TEMPORARY)
        sys.setrecursionlimit(FRAMES_FOR_CALLBACKS)
        sys.addaudithook(self._refuse_student_code)

    def run_test(self, item: Any, request: dict[str, Any]) -> None:
        self.peer.begin_test(request["seconds"], request["privileges"])
        self.peer.is_cut_short = request["cut_short"]
        super().run_test(item, {**request, "cut_short": False})
        self.peer.check_claims()

    def reply(self, report: dict[str, Any], error: BaseException | None) -> None:
        report["refusal"] = self.peer.refusal
        report["privileges"] = sorted(self.peer.used)
        super().reply(report, error)

    def _watch_patches(self) -> None:
        import pytest

        def on_monkeypatch(_: Any, target: Any, name: Any = "", *args: Any, **more: Any) -> None:
            if isinstance(target, str):
                path, _, name = target.rpartition(".")
                target = pkgutil.resolve_name(path)
            self.peer.watch(target, name)

        def on_seed(*args: Any, **keywords: Any) -> None:
            self.peer.random.is_shared = True

        def on_patch(patch: Any) -> None:
            self.peer.watch(patch.getter(), patch.attribute)

        _call_before(pytest.MonkeyPatch, "setattr", on_monkeypatch)
        _call_before(random, "seed", on_seed)
        if "mock" in self.body["witness"]["words"]:  # it is slow to import
            mock = importlib.import_module("unittest.mock")
            _call_before(mock._patch, "__enter__", on_patch)  # it has no public hook

    def _send_programs_away(self) -> None:
        """Have the other process run the student's program, however a test starts it."""

        def sent_away(module: ModuleType, name: str) -> None:
            run_here = getattr(module, name)

            def run_there(command: Any, *args: Any, **options: Any) -> Any:
                if self._library_is_loading():  # some ask the system about itself
                    return run_here(command, *args, **options)
                if not self._names_students_program(command):
                    self.peer.refuse("it starts another program than the student's")
                function = self.peer.ask("import", module.__name__, True, False)
                return getattr(function, name)(command, *args, **options)

            setattr(module, name, run_there)

        sent_away(subprocess, "Popen")
        sent_away(os, "system")
        sent_away(runpy, "run_path")
        sent_away(runpy, "run_module")

    def _names_students_program(self, command: Any) -> bool:
        """Return whether a command is `python FILE ...`, or just names the file or its module."""
        words = command if isinstance(command, list | tuple) else str(command).split()
        words = [str(word).strip("\"'") for word in words]
        if os.path.basename(words[0]).lower().startswith("py") and not words[0].endswith(".py"):
            words = [word for word in words[1:] if not word.startswith("-")] or [""]
        is_file = self.workspace.name_of(words[0]) in self.importer.files
        return is_file or words[0] in self.importer.modules

    def _refuse_student_code(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "exec" and not self._is_trusted_code(args[0]):
            self.peer.refuse("it runs text with exec or eval")
        elif event == "open" and "importlib" not in sys._getframe(1).f_code.co_filename:
            self.peer.guard_file(args[0], args[2])
        elif event in UNSAFE_EVENTS and not self._library_is_loading():
            self.peer.refuse("it starts a process or loads a pickle")

    def _is_trusted_code(self, code: Any) -> bool:
        caller = sys._getframe(2).f_globals.get("__name__")
        path = getattr(code, "co_filename", "")
        if caller in ("importlib._bootstrap", "_frozen_importlib", "zipimport"):
            file = self.workspace.name_of(path) if os.path.isabs(path) else ""
            return not file or file in self.body["witness"]["own_files"]
        if caller == "doctest":  # but not the examples in a student's docstring
            return any(frame.f_code.co_name == "test_examples" for frame in _callers())
        return caller in CODE_WRITERS or self._library_is_loading()

    def _library_is_loading(self) -> bool:
        for frame in _callers():
            path = frame.f_code.co_filename
            if not os.path.isabs(path):
                continue
            if self.workspace.name_of(path):
                return False
            if frame.f_code.co_name == "<module>":
                return True
        return False


def _callers() -> list[Any]:
    frames = []
    frame: Any = sys._getframe(1)
    while frame:
        frames.append(frame)
        frame = frame.f_back
    return frames


def _call_before(owner: Any, name: str, listener: Any) -> None:
    """Have `listener` see the arguments of each call of a function first."""
    original = getattr(owner, name)

    def replacement(*args: Any, **keywords: Any) -> Any:
        listener(*args, **keywords)
        return original(*args, **keywords)

    setattr(owner, name, replacement)
