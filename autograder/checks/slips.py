"""Tell a slip on the screen from a fault in behaviour.

A slip leaves every number and every read as it should be: other words, or a line too many.
"""

import difflib
import re
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from autograder.checks.dialogues import WORD, reworded
from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue

# Not the 0 of a word such as "Plan-0", but the 4 of "is4" and the sign of "is -4".
NUMBER = re.compile(r"(?:(?<![\w-])-)?(?<!\d)(?<![^\W\d]-)\d+(?:\.\d+)?")
MOST_LINES = 400  # between two reads; aligning more would be slow
MOST_CHOICES = 12  # lines among which the extra ones are looked for in every way


class Line(NamedTuple):
    row: int  # in its piece of the dialogue
    text: str
    words: tuple[str, ...]
    numbers: tuple[str, ...]

    @property
    def shape(self) -> str:
        """The same for one print statement, whatever numbers it is given."""
        return re.sub(r"0(?:\W*0)*", "0", NUMBER.sub("0", " ".join(self.words)))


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


def forgive(expected: Dialogue, actual: Dialogue, rules: Output) -> Forgiven:
    """Only the kinds of slip that the settings give an allowance for are put right."""
    found, top = Forgiven(Dialogue(list(actual.pieces), actual.typed)), 1
    wanted = [_lines(piece, rules) for piece in expected.pieces]
    shapes = {line.shape for lines in wanted for line in lines if line.numbers}
    compared = min(len(actual.pieces), len(wanted) - expected.refused)
    for read, piece in enumerate(actual.pieces[:compared]):
        rows, right, theirs = piece.split("\n"), wanted[read], _lines(piece, rules)
        # Where one asks and the other ends, something else than words is wrong.
        in_step = (read == actual.reads) == (read == expected.reads)
        if piece != expected.pieces[read] and len(theirs) <= MOST_LINES:
            blocks = difflib.SequenceMatcher(
                None, [line.words for line in right], [line.words for line in theirs], False
            ).get_opcodes()
            for kind, a, b, c, d in blocks:
                at_end = b == len(right) or d == len(theirs)
                if kind != "equal" and (in_step or not at_end):
                    row = theirs[c].row if c < len(theirs) else len(rows) - 1
                    _put_right(right[a:b], theirs[c:d], rows, row, top, shapes, rules, found)
            found.dialogue.pieces[read] = "\n".join(rows)
        top += len(rows)
    return found


def _put_right(
    right: list[Line],
    theirs: list[Line],
    rows: list[str],
    row: int,
    top: int,
    shapes: set[str],
    rules: Output,
    found: Forgiven,
) -> None:
    """For lines that differ. Changes `rows` and `found`, unless the behaviour is wrong."""
    if _words(right) == _words(theirs):
        return
    kept = _without_extras(right, theirs, shapes) if rules.print_points else theirs
    if kept is None or _numbers(kept) != _numbers(right):
        return
    worded_alike = _words(kept) == _words(right)
    if not (worded_alike or rules.wording_points):
        return
    for line in theirs:
        if line not in kept:
            found.extras.append((top + line.row, line.text))
            rows[line.row] = ""
    if not worded_alike:
        for line in kept:
            rows[line.row] = ""
        rows[row] = " ".join([*(line.text for line in right), rows[row]])
        paired = [line.numbers for line in right] == [line.numbers for line in kept]
        pairs = (
            [([a], [b]) for a, b in zip(right, kept, strict=False)] if paired else [(right, kept)]
        )
        for one, other in pairs:
            if _words(one) != _words(other):
                found.rewordings.append(
                    Rewording(one, other, top + (other[0].row if other else row))
                )


def _without_extras(right: list[Line], theirs: list[Line], shapes: set[str]) -> list[Line] | None:
    """The lines that stand for `right`: those most like it that have just its numbers.

    A line of the dialogue's own, with a wrong number or in a wrong place, is never just extra.
    """
    needed = {line for line in theirs if line.shape in shapes}
    choices = [theirs]
    if len(theirs) > len(right) and (len(theirs) <= MOST_CHOICES or len(right) <= 1):
        choices += map(list, combinations(theirs, len(right)))
    # Numbers that are printed a line each are neither extra nor worded alike.
    fitting = [kept for kept in choices if _numbers(kept) == _numbers(right) and needed <= {*kept}]
    text = " ".join(_words(right))
    return max(
        fitting,
        key=lambda kept: (_likeness(text, " ".join(_words(kept))), -len(kept)),
        default=None,
    )


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one[:500], other[:500], False).ratio()


def _lines(piece: str, rules: Output) -> list[Line]:
    rows = enumerate(reworded(piece, rules).split("\n"))
    lines = (Line(n, row, (*WORD.findall(row),), (*NUMBER.findall(row),)) for n, row in rows)
    return [line for line in lines if line.words]


def _words(lines: list[Line]) -> list[str]:
    return [word for line in lines for word in line.words]


def _numbers(lines: list[Line]) -> list[str]:
    return [number for line in lines for number in line.numbers]
