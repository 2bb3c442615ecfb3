"""Compare what a function gave with what it should have given."""

from collections import deque
from typing import Any

from autograder.run.case import carried
from autograder.run.inside.values import unpack


def same(expected: Any, actual: Any) -> bool:
    """Equality without Python's leniency: 1 is not True, and 4.0 is not 4."""
    if type(expected) is not type(actual):
        return type(expected) is float and type(actual) is int and expected == actual
    if type(expected) is list and {*map(type, expected), *map(type, actual)} <= {int}:
        return bool(expected == actual)  # the usual case, done quickly
    if isinstance(expected, list | tuple | deque):
        return len(expected) == len(actual) and all(map(same, expected, actual))
    if isinstance(expected, set | frozenset):
        twins = {item: item for item in actual}  # each item finds the one that is equal to it
        return expected == actual and all(same(item, twins[item]) for item in expected)
    if isinstance(expected, dict):
        keys_alike = same(set(expected), set(actual))
        return keys_alike and all(same(expected[key], actual[key]) for key in actual)
    try:
        return bool(expected == actual)
    except ArithmeticError:  # Decimal("sNaN")
        return False


def matches(expected: Any, actual: Any) -> bool:
    """`same`, for a test's own value. One that no student could hand back is the author's error."""
    return same(expected, actual) or same(unpack(carried(expected, "The expected value")), actual)
