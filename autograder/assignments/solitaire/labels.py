"""Read the labelled lines off a screen on which everything else is the student's to choose."""

import re

from .findings import SLOTS

COUNTS = {"Rack": len(SLOTS), "Discard": 1, "Drawn": 1, "Turns": 1}
LINES = {label: re.compile(rf"^[^\S\n]*{label}[ \t]*:(.*)", re.I | re.M) for label in COUNTS}
NUMBER = re.compile(r"[0-9]{1,18}")
LETTER = re.compile(r"[^\W\d_]")
NEGATIVE = re.compile(r"\s*-[0-9]{1,18}\s*")


def read(label: str, screen: str, words: bool = True) -> list[int] | None:
    """The numbers on the last line that has this label, the right count of them, and no words.

    Menus and rules may start with a label too, so a line with words is only a second choice.
    """
    rests = LINES[label].findall(screen.replace("\r", "\n"))[::-1]
    choices = [rest for rest in rests if not LETTER.search(rest)]
    if words:
        choices += [LETTER.split(rest, maxsplit=1)[0] for rest in rests] + rests
    for choice in choices:
        numbers = _numbers(choice)
        if label == "Turns" and NEGATIVE.fullmatch(choice):
            return [int(choice)]
        if len(numbers) == COUNTS[label]:
            return numbers
        if label == "Rack" and len(numbers) == 2 * len(SLOTS) and numbers[::2] == list(SLOTS):
            return numbers[1::2]  # each card behind its slot number
    return None


def lack(label: str, screen: str) -> str:
    """Why `read` found nothing."""
    if rests := LINES[label].findall(screen):
        found = len(_numbers(rests[-1]))
        has = f"{found} number{'' if found == 1 else 's'}"
        return f"The `{label}:` line has {has} on it, but it should have {COUNTS[label]}."
    if re.search(rf"\b{label}\s*:", screen, re.I):
        return f"`{label}:` must start its line, with nothing but spaces before it."
    return f"No line starts with `{label}:`."


def _numbers(text: str) -> list[int]:
    return [int(number) for number in NUMBER.findall(text)]
