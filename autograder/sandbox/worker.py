"""A source of fresh processes for one submission."""

import os
import re
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from autograder.course.assignment import ENGINE, Assignment
from autograder.course.data_files import data_named_in
from autograder.errors import MachineFault
from autograder.sandbox.case import Case
from autograder.sandbox.fork import Forker, Launcher
from autograder.sandbox.inside.program import PRELOADED
from autograder.sandbox.inside.protocol import (
    NO_USER,
    READY,
    Ending,
    LoadRequest,
    Observation,
    Opening,
)
from autograder.sandbox.interpreters import can_fork
from autograder.sandbox.outcome import Outcome
from autograder.sandbox.packages import import_name, package_folders
from autograder.sandbox.protection import Protection
from autograder.sandbox.scratch import Scratch, is_root
from autograder.submission.submission import Submission

START_SECONDS = 60
QUICK_TO_COMPILE = 50_000  # bytes; a longer program is first compiled in a case, under its limits
IMPORT = re.compile(r"^(?:import|from) +(\w+)", re.MULTILINE)
# The kit has changed these for every case, so no file of the student's may take their place.
ESSENTIAL = {"io", "os", "random", "site", "time"}
ANY_IMPORT = re.compile(rb"\bimport +[\w., ]+|\bfrom +\w+(?=[\w.]* +import)")
# An interpreter that serves several cases needs these first too, as they can't be imported afresh.
RENEWABLE = PRELOADED | {"array", "bisect", "fractions", "itertools", "math", "statistics"}
# With only these, even code that isn't sealed has no ordinary way to change its process.
HARMLESS = RENEWABLE | {"__future__", "abc", "collections", "enum", "functools", "operator"}
HARMLESS |= {"random", "sys", "textwrap", "time"}


class Worker:
    """Has one case open at a time, in a scratch folder and under a user of its own."""

    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        self.assignment, self.submission = assignment, submission
        self.limits = assignment.settings.limits
        self.skipped: list[int] = []  # top-level statements left out when it is imported
        self.seed = 0  # for the next case
        self.spent = 0.0  # the student's own time, in all scored cases
        self.last_used = 0.0
        self.enforced: list[str] = []  # the ways out that are closed, once a case has begun
        self.guarded: list[str] = []
        self.held: list[str] = []
        self._greeted = False
        self._scratch = Scratch(data_named_in(submission.files, assignment) | submission.files)
        self._launcher = self._launch()
        self._case: Case | None = None
        self._outlined: Case | None = None  # has run no student code, so `load` may go on in it
        self._closed = False

    @property
    def user(self) -> int:
        """The unprivileged user that student code runs as, or 0 if it runs as we do."""
        return self._scratch.user.id

    @property
    def warnings(self) -> list[str]:
        """For staff, once a case has begun: a line about the ways out that are open, or none."""
        return self.protection.warnings()

    @property
    def protection(self) -> Protection:
        return Protection(self.enforced, self.guarded, bool(self.user), is_root() and not self.user)

    @property
    def gains_from_a_partner(self) -> bool:
        """With a second core, one worker can fork while the other's case runs."""
        is_light = not self.assignment.settings.packages
        return can_fork() and is_light and len(os.sched_getaffinity(0)) > 1

    @property
    def case(self) -> Case | None:
        """The one that is open."""
        in_use = self._case and self._case.is_open and self._case is not self._outlined
        return self._case if in_use else None

    def new_case(self, seed: int | None = None, observe: Observation | None = None) -> Case:
        """End the open case, and start another. One that is observed costs the student nothing."""
        self.end_case()
        self._await_process()
        self.last_used = time.monotonic()
        seed = self.seed if seed is None else seed
        opening: Opening = {"skipped": self.skipped, "seed": seed, "observe": observe}
        charge = (lambda seconds: None) if observe else self._charge
        self._case = Case(self._launcher, self.limits, opening, charge)
        return self._case

    def another(self) -> "Worker":
        """A second worker for the submission, which this one has loaded."""
        other = Worker(self.assignment, self.submission)
        other.follow(self)
        return other

    def follow(self, first: "Worker") -> None:
        """Take over what another worker found out by loading the submission."""
        self.skipped = self._launcher.skipped = first.skipped

    def end_case(self) -> None:
        if self._case:
            self._case.close()

    def outline(self) -> Outcome:
        """Compile the program, and list its top-level statements."""
        self._outlined = self.new_case()
        return self._outlined.ask({"do": "outline", "skipped": []}, self.limits.load_seconds)

    def load(self) -> Outcome:
        """Import the program in a case of its own, to see whether that works."""
        run_only = self.assignment.settings.run_only
        case = self._outlined if self._outlined and self._outlined.is_open else self.new_case()
        request: LoadRequest = {"do": "load", "skipped": self.skipped}
        request["do"] = "load_libraries" if run_only else "load"
        outcome = case.ask(request, self.limits.load_seconds)
        if outcome.ending is Ending.RETURNED:
            self._launcher.skipped = self.skipped
        case.close()
        return outcome

    def call(
        self, name: str, calls: list[dict[str, Any]], seconds: float, **options: Any
    ) -> Iterator[Outcome]:
        """Case.call, in the open case or a new one."""
        return (self.case or self.new_case()).call(name, calls, seconds, **options)

    def run(self, args: list[str], typed: list[str] | None, seconds: float, seed: int) -> Outcome:
        """Case.run, in a new case."""
        return self.new_case().run(args, typed, seconds, seed)

    def answer(self, line: str, seconds: float) -> Outcome:
        """Case.answer, in the latest case."""
        assert self._case
        return self._case.answer(line, seconds)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            if self._case:
                self._case.is_open = False
            self._launcher.close()
            self._scratch.remove()

    def _charge(self, seconds: float) -> None:
        self.spent += seconds

    def _launch(self) -> Launcher:
        settings, files = self.assignment.settings, self.submission.files
        modules = {name.partition("/")[0].removesuffix(".py") for name in files}
        hiding = modules & sys.stdlib_module_names - ESSENTIAL
        if hiding:  # but not what the provided code needs
            hiding -= set(IMPORT.findall(self.assignment.template_file(settings.file)))
        packages, scratch = package_folders(tuple(settings.packages)), self._scratch
        named = _imported(files) & sys.stdlib_module_names
        is_plain = not (settings.run_only or settings.tests or packages) and named <= HARMLESS
        renewable = (self.limits.sealed or is_plain) and not can_fork()
        early = RENEWABLE if renewable and not hiding else PRELOADED  # they might need a hidden one
        given = sum(len(data) + 8192 for data in scratch.files.values())
        setup = {
            "main": self.submission.main,
            "limits": asdict(self.limits),
            "disk_bytes": (self.limits.disk_mb << 20) + given,
            "user": self.user,
            "home": str(scratch.home),
            "temp": str(scratch.temp),
            "compiled": str(scratch.home / "compiled"),
            "packages": packages,
            "hidden": _hidden(self.assignment, packages),
            "without": os.environ.get("RACKO_KIT_WITHOUT", "").replace(",", " ").split(),
            "libraries": self._libraries(named & early),
            "helpers": sorted(hiding),
            "compile_first": len(files[self.submission.main]) < QUICK_TO_COMPILE,
            "multiprocessing": bool(named & {"multiprocessing", "concurrent"}),
            "renewable": renewable,
        }
        if can_fork():
            return Forker(setup, scratch.folder)
        from autograder.sandbox.spawn import Spawner

        launcher = Spawner(setup, scratch.folder)
        launcher.source = self.submission.source()
        return launcher

    def _libraries(self, harmless: set[str]) -> list[str]:
        """Imports to do once for all cases: those, the provided files', and allowed packages."""
        settings, source = self.assignment.settings, self.submission.source
        provided = {name for file in settings.provided for name in IMPORT.findall(source(file))}
        allowed = set(map(import_name, settings.packages)) & set(IMPORT.findall(source()))
        return sorted(harmless | provided & sys.stdlib_module_names | allowed)

    def _await_process(self) -> None:
        """No student code has run in it yet, so a process that doesn't start is our fault."""
        for _ in range(3):
            try:
                self._launcher.settle()
                if self._greeted:
                    self._scratch.restore()
                greeting = self._launcher.receive(START_SECONDS)
            except (OSError, ValueError):
                break
            if greeting.startswith(READY):
                if not self._greeted:  # later, student code could have sent it
                    self._greeted = True
                    self.enforced = greeting.decode().split()[1:]
                    self.enforced += ["memory"] * self._launcher.shares_memory
                    self._scratch.note_mounts()
                return
            self._launcher.close()
            if greeting == NO_USER:
                self._scratch.do_without_user()
            self._launcher = self._launch()
        raise MachineFault("Python did not start on the grading machine.")


def _imported(files: dict[str, bytes]) -> set[str]:
    """The words in any file's import statements."""
    found = [ANY_IMPORT.findall(data) for name, data in files.items() if name.endswith(".py")]
    return {word for lines in found for word in re.findall(r"\w+", b" ".join(lines).decode())}


def _hidden(assignment: Assignment, packages: list[str]) -> list[str]:
    """Folders that hold answers. They may lie within one that student code needs."""
    course = assignment.course
    roots = {course.root, ENGINE.parent}
    own = [root / name for root in roots for name in ("reference", "sample_io", "tests")]
    installed = [os.path.join(os.path.dirname(os.__file__), "site-packages"), *packages]
    kits = [Path(folder, ENGINE.name) for folder in installed]
    return [str(path) for path in (ENGINE, course.packages, *own, *kits) if os.path.isdir(path)]
