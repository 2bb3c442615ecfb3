"""Looser ways to read a screen than word for word."""

import difflib
import re
from dataclasses import replace
from itertools import accumulate

from autograder.course.transcripts import Dialogue
from autograder.errors import KitError
from autograder.feedback.formatting import shortened
from autograder.student.compare_dialogues import WORD
from autograder.student.compare_values import is_near

Wanted = str | float | re.Pattern[str]
NUMBER = re.compile(
    r"(?:(?<![\w-])-)?(?<![\d.])(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?:e[-+]\d+)?"
    r"|(?<=\.\.)\d+(?:\.\d+)?|(?<=[^\W\d]\.)\d+(?:\.\d+)?"
)


def without_prompts(dialogue: Dialogue) -> str:
    """A prompt is what stands on the line where the program asks."""
    return "".join(_body(piece) for piece in dialogue.pieces[:-1]) + dialogue.pieces[-1]


def line_on_screen(dialogue: Dialogue, place: int) -> int:
    """Which line of the screen holds this place in `without_prompts`."""
    bodies = accumulate(len(_body(piece)) for piece in dialogue.pieces[:-1])
    questions = sum(end <= place for end in bodies)
    return without_prompts(dialogue).count("\n", 0, place) + questions + 1


def find(wanted: Wanted, text: str, start: int, within: float) -> tuple[int, int] | None:
    """Where it first stands from `start` on, other than as part of a longer word or number."""
    if isinstance(wanted, re.Pattern):
        match = wanted.search(text, start)
    elif isinstance(wanted, str):
        match = _words_pattern(wanted).search(text, start)
    elif isinstance(wanted, int | float) and not isinstance(wanted, bool):
        match = next((m for m in NUMBER.finditer(text, start) if _is(wanted, m[0], within)), None)
    else:
        raise KitError(f"Look for text, a number or a re.compile pattern, not {wanted!r}")
    return match.span() if match else None


def nearest(wanted: Wanted, text: str, start: int) -> int | None:
    """Where, from `start` on, the program seems to have meant to print it."""
    if isinstance(wanted, int | float):
        numbers = list(NUMBER.finditer(text, start))
        # After a label that was found, the next number is meant.
        return numbers[0].start() if numbers and (start or len(numbers) == 1) else None
    lines = list(re.compile(r"\S.*").finditer(text, start))
    if isinstance(wanted, str):
        rows = [line[0][:200].lower() for line in lines[:500]]
        if close := difflib.get_close_matches(wanted.lower(), rows, n=1, cutoff=0.5):
            return lines[rows.index(close[0])].start()
    return lines[0].start() if len(lines) == 1 else None


def described(wanted: Wanted, within: float) -> str:
    if isinstance(wanted, re.Pattern):
        return f"something that fits the pattern `{shortened(wanted.pattern)}`"
    if isinstance(wanted, str):
        return f"`{shortened(wanted)}`"
    return f"the number {wanted}" + (f" (give or take {within:g})" if within else "")


def with_their_prompts(expected: Dialogue, actual: Dialogue) -> Dialogue:
    """`expected`, asking in the student's own words. Those may have a line to themselves."""
    pieces = list(expected.pieces)
    for read, theirs in enumerate(actual.pieces[:-1][: expected.reads]):
        right, before = _body(pieces[read]), _body(theirs)
        if not re.search(r"\w", theirs[len(before) :]):
            shorter = _body(before.rstrip())
            before = shorter if WORD.findall(shorter) == WORD.findall(right) else before
        pieces[read] = right + theirs[len(before) :]
    return replace(expected, pieces=pieces)


def _body(piece: str) -> str:
    return piece[: piece.rfind("\n") + 1]


def _is(wanted: float, written: str, within: float) -> bool:
    digits = written.replace(",", "")
    whole = digits.lstrip("-").isdecimal() and len(digits) < 4000
    return is_near(wanted, int(digits) if whole else float(digits), within)


def _words_pattern(text: str) -> re.Pattern[str]:
    """As in a dialogue, spacing is free unless it joins or splits a word."""
    words = WORD.findall(text)
    if not words:
        raise KitError("Give some text to look for")
    pattern = re.escape(words[0])
    for before, word in zip(words, words[1:], strict=False):
        gap = r"\s+" if re.fullmatch(r"\w\w", before[-1] + word[0]) else r"\s*"
        pattern += gap + re.escape(word)
    opening = r"(?<!\w)(?<!\d[.,])(?<!(?<!\w)-)" if text.strip()[0].isdigit() else r"(?<!\w)"
    closing = r"(?!\w|[.,]\d)" if text.strip()[-1].isdigit() else r"(?!\w)"
    starts, ends = (bool(re.match(r"\w", char)) for char in (words[0][0], words[-1][-1]))
    return re.compile(opening * starts + pattern + closing * ends)
