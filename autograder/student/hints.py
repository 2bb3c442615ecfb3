"""Name the mistake behind a failure, when the behaviour shows which it is."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.course.assignment import Assignment
from autograder.errors import MachineFault
from autograder.feedback.failure import Failure

Detector = Callable[[Any], bool]


@dataclass(frozen=True)
class Hint:
    """A mistake that an assignment knows, how to tell it, and what to say about it."""

    mistake: str
    subjects: tuple[str, ...]
    shows: Detector
    advice: str


def hint(mistake: str, *subjects: str) -> Callable[[Detector], Hint]:
    """Declare a hint in an assignment's hints.py, for failed calls of the named functions.

    The decorated function gets the call and says whether it shows the mistake. Its docstring
    is the advice. With no function named, it gets failed runs of the whole program.

    Example:
        @hint("Misses capitals", "count_vowels")
        def misses_capitals(call):
            '''Capital vowels count too.'''
            return call.student.call("count_vowels", "A").returned == 0
    """

    def declare(shows: Detector) -> Hint:
        advice = " ".join((inspect.getdoc(shows) or mistake).split())
        return Hint(mistake, subjects or ("",), shows, advice)

    return declare


def hints_of(assignment: Assignment) -> list[Hint]:
    """Return the hints of an assignment, then those of the assignments that it builds on."""
    hints = []
    for member in assignment.family:
        if module := member.module("hints"):
            hints += [value for value in vars(module).values() if isinstance(value, Hint)]
    return hints


def add_hint(failure: Failure, hints: list[Hint]) -> list[Exception]:
    """Add the advice of the first hint that applies. Return what any hint raised by mistake."""
    if not failure.evidence:
        return []
    errors = []
    for candidate in hints:
        try:
            applies = failure.subject in candidate.subjects and candidate.shows(failure.evidence)
        except Failure:  # A further call failed, so the hint hasn't found its mistake.
            continue
        except MachineFault:
            raise
        except Exception as error:
            errors.append(error)
            continue
        if applies:
            failure.advise(candidate.advice)
            failure.mistake = failure.symptom = candidate.mistake
            break
    return errors
