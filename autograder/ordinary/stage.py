"""Set Python up for an ordinary test, and put everything back afterwards."""

import ast
import builtins
import contextlib
import importlib
import io
import os
import pkgutil
import random
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from autograder.course.assignment import Assignment
from autograder.errors import KitError, Ungradable
from autograder.ordinary.guard import GUARD
from autograder.ordinary.imports import Importer
from autograder.ordinary.library import redirect_library
from autograder.ordinary.patches import Patches
from autograder.ordinary.room import Room
from autograder.ordinary.running import RunningTest
from autograder.student.student import Student
from autograder.submission.submission import Submission, find_submission

ASSIGNED = re.compile(r"(?<![\w.])(\w+(?:\.\w+)*)\.(\w+) *=(?!=)")
OUTSIDE = "A test that takes the kit's `student` can't also import the student's module"


class Stage:
    """One for each collection of an assignment's tests."""

    def __init__(self, assignment: Assignment) -> None:
        names = [name for name in assignment.settings.files if name.endswith(".py")]
        self._template = {name: assignment.handed_out(name) for name in names}
        self.assignment, self.room = assignment, Room(assignment)
        self.main = assignment.settings.file.removesuffix(".py")
        self.running: RunningTest | None = None
        self.importing = False  # the top of a test file is running
        self.importer = Importer(self)
        tests = [n for n in self.room.own if n.endswith(".py") or n in assignment.settings.tests]
        self._text = "\n".join(self.room.own[name].decode(errors="replace") for name in tests)
        self.examples: set[str] = set()  # of doctests
        if "mock" in self._text:  # slow to import, and it must be there to be watched
            importlib.import_module("unittest.mock")

    @property
    def live(self) -> RunningTest:
        if not self.running:
            raise KitError(OUTSIDE)
        return self.running

    @cached_property
    def template_names(self) -> dict[str, type]:
        """The functions and classes that the student is asked for, and which each is."""
        nodes = [node for data in self._template.values() for node in ast.parse(data).body]
        return {n.name: type(n) for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}

    @cached_property
    def _assigned(self) -> list[tuple[Any, str]]:
        """What the tests replace in Python's library without a patch: `os.path.exists = fake`."""
        places = []
        for path, name in sorted(set(ASSIGNED.findall(self._text))):
            path = path.removeprefix(self.main + ".")
            top = path.partition(".")[0]
            if top in sys.stdlib_module_names and re.search(rf"import .*\b{top}\b", self._text):
                with contextlib.suppress(ImportError, AttributeError, ValueError):
                    places.append((pkgutil.resolve_name(path), name))
        return places

    @cached_property
    def _reference(self) -> dict[str, bytes] | None:
        with contextlib.suppress(KitError, Ungradable):
            if (path := self.assignment.reference).is_file():  # a handout has none
                return find_submission(self.assignment, path).files
        return None

    def is_reference(self, submission: Submission) -> bool:
        return submission.files == self._reference

    def makes(self, name: str) -> bool:
        """Whether the tests make objects of a class of that name, which isn't their own."""
        return name[:1].isupper() and f"{name}(" in self._text and f"class {name}" not in self._text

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
    def testing(self, student: Student) -> Iterator[RunningTest]:
        running = RunningTest(self, student)
        redirect_library(running)
        try:
            with self._set(running.patches, student.session.submission.files, running.screen):
                self.running = running
                GUARD.watch(running)
                yield running
        finally:
            self.running, self.importing = None, False
            GUARD.watch(None)

    @contextlib.contextmanager
    def _set(self, patches: Patches, files: dict[str, bytes], screen: Any) -> Iterator[None]:
        outer = os.getcwd(), random.getstate(), sys.argv, sys.stdin, sys.stdout, sys.stderr
        limit = sys.getrecursionlimit()
        try:
            self.room.reset(files)
            os.chdir(self.room.path)
            random.Random.seed(vars(random)["_inst"], 0)
            patches.replace(tempfile, "tempdir", str(self.room.temporary))
            patches.replace(sys, "setrecursionlimit", patches.limit_recursion)
            patches.replace(sys, "getrecursionlimit", lambda: patches.recursion_limit or limit)
            sys.argv, sys.stdin = [self.assignment.settings.file], io.StringIO()
            sys.stdout = sys.stderr = screen
            patches.begin()
            for owner, name in self._assigned:
                patches.watch(owner, name)
            if "sys.modules" in self._text:
                patches.watch_modules()
            with self.importer, warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of unknown marks, say
                try:
                    yield
                finally:
                    patches.end()
        finally:
            patches.end()
            self.room.written |= not self.running
            folder, chance, sys.argv, sys.stdin, sys.stdout, sys.stderr = outer
            os.chdir(folder)
            random.setstate(chance)
            sys.setrecursionlimit(limit)


def _too_early(args: Any, *more: Any, **options: Any) -> None:
    raise KitError("The top of a test file can't start a process. Do that in a test or a fixture")
