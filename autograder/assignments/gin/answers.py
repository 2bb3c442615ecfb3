"""Fetch the student's written answers, and check their form."""

import re
from typing import Any

from autograder.api import Failure, shown

from .for_staff import meant
from .provided import gin

CLASSES = {
    name: kind
    for name, kind in vars(gin).items()
    if isinstance(kind, type) and kind.__module__ == gin.__name__
}


def written(my_gin: Any, name: str) -> Any:
    """Return a variable's value. Lines of text with commas between them are joined."""
    if not hasattr(my_gin, name):
        alike = [other for other in dir(my_gin) if meant(other) == name]
        cure = f"Rename {alike[0]} to that." if alike else "Put it back, at the left edge."
        raise Failure(f"Your file has no variable called {name}. {cure}", "Answer missing", name)
    value = _plain(getattr(my_gin, name))
    is_lines = isinstance(value, list) and all(isinstance(line, str) for line in value)
    if is_lines and name != "QUESTION_2_PAIRS":
        return " ".join(value)
    return value


def _plain(value: Any, depth: int = 3) -> Any:
    """Return the value with each class in it replaced by its name."""
    if isinstance(value, list | tuple) and depth:
        return [_plain(item, depth - 1) for item in value]
    return value.__name__ if isinstance(value, type) else value


def expect_sentence(value: Any, where: str, about: str) -> None:
    """Check that the answer at `where` is text with words in it."""
    if not isinstance(value, str):
        message = f"{where} should be text in quotes, but it is {shown(value)}."
        raise Failure(message, "Answer malformed", where)
    if not any(map(str.isalpha, value)):
        raise Failure(f"{where} is blank. Say {about}.", "Answer blank", where)


def choice_of(my_gin: Any) -> str:
    """Return the choice for question 1, tidied."""
    return str(written(my_gin, "QUESTION_1_CHOICE")).strip(" \n.").lower()


def pairs_of(my_gin: Any) -> list[Any]:
    """Return the lines of QUESTION_2_PAIRS that aren't blank."""
    pairs = written(my_gin, "QUESTION_2_PAIRS")
    if not isinstance(pairs, list):
        message = f"QUESTION_2_PAIRS should be a list of three lines, but it is {shown(pairs)}."
        raise Failure(message, "Answer malformed", "QUESTION_2_PAIRS")
    return [pair for pair in pairs if pair != ["", "", ""]]


def class_named(text: Any) -> str | None:
    """Return the class of gin.py that a text names, forgiving case, a plural, `gin.` and `()`."""
    word = re.sub(r"^gin\.|\(\)$|\s", "", str(text).strip().lower())
    for name in CLASSES:
        if word in (name.lower(), name.lower() + "s"):
            return name
    return None
