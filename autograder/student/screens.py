"""Read a screen more loosely than word for word: find texts and numbers, and allow any prompts."""

import difflib
import re
from dataclasses import replace
from itertools import accumulate, pairwise

from autograder.course.transcripts import Dialogue
from autograder.errors import KitError
from autograder.feedback.formatting import plain, shortened
from autograder.sandbox.outcome import Outcome
from autograder.student.compare_dialogues import WORD
from autograder.student.compare_values import is_near

Wanted = str | float | re.Pattern[str]

NUMBER = re.compile(
    r"""
      (?: (?<![\w-]) - )?                        # a sign, but not the hyphen of 3-4
      (?<! [\d.] )
      (?: (?: \d{1,3} (?:,\d{3})+ (?!\d) | \d+ ) # 1,234 or 1234
          (?: \.\d+ )?
        | \.\d+ )                                # .5
      (?: e[-+]\d+ )?
    | (?<= \.\. ) \d+ (?:\.\d+)?                 # after a row of dots
    | (?<= [^\W\d]\. ) \d+ (?:\.\d+)?            # right after a full stop, as in No.5
    """,
    re.VERBOSE,
)
MAX_DIGITS = 4000  # Python refuses to read a much longer whole number.
NEARBY_LINES = 500  # that are searched for one like the text that is missing


def dialogue_of(outcome: Outcome, typed: list[str]) -> Dialogue:
    """Return what was on the screen, without colours."""
    return Dialogue([plain(piece) for piece in outcome.pieces], typed)


def without_prompts(outcome: Outcome) -> str:
    """Return what was printed, less what stood on each line where the program asked."""
    *asking, last = map(plain, outcome.pieces)
    return "".join(map(_before_prompt, asking)) + last


def line_on_screen(outcome: Outcome, position: int) -> int:
    """Return which line of the screen holds a position in `without_prompts`."""
    ends = accumulate(len(_before_prompt(plain(piece))) for piece in outcome.pieces[:-1])
    prompts = sum(end <= position for end in ends)
    return without_prompts(outcome).count("\n", 0, position) + prompts + 1


def last_line_with(text: str, screen: str) -> int:
    """Return the number of the last line that holds this text, in any letter case, or 0."""
    found = 0
    for number, line in enumerate(screen.lower().split("\n"), 1):
        if text and text.lower() in line:
            found = number
    return found


def find(wanted: Wanted, text: str, start: int = 0, within: float = 0) -> re.Match[str] | None:
    """Return where it first stands from `start` on, but not as part of a longer word or number."""
    if isinstance(wanted, re.Pattern):
        return wanted.search(text, start)
    if isinstance(wanted, str):
        return _words_pattern(wanted).search(text, start)
    if isinstance(wanted, bool) or not isinstance(wanted, int | float):
        raise KitError(f"Look for text, a number or a re.compile pattern, not {wanted!r}")
    for match in NUMBER.finditer(text, start):
        if is_near(wanted, _value_of(match[0]), within):
            return match
    return None


def nearest(wanted: Wanted, text: str, start: int) -> int | None:
    """Return where, from `start` on, the program seems to have meant to print it."""
    if isinstance(wanted, int | float):
        numbers = list(NUMBER.finditer(text, start))
        # After a label that was found, the next number is meant.
        if len(numbers) == 1 or (numbers and start):
            return numbers[0].start()
        return None
    lines = list(re.compile(r"\S.*").finditer(text, start))
    if isinstance(wanted, str):
        rows = [shortened(line[0]).lower() for line in lines[:NEARBY_LINES]]
        if close := difflib.get_close_matches(wanted.lower(), rows, n=1, cutoff=0.5):
            return lines[rows.index(close[0])].start()
    return lines[0].start() if len(lines) == 1 else None


def described(wanted: Wanted, within: float) -> str:
    """Return what a test looks for, in words for the student."""
    if isinstance(wanted, re.Pattern):
        return f"something that fits the pattern `{shortened(wanted.pattern)}`"
    if isinstance(wanted, str):
        return f"`{shortened(wanted)}`"
    if within:
        return f"the number {wanted} (give or take {within:g})"
    return f"the number {wanted}"


def with_their_prompts(expected: Dialogue, actual: Dialogue) -> Dialogue:
    """Return `expected`, asking in the student's own words."""
    pieces = list(expected.pieces)
    for read in range(min(expected.reads, actual.reads)):
        due = _before_prompt(pieces[read])
        pieces[read] = due + _prompt_of(actual.pieces[read], due)
    return replace(expected, pieces=pieces)


def _before_prompt(piece: str) -> str:
    return piece[: piece.rfind("\n") + 1]


def _prompt_of(piece: str, due: str) -> str:
    """Return the student's prompt. `due` is what should be printed before it."""
    before = _before_prompt(piece)
    prompt = piece.removeprefix(before)
    if re.search(r"\w", prompt):
        return prompt
    # Their question may have a line to itself, above a bare `>` or nothing at all.
    before = _before_prompt(before.rstrip())
    return piece.removeprefix(before) if WORD.findall(before) == WORD.findall(due) else prompt


def _value_of(number: str) -> float:
    digits = number.replace(",", "")
    is_whole = digits.lstrip("-").isdecimal() and len(digits) < MAX_DIGITS
    return int(digits) if is_whole else float(digits)


def _words_pattern(text: str) -> re.Pattern[str]:
    """Return a pattern for these whole words. Spacing is free unless it joins or splits a word."""
    words = WORD.findall(text)
    if not words:
        raise KitError("Give some text to look for")
    pattern = re.escape(words[0])
    for before, word in pairwise(words):
        gap = r"\s+" if re.fullmatch(r"\w\w", before[-1] + word[0]) else r"\s*"
        pattern += gap + re.escape(word)
    first, last = words[0][0], words[-1][-1]
    if first.isdigit():
        pattern = r"(?<!\d[.,])(?<!(?<!\w)-)" + pattern  # not the end of 1.5, nor of -5
    if re.match(r"\w", first):
        pattern = r"(?<!\w)" + pattern
    if last.isdigit():
        pattern += r"(?![.,]\d)"
    if re.match(r"\w", last):
        pattern += r"(?!\w)"
    return re.compile(pattern)
