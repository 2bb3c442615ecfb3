"""Write values as the text that generated.toml keeps, and order and sample them."""

import ast
from typing import Any, TypeVar

from autograder.course.generated import VALUE_NAMES, value_of
from autograder.student.generated_cases import UNROUNDED

Item = TypeVar("Item")

PLAIN_NAMES = {*VALUE_NAMES, "bytearray", "dict", "frozenset", "list", "range", "set", "tuple"}


def text_of(value: Any) -> str:
    """Return `repr(value)`, but with sets in order, so that the text is the same in every run."""
    if isinstance(value, list):
        return f"[{', '.join(map(text_of, value))}]"
    if isinstance(value, tuple):
        comma = "," if len(value) == 1 else ""
        return f"({', '.join(map(text_of, value))}{comma})"
    if isinstance(value, dict):
        pairs = [f"{text_of(key)}: {text_of(item)}" for key, item in value.items()]
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, set) and value:
        return f"{{{', '.join(sorted(map(text_of, value)))}}}"
    return repr(value)


def is_value(text: str) -> bool:
    """Return whether a text stands for plain data. The text for an object or for NaN doesn't."""
    try:
        names = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}
        if not names <= PLAIN_NAMES:  # a line of the solution such as input() must not be run
            return False
        value_of(text)
    except Exception:
        return False
    return True


def rounded(text: str) -> str:
    """Return a text whose floats are without the last digits, which depend on the formula."""
    return UNROUNDED.sub(lambda number: repr(round(float(number[0]), 8)), text)


def size_of(text: str) -> tuple[int, str]:
    """Return a key that puts the text of a smaller input first."""
    return len(text), text


def spread(items: list[Item], most: int) -> list[Item]:
    """Return at most this many of the items, evenly spaced."""
    count = min(most, len(items))
    return [items[index * len(items) // count] for index in range(count)]
