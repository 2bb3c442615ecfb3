"""What staff can add to the tests' verdict: the columns of a marks file, and what they mean.

marks_file.py reads such a file, and applied_marks.py merges several.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from autograder.classroom.output import PERSON_HEADINGS
from autograder.classroom.spreadsheets import number, plain
from autograder.course.settings import StaffPart
from autograder.errors import KitError
from autograder.results.views.words import points

COMMENT = "Comment"
OVERRIDE = "Override"
EXTENSION = "Extension"
GRADEBOOK_ID = "Gradebook ID"
MARK_PREFIX = "Mark: "  # before a part's heading in grades.csv
UNMARKED = ("pending", "-")  # as grades.csv and learning systems show a missing mark
CLEAR = "clear"  # in any cell, takes back what was applied


@dataclass
class StudentMarks:
    """What staff have given one student."""

    parts: dict[str, float] = field(default_factory=dict)  # by title
    comment: str = ""
    override: float | None = None
    due: datetime | None = None  # with an extension
    gradebook_ids: list[str] = field(default_factory=list)
    part_comments: dict[str, str] = field(default_factory=dict)  # by title


@dataclass(frozen=True)
class Column:
    """A column that staff fill in. templates/class/marks.js reads a cell the same way."""

    title: str
    heading: str
    limits: tuple[float, float] | None = None  # the lowest and highest, if it takes a number
    out_of: float = 0  # what 100% is

    @property
    def key(self) -> str:
        """A name that outlasts a change of points, capitals or punctuation."""
        return plain(self.title)

    def tidy(self, cell: str) -> str:
        """Return one spelling for equal cells: "8" for 8,0 or 8/10 or 80%, and "" for no mark."""
        cell = cell.replace("\r\n", "\n").strip()
        if cell.lower() in (CLEAR, *UNMARKED):
            return ""
        value = self._number(cell) if self.limits else None
        if value is None:
            return cell
        return points(round(value, 2) + 0)  # never -0

    def advice(self, cell: str) -> str:
        """Return what to type instead of a tidied cell, or "" if it is fine."""
        if not (cell and self.limits):
            return ""
        low, high = self.limits
        value = number(cell)
        if value is not None and low <= value <= high:
            return ""
        return f"Give a number from {points(low)} to {points(high)}."

    def _number(self, cell: str) -> float | None:
        if cell.endswith("%"):
            percent = number(cell.removesuffix("%"))
            if percent is None or not self.out_of:
                return None
            return percent * self.out_of / 100
        top, slash, bottom = cell.partition("/")
        if slash and number(bottom) != self.out_of:
            return None
        return number(top)


def columns_for(parts: list[StaffPart], max_score: float) -> list[Column]:
    """Return a marks file's columns. `max_score` is that of the tests and parts together."""
    columns = []
    for part in parts:
        limits = (0, part.points) if part.points else (-max_score, max_score)
        columns.append(Column(part.title, heading_of(part), limits, part.points))
        columns.append(Column(comment_title(part), comment_title(part)))
    columns.append(Column(COMMENT, COMMENT))
    # An override leaves room for extra credit, but not for a dropped decimal point.
    columns.append(Column(OVERRIDE, OVERRIDE, (0, 2 * max_score), max_score))
    return [*columns, Column(EXTENSION, EXTENSION), Column(GRADEBOOK_ID, GRADEBOOK_ID)]


def parts_to_mark(declared: list[StaffPart], answers: Iterable[str]) -> list[StaffPart]:
    """Return the declared parts, then one without points for each answer that none claims."""
    reserved = ("", *PERSON_HEADINGS, COMMENT, OVERRIDE, EXTENSION, GRADEBOOK_ID)
    taken = {plain(title) for title in reserved}
    parts = []

    def add(part: StaffPart) -> bool:
        keys = {plain(part.title), plain(comment_title(part))}
        if keys & taken:
            return False
        taken.update(keys)
        parts.append(part)
        return True

    for part in declared:
        if not add(part):
            raise KitError(f"In settings.toml, give [[staff_marks]] {part.title!r} another title.")
    for heading in answers:
        if not any(is_about(part, heading) for part in declared):
            add(StaffPart(heading))
    return parts


def heading_of(part: StaffPart) -> str:
    """Return a part's title with its points, such as "Style (10)"."""
    return f"{part.title} ({points(part.points)})" if part.points else part.title


def comment_title(part: StaffPart) -> str:
    """Return the title of the column for comments on a part."""
    return f"{COMMENT} on {part.title}"


def is_about(part: StaffPart, heading: str) -> bool:
    """Return whether an answer with this heading is for this part. Question 1 isn't Question 10."""
    return bool(re.match(re.escape(part.answer or part.title) + r"(?!\w)", heading, re.I))
