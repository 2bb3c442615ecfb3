"""Read the labelled lines off a screen, as the handout defines them."""

import re
from functools import lru_cache
from typing import NamedTuple

from .findings import SLOTS

COUNTS = {"Rack": len(SLOTS), "Discard": 1, "Drawn": 1, "Turns": 1}
LINES = {label: re.compile(rf"^([^\S\n]*{label}[ \t]*:(.*))", re.I | re.M) for label in COUNTS}
NUMBER = re.compile(r"[0-9]{1,18}")
LETTER = re.compile(r"[^\W\d_]")
NEGATIVE = re.compile(r"\s*-[0-9]{1,18}\s*")


class Reading(NamedTuple):
    """The numbers that a screen gives for one label."""

    numbers: list[int]
    line: str  # the line of the screen that they start on


@lru_cache(8)  # several checks read each screen
def read(label: str, screen: str, words: bool = True, count: int = 0) -> Reading | None:
    """Read the last line that has this label, the right count of numbers, and no words.

    Menus and rules may start with a label too, so a line with words is only a second choice.
    """
    found = LINES[label].findall(screen.replace("\r", "\n"))[::-1]
    choices = [(line, rest) for line, rest in found if not LETTER.search(rest)]
    if words:
        for line, rest in found:
            before_the_words = LETTER.split(rest, maxsplit=1)[0]
            choices.append((line, before_the_words))
        choices += found
    for line, choice in choices:
        numbers = numbers_in(choice)
        if label == "Turns" and NEGATIVE.fullmatch(choice):
            return Reading([int(choice)], line)
        if len(numbers) == (count or COUNTS[label]):
            return Reading(numbers, line)
        if label == "Rack" and len(numbers) == 2 * len(SLOTS) and numbers[::2] == list(SLOTS):
            return Reading(numbers[1::2], line)  # each card behind its slot number
    return None


def why_unread(label: str, screen: str) -> str:
    """Return a sentence on why `read` found nothing."""
    found = LINES[label].findall(screen)
    if found:
        count = len(numbers_in(found[-1][1]))
        has = "1 number" if count == 1 else f"{count} numbers"
        return f"The `{label}:` line has {has} on it, but it should have {COUNTS[label]}."
    if re.search(rf"\b{label}\s*:", screen, re.I):
        return f"`{label}:` must start its line, with nothing but spaces before it."
    if re.search(rf"^\s*{label}\W*\d", screen, re.I | re.M):
        return f"The colon after `{label}` is missing."
    return f"No line starts with `{label}:`."


def numbers_in(text: str) -> list[int]:
    """Return the whole numbers in a text, without their signs."""
    return [int(digits) for digits in NUMBER.findall(text)]
