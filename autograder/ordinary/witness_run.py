"""Run tests again with the student's code in another process, and pass messages between the two.

The tests' process is the *witness*: student code can't tamper with it, so its passes are believed.
The judge only relays. inside/peer.py has what the messages mean.
"""

from dataclasses import dataclass
from typing import Any

from autograder.course.assignment import Assignment
from autograder.ordinary.layout import Layout
from autograder.ordinary.pytest_run import COLLECTION, PytestRun, send
from autograder.ordinary.reports import Report
from autograder.sandbox.case import Case
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.sandbox.worker import Worker
from autograder.student.session import Session
from autograder.submission.submission import Submission


@dataclass(frozen=True)
class Budget:
    """What one test may cost under the witness."""

    messages: int  # in each direction
    size: int  # in bytes, of all its messages
    seconds_per_message: float  # of CPU, beyond the test's own limit


# The reference must be cheap. A student's style may take a hundred times the callbacks.
FOR_THE_REFERENCE = Budget(messages=2000, size=1_000_000, seconds_per_message=0)
FOR_STUDENTS = Budget(messages=300_000, size=100_000_000, seconds_per_message=0.002)
TOO_SLOW = "it takes too long there"


class WitnessSandbox:
    """Where the witness's tests run. No student code ever does, so one serves a whole class."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._worker: Worker | None = None

    def __enter__(self) -> "WitnessSandbox":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._worker:
            self._worker.close()

    def new_case(self, layout: Layout) -> Case:
        """End the last process, and start another in an empty folder."""
        if not self._worker:
            # A worker imports once the packages that its program does.
            main = self._assignment.settings.file
            program = "".join(f"import {name}\n" for name in layout.packages_imported)
            self._worker = Worker(self._assignment, Submission(main, {main: program.encode()}))
        return self._worker.new_case()


class WitnessRun(PytestRun):
    """A pass with the tests in `_case`, and the student's code in `_program`.

    `privileges` are the stage's, or None for the reference. See inside/tests_peer.py.
    """

    tool = "witness"

    def __init__(
        self, session: Session, layout: Layout, collect_seconds: float, sandbox: WitnessSandbox
    ) -> None:
        super().__init__(session, layout, collect_seconds)
        self._sandbox = sandbox
        self.privileges: dict[str, list[str]] | None = None
        self._program: Case | None = None

    def close(self) -> None:
        super().close()
        if self._program:
            self._program.close()

    def _start(self) -> Report:
        self.close()
        submission = self.session.submission
        self._program = self.session.new_case()
        self._case = self._sandbox.new_case(self.layout)
        setup = self._setup(self.layout.for_program(submission))
        ready = send(self._program, "program", setup, self.collect_seconds)
        if ready.last:
            return Report(ready)
        return self._ask(self._setup(self.layout.for_witness(submission)), self.collect_seconds)

    def _ask(self, body: dict[str, Any], seconds: float) -> Report:
        """Send the tests a request, and relay until they answer it or the budget is spent."""
        assert self._case
        assert self._program
        if self.privileges is None:
            budget, privileges = FOR_THE_REFERENCE, None
        else:
            budget, privileges = FOR_STUDENTS, self.privileges.get(body.get("key", COLLECTION), [])
        body = body | {"seconds": seconds, "privileges": privileges}
        outcome = send(self._case, self.tool, body, seconds)
        sender, receiver = self._case, self._program
        messages = size = 0
        cpu = 0.0
        while outcome.ending is Ending.WAITING:  # one end has a message for the other
            messages += 1
            cpu += outcome.cpu
            seconds_left = seconds + messages * budget.seconds_per_message - cpu
            if seconds_left < 0 or messages > 2 * budget.messages or size > budget.size:
                return self._give_up(Outcome(Ending.TIMEOUT), TOO_SLOW)
            try:
                outcome = send(receiver, self.tool, {"message": outcome.seen.get("peer")}, seconds)
            except RecursionError:
                return self._give_up(Outcome(Ending.DIED), "its data is nested too deeply")
            size += len(receiver.recording.sent[-1].line)
            sender, receiver = receiver, sender
        if sender is self._program or outcome.last:  # only the tests' end may report
            return self._give_up(outcome, TOO_SLOW if outcome.ending is Ending.TIMEOUT else "")
        return Report(outcome)

    def _give_up(self, outcome: Outcome, reason: str) -> Report:
        """End both processes, and report the test as stopped. `reason` is why it was refused."""
        self.close()
        ending = outcome.ending if outcome.last or reason else Ending.DIED
        report = Report(Outcome(ending, last=True, frames=outcome.frames, seconds=outcome.seconds))
        report.refusal = reason
        return report
