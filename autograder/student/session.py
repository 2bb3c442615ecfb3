"""One submission while it is being graded: its processes, its time budget and its score sheet."""

import contextlib
import time
from collections import Counter
from pathlib import Path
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
from autograder.student.forfeits import ForfeitedMoves
from autograder.student.loading import load
from autograder.submission.submission import Submission, find_submission

FULL_TIMEOUTS = 2  # for each function; after that many it gets a tenth of the time
MAX_ANSWER = 5000  # characters of one written answer
NO_PACKAGE = "{0} isn't installed here, so code that uses it loses points. Run: pip install {0}"


class Session:
    """Use it in a `with`. Its first worker starts at once, and warms up in the background."""

    def __init__(self, assignment: Assignment, handed_in: Path | Submission) -> None:
        self.assignment = assignment
        self.limits = assignment.settings.limits
        self.sheet = ScoreSheet(assignment.name, assignment.settings.title)
        self.workers: list[Worker] = []  # one for each case that has been open at the same time
        self.observe: Observation | None = None  # for every case, when no score depends on them
        self.timeouts: Counter[str] = Counter()  # by function
        self.shared_work: dict[Any, Any] = {}  # what `Student.once` has done
        self.forfeits = ForfeitedMoves()
        self._fault: MachineFault | None = None
        self.restart_budget()
        try:
            if isinstance(handed_in, Path):
                handed_in = find_submission(assignment, handed_in)
            self.submission = handed_in
            self.sheet.notes += handed_in.notes
            self.workers.append(Worker(assignment, handed_in))
        except Ungradable as problem:
            self._give_up(problem)
        except MachineFault as fault:
            self._fault = fault  # `load` raises it, so that callers meet every fault in one place.

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End its processes, and delete their folders."""
        for worker in self.workers:
            worker.close()

    @property
    def worker(self) -> Worker:
        """The first worker, which loaded the submission."""
        return self.workers[0]

    def load(self) -> bool:
        """Return whether tests can run. If not, the sheet says why. Raises MachineFault."""
        if self._fault:
            raise self._fault
        if self.sheet.problem:
            return False
        self._keep_written_answers()
        try:
            self.sheet.notes += load(self.worker)
            for other in self.workers[1:]:
                other.follow(self.worker)
        except Ungradable as problem:
            self._give_up(problem)
        self.sheet.enforced = self.worker.enforced
        self.sheet.guarded = self.worker.guarded
        self.sheet.warnings += self.worker.warnings
        for pin in self.assignment.settings.packages:
            if not package_folders((pin,)):
                self.sheet.warnings.append(NO_PACKAGE.format(import_name(pin)))
        return not self.sheet.problem

    def use_a_second_core(self) -> None:
        """Start a second worker, which can fork while the first one's case runs."""
        if len(self.workers) == 1 and self.worker.gains_from_a_partner:
            with contextlib.suppress(MachineFault):  # One is enough.
                self.workers.append(Worker(self.assignment, self.submission))

    def idle_worker(self) -> Worker:
        """Return the worker with no open case that has had longest to get a process ready."""
        if idle := [worker for worker in self.workers if not worker.case]:
            return min(idle, key=lambda worker: worker.last_used)
        self.workers.append(self.worker.another())
        return self.workers[-1]

    def new_case(self, seed: int = 0, observe: Observation | None = None) -> Case:
        """Return a fresh process, beside any that are open."""
        return self.idle_worker().new_case(seed, observe or self.observe)

    def end_cases(self) -> None:
        """Close every process that is open."""
        for worker in self.workers:
            worker.end_case()

    def repeat(self, recording: Recording, observe: Observation | None = None) -> list[Outcome]:
        """Return the outcomes of a recording's requests, made again in a fresh process."""
        with contextlib.closing(self.new_case(recording.seed, observe)) as case:
            return list(case.repeat(recording))

    def refusals(self) -> list[str]:
        """Return a sentence on each thing that the guard has refused, and Linux would allow."""
        return list(dict.fromkeys(each for worker in self.workers for each in worker.held))

    def seconds_for(self, subject: str) -> float:
        """Return the time limit for the next use of a function, or with "" of the program."""
        self.check_budget()
        if self.timeouts[subject] >= FULL_TIMEOUTS:
            return self.limits.seconds / 10
        return self.limits.seconds

    @property
    def seconds_left(self) -> float:
        """What is left of the time that the student's own code may take in all."""
        return self.limits.total_seconds - (self._spent() - self._spent_before)

    def restart_budget(self) -> None:
        """Give the student all their time again, as after waiting for a person to type."""
        self.deadline = time.monotonic() + self.limits.clock_budget
        self._spent_before = self._spent()

    def has_time(self) -> bool:
        """Return whether the student has any left. Raises MachineFault if only the clock hasn't."""
        if self.seconds_left <= 0:
            return False
        if time.monotonic() > self.deadline:
            limit = f"{self.limits.clock_budget:g} s"
            raise MachineFault(f"The grading machine was too slow to finish within {limit}.")
        return True

    def check_budget(self) -> None:
        """Fail the test if the student has no time left."""
        if not self.has_time():
            limit = f"the total time limit ({self.limits.total_seconds:g} s)"
            raise Failure(f"Not finished: your code had used up {limit}.", "Too slow")

    def _spent(self) -> float:
        return sum(worker.spent for worker in self.workers)

    def _keep_written_answers(self) -> None:
        """Have for_staff.py read them from the text, so that a file that can't run keeps them."""
        answers = dict(self.submission.answers)
        if reader := self.assignment.module("for_staff"):
            answers.update(reader.answers(self.submission.source()))
        for heading, text in answers.items():
            self.sheet.answers.setdefault(heading, text[:MAX_ANSWER])

    def _give_up(self, problem: Ungradable) -> None:
        self.sheet.problem = str(problem)
        self.sheet.mistake = problem.mistake
        if isinstance(problem, LoadProblem):
            self.sheet.places = problem.places
