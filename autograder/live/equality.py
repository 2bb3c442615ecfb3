"""Let a student's object compare itself, without taking its word for everything."""

import random
from collections.abc import Callable
from typing import Any

from autograder.run.inside.tools._live_mirrors import is_mirror

STRANGER = "\0 something else entirely"
DECOYS = 7


def asked_among_decoys(equals: Callable[[Any], bool], other: Any) -> bool | None:
    """None if it also equals what it can't. Otherwise whether it equals `other`.

    The real question is asked among decoys, in an order that can't be foreseen.
    """
    if is_mirror(other):
        return None if equals(STRANGER) else True
    questions = [(True, other), *((False, near(other, n + 1)) for n in range(DECOYS))]
    random.SystemRandom().shuffle(questions)
    answers = [(real, equals(copied(value))) for real, value in questions]
    if any(answer for real, answer in answers if not real):
        return None
    return any(answer for _, answer in answers)


def near(value: Any, step: int) -> Any:
    """A value of the same shape that isn't equal to it."""
    kind = type(value)
    if kind is int:
        return value + step * 7919  # a prime, for classes that count in circles
    if kind is float and abs(value) < 1e300:
        return value + step * (1 + abs(value))
    if kind is str:
        return f"x{step}{value}"
    if kind in (list, tuple):
        return kind([near(value[0], step), *value[1:]] if value else [step])
    if kind is dict:
        return {**value, STRANGER: step}
    return kind([*value, STRANGER]) if kind in (set, frozenset) else STRANGER


def copied(value: Any) -> Any:
    """So that comparing can't change what the test expects."""
    kind = type(value)
    if kind is dict:
        return {key: copied(item) for key, item in value.items()}
    return kind(map(copied, value)) if kind in (list, tuple) else _flat(value)


def _flat(value: Any) -> Any:
    return value.copy() if not is_mirror(value) and hasattr(type(value), "copy") else value
