"""Measure how far an outcome is from what a test expects. 0 is right, and about 1 is hopeless.

Whether it is right is for the test's own expectations to say. The distance only ranks wrong
outcomes, so that the search knows which first edits to follow with a second.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import islice, pairwise
from typing import Any

from autograder.feedback.formatting import shown
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.attempt import Attempt
from autograder.student.screen_expectation import is_cut_short

SLIP = 0.1  # up to here, only wording or a stray print is wrong
WRONG = 0.2  # the least for anything worse
CRASH = 1.1
STOPPED = 1.3  # it hit a limit

NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
TOKEN = re.compile(rf"{NUMBER.pattern}|\w+")


def distance_of(outcome: Outcome, attempt: Attempt) -> float:
    """Return the distance of an outcome from what the test expected of this attempt."""
    if is_cut_short(outcome):
        return STOPPED
    mismatches = attempt.mismatches(outcome)
    distances = [_size_of(mismatch, outcome, attempt) for mismatch in mismatches]
    if attempt.expected_screen and max(distances, default=0) < SLIP:
        slips = attempt.expected_screen.count_slips(outcome)
        distances.append(SLIP * slips / (slips + 9))
    return max(distances, default=0)


def _size_of(mismatch: Mismatch, outcome: Outcome, attempt: Attempt) -> float:
    crashed = outcome.ending is Ending.CRASHED
    match mismatch.aspect:
        case Aspect.SILENCE:
            return SLIP / 10 if attempt.context.rules.print_points else WRONG
        case Aspect.SCREEN:
            return WRONG + (0.9 if crashed else 0.8) * (1 - mismatch.progress)
        case Aspect.ENDING:  # which is checked last of all where the screen is
            return WRONG if attempt.expected_screen else CRASH
        case Aspect.RETURNED | Aspect.ARGUMENT:
            return CRASH if crashed else value_distance(mismatch.expected, mismatch.actual)
        case Aspect.FILE if isinstance(mismatch.actual, str | bytes):
            return value_distance(mismatch.expected.split(), mismatch.actual.split())
    return 1 - 0.8 * mismatch.progress


def value_distance(expected: Any, actual: Any) -> float:
    """Return the distance, from WRONG to 1, between two values that a test told apart."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return value_distance(list(expected.items()), list(actual.items()))
    collections = (list, tuple, set, str)
    if isinstance(expected, collections) and isinstance(actual, collections):
        difference = _difference_of_items(expected, actual)
        if type(expected) is not type(actual):
            difference += 0.1
    elif type(expected) in (int, float) and type(actual) in (int, float):
        difference = 0.4 if expected - 1 <= actual <= expected + 1 else 0.6
    else:
        difference = 0.6 if type(expected) is type(actual) else 1
    return WRONG + (1 - WRONG) * difference


def _difference_of_items(expected: Iterable[Any], actual: Iterable[Any]) -> float:
    """Return up to 0.8: for other items, for other neighbours, and for other positions."""
    one = [repr(item)[:200] for item in islice(expected, 200)]
    other = [repr(item)[:200] for item in islice(actual, 200)]
    items = _share_unmatched(one, other)
    neighbours = _share_unmatched(map(frozenset, pairwise(one)), map(frozenset, pairwise(other)))
    positions = _share_unmatched(enumerate(one), enumerate(other))
    return 0.4 * items + 0.2 * neighbours + 0.2 * positions


def _share_unmatched(one: Iterable[Hashable], other: Iterable[Hashable]) -> float:
    """Return the share of the longer collection's items that the other lacks."""
    first = Counter(one)
    second = Counter(other)
    size = max(first.total(), second.total())
    return 1 - (first & second).total() / size if size else 0


# Where a test has no expectations on record, its message is all that there is to go by.


def doubt_by_message(old: Outcome, new: Outcome, message: str) -> float:
    """Return how unlikely it is that `new` is wanted by a test that refused `old`. 0 is likely.

    A test that objects to a result usually quotes the one that it expected.
    """
    if new.ending is Ending.CRASHED:
        return 0 if is_wanted_crash(old, new, message) else 3
    said = set(TOKEN.findall(message))
    said_numbers = [float(token) for token in said if NUMBER.fullmatch(token)]
    new_tokens = _tokens(new)
    rounded = {token for token in new_tokens if _is_near_any(token, said_numbers)}
    gained = new_tokens - _tokens(old)
    doubt = len(gained - said - rounded) / max(len(gained), 1)
    if old.value is not None and type(old.value) is not type(new.value):
        doubt += 1
    is_quoted = any(f" {part}" in message for part in _parts(new.value) - _parts(old.value))
    if not (is_quoted or rounded):
        doubt += 0.5
    return doubt


def is_wanted_crash(old: Outcome, crash: Outcome, message: str) -> bool:
    """Return whether a test's message names a new error, or the new text of the same error."""
    if crash.error_kinds != old.error_kinds:
        return any(kind in message for kind in crash.error_kinds if kind not in old.error_kinds)
    return crash.detail == old.detail or bool(crash.detail and crash.detail[:40] in message)


def _tokens(outcome: Outcome) -> set[str]:
    return set(TOKEN.findall(f"{shown(outcome.value)} {outcome.printed[-500:]}"))


def _is_near_any(token: str, numbers: list[float]) -> bool:
    return "." in token and any(abs(float(token) - number) < 0.01 for number in numbers)


def _parts(value: Any) -> set[str]:
    """Return a value and its first parts as text, since a test may unpack it and quote one."""
    parts = [value]
    if type(value) is dict:
        parts += islice(value.values(), 10)
    elif type(value) is tuple:
        parts += value[:10]
    return {shown(part) for part in parts if part is not None}
