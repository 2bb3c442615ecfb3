"""Fill in one column of the gradebook that a learning system exported."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.downloads.export import Export
from autograder.classroom.downloads.roster import Person, tidy
from autograder.classroom.final_scores import FinalScore
from autograder.classroom.gradebook_formats import (
    IDENTITY_HEADINGS,
    StudentRow,
    format_of,
    is_known_heading,
)
from autograder.classroom.matching import gradebook_rows, students_of
from autograder.classroom.spreadsheets import number, plain, read_table
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.results.views.words import counted, points, printable

NEEDS = (
    "the headings that Canvas, Moodle, Blackboard or Brightspace exported. "
    "If they aren't in English, add --column with the heading of the grades"
)
# What systems put in a cell that awaits a score. Any other words, such as EX, are a decision.
AWAITING_SCORE = re.compile(r"-?|(needs grading|in progress).*", re.I)

# The lists of students that staff are warned of, in order.
UNMATCHED = "No one row of the gradebook matches"
ABSENT = "In the gradebook with no submission, and left as they were"
PENDING = "No final score yet, so left as they were in the gradebook"
LOCKED = "Locked in the gradebook, so left as they were"
NOT_A_SCORE = "Excused, unassigned or given words in the gradebook, so left as they were"
REPLACED = "Scores that the gradebook already had were replaced"


@dataclass
class Filled:
    """The gradebook with its scores, as CSV, and what to tell staff about it."""

    text: str
    summary: str
    warnings: list[str]


class Gradebook:
    """A gradebook and the column to fill in.

    Open it before grading, so that a wrong file, column or scale stops the command early.
    """

    def __init__(
        self, path: Path, title: str | None, assignment: Assignment, out_of: float | None = None
    ) -> None:
        """`title` and `out_of` are what staff gave as --column and --out-of."""
        self.table = read_table(path, lambda row: _is_headings(row, title), NEEDS)
        self.format = format_of(self.table)
        self.students = self.format.students()
        self.column = self._choose_column(title, [assignment.settings.title, assignment.name])
        self.out_of = self._choose_points(out_of)
        self.decimal_commas = self._has_decimal_commas()

    def people(self, export: Export) -> list[Person]:
        """Return each student of a download as the gradebook has them, or nameless if in doubt."""
        no_given_ids: list[str] = []  # those are among the marks, which aren't read yet
        students = [(person, no_given_ids) for _, person in students_of(export.entries)]
        people = []
        for match in gradebook_rows(self.students, self.format.system, students, export.layout):
            rows = [self.students[place] for place in sorted(match)]
            people.append(_person(rows) if rows else Person(""))
        return people

    def fill(self, finals: list[FinalScore], layout: str, most: float) -> Filled:
        """Write in the final scores, which are out of `most`, from a download of this layout.

        Each of `finals` that has a row gets its `in_gradebook`.
        """
        students = [(final.person, final.marked.gradebook_ids) for final in finals]
        matches = gradebook_rows(self.students, self.format.system, students, layout)
        listed: dict[str, list[str]] = defaultdict(list)
        unsubmitted = set(range(len(self.students)))
        count = 0
        for final, match in zip(finals, matches, strict=True):
            who = _with_id(final.person.name, final.person.id)
            if not match:
                listed[UNMATCHED].append(who)
                continue
            rows = [self.students[place] for place in sorted(match)]
            final.in_gradebook = _person(rows)
            if final.entry.absent and final.marked.override is None:
                continue
            unsubmitted -= match
            if final.score is None:
                listed[PENDING].append(who)
                continue
            score = final.score * self.out_of / most if most else final.score
            for row in rows:
                if self._write(row, score, listed):
                    count += 1
        listed[ABSENT] = [_described(self.students[place]) for place in sorted(unsubmitted)]
        summary = (
            f"Filled in {self._quoted(self.column)} for {counted(count, 'student')} of "
            f"{len(self.students)}, out of {points(self.out_of)}."
        )
        return Filled(self._as_csv(), summary, self._warnings(listed))

    def _write(self, row: StudentRow, score: float, listed: dict[str, list[str]]) -> bool:
        """Put a score in a row unless its cell must stay, and return whether it went in."""
        if self.format.is_locked(row.cells, self.column):
            listed[LOCKED].append(_described(row))
            return False
        old = row.cells[self.column].strip()
        new = points(score)
        if not AWAITING_SCORE.fullmatch(old):
            if number(old) is None:
                listed[NOT_A_SCORE].append(f"{_described(row)} has {printable(old)}")
                return False
            if number(old) != float(new):
                listed[REPLACED].append(f"{_described(row)} had {printable(old)}")
        row.cells[self.column] = new.replace(".", ",") if self.decimal_commas else new
        return True

    def _warnings(self, listed: dict[str, list[str]]) -> list[str]:
        warnings = []
        for reason in (UNMATCHED, ABSENT, PENDING, LOCKED, NOT_A_SCORE, REPLACED):
            if not listed[reason]:
                continue
            warning = f"{reason}: {'; '.join(listed[reason])}."
            if reason == UNMATCHED:
                warning += " Give each one's id under Gradebook ID in the marks file."
                if not any(row.name for row in self.students):
                    warning += " Or export the gradebook again, with first and last names."
            warnings.append(warning)
        return warnings + self.table.warnings

    def _choose_column(self, title: str | None, assignment_names: list[str]) -> int:
        """Return the one column that has this title, or else is named like the assignment."""
        score_columns = self.format.score_columns()
        other_columns = {
            column: heading
            for column, heading in enumerate(self.table.headings)
            if plain(heading) and plain(heading) not in IDENTITY_HEADINGS
        }
        if title:
            fitting = _titled(other_columns, [title]) or _titled(score_columns, [title])
        elif len(score_columns) == 1 and self._is_unclaimed(*score_columns):
            fitting = list(score_columns)
        else:
            fitting = _titled(score_columns, assignment_names)
            fitting = fitting or _titled_like(score_columns, assignment_names)
        if len(fitting) == 1:
            return fitting[0]
        problem = f'has no one column "{title}"' if title else "has no one column to fill in"
        choices = ", ".join(map(self._quoted, fitting or score_columns or other_columns))
        cure = f"Add --column and one of: {choices}." if choices else "Export it with that column."
        raise KitError(f"{self.table.path} {problem}. {cure}")

    def _is_unclaimed(self, column: int) -> bool:
        """Return whether a lone column shows no sign of being another assignment's."""
        if plain(self.table.headings[column]) == "grade":  # a worksheet for one assignment
            return True
        return not any(row.cells[column].strip() for row in self.students)

    def _choose_points(self, given: float | None) -> float:
        """Return what the column is out of. Raises KitError rather than leave scores unscaled."""
        own = self.format.points(self.column)
        where = f"{self._quoted(self.column)} in {self.table.path}"
        if own and given and own != given:
            raise KitError(f"{where} is out of {points(own)}. Leave out --out-of.")
        out_of = own or given
        if not out_of:
            raise KitError(
                f"Can't tell what {where} is out of, so no score can go in it. "
                "Add --out-of and the number that stands for full marks."
            )
        return out_of

    def _has_decimal_commas(self) -> bool:
        if self.table.delimiter != ";":
            return False
        cells = (cell.strip() for row in self.table.rows for cell in row)
        return any(re.fullmatch(r"\d+,\d+", cell) for cell in cells)

    def _quoted(self, column: int) -> str:
        return f'"{printable(self.table.headings[column].strip())}"'

    def _as_csv(self) -> str:
        text = io.StringIO()
        if self.table.has_byte_order_mark:
            text.write("\ufeff")
        writer = csv.writer(
            text,
            delimiter=";" if self.decimal_commas else ",",
            quoting=csv.QUOTE_ALL if self.table.all_quoted else csv.QUOTE_MINIMAL,
        )
        writer.writerows([self.table.headings, *self.table.rows])
        return text.getvalue()


def _is_headings(row: list[str], title: str | None) -> bool:
    """Return whether a row has a heading that some system uses, or the one given as --column."""
    if len(row) < 2:
        return False
    has_title = title is not None and plain(title) in map(plain, row)
    return has_title or any(map(is_known_heading, row))


def _titled(titles: dict[int, str], wanted: list[str]) -> list[int]:
    """Return the columns that have one of the wanted titles."""
    return [column for column, title in titles.items() if plain(title) in map(plain, wanted)]


def _titled_like(titles: dict[int, str], names: list[str]) -> list[int]:
    """Return the columns whose title holds one of these names, or is how one of them ends."""
    columns = []
    for column, title in titles.items():
        words = _whole_words(title)
        if any(name in words or name.endswith(words) for name in map(_whole_words, names)):
            columns.append(column)
    return columns


def _whole_words(text: str) -> str:
    """Return the words with a space on each side, so that Lab 1 isn't found in Lab 10."""
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "


def _person(rows: list[StudentRow]) -> Person:
    """Return who a student's rows say they are, with the school's id and not the system's."""
    emails = ", ".join(dict.fromkeys(email for row in rows for email in row.emails))
    row = rows[0]
    if len(rows) > 1 or not row.name:  # a group has no one name
        return Person("", "", emails)
    ids = [each.lstrip("#") for each in row.school_ids if each not in row.emails]
    return Person(tidy(row.name), tidy(ids[0]) if ids else "", emails)


def _described(row: StudentRow) -> str:
    """Return a row's name and first id, for a message."""
    ids = [row.system_id, *row.school_ids]
    first_id = next(filter(None, ids), "").lstrip("#")
    return printable(_with_id(row.name, first_id))


def _with_id(name: str, student_id: str) -> str:
    if name and student_id:
        return f"{name} ({student_id})"
    return name or student_id
