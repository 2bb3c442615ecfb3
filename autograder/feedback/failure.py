"""What a graded test raises, and what loading a file does."""

from typing import Any

from autograder.errors import Ungradable
from autograder.results.sheet import Mismatch, Place


class Failure(AssertionError):
    """A verdict against the submission, in words for the student.

    `mistake` is a short name under which a class report counts it. Failures with the same
    `symptom`, which defaults to that name, are shown as one problem. `case` is a name that the
    assignment's replays.py can show.

    Example:
        raise Failure("Your file never calls main().", "main never called")
    """

    def __init__(self, message: str, mistake: str = "", symptom: str = "", case: str = "") -> None:
        super().__init__(message)
        self.message, self.mistake, self.symptom = message, mistake, symptom or mistake
        self.case, self.subject = case, ""
        self.used: list[str] = []  # the student's functions that may be to blame
        self.attempt: Any = None  # the call or run that failed
        self.evidence: object = None  # the same, if hints may look at it
        self.mismatch: Mismatch | None = None
        self.places: list[Place] = []  # the best first


class LoadProblem(Ungradable):
    """A file that was found but can't be loaded."""

    def __init__(self, message: str, mistake: str, places: list[Place]) -> None:
        super().__init__(message, mistake)
        self.places = places
