"""Give the real tests to an edited copy of the submission, in fresh processes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from autograder.repair.budget import Budget
from autograder.repair.probes import Evidence, failed_attempt
from autograder.results.sheet import ScoreSheet
from autograder.sandbox.inside.protocol import Ending
from autograder.student.calls import Call
from autograder.student.session import Session

# Grades a session on the tests with these ids, and with True stops at the first lost point.
Grader = Callable[[Session, tuple[str, ...], bool], Mapping[str, Evidence]]

LOADING_PROCESSES = 3  # before a grading's first test
MUFFLED = """

def {0}(*args, _own={0}, **keywords):
    return None if repr(args) in {1!r} else _own(*args, **keywords)
"""


class Prover:
    """Grades edited copies of a session's submission, at the budget's expense."""

    def __init__(self, session: Session, grade: Grader, budget: Budget) -> None:
        self.assignment = session.assignment
        self.submission = session.submission
        self.deadline = session.deadline
        self.grade = grade
        self.budget = budget

    def run(
        self, changed_files: dict[str, str], tests: Sequence[str], until_failure: bool
    ) -> tuple[ScoreSheet, Mapping[str, Evidence]]:
        """Return the sheet and the evidence of these tests, on a copy with those files."""
        files = self.submission.files | {
            name: text.encode() for name, text in changed_files.items()
        }
        with Session(self.assignment, replace(self.submission, files=files, notes=[])) as copy:
            copy.deadline = self.deadline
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

    def learn_expectations(self, evidence: Mapping[str, Evidence]) -> None:
        """An ordinary test whose call crashes never says what it expected of that call.

        So run it once more, on a copy in which just that call does nothing.
        """
        failing = {test: failed_attempt(seen) for test, seen in evidence.items()}
        calls = {
            test: call
            for test, call in failing.items()
            if isinstance(call, Call) and type(call) is not Call and not call.expectations
            if call.ending is not Ending.RETURNED
        }
        files: dict[str, str] = {}
        for file in self.assignment.settings.files if calls else []:
            for name in dict.fromkeys(call.subject for call in calls.values()):
                text = files.get(file, self.submission.source(file))
                if f"\ndef {name}(" in f"\n{text}":
                    given = [repr(tuple(c.args)) for c in calls.values() if c.subject == name]
                    files[file] = text + MUFFLED.format(name, given)
        for test, seen in self.run(files, [*calls], False)[1].items() if files else ():
            if test in calls:
                twins = [each for each in seen.attempts if each.what == calls[test].what]
                calls[test].expectations += twins[0].expectations if twins else []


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
