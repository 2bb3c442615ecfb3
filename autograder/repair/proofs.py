"""Give the real tests to an edited copy of the submission, in fresh processes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from autograder.repair.budget import Budget
from autograder.repair.probes import Evidence
from autograder.results.sheet import ScoreSheet
from autograder.student.session import Session

# Grades a session on the tests with these ids, and with True stops at the first lost point.
Grader = Callable[[Session, tuple[str, ...], bool], Mapping[str, Evidence]]

LOADING_PROCESSES = 3


class Prover:
    """Grades edited copies of a session's submission, at the budget's expense."""

    def __init__(self, session: Session, grade: Grader, budget: Budget) -> None:
        self.session = session
        self.grade = grade
        self.budget = budget

    def run(
        self, changed_files: dict[str, str], tests: Sequence[str], until_failure: bool
    ) -> tuple[ScoreSheet, Mapping[str, Evidence]]:
        """Return the sheet and the evidence of these tests, on a copy with those files."""
        edited = {name: text.encode() for name, text in changed_files.items()}
        own = self.session.submission
        submission = replace(own, files=own.files | edited, notes=[])
        with Session(self.session.assignment, submission) as copy:
            copy.deadline = self.session.deadline
            # An edit may make tests hang, and each of them would have the full time limit.
            seconds = max(self.budget.seconds_left / 2, 0.01)
            copy.limits = replace(
                copy.limits,
                seconds=min(copy.limits.seconds, seconds),
                total_seconds=min(copy.limits.total_seconds, seconds),
            )
            evidence = self.grade(copy, tuple(tests), until_failure)
        self.budget.spend(processes=count_processes(evidence), seconds=student_seconds(copy))
        if copy.sheet.interrupted:
            self.budget.processes = 0
        return copy.sheet, evidence


def count_processes(evidence: Mapping[str, Evidence]) -> int:
    """Return how many processes it took to run these tests."""
    count = LOADING_PROCESSES
    for test in evidence.values():
        # The recordings of one process share their list of requests.
        processes = {id(attempt.recording.sent) for attempt in test.attempts if attempt.recording}
        count += max(1, len(processes))
    return count


def student_seconds(session: Session) -> float:
    """Return the time that student code has taken in a session."""
    return session.limits.total_seconds - session.seconds_left
