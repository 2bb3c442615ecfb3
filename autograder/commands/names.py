"""The names that `check.py` and `replay` take: cases, functions and test numbers."""

import difflib
from collections.abc import Sequence
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import KitError


class Names:
    """`cases` can be replayed. `words` choose tests."""

    def __init__(self, assignment: Assignment, given: Sequence[str] = ()) -> None:
        self.assignment, self._own = assignment, assignment.module("replays")
        self.transcripts = {transcript.name: transcript for transcript in assignment.transcripts}
        self.cases = [Path(name).stem for name in given if self.is_case(Path(name).stem)]
        rest = [name for name in given if not self.is_case(Path(name).stem)]
        # Students often add their file's name, as they would for any other program.
        self.words = [name.removesuffix("()") for name in rest if not name.endswith(".py")]

    def is_case(self, name: str) -> bool:
        return name in self.transcripts or self.is_own(name)

    def is_own(self, name: str) -> bool:
        """Whether the assignment's replays.py shows it."""
        return bool(self._own and self._own.knows(name))

    def no_such_case(self, name: str) -> str:
        known = [each for each in self.transcripts if not self.is_own(each)]
        known = difflib.get_close_matches(name, known, n=5, cutoff=0.5) or known
        choices = ", ".join(known + ([self._own.CASES] if self._own else []))
        problem = f"There is no case {name!r}." if name else "Name a case."
        if not choices:
            return f"{self.assignment.name} has nothing to replay. Name a test by its number."
        return f"{problem} Try: {choices}."

    def unknown(self) -> KitError:
        """For when `words` choose no test."""
        word = self.words[0]
        close = difflib.get_close_matches(word, self.assignment.parameters, n=1)
        cure = "Give a test's number, or a word of its title."
        if close and close != [word]:
            cure = f"Did you mean {close[0]}?"
        elif self.transcripts or self._own:
            cure = self.no_such_case(word)
        return KitError(f"No test matches that. {cure}")
