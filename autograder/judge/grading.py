"""One submission while it is being graded: its worker, its budget and its record."""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Any

from autograder.course.assignment import Assignment
from autograder.errors import Ungradable
from autograder.find.submission import Submission, find_submission
from autograder.judge.failure import Failure
from autograder.judge.loading import load
from autograder.record.record import Record
from autograder.run.scratch import is_root
from autograder.run.worker import Worker, import_name, package_folders

PATIENCE = 2  # full time-outs per function; after that it gets a tenth of the time
NO_DROP = (
    "Student code ran as root, because no unprivileged user could be given Python's library here. "
    "Install Python where every user can read it."
)
NO_PACKAGE = "{0} isn't installed here, so code that uses it loses points. Run: pip install {0}"


@dataclass(frozen=True)
class Scope:
    practice: bool = False  # also run practice_*.py, as the handout's check.py does
    until_failure: bool = False  # stop a submission when it first loses a point
    only: tuple[str, ...] = ()  # just the tests that have one of these in their name or number


class Grading:
    """Making one starts its worker, which warms up while the caller goes on."""

    worker: Worker

    def __init__(self, assignment: Assignment, handed_in: Path | Submission) -> None:
        self.assignment = assignment
        self.limits = assignment.settings.limits
        self.record = Record(assignment.name, assignment.settings.title)
        self.timeouts: Counter[str] = Counter()
        self.remembered: dict[Any, Any] = {}
        self.restart_budget()
        try:
            if isinstance(handed_in, Path):
                handed_in = find_submission(assignment, handed_in)
            self.record.notes += handed_in.notes
            self.worker = Worker(assignment, handed_in)
        except Ungradable as problem:
            self._give_up(problem)

    def __enter__(self) -> "Grading":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if hasattr(self, "worker"):
            self.worker.close()

    def load(self) -> bool:
        """Whether tests can run. If not, the record says why."""
        if not self.record.problem:
            try:
                self.record.notes += load(self.worker)
            except Ungradable as problem:
                self._give_up(problem)
            if is_root() and not self.worker.user:
                self.record.warnings.append(NO_DROP)
            self.record.warnings += [NO_PACKAGE.format(name) for name in self._missing_packages()]
        return not self.record.problem

    def seconds_for(self, subject: str) -> float:
        """The time limit for the next use of a function, or of the program if `subject` is ""."""
        self.check_budget()
        return self.limits.seconds / (10 if self.timeouts[subject] >= PATIENCE else 1)

    def restart_budget(self) -> None:
        """Also for after a wait that wasn't the program's, as when a person is typing."""
        self.deadline = time.monotonic() + self.limits.total_seconds

    def check_budget(self) -> None:
        if time.monotonic() > self.deadline:
            limit = f"the total time limit ({self.limits.total_seconds:g} s)"
            raise Failure(f"Not finished: your code had used up {limit}.", "Too slow")

    def _missing_packages(self) -> list[str]:
        """The first package is the one for students. Any others are what it needs."""
        wanted = self.assignment.settings.packages[:1]
        return [import_name(pin) for pin in wanted if not package_folders((pin,))]

    def _give_up(self, problem: Ungradable) -> None:
        self.record.problem, self.record.mistake = str(problem), problem.mistake
