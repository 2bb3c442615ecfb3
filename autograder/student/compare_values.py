"""Compare what a function gave with what it should have given."""

from collections import deque
from typing import Any

from autograder.sandbox.case import carried
from autograder.sandbox.inside.serialize import unpack


def matches(expected: Any, actual: Any, within: float = 0) -> bool:
    """Return whether the expected value is the `same` as the student's.

    The student's was serialized to leave the sandbox, which turns a Counter into a dict and a
    namedtuple into a tuple. So the expected value is also tried after the same round trip.
    Raises KitError for one that no student could hand back, which is the author's error.
    """
    if same(expected, actual, within):
        return True
    return same(unpack(carried(expected, "The expected value")), actual, within)


def same(expected: Any, actual: Any, within: float = 0) -> bool:
    """Return whether two values are equal and of the same type, at every depth.

    So 1 is not True, and 4.0 fails where 4 is expected. But 4 passes where 4.0 is expected, since
    `sum([])` gives the int 0. With `within`, a number may be that far off, and an int or a float,
    unless it is in a set or is a dictionary's key.
    """
    if within and _is_number(expected) and _is_number(actual):
        return is_near(expected, actual, within)
    if type(expected) is not type(actual):
        return type(expected) is float and type(actual) is int and expected == actual
    if isinstance(expected, list | tuple | deque):
        if len(expected) != len(actual):
            return False
        if not within and set(map(type, [*expected, *actual])) == {int}:
            return bool(expected == actual)  # the usual case, and many times quicker this way
        return all(same(one, other, within) for one, other in zip(expected, actual, strict=True))
    if isinstance(expected, set | frozenset):
        twins = {item: item for item in actual}  # Each item finds the one that is equal to it.
        return expected == actual and all(same(item, twins[item]) for item in expected)
    if isinstance(expected, dict):
        keys_alike = same(set(expected), set(actual))
        return keys_alike and all(same(expected[key], actual[key], within) for key in actual)
    try:
        return bool(expected == actual)
    except ArithmeticError:  # Decimal("sNaN")
        return False


def is_near(expected: float, actual: float, within: float) -> bool:
    """Return whether two numbers are at most `within` apart."""
    try:
        # The limit itself is allowed, though 1.1 - 1.0 is a hair over 0.1.
        return expected == actual or abs(expected - actual) <= within * (1 + 1e-9)
    except OverflowError:
        return False


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)  # not True or False
