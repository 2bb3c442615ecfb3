"""A source of fresh processes for one submission."""

import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from autograder.course.assignment import Assignment
from autograder.errors import MachineFault
from autograder.find.submission import Submission
from autograder.run.case import Case
from autograder.run.inside.protocol import NO_USER, READY, Ending, LoadRequest, Observation, Opening
from autograder.run.interpreters import can_fork
from autograder.run.launch import Forker, Launcher, Spawner
from autograder.run.outcome import Outcome
from autograder.run.packages import import_name, package_folders
from autograder.run.scratch import Scratch

START_SECONDS = 60
IMPORT = re.compile(r"^(?:import|from) +(\w+)", re.MULTILINE)
# The kit has changed these for every case, so no file of the student's may take their place.
ESSENTIAL = {"io", "os", "random", "site", "time"}


class Worker:
    """Has one case open at a time, in a scratch folder and under a user of its own."""

    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        self.assignment, self.submission = assignment, submission
        self.limits = assignment.settings.limits
        self.skipped: list[int] = []  # top-level statements left out when it is imported
        self.seed = 0  # for the next case
        self.spent = 0.0  # the student's own time, in all scored cases
        self._scratch = Scratch(submission.files)
        self._launcher = self._launch()
        self._case: Case | None = None
        self._closed = False

    @property
    def user(self) -> int:
        """The unprivileged user that student code runs as, or 0 if it runs as we do."""
        return self._scratch.user.id

    @property
    def case(self) -> Case | None:
        """The one that is open."""
        return self._case if self._case and self._case.is_open else None

    def new_case(self, seed: int | None = None, observe: Observation | None = None) -> Case:
        """End the open case, and start another. One that is observed costs the student nothing."""
        self.end_case()
        self._await_process()
        seed = self.seed if seed is None else seed
        opening: Opening = {"skipped": self.skipped, "seed": seed, "observe": observe}
        charge = (lambda seconds: None) if observe else self._charge
        self._case = Case(self._launcher, self.limits, opening, charge)
        return self._case

    def another(self) -> "Worker":
        """A second worker for the submission, which this one has loaded."""
        other = Worker(self.assignment, self.submission)
        other.skipped = other._launcher.skipped = self.skipped
        return other

    def end_case(self) -> None:
        if self._case:
            self._case.close()

    def outline(self) -> Outcome:
        """Compile the program, and list its top-level statements."""
        return self._load_step({"do": "outline"})

    def load(self) -> Outcome:
        """Import the program in a case of its own, to see whether that works."""
        run_only = self.assignment.settings.run_only
        return self._load_step({"do": "load_libraries" if run_only else "load"})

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
        setup = {
            "main": self.submission.main,
            "limits": asdict(self.limits),
            "user": self.user,
            "packages": package_folders(tuple(settings.packages)),
            "libraries": self._libraries(),
            "helpers": sorted(hiding),
        }
        return (Forker if can_fork() else Spawner)(setup, self._scratch.folder)

    def _libraries(self) -> list[str]:
        """Imports to do once for all cases: the provided files', and the program's packages."""
        settings, source = self.assignment.settings, self.submission.source
        provided = {name for file in settings.provided for name in IMPORT.findall(source(file))}
        allowed = set(map(import_name, settings.packages)) & set(IMPORT.findall(source()))
        return sorted(provided & sys.stdlib_module_names | allowed)

    def _load_step(self, request: LoadRequest) -> Outcome:
        case = self.new_case()
        outcome = case.ask(request, self.limits.load_seconds)
        if outcome.ending is Ending.RETURNED:
            self._launcher.skipped = self.skipped
        case.close()
        return outcome

    def _await_process(self) -> None:
        """No student code has run in it yet, so a process that doesn't start is our fault."""
        for _ in range(3):
            try:
                self._launcher.settle()
                self._scratch.restore()
                greeting = self._launcher.receive(START_SECONDS)
            except (OSError, ValueError):
                break
            if greeting == READY:
                return
            self._launcher.close()
            if greeting == NO_USER:
                self._scratch.user.release()
            self._launcher = self._launch()
        raise MachineFault("Python did not start on the grading machine.")
