"""The names that `check.py` and `replay` take: cases, functions and test numbers."""

import difflib
from collections.abc import Sequence
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import KitError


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
