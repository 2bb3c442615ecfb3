"""The exceptions that say what is wrong with a submission."""

import copy
from typing import Any

from autograder.errors import Ungradable
from autograder.results.explanation import Explanation
from autograder.results.sheet import Mismatch, Place


class Failure(Explanation, AssertionError):
    """A verdict against the submission. `message` is its headline, in words for the student.

    `mistake` is a short name under which a class report counts it. Failures with the same
    `symptom`, which defaults to that name, are shown as one problem. `case` is a name that the
    assignment's replays.py can show.

    Example:
        raise Failure("Your file never calls main().", "main never called")
    """

    # Tracebacks keep exceptions in sets, so a Failure is equal only to itself.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(self, message: str, mistake: str = "", symptom: str = "", case: str = "") -> None:
        super().__init__(message)
        self.args = (message,)  # `copy` needs this, even if the message came as a keyword.
        self.mistake = mistake
        self.symptom = symptom or mistake
        self.case = case
        self.subject = ""  # the function under test
        self.used: list[str] = []  # the student's functions that may be to blame
        self.attempt: Any = None  # the call or run that failed
        self.evidence: object = None  # the same, if it may be rerun and hints may look at it
        self.mismatch: Mismatch | None = None
        self.places: list[Place] = []  # the best first

    def __str__(self) -> str:
        return self.message

    @property
    def message(self) -> str:
        """The words that the student reads. Tests that `init` once wrote also set them."""
        return super().message

    @message.setter
    def message(self, text: str) -> None:
        self.restate(text)

    def advise(self, text: str, place: Place | None = None) -> None:
        """Add a piece of advice, and the line that it is about. A repeat is dropped.

        Example:
            failure.advise("This loop never ends.", Place("racko.py", 12))
        """
        if text in self.advice:
            return
        self.advice.append(text)
        if place:
            self.places.append(place)

    def quote(self, other: "Failure") -> None:
        """Show another failure, such as a crash, under this one's headline."""
        self.details += [*other.leads, other.headline, other.comparison, *other.details]
        self.screen = self.screen or other.screen
        self.advice += other.advice
        self.places += other.places

    def copy(self) -> "Failure":
        """Return a copy that can be added to, while this one stays as it is."""
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list):
                setattr(twin, name, list(value))
        return twin


class LoadProblem(Ungradable):
    """A file that was found but can't be loaded."""

    def __init__(self, message: str, mistake: str, places: list[Place]) -> None:
        super().__init__(message, mistake)
        self.places = places
