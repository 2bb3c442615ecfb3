"""What the calls and runs of one test share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from autograder.course.assignment import Assignment
from autograder.course.settings import Output
from autograder.results.sheet import Slip
from autograder.sandbox.case import Recording
from autograder.sandbox.inside.protocol import Observation
from autograder.sandbox.outcome import Outcome
from autograder.submission.submission import Submission

A = TypeVar("A")


@dataclass
class Log(Generic[A]):
    """All that one test did and found, apart from its verdict."""

    attempts: list[A] = field(default_factory=list)
    slips: list[Slip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # advice that costs nothing
    said: list[str] = field(default_factory=list)  # shown with this test
    # A function, since a match has thousands of moves and hardly any is needed as an attempt.
    make_latest: Callable[[], A] | None = None

    def latest(self) -> A | None:
        """Return the latest attempt or move, or None if no student code has run."""
        return self.make_latest() if self.make_latest else None

    def note(self, text: str) -> None:
        """Add a note, unless it is there already."""
        if text not in self.notes:
            self.notes.append(text)


@dataclass(frozen=True)
class Context:
    """What an attempt needs in order to be checked, explained and run again."""

    assignment: Assignment
    submission: Submission
    log: Log[Any]
    repeat: Callable[[Recording, Observation | None], list[Outcome]]
    student: Any  # only handed on to a course's hints, which may make further calls

    @property
    def rules(self) -> Output:
        """The settings for comparing output."""
        return self.assignment.settings.output
