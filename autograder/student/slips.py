"""Tell a slip on the screen from a fault in behaviour.

A slip leaves every number and every read as it should be: other words, or a line too many.
A *piece* is what a program prints between two reads.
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
from autograder.student.compare_dialogues import WORD, compared_pieces, reworded

# Not the 0 of a word such as "Plan-0", but the 4 of "is4" and the sign of "is -4".
# None stands where a value should, so it is no wording either.
NUMBER = re.compile(r"(?:(?<![\w-])-)?(?<!\d)(?<![^\W\d]-)\d+(?:\.\d+)?|\bNone\b")

# Each of these keeps a flood of output from making the comparison slow.
MAX_LINES = 400  # of one piece
MAX_CHOICES = 500  # ways to pick out the extra lines
MAX_COMPARED = 500  # characters, to judge how alike two texts are


class Line(NamedTuple):
    """A line of a piece that isn't blank."""

    row: int  # in its piece
    text: str
    words: tuple[str, ...]
    numbers: tuple[str, ...]
    shape: str  # the same for one print statement, whatever numbers it is given


class Rewording(NamedTuple):
    """Lines that have the right numbers, in other words."""

    expected: list[Line]
    actual: list[Line]
    screen_line: int

    @property
    def first_wrong_word(self) -> str:
        """The first of the student's words that the expected lines lack, or ""."""
        right = set(_words(self.expected))
        return next((word for word in _words(self.actual) if word not in right), "")


@dataclass
class Forgiven:
    """The slips on a screen."""

    dialogue: Dialogue  # the student's, with each slip put right on the same line of the screen
    rewordings: list[Rewording] = field(default_factory=list)
    extras: list[tuple[int, str]] = field(default_factory=list)  # line of the screen, and its text


def forgive(
    expected: Dialogue, actual: Dialogue, rules: Output, others: Iterable[Dialogue] = ()
) -> Forgiven:
    """Find and put right the kinds of slip that the settings give an allowance for.

    A line that belongs to one of the `others`, and not in its place here, is no slip.
    """
    found = Forgiven(Dialogue(list(actual.pieces), actual.typed))
    wanted = [_known_lines(reworded(piece, rules)) for piece in expected.pieces]
    shapes_with_numbers = {line.shape for lines in wanted for line in lines if line.numbers}
    elsewhere = _shapes_in(others, rules)
    top = 1
    for read, text in enumerate(actual.pieces[: compared_pieces(expected)]):
        if text != expected.pieces[read]:
            theirs = _lines(reworded(text, rules))
            misplaced = (_shapes(theirs) & elsewhere) - _shapes(wanted[read])
            around = slice(read, read + 2)
            if misplaced or _asks_too_soon(wanted[around], actual.pieces[around], rules):
                break
            if len(theirs) <= MAX_LINES:
                # Where one asks and the other ends, more than words is wrong.
                end_alike = (read == actual.reads) == (read == expected.reads)
                piece = Piece(text.split("\n"), top, shapes_with_numbers, rules, found)
                piece.align(wanted[read], theirs, end_alike)
                found.dialogue.pieces[read] = "\n".join(piece.rows)
        top += text.count("\n") + 1
    return found


@dataclass
class Piece:
    """One piece of the student's, while its slips are being put right."""

    rows: list[str]
    top: int  # the first row's line on the screen
    shapes: set[str]  # of the expected lines that have numbers
    rules: Output
    found: Forgiven

    def align(self, right: list[Line], theirs: list[Line], to_the_end: bool) -> None:
        """Put right each stretch of lines that differs. The last one only if `to_the_end`."""
        matcher = difflib.SequenceMatcher(
            None, [line.words for line in right], [line.words for line in theirs], autojunk=False
        )
        for _, due_start, due_end, start, end in matcher.get_opcodes():
            due, printed = right[due_start:due_end], theirs[start:end]
            is_last = due_end == len(right) or end == len(theirs)
            if _words(due) != _words(printed) and (to_the_end or not is_last):
                row = theirs[start].row if start < len(theirs) else len(self.rows) - 1
                self._put_right(due, printed, row)

    def _put_right(self, right: list[Line], theirs: list[Line], row: int) -> None:
        """Write the right lines at `row` in place of theirs, if they differ only by slips."""
        kept: list[Line] | None = theirs
        if self.rules.print_points:
            theirs = [part for line in theirs for part in _split(line, right)]
            kept = _without_extras(right, theirs, self.shapes)
        if kept is None or _numbers(kept) != _numbers(right):
            return
        if _words(kept) != _words(right) and not self.rules.wording_points:
            return
        for line in theirs:
            self.rows[line.row] = ""
            if line not in kept:
                self.found.extras.append((self.top + line.row, line.text))
        self.rows[row] = " ".join([*(line.text for line in right), self.rows[row]])
        for due, printed in _paired(right, kept):
            if _words(due) != _words(printed):
                screen_line = self.top + (printed[0].row if printed else row)
                self.found.rewordings.append(Rewording(due, printed, screen_line))


def _asks_too_soon(wanted: list[list[Line]], pieces: list[str], rules: Output) -> bool:
    """Return whether a prompt comes after its read, given the pieces on either side of that."""
    if len(wanted) < 2 or len(pieces) < 2 or not wanted[0]:
        return False
    prompt = _text(wanted[0][-1:])
    before, after = (_text(_lines(reworded(piece, rules))) for piece in pieces)
    is_due_again = _text(wanted[1]).startswith(prompt)
    return after.startswith(prompt) and not (before.endswith(prompt) or is_due_again)


def _paired(right: list[Line], theirs: list[Line]) -> list[tuple[list[Line], list[Line]]]:
    """Return the lines one against one if their numbers allow it, or else all against all."""
    if [line.numbers for line in right] == [line.numbers for line in theirs]:
        return [([one], [other]) for one, other in zip(right, theirs, strict=True)]
    return [(right, theirs)]


def _split(line: Line, right: list[Line]) -> list[Line]:
    """Split off the numbers that a print with `end=" "` left at the start of a right line."""
    text = line.text.rstrip()
    for other in right:
        start = text.removesuffix(other.text.strip())
        if start != text and NUMBER.search(start) and other.text[0].isalpha():
            return [_line(line.row, start), _line(line.row, line.text[len(start) :])]
    return [line]


def _without_extras(right: list[Line], theirs: list[Line], shapes: set[str]) -> list[Line] | None:
    """Return the lines that stand for `right`: those most like it that have just its numbers.

    A line of the dialogue's own, with a wrong number or in a wrong place, is never just extra.
    """
    needed = {line for line in theirs if line.shape in shapes}
    choices = [theirs]
    if len(theirs) > len(right):
        choices += map(list, islice(combinations(theirs, len(right)), MAX_CHOICES))
    numbers, text = _numbers(right), _text(right)[:MAX_COMPARED]

    def merit(kept: list[Line]) -> tuple[float, int]:
        matcher = difflib.SequenceMatcher(None, text, _text(kept)[:MAX_COMPARED], autojunk=False)
        return matcher.ratio(), -len(kept)

    fitting = [kept for kept in choices if _numbers(kept) == numbers and needed.issubset(kept)]
    return max(fitting, key=merit, default=None)


def _shapes_in(dialogues: Iterable[Dialogue], rules: Output) -> set[str]:
    shapes: set[str] = set()
    for dialogue in dialogues:
        shapes |= _shapes(_known_lines(reworded("\n".join(dialogue.pieces), rules)))
    return shapes


def _lines(piece: str) -> list[Line]:
    return [_line(row, text) for row, text in enumerate(piece.split("\n")) if text.strip()]


_known_lines = lru_cache(2000)(_lines)  # for the course's own dialogues, which come again and again


@lru_cache(2000)  # one wrong line is printed in many tests
def _line(row: int, text: str) -> Line:
    words = tuple(WORD.findall(text))
    # Each number becomes 0, and so does a whole list of them.
    shape = re.sub(r"0(?:\W*0)*", "0", NUMBER.sub("0", " ".join(words)))
    return Line(row, text, words, tuple(NUMBER.findall(text)), shape)


def _words(lines: list[Line]) -> list[str]:
    return [word for line in lines for word in line.words]


def _text(lines: list[Line]) -> str:
    return " ".join(_words(lines))


def _numbers(lines: list[Line]) -> list[str]:
    return [number for line in lines for number in line.numbers]


def _shapes(lines: list[Line]) -> set[str]:
    return {line.shape for line in lines}
