"""Read a screen as a person would, when a labelled line isn't as the handout asks.

A correct program is never read this way: labels.py is always tried first.
"""

import difflib
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .findings import SLOTS
from .labels import LETTER, NUMBER, Reading, numbers_in

WORDS = {
    "Discard": re.compile(r"\b(discards?|face|faceup|top|up|upcard|pile|showing|visible|open)\b"),
    "Drawn": re.compile(r"\b(drawn?|drew|picked|pulled|got|new card)\b"),
    "Turns": re.compile(r"\b(turns?|moves?|rounds?)\b"),
}
MENU = re.compile(r"\b(takes?|quits?|press|type|enter|choose|choice)\b")
NO_CARD = re.compile(r"\b(discarded|replaced|removed|cards|size|left|score|best|record)\b")
RANGE = re.compile(r"\b[01] ?(-|–|to|and|through|\.+) ?(2|10|40)\b")
# Rows of numbers that label the slots, and so are no cards.
HEADERS = [
    list(range(1, 11)),
    list(range(10, 0, -1)),
    list(range(10)),
    list(range(5, 51, 5)),  # as on the game's own rack
    list(range(50, 0, -5)),
]


class Mention(NamedTuple):
    """A number, and the words on either side of it in lower case."""

    before: str
    number: int
    after: str
    line: str


@lru_cache(8)
def read(label: str, screen: str) -> Reading | None:
    """Read what a label should have shown, going by the words around each number."""
    lines = _last_lines(screen)
    rack, rest = _rack(lines)
    if label == "Rack":
        return rack
    if not rack:
        rack = miscounted_rack(screen)
        for index, line in enumerate(lines):
            if rack and line == rack.line:
                rest[index] = ""
    mentions = list(_mentions(rest, lines))
    found = [mention for mention in mentions if _is_named(label, mention)]
    if label == "Turns":  # a heading such as "Turn 5" is only a second choice
        found.sort(key=lambda mention: bool(re.search(r"(turn|move|round)s", mention.line.lower())))
    elif not found and (rack or label == "Drawn"):
        found = _odd_one_out(label, mentions)
    if not found:
        return None
    return Reading([found[-1].number], found[-1].line)


def miscounted_rack(screen: str) -> Reading | None:
    """Read the last line that names the rack, and shows a card too few or too many."""
    for line in reversed(_last_lines(screen)):
        if "rack" not in line.lower():
            continue
        for run in LETTER.split(line):
            cards = numbers_in(run)
            if abs(len(cards) - len(SLOTS)) == 1:
                return Reading(cards, line)
    return None


def _last_lines(screen: str) -> list[str]:
    return screen.replace("\r", "\n").split("\n")[-200:]


def _rack(lines: list[str]) -> tuple[Reading | None, list[str]]:
    """Return the last ten cards that stand together, and the lines without any such group."""
    rack = None
    rest = list(lines)
    for first, line in enumerate(lines):
        if rest[first] != line or not NUMBER.search(line):
            continue
        runs = [run for run in LETTER.split(line) if len(NUMBER.findall(run)) == len(SLOTS)]
        if runs:
            rest[first] = line.partition(runs[0])[2]
            if numbers_in(runs[0]) not in HEADERS or "rack" in line.lower():
                rack = Reading(numbers_in(runs[0]), line)
        elif block := _block(lines[first:]):
            cards, height = block
            rack = Reading(cards, line)
            rest[first : first + height] = [""] * height
    return rack, rest


def _block(lines: list[str]) -> tuple[list[int], int] | None:
    """Return the cards of a rack that starts on the first line, and how many lines it takes.

    They may stand beside their slot numbers, or on several lines with no words.
    """
    numbers: list[int] = []
    for height, line in enumerate(lines[: 2 * len(SLOTS)], 1):
        numbers += numbers_in(line)
        for slots, cards in [(numbers[::2], numbers[1::2]), (numbers[1::2], numbers[::2])]:
            if len(numbers) == 2 * len(SLOTS) and slots in HEADERS:
                return [card for _, card in sorted(zip(slots, cards, strict=True))], height
    numbers = []
    for height, line in enumerate(lines[: 2 * len(SLOTS)], 1):
        more = numbers_in(line)
        if (height > 1 and LETTER.search(line)) or more in HEADERS:
            break
        numbers += more
        if len(numbers) == len(SLOTS) and numbers not in HEADERS:
            return numbers, height
    return None


def _mentions(rest: list[str], lines: list[str]) -> Iterator[Mention]:
    """Yield each number in `rest`, which is `lines` with the racks taken out."""
    above = ""  # a heading on the line before
    for part, line in zip(rest, lines, strict=True):
        text = RANGE.sub("", part.lower()).replace("_", " ")
        words = NUMBER.split(text)
        numbers = numbers_in(text)
        if LETTER.search(text):
            above = "" if numbers else words[-1]
        elif numbers:
            words[0] = above
            above = ""
        if len(numbers) > 1 and not "".join(words[1:-1]).strip(" ,|"):
            # A whole pile is shown, with its top card last.
            words = [words[0], words[-1]]
            numbers = numbers[-1:]
        for index, number in enumerate(numbers):
            yield Mention(words[index], number, words[index + 1], line)


def _is_named(label: str, mention: Mention) -> bool:
    """Return whether the words beside a number say that it is what the label stands for."""
    if label == "Turns" and WORDS[label].match(mention.after.strip()):
        return True
    if NO_CARD.search(mention.before) or (label != "Turns" and not mention.number):
        return False
    if mention.number <= 2 and (
        MENU.search(mention.before) or set(numbers_in(mention.line)) == {0, 1, 2}
    ):
        return False
    return _names(label, mention.before)


@lru_cache(1000)
def _names(label: str, text: str) -> bool:
    """Return whether a text has one of the label's words, or ends in a misspelling of it."""
    if WORDS[label].search(text):
        return True
    last_word = re.findall(r"\w+", text)[-1:]
    return bool(difflib.get_close_matches(label.lower(), last_word, n=1, cutoff=0.8))


def _odd_one_out(label: str, mentions: list[Mention]) -> list[Mention]:
    """Return the one number that is in no menu and has no other meaning, if there is just one."""
    other_labels = [other for other in ("Discard", "Turns") if other != label]
    left = []
    for mention in mentions:
        if not mention.number or NO_CARD.search(mention.before + mention.after):
            continue
        if not any(_is_named(other, mention) for other in other_labels):
            left.append(mention)
    if label == "Discard":  # its screen also has the menu
        for choice in (1, 2):
            same = [mention for mention in left if mention.number == choice]
            if same:
                left.remove(same[-1])
    if len({mention.number for mention in left}) != 1:
        return []
    return left
