"""Set Python up for an ordinary test, and put everything back afterwards."""

import ast
import builtins
import contextlib
import importlib
import inspect
import io
import os
import random
import re
import runpy
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytest
from gradescope_utils.autograder_utils import files as gradescope_files

from autograder.checks.student import Student
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.live.guard import GUARD
from autograder.live.imports import Importer
from autograder.live.patches import Patches
from autograder.live.pending import StudentModule, resolved
from autograder.live.programs import Process
from autograder.live.room import Room
from autograder.live.session import Session
from autograder.run.inside.tools._live_mirrors import is_mirror

OUTSIDE = "A test that takes the kit's `student` can't also import the student's module"


class Stage:
    """One for each collection of an assignment's tests."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.room = assignment, Room(assignment)
        self.main = assignment.settings.file.removesuffix(".py")
        self.session: Session | None = None
        self.importing = False  # the top of a test file is running
        self.importer = Importer(self)
        names = [name for name in assignment.settings.files if name.endswith(".py")]
        self._template = {name: assignment.handed_out(name) for name in names}
        tests = [n for n in self.room.own if n.endswith(".py") or n in assignment.settings.tests]
        self._text = "\n".join(self.room.own[name].decode(errors="replace") for name in tests)
        self.examples: set[str] = set()  # of doctests
        if "mock" in self._text:  # slow to import, and it must be there to be watched
            importlib.import_module("unittest.mock")

    @property
    def live(self) -> Session:
        if not self.session:
            raise KitError(OUTSIDE)
        return self.session

    @cached_property
    def template_names(self) -> set[str]:
        """Of the functions and classes that the student is asked for."""
        nodes = [node for data in self._template.values() for node in ast.parse(data).body]
        return {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}

    def mentions(self, name: str) -> bool:
        """Whether the assignment asks for a class of that name."""
        return name in self.template_names or name in self._capitalised

    def is_own_text(self, text: str) -> bool:
        return text in self.examples or text in self._text

    def students_file(self, path: Any) -> str | None:
        """Which of the files to hand in a test means, wherever it expects to find that."""
        path = "/" + os.fsdecode(path).replace("\\", "/")
        files = [name.replace(".", "/") + ".py" for name in sorted(self.importer.students)]
        return max((name for name in files if path.endswith("/" + name)), key=len, default=None)

    def is_watching_the_console(self) -> bool:
        """Then a test that imports the student's file means to run it as a program."""
        if self.importing:
            return False
        with self.live.patches.lifted():
            typing = {(builtins, "input"), (builtins, "print"), (sys, "stdin")}
            return (
                bool(typing & self.live.patches.current.keys())
                or sys.stdout is not self.live.screen
            )

    @contextlib.contextmanager
    def collecting(self) -> Iterator[None]:
        patches = Patches()
        patches.replace(subprocess, "Popen", _too_early)
        with self._set(patches, self._template, io.StringIO()):
            yield

    @contextlib.contextmanager
    def testing(self, student: Student) -> Iterator[Session]:
        session = Session(self, student)
        self._stand_in(session)
        try:
            with self._set(session.patches, student.exam.submission.files, session.screen):
                self.session = session
                GUARD.watch(session)
                yield session
        finally:
            self.session, self.importing = None, False
            GUARD.watch(None)

    @contextlib.contextmanager
    def _set(self, patches: Patches, files: dict[str, bytes], screen: Any) -> Iterator[None]:
        outer = os.getcwd(), random.getstate(), sys.argv, sys.stdin, sys.stdout, sys.stderr
        try:
            self.room.reset(files)
            os.chdir(self.room.path)
            random.Random.seed(vars(random)["_inst"], 0)
            patches.replace(tempfile, "tempdir", str(self.room.temporary))
            sys.argv, sys.stdin = [self.assignment.settings.file], io.StringIO()
            sys.stdout = sys.stderr = screen
            patches.begin()
            with self.importer, warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of unknown marks, say
                try:
                    yield
                finally:
                    patches.end()
        finally:
            patches.end()
            self.room.written |= not self.session
            folder, chance, sys.argv, sys.stdin, sys.stdout, sys.stderr = outer
            os.chdir(folder)
            random.setstate(chance)

    def _stand_in(self, session: Session) -> None:
        """Replace the parts of Python's library that would miss the case, or go round it."""
        patches = session.patches

        def before(owner: Any, name: str, notice: Callable[..., Any]) -> None:
            """`notice` sees each call first. Unless it gives None, it has done the work."""
            original = getattr(owner, name)

            def replacement(*args: Any, **keywords: Any) -> Any:
                done = notice(*args, **keywords)
                return original(*args, **keywords) if done is None else done

            patches.replace(owner, name, replacement)

        def seed(*args: Any, **keywords: Any) -> None:
            patches.seeded = True

        def monkeypatched(_: Any, target: Any, name: Any = "", *args: Any, **more: Any) -> None:
            if type(target) is str:
                path, _, name = target.rpartition(".")
                target = importlib.import_module("pkgutil").resolve_name(path)
            patches.watch(target, name)

        def run_path(path: Any, init_globals: Any = None, run_name: str = "<run_path>") -> Any:
            file = self.students_file(path)
            return session.ask("run", file, run_name) if file else None

        def run_module(name: str, _: Any = None, run_name: str = "", **more: Any) -> Any:
            return run_path(name.replace(".", "/") + ".py", None, run_name or name)

        def source(item: Any) -> Any:
            item = resolved(item) if type(item) is StudentModule else item
            return session.ask("source", item) if is_mirror(item) else None

        def submitted(paths: list[str], base: str = "") -> list[str]:
            session.touched = True
            submission = session.student.exam.submission
            arrived = {*submission.files, *submission.unused}.difference(submission.missing)
            return [path for path in paths if Path(path).as_posix() not in arrived]

        def stack(*args: Any, **keywords: Any) -> None:
            if session.is_serving:
                session.refuse("inspect can't see the student's frames from a test's own object")

        before(inspect, "getouterframes", stack)
        before(random, "seed", seed)
        before(random, "setstate", seed)
        before(pytest.MonkeyPatch, "setattr", monkeypatched)
        if mock := sys.modules.get("unittest.mock"):
            before(mock._patch, "get_original", lambda p: patches.watch(p.getter(), p.attribute))
        before(runpy, "run_path", run_path)
        before(runpy, "run_module", run_module)
        before(inspect, "getsourcelines", source)
        patches.replace(gradescope_files, "check_submitted_files", submitted)
        patches.replace(subprocess, "Popen", partial(Process, session))
        patches.replace(os, "system", lambda command: subprocess.call(command, shell=True) << 8)

    @cached_property
    def _capitalised(self) -> set[str]:
        return set(re.findall(r"\b[A-Z][a-z]\w*", self._text))


def _too_early(args: Any, *more: Any, **options: Any) -> None:
    raise KitError("The top of a test file can't start a process. Do that in a test or a fixture")
