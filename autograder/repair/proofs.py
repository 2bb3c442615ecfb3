"""Give the real tests to an edited copy, in fresh processes, within a budget."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from autograder.repair.probes import Evidence, failed_attempt
from autograder.results.sheet import ScoreSheet
from autograder.sandbox.inside.protocol import Ending
from autograder.student.calls import Call
from autograder.student.session import Session

# Grades a session on the tests with these ids, and with True stops at the first lost point.
Grader = Callable[[Session, tuple[str, ...], bool], Mapping[str, Evidence]]

GRADINGS, SPARE = 3, 15  # the budget, in processes: as many as so many gradings, and a few more
LOADING = 3  # before a grading's first test
MUFFLED = """

def {0}(*args, _own={0}, **keywords):
    return None if repr(args) in {1!r} else _own(*args, **keywords)
"""


class Trials:
    def __init__(self, session: Session, evidence: Mapping[str, Evidence], grade: Grader) -> None:
        self.session, self.grade = session, grade
        self.whole = _processes(evidence)
        self.left = GRADINGS * self.whole + SPARE

    def run(
        self, changed: dict[str, str], tests: Sequence[str], until_failure: bool
    ) -> tuple[ScoreSheet, Mapping[str, Evidence]]:
        own = self.session.submission
        files = own.files | {name: text.encode() for name, text in changed.items()}
        with Session(self.session.assignment, replace(own, files=files, notes=[])) as trial:
            trial.deadline = self.session.deadline
            evidence = self.grade(trial, tuple(tests), until_failure)
        self.left = 0 if trial.sheet.interrupted else self.left - _processes(evidence)
        return trial.sheet, evidence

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
        own = self.session.submission
        files: dict[str, str] = {}
        for file in self.session.assignment.settings.files if calls else []:
            for name in dict.fromkeys(call.subject for call in calls.values()):
                text = files.get(file, own.source(file))
                if f"\ndef {name}(" in f"\n{text}":
                    given = [repr(tuple(c.args)) for c in calls.values() if c.subject == name]
                    files[file] = text + MUFFLED.format(name, given)
        for test, seen in self.run(files, [*calls], False)[1].items() if files else ():
            if test in calls:
                twins = [each for each in seen.attempts if each.what == calls[test].what]
                calls[test].expectations += twins[0].expectations if twins else []


def _processes(evidence: Mapping[str, Evidence]) -> int:
    """How many it took to run those tests."""
    recordings = ([a.recording for a in seen.attempts if a.recording] for seen in evidence.values())
    return LOADING + sum(max(1, len({id(each.sent) for each in some})) for some in recordings)
