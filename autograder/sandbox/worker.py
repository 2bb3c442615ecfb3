"""A source of fresh processes for one submission."""

import os
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from autograder.course.assignment import Assignment
from autograder.course.graded_files import has_only_ordinary_tests, public_data
from autograder.sandbox.case import Case
from autograder.sandbox.inside.protocol import MAX_TEXT, Ending, LoadRequest, Observation, Opening
from autograder.sandbox.interpreters import can_fork
from autograder.sandbox.outcome import Outcome
from autograder.sandbox.protection import Protection
from autograder.sandbox.scratch import Scratch
from autograder.sandbox.supervisor import Supervisor
from autograder.sandbox.worker_setup import make_setup
from autograder.submission.submission import Submission

MOST_HELD = 5  # sentences; the first few are enough for staff


class Worker:
    """Has one case open at a time, in a scratch folder and under a user of its own.

    Making one, and anything that is asked of its cases, may raise MachineFault.
    """

    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        self.assignment = assignment
        self.submission = submission
        self.limits = assignment.settings.limits
        self.skipped: list[int] = []  # top-level statements left out when it is imported
        self.seed = 0  # for the next case
        self.spent = 0.0  # the student's own time, in all scored cases
        self.last_used = 0.0
        files = public_data(assignment) | submission.files
        self.scratch = Scratch(files, self.limits.disk_mb)
        setup = partial(make_setup, assignment, submission, self.scratch)
        self._supervisor = Supervisor(self.scratch, setup, submission.source())
        self._case: Case | None = None
        self._outlined: Case | None = None  # has run no student code, so `load` may go on in it
        self._held: list[str] = []

    @property
    def user(self) -> int:
        """The unprivileged user that student code runs as, or 0 if it runs as we do."""
        return self.scratch.user.id

    @property
    def protection(self) -> Protection:
        """What confines student code here. This and the next three need a case to have begun."""
        return self._supervisor.protection

    @property
    def enforced(self) -> list[str]:
        """The ways out that the system closes."""
        return self.protection.enforced

    @property
    def guarded(self) -> list[str]:
        """The ways out that only the guard closes."""
        return self.protection.guarded

    @property
    def warnings(self) -> list[str]:
        """For staff: a line about the ways out that the system leaves open, or none."""
        return self.protection.warnings()

    @property
    def held(self) -> list[str]:
        """For staff: a sentence on each thing that the guard refused, but Linux would allow."""
        self._read_held()
        return self._held

    @property
    def gains_from_a_partner(self) -> bool:
        """Whether a second worker would help, by forking on another core while this one works."""
        if self.assignment.settings.packages or has_only_ordinary_tests(self.assignment):
            return False  # it would cost more to start than a few cases save
        return can_fork() and len(os.sched_getaffinity(0)) > 1

    @property
    def case(self) -> Case | None:
        """The case that is open, if there is one."""
        if self._case and self._case.is_open and self._case is not self._outlined:
            return self._case
        return None

    def new_case(self, seed: int | None = None, observe: Observation | None = None) -> Case:
        """End the open case, and start another. One that is observed costs the student nothing."""
        self.end_case()
        self._supervisor.await_process()
        self.last_used = time.monotonic()
        if seed is None:
            seed = self.seed
        opening: Opening = {"skipped": self.skipped, "seed": seed, "observe": observe}
        self._case = Case(self._supervisor, self.limits, opening, self._charge)
        return self._case

    def end_case(self) -> None:
        """End the open case, if there is one."""
        if self._case:
            self._case.close()

    def another(self) -> "Worker":
        """Return a second worker for the submission, which this one has loaded."""
        other = Worker(self.assignment, self.submission)
        other.follow(self)
        return other

    def follow(self, first: "Worker") -> None:
        """Take over what another worker found out by loading the submission."""
        self.skipped = first.skipped
        self._supervisor.launcher.skipped = first.skipped

    def outline(self) -> Outcome:
        """Compile the program, and list its top-level statements."""
        self._outlined = self.new_case()
        return self._outlined.ask({"do": "outline", "skipped": []}, self.limits.load_seconds)

    def load(self) -> Outcome:
        """Import the program in a case of its own, to see whether that works."""
        case = self._outlined
        if case is None or not case.is_open:
            case = self.new_case()
        request: LoadRequest = {"do": "load", "skipped": self.skipped}
        if self.assignment.settings.run_only:
            request["do"] = "load_libraries"
        outcome = case.ask(request, self.limits.load_seconds)
        if outcome.ending is Ending.RETURNED:
            self._supervisor.launcher.skipped = self.skipped
        case.close()
        return outcome

    def call(
        self, name: str, calls: list[dict[str, Any]], seconds: float, **options: Any
    ) -> Iterator[Outcome]:
        """Do Case.call, in the open case or a new one."""
        return (self.case or self.new_case()).call(name, calls, seconds, **options)

    def run(self, args: list[str], typed: list[str] | None, seconds: float, seed: int) -> Outcome:
        """Do Case.run, in a new case."""
        return self.new_case().run(args, typed, seconds, seed)

    def answer(self, line: str, seconds: float) -> Outcome:
        """Do Case.answer, in the latest case."""
        assert self._case
        return self._case.answer(line, seconds)

    def close(self) -> None:
        """End every process, and delete the scratch folder."""
        if self._case:
            self._case.is_open = False
        self._read_held()
        self._supervisor.close()

    def _charge(self, seconds: float) -> None:
        self.spent += seconds

    def _read_held(self) -> None:
        if self.guarded and self.scratch.held.is_file():
            with self.scratch.held.open(encoding="utf-8", errors="replace") as file:
                actions = file.read(MOST_HELD * MAX_TEXT).splitlines()[:MOST_HELD]
            self._held = [
                f"The guard refused to {action}, which Linux would allow." for action in actions
            ]
