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
HEADERS = [list(SLOTS), [*reversed(SLOTS)], [slot - 1 for slot in SLOTS]]
HEADERS += [[5 * slot for slot in HEADERS[0]], [5 * slot for slot in HEADERS[1]]]  # as on the box


class Spot(NamedTuple):
    """A number, and the words on either side of it in lower case."""

    before: str
    number: int
    after: str
    line: str


@lru_cache(8)
def read(label: str, screen: str) -> Reading | None:
    lines = screen.replace("\r", "\n").split("\n")[-200:]
    rack, rest = _rack(lines)
    if label == "Rack":
        return rack
    if not rack and (rack := miscounted_rack(screen)):
        rest = ["" if line == rack.line else part for part, line in zip(rest, lines, strict=True)]
    spots = list(_spots(rest, lines))
    found = [spot for spot in spots if _is_named(label, spot)]
    if label == "Turns":  # a heading such as "Turn 5" is only a second choice
        found.sort(key=lambda spot: bool(re.search(r"(turn|move|round)s", spot.line.lower())))
    elif not found and (rack or label == "Drawn"):
        found = _odd_one_out(label, spots)
    return Reading([found[-1].number], found[-1].line) if found else None


def miscounted_rack(screen: str) -> Reading | None:
    """The last line that names the rack, and shows a card too few or too many."""
    for line in reversed(screen.replace("\r", "\n").split("\n")[-200:]):
        for cards in map(numbers_in, LETTER.split(line) if "rack" in line.lower() else []):
            if abs(len(cards) - len(SLOTS)) == 1:
                return Reading(cards, line)
    return None


def _rack(lines: list[str]) -> tuple[Reading | None, list[str]]:
    """The last ten cards that stand together, and the lines with all such groups taken out."""
    racks: dict[int, Reading] = {}
    rest = list(lines)
    for first, line in enumerate(lines):
        if rest[first] != line or not NUMBER.search(line):
            continue
        runs = [run for run in LETTER.split(line) if len(NUMBER.findall(run)) == len(SLOTS)]
        if runs:
            rest[first] = line.partition(runs[0])[2]
            if numbers_in(runs[0]) not in HEADERS or "rack" in line.lower():
                racks[first] = Reading(numbers_in(runs[0]), line)
        elif block := _block(lines[first:]):
            cards, height = block
            racks[first], rest[first : first + height] = Reading(cards, line), [""] * height
    return (racks[max(racks)] if racks else None), rest


def _block(lines: list[str]) -> tuple[list[int], int] | None:
    """Cards beside their slot numbers, or on several lines with no words. Also how many lines."""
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


def _spots(rest: list[str], lines: list[str]) -> Iterator[Spot]:
    above = ""
    for part, line in zip(rest, lines, strict=True):
        text = RANGE.sub("", part.lower()).replace("_", " ")
        words, numbers = NUMBER.split(text), numbers_in(text)
        if LETTER.search(text):
            above = words[-1] if not numbers else ""
        elif numbers:
            words[0], above = above, ""
        if len(numbers) > 1 and not "".join(words[1:-1]).strip(" ,|"):
            words, numbers = [words[0], words[-1]], numbers[-1:]  # a whole pile, top card last
        for index, number in enumerate(numbers):
            yield Spot(words[index], number, words[index + 1], line)


def _is_named(label: str, spot: Spot) -> bool:
    if label == "Turns" and WORDS[label].match(spot.after.strip()):
        return True
    if NO_CARD.search(spot.before) or (label != "Turns" and not spot.number):
        return False
    if spot.number <= 2 and (MENU.search(spot.before) or set(numbers_in(spot.line)) == {0, 1, 2}):
        return False
    return _names(label, spot.before)


@lru_cache(1000)
def _names(label: str, text: str) -> bool:
    words = re.findall(r"\w+", text)[-1:]
    return bool(
        WORDS[label].search(text) or difflib.get_close_matches(label.lower(), words, 1, 0.8)
    )


def _odd_one_out(label: str, spots: list[Spot]) -> list[Spot]:
    """The one number that belongs to no menu and has no other meaning, if there is just one."""
    others = [other for other in ("Discard", "Turns") if other != label]
    spots = [s for s in spots if s.number and not NO_CARD.search(s.before + s.after)]
    spots = [s for s in spots if not any(_is_named(other, s) for other in others)]
    for answer in (1, 2) if label == "Discard" else ():
        if same := [spot for spot in spots if spot.number == answer]:
            spots.remove(same[-1])
    return spots if len({spot.number for spot in spots}) == 1 else []
