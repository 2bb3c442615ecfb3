"""The names that `check.py` and `replay` take: cases, functions and test numbers."""

import difflib
from collections.abc import Callable, Sequence
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.results.sheet import Result
from autograder.student.attempt import Attempt
from autograder.student.student import Student
from autograder.tracing.annotate import add_evidence


class Names:
    """The names on a command line, sorted into `cases` to replay and `words` that choose tests.

    A case is a transcript, or a name that the assignment's own replays.py knows.
    """

    def __init__(self, assignment: Assignment, given: Sequence[str] = ()) -> None:
        self.assignment = assignment
        self.transcripts = {transcript.name: transcript for transcript in assignment.transcripts}
        self.cases: list[str] = []
        self.words: list[str] = []
        self._replays = assignment.module("replays")
        for name in given:
            case = Path(name).stem  # sample_io/sample.in means sample
            if case in self.transcripts or self.is_own(case):
                self.cases.append(case)
            elif not name.endswith(".py"):  # students often add their file's name, out of habit
                self.words.append(name.removesuffix("()"))

    def is_own(self, name: str) -> bool:
        """Return whether the assignment's replays.py shows this case."""
        return bool(self._replays and self._replays.knows(name))

    def play(
        self, case: str, student: Student, show: Callable[[str], None] | None = None
    ) -> tuple[Attempt | None, Failure | None]:
        """Play a case outside any test. Return the attempt that it is about, and any failure.

        The `replay` of a replays.py yields lines to `show`, and may yield that attempt too.
        """
        attempt = None
        try:
            if self._replays and self.is_own(case):
                for each in self._replays.replay(student, case):
                    if isinstance(each, Attempt):
                        attempt = each
                    elif show:
                        show(each)
            else:
                student.replay(self.transcripts[case])
        except Failure as failure:
            student.session.forfeits.attach_move(failure)
            add_evidence(failure)
            return failure.attempt or attempt or student.log.latest(), failure
        return attempt or student.log.latest(), None

    def no_such_case(self, name: str) -> str:
        """Return a message that suggests cases in place of `name`, which may be empty."""
        known = [case for case in self.transcripts if not self.is_own(case)]
        choices = difflib.get_close_matches(name, known, n=5, cutoff=0.5) or known
        if self._replays:
            choices.append(self._replays.CASES)
        if not choices:
            return f"{self.assignment.name} has nothing to replay. Name a test by its number."
        problem = f"There is no case {name!r}." if name else "Name a case."
        return f"{problem} Try: {', '.join(choices)}."

    def unknown(self) -> KitError:
        """Return the error for when `words` choose no test."""
        word = self.words[0]
        close = difflib.get_close_matches(word, self.assignment.parameters, n=1)
        if close and close != [word]:
            cure = f"Did you mean {close[0]}?"
        elif self.transcripts or self._replays:
            cure = self.no_such_case(word)
        else:
            cure = "Give a test's number, or a word of its title."
        return KitError(f"No test matches that. {cure}")


def result_of(case: str, student: Student, failure: Failure | None) -> Result:
    """Return the verdict on a case that `Names.play` has played, as a test would give it."""
    if failure:
        return Result(case, "", case, 0, explanation=failure, places=failure.places)
    return Result(case, "", case, 0, passed=True, slips=student.log.slips)
