"""Turn what a test raised into a verdict on the student, or into a fault of the course's."""

import copy
import traceback
from pathlib import Path

import pytest

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.student.hints import Hint, add_hint
from autograder.student.session import Session

MOST_ALIKE = 2  # failures of one function, with one symptom, that get a watched rerun
FAULT = "The grader itself had an error in this test. Please tell the course staff."


def as_failure(error: BaseException, test: str, session: Session) -> Failure:
    """`test` is its id. An error that isn't a verdict is added to the sheet's faults."""
    if isinstance(error, Failure):
        return copy.copy(error)  # several tests may share one, through Student.once
    last = traceback.extract_tb(error.__traceback__)[-1]
    if isinstance(error, AssertionError) and _is_courses(last, session.assignment):
        return Failure(str(error) or f"This check failed: {last.line}", symptom=test)
    if isinstance(error, pytest.fail.Exception):
        return Failure(str(error), symptom=test)
    session.sheet.faults.append(f"{test}: {_described(error, session.assignment)}")
    return Failure(FAULT, "Grader error")


def look_into(failure: Failure, hints: list[Hint], session: Session) -> None:
    """Add what further calls and reruns show. None of it changes this test's score."""
    from autograder.student.diagnoses import diagnose
    from autograder.tracing.annotate import add_evidence, trace_once

    # A failure that looks like earlier ones is shown under them, so it needs no rerun of its own.
    likeness = (failure.subject, failure.symptom, failure.mistake)
    alike = session.remembered.setdefault(("watched", *likeness), [])
    is_repeat = bool(failure.subject and failure.evidence and len(alike) >= MOST_ALIKE)
    if is_repeat:
        failure.attempt.outcome.used = alike[0].used
    else:
        trace_once(failure)
        alike += [failure.attempt] * bool(failure.evidence)
    if failure.attempt:
        diagnose(failure, failure.attempt)
    for error in add_hint(failure, hints):
        session.sheet.broken_hints.append(_described(error, session.assignment))
    session.end_cases()
    words = failure.message
    if not is_repeat or likeness != (failure.subject, failure.symptom, failure.mistake):
        add_evidence(failure, session)
    attempt = failure.attempt
    if failure.evidence or (attempt and attempt.ending.is_limit and attempt.blamed_line is None):
        failure.used = [*failure.used, *attempt.suspects()]
    # With no evidence to compare, two failures can't be called the same problem.
    failure.symptom = failure.symptom or ("" if failure.subject else words)


def located(error: BaseException, assignment: Assignment) -> KitError:
    return error if isinstance(error, KitError) else KitError(_described(error, assignment))


def _described(error: BaseException, assignment: Assignment) -> str:
    """One line that says what went wrong in an assignment's own code, and where."""
    if isinstance(error, pytest.FixtureLookupError):
        return f"No fixture is called {error.argname}. Give that parameter a default value."
    own = [f for f in traceback.extract_tb(error.__traceback__) if _is_courses(f, assignment)]
    where = f" Mend line {own[-1].lineno} of {own[-1].filename}." if own else ""
    kind = "" if isinstance(error, KitError) else f"{type(error).__name__}: "
    return f"{kind}{' '.join(str(error).split())[:400].rstrip('.')}.{where}"


def _is_courses(frame: traceback.FrameSummary, assignment: Assignment) -> bool:
    return Path(frame.filename).is_relative_to(assignment.course.packages)
