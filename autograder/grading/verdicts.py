"""Turn what came of a test into a verdict on the student, or into a fault of the course's."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.modules import explain_internal_import
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.results.sheet import Result, Standing
from autograder.student.student import Student

MAX_ERROR = 400  # characters of an exception's own text


@dataclass(frozen=True)
class TestRun:
    """What came of running one test."""

    error: BaseException | None = None  # what it raised
    score: float | None = None  # if it gave itself one; otherwise an error decides
    standing: Standing | None = None  # its entry for the leaderboard


@dataclass(frozen=True)
class GradedTest:
    """One test of a suite, of any kind."""

    blank: Result  # its title, points and visibility
    run: Callable[[Student], TestRun]
    secret: str | None = None  # the text of @hide_errors, shown in place of what went wrong


def as_failure(error: BaseException, test: str, assignment: Assignment) -> Failure | None:
    """Return the verdict that a test raised, or None if the test broke. `test` is its id."""
    if isinstance(error, Failure):
        return error.copy()  # Several tests may share one, through Student.once.
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, AssertionError) and frames and _is_in_course(frames[-1], assignment):
        return Failure(str(error) or f"This check failed: {frames[-1].line}", symptom=test)
    return None


def located(error: BaseException, assignment: Assignment) -> KitError:
    """Return an error of an assignment's own code as one that tells staff where it is."""
    return error if isinstance(error, KitError) else KitError(described(error, assignment))


def described(error: BaseException, assignment: Assignment) -> str:
    """Return one line that says what went wrong in an assignment's own code, and where."""
    if cure := explain_internal_import(error):
        return cure
    line = " ".join(str(error).split())[:MAX_ERROR].rstrip(".") + "."
    if not isinstance(error, KitError):
        line = f"{type(error).__name__}: {line}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if _is_in_course(frame, assignment):
            return f"{line} Mend line {frame.lineno} of {frame.filename}."
    return line


def _is_in_course(frame: traceback.FrameSummary, assignment: Assignment) -> bool:
    return Path(frame.filename).is_relative_to(assignment.course.packages)
