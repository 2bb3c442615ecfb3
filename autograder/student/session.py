"""One submission while it is being graded: its processes, its time budget and its score sheet."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import Any

from autograder.course.assignment import Assignment
from autograder.errors import MachineFault, Ungradable
from autograder.feedback.failure import Failure, LoadProblem
from autograder.results.sheet import ScoreSheet
from autograder.sandbox.case import Case, Recording
from autograder.sandbox.inside.protocol import Observation
from autograder.sandbox.outcome import Outcome
from autograder.sandbox.packages import import_name, package_folders
from autograder.sandbox.worker import Worker
from autograder.student.loading import load
from autograder.submission.submission import Submission, find_submission

PATIENCE = 2  # full time-outs per function; after that it gets a tenth of the time
NO_PACKAGE = "{0} isn't installed here, so code that uses it loses points. Run: pip install {0}"


class Session:
    """Use it in a `with`. Its first worker starts at once, and warms up in the background."""

    def __init__(self, assignment: Assignment, handed_in: Path | Submission) -> None:
        self.assignment = assignment
        self.limits = assignment.settings.limits
        self.sheet = ScoreSheet(assignment.name, assignment.settings.title)
        self.workers: list[Worker] = []  # one for each case that has been open at the same time
        self.observe: Observation | None = None  # for every case, when no score depends on them
        self.timeouts: Counter[str] = Counter()
        self.remembered: dict[Any, Any] = {}
        self.latest: Callable[[], Any] | None = None  # gives the latest attempt, or a seat's move
        self.forfeits: dict[str, Any] = {}  # by a forfeit's message, the move that first caused it
        self.restart_budget()
        try:
            if isinstance(handed_in, Path):
                handed_in = find_submission(assignment, handed_in)
            self.submission = handed_in
            self.sheet.notes += handed_in.notes
            self.workers.append(Worker(assignment, handed_in))
        except Ungradable as problem:
            self._give_up(problem)

    def __enter__(self) -> "Session":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        for worker in self.workers:
            worker.close()

    @property
    def worker(self) -> Worker:
        return self.workers[0]

    def load(self) -> bool:
        """Whether tests can run. If not, the sheet says why. Raises MachineFault."""
        if not self.sheet.problem:
            self._keep_written_answers()
            try:
                self.sheet.notes += load(self.worker)
                for other in self.workers[1:]:
                    other.follow(self.worker)
            except Ungradable as problem:
                self._give_up(problem)
            self.sheet.enforced = self.worker.enforced
            self.sheet.warnings += self.worker.warnings
            self.sheet.warnings += [NO_PACKAGE.format(name) for name in self._missing_packages()]
        return not self.sheet.problem

    def use_a_second_core(self) -> None:
        """For a long run of cases: one worker then forks while the other's case runs."""
        if len(self.workers) == 1 and self.worker.gains_from_a_partner:
            self.workers.append(Worker(self.assignment, self.submission))

    def idle_worker(self) -> Worker:
        """One that has no case open, and has had the longest to get its next process ready."""
        if idle := [worker for worker in self.workers if not worker.case]:
            return min(idle, key=lambda worker: worker.last_used)
        self.workers.append(self.worker.another())
        return self.workers[-1]

    def new_case(self, seed: int = 0, observe: Observation | None = None) -> Case:
        """A fresh process, beside any that are open."""
        return self.idle_worker().new_case(seed, observe or self.observe)

    def end_cases(self) -> None:
        for worker in self.workers:
            worker.end_case()

    def repeat(self, recording: Recording, observe: Observation | None = None) -> list[Outcome]:
        """The outcomes of a recording's requests, in a fresh process."""
        case = self.new_case(recording.seed, observe)
        try:
            return list(case.repeat(recording))
        finally:
            case.close()

    def seconds_for(self, subject: str) -> float:
        """The time limit for the next use of a function, or of the program if `subject` is ""."""
        self.check_budget()
        return self.limits.seconds / (10 if self.timeouts[subject] >= PATIENCE else 1)

    @property
    def seconds_left(self) -> float:
        """Of the time that the student's own code may take in all."""
        spent = sum(worker.spent for worker in self.workers) - self._spent_before
        return self.limits.total_seconds - spent

    def restart_budget(self) -> None:
        """Also for after a wait that wasn't the program's, as when a person is typing."""
        self.deadline = time.monotonic() + self.limits.clock_budget
        self._spent_before = sum(worker.spent for worker in self.workers)

    def has_time(self) -> bool:
        """Whether the student has any left. Raises MachineFault if only the clock has none."""
        if self.seconds_left <= 0:
            return False
        if time.monotonic() > self.deadline:
            limit = f"{self.limits.clock_budget:g} s"
            raise MachineFault(f"The grading machine was too slow to finish within {limit}.")
        return True

    def check_budget(self) -> None:
        if not self.has_time():
            limit = f"the total time limit ({self.limits.total_seconds:g} s)"
            raise Failure(f"Not finished: your code had used up {limit}.", "Too slow")

    def _keep_written_answers(self) -> None:
        """for_staff.py reads them from the text, so that they outlive a file that can't run."""
        if reader := self.assignment.module("for_staff"):
            for heading, text in reader.answers(self.submission.source()).items():
                self.sheet.answers.setdefault(heading, text[:5000])

    def _missing_packages(self) -> list[str]:
        wanted = self.assignment.settings.packages
        return [import_name(pin) for pin in wanted if not package_folders((pin,))]

    def _give_up(self, problem: Ungradable) -> None:
        self.sheet.problem, self.sheet.mistake = str(problem), problem.mistake
        self.sheet.places = problem.places if isinstance(problem, LoadProblem) else []
