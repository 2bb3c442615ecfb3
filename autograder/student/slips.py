"""Tell a slip on the screen from a fault in behaviour.

A slip leaves every number and every read as it should be: other words, or a line too many.
"""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue
from autograder.student.compare_dialogues import WORD, reworded

# Not the 0 of a word such as "Plan-0", but the 4 of "is4" and the sign of "is -4".
# None stands where a value should, so it is no wording either.
NUMBER = re.compile(r"(?:(?<![\w-])-)?(?<!\d)(?<![^\W\d]-)\d+(?:\.\d+)?|\bNone\b")
MOST_LINES = 400  # between two reads; aligning more would be slow
MOST_CHOICES = 500  # ways to pick out the extra lines


class Line(NamedTuple):
    row: int  # in its piece of the dialogue
    text: str
    words: tuple[str, ...]
    numbers: tuple[str, ...]
    shape: str  # the same for one print statement, whatever numbers it is given


class Rewording(NamedTuple):
    expected: list[Line]
    actual: list[Line]
    screen_line: int


@dataclass
class Forgiven:
    """`dialogue` is the student's with each slip put right, on the same lines of the screen."""

    dialogue: Dialogue
    rewordings: list[Rewording] = field(default_factory=list)
    extras: list[tuple[int, str]] = field(default_factory=list)  # line of the screen, and its text


def forgive(
    expected: Dialogue, actual: Dialogue, rules: Output, others: Iterable[Dialogue] = ()
) -> Forgiven:
    """Only the kinds of slip that the settings give an allowance for are put right.

    A line that belongs to one of the `others`, and not in its place here, is no slip.
    """
    found, top = Forgiven(Dialogue(list(actual.pieces), actual.typed)), 1
    wanted = [_known_lines(reworded(piece, rules)) for piece in expected.pieces]
    shapes = {line.shape for lines in wanted for line in lines if line.numbers}
    pieces = {piece for other in others for piece in other.pieces}
    elsewhere = {line.shape for piece in pieces for line in _known_lines(reworded(piece, rules))}
    compared = min(len(actual.pieces), len(wanted) - expected.refused)
    for read, text in enumerate(actual.pieces[:compared]):
        if text == expected.pieces[read]:
            top += text.count("\n") + 1
            continue
        piece = Piece(text.split("\n"), top, shapes, rules, found)
        theirs = _lines(reworded(text, rules))
        if {line.shape for line in theirs} & elsewhere - {line.shape for line in wanted[read]}:
            break
        if _asks_too_soon(wanted[read : read + 2], actual.pieces[read : read + 2], rules):
            break
        if len(theirs) <= MOST_LINES:
            # Where one asks and the other ends, more than words is wrong.
            piece.align(wanted[read], theirs, (read == actual.reads) == (read == expected.reads))
            found.dialogue.pieces[read] = "\n".join(piece.rows)
        top += len(piece.rows)
    return found


def _asks_too_soon(wanted: list[list[Line]], pieces: list[str], rules: Output) -> bool:
    """Whether a prompt comes after its read. `wanted` and `pieces` are from either side of it."""
    if len(wanted) < 2 or len(pieces) < 2 or not wanted[0]:
        return False
    prompt = " ".join(wanted[0][-1].words)
    before, after = (" ".join(_words(_lines(reworded(piece, rules)))) for piece in pieces)
    due_again = " ".join(_words(wanted[1])).startswith(prompt)
    return after.startswith(prompt) and not (before.endswith(prompt) or due_again)


@dataclass
class Piece:
    """What the student printed between two reads, while its slips are being put right."""

    rows: list[str]
    top: int  # the first row's line on the screen
    shapes: set[str]  # of the expected lines that have numbers
    rules: Output
    found: Forgiven

    def align(self, right: list[Line], theirs: list[Line], to_the_end: bool) -> None:
        words = [line.words for line in right], [line.words for line in theirs]
        for _, a, b, c, d in difflib.SequenceMatcher(None, *words, autojunk=False).get_opcodes():
            is_last = b == len(right) or d == len(theirs)
            if _words(right[a:b]) != _words(theirs[c:d]) and (to_the_end or not is_last):
                row = theirs[c].row if c < len(theirs) else len(self.rows) - 1
                self._put_right(right[a:b], theirs[c:d], row)

    def _put_right(self, right: list[Line], theirs: list[Line], row: int) -> None:
        kept: list[Line] | None = theirs
        if self.rules.print_points:
            theirs = [part for line in theirs for part in self._split(line, right)]
            kept = _without_extras(right, theirs, self.shapes)
        if kept is None or _numbers(kept) != _numbers(right):
            return
        if _words(kept) != _words(right) and not self.rules.wording_points:
            return
        self.found.extras += [(self.top + x.row, x.text) for x in theirs if x not in kept]
        pairs = [(right, kept)]
        if [line.numbers for line in right] == [line.numbers for line in kept]:
            pairs = [([one], [other]) for one, other in zip(right, kept, strict=True)]
        for one, other in pairs:
            if _words(one) != _words(other):
                at = self.top + (other[0].row if other else row)
                self.found.rewordings.append(Rewording(one, other, at))
        for line in theirs:
            self.rows[line.row] = ""
        self.rows[row] = " ".join([*(line.text for line in right), self.rows[row]])

    def _split(self, line: Line, right: list[Line]) -> list[Line]:
        """A print with `end=" "` leaves its numbers at the start of the next line."""
        for other in right:
            start = line.text.rstrip().removesuffix(other.text.strip())
            if start != line.text.rstrip() and NUMBER.search(start) and other.text[0].isalpha():
                return [_line(line.row, start), _line(line.row, line.text[len(start) :])]
        return [line]


def _without_extras(right: list[Line], theirs: list[Line], shapes: set[str]) -> list[Line] | None:
    """The lines that stand for `right`: those most like it that have just its numbers.

    A line of the dialogue's own, with a wrong number or in a wrong place, is never just extra.
    """
    needed = {line for line in theirs if line.shape in shapes}
    choices = [theirs]
    if len(theirs) > len(right):
        choices += map(list, islice(combinations(theirs, len(right)), MOST_CHOICES))
    fitting = [kept for kept in choices if _numbers(kept) == _numbers(right) and needed <= {*kept}]
    text = " ".join(_words(right))
    return max(
        fitting,
        key=lambda kept: (_likeness(text, " ".join(_words(kept))), -len(kept)),
        default=None,
    )


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one[:500], other[:500], False).ratio()


def _lines(piece: str) -> list[Line]:
    return [_line(row, text) for row, text in enumerate(piece.split("\n")) if text.strip()]


_known_lines = lru_cache(2000)(_lines)  # for the course's own dialogues, which come again and again


def _line(row: int, text: str) -> Line:
    words = tuple(WORD.findall(text))
    shape = re.sub(r"0(?:\W*0)*", "0", NUMBER.sub("0", " ".join(words)))
    return Line(row, text, words, tuple(NUMBER.findall(text)), shape)


def _words(lines: list[Line]) -> list[str]:
    return [word for line in lines for word in line.words]


def _numbers(lines: list[Line]) -> list[str]:
    return [number for line in lines for number in line.numbers]
