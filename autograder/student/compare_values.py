"""Compare what a function gave with what it should have given."""

from collections import deque
from itertools import repeat
from typing import Any

from autograder.sandbox.case import carried
from autograder.sandbox.inside.serialize import unpack


def is_near(expected: float, actual: float, within: float) -> bool:
    """The limit itself is allowed, though 1.1 - 1.0 is a hair over 0.1."""
    try:
        return expected == actual or abs(expected - actual) <= within * (1 + 1e-9)
    except OverflowError:
        return False


def same(expected: Any, actual: Any, within: float = 0) -> bool:
    """Equality without Python's leniency: 1 is not True, and 4.0 is not 4.

    With `within`, numbers at any depth may be that far off, and either whole or decimal.
    """
    if within and {type(expected), type(actual)} <= {int, float}:
        return is_near(expected, actual, within)
    if type(expected) is not type(actual):
        return type(expected) is float and type(actual) is int and expected == actual
    if (
        type(expected) is list
        and not within
        and {*map(type, expected), *map(type, actual)} <= {int}
    ):
        return bool(expected == actual)  # the usual case, done quickly
    if isinstance(expected, list | tuple | deque):
        return len(expected) == len(actual) and all(map(same, expected, actual, repeat(within)))
    if isinstance(expected, set | frozenset):
        twins = {item: item for item in actual}  # each item finds the one that is equal to it
        return expected == actual and all(same(item, twins[item]) for item in expected)
    if isinstance(expected, dict):
        keys_alike = same(set(expected), set(actual))
        return keys_alike and all(same(expected[key], actual[key], within) for key in actual)
    try:
        return bool(expected == actual)
    except ArithmeticError:  # Decimal("sNaN")
        return False


def matches(expected: Any, actual: Any, within: float = 0) -> bool:
    """`same`, for a test's own value. One that no student could hand back is the author's error."""
    if same(expected, actual, within):
        return True
    return same(unpack(carried(expected, "The expected value")), actual, within)
