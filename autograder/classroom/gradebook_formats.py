"""What the rows and columns of each learning system's gradebook mean.

To add a system, subclass `Format`, and list the class in FORMATS.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from autograder.classroom.downloads.layouts import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, PLAIN
from autograder.classroom.spreadsheets import Table, cell_at, number, plain
from autograder.errors import KitError

# Headings of the ids that a school gives, which are the same in every system.
SCHOOL_IDS = ["SIS User ID", "SIS Login ID", "Username", "Student ID", "OrgDefinedId", "ID number"]
EMAILS = ["Email", "Email address", "SIS Login ID", "Username"]
NAMES = ["Student", "Student Name", "Full name", "Name"]
# Moodle's worksheet is in the teacher's language.
IDENTIFIERS = ["Identifier", "ID", "Identifiant", "Identificador"]
GROUPS = ["Group", "Gruppe", "Groupe", "Grupo", "Groep", "Gruppo"]
WORDS_FOR_NO = {"no", "nee", "nein", "non", "não", "nej", "nei", "nie", "ne", "ei", "нет"}
IDENTITY_HEADINGS = {
    plain(heading) for heading in (*SCHOOL_IDS, *EMAILS, *NAMES, *IDENTIFIERS, "Last Name")
}


@dataclass
class StudentRow:
    """A student's row of a gradebook, and who it says they are."""

    cells: list[str]  # the table's own list, so filling it in changes the table
    name: str
    system_id: str  # the id that the same system's downloads show
    school_ids: list[str]
    emails: list[str]
    group: str
    download_names: list[str]  # if there are any, a download with `system_id` must show one


class Format:
    """A spreadsheet from no known system, and the defaults for those of the systems."""

    system = PLAIN
    id_headings: tuple[str, ...] = ()  # of the id that the system's downloads show
    # The heading of a column that takes a score, with a group `title` and perhaps one `points`.
    score_heading: re.Pattern[str] | None = None

    def __init__(self, table: Table) -> None:
        self.table = table

    def fits(self) -> bool:
        """Return whether the table is one that this system exported."""
        return bool(self.score_columns())

    def score_columns(self) -> dict[int, str]:
        """Return the title of each column that is known to take a score, by its index."""
        titles = {}
        for column in range(len(self.table.headings)):
            if heading := self._read_heading(column):
                titles[column] = heading["title"].strip()
        return titles

    def points(self, column: int) -> float | None:
        """Return what a column is out of, or None if the table doesn't say."""
        heading = self._read_heading(column)
        return _maximum(heading["points"] or "") if heading else None

    def is_locked(self, row: list[str], column: int) -> bool:
        """Return whether the system would discard a score in this cell."""
        return False

    def students(self) -> list[StudentRow]:
        """Return the rows that are students'."""
        students = []
        for row in self.table.rows:
            student = StudentRow(
                cells=row,
                name=self._name(row),
                system_id=self._system_id(row),
                school_ids=self._school_ids(row),
                emails=[cell for cell in self._cells(row, EMAILS) if "@" in cell],
                group=self.table.cell(row, *GROUPS),
                download_names=self._download_names(row),
            )
            if self._is_student(student):
                students.append(student)
        return students

    def _is_student(self, row: StudentRow) -> bool:
        return bool(row.name or row.system_id or row.school_ids)

    def _name(self, row: list[str]) -> str:
        first = self.table.cell(row, "First Name")
        last = self.table.cell(row, "Last Name", "Surname")
        return self.table.cell(row, *NAMES) or f"{first} {last}".strip()

    def _system_id(self, row: list[str]) -> str:
        return self.table.cell(row, *self.id_headings)

    def _school_ids(self, row: list[str]) -> list[str]:
        headings = SCHOOL_IDS + EMAILS
        if self.system == PLAIN:
            headings.append("ID")  # in a system's gradebook, that is the system's own id
        return self._cells(row, headings)

    def _download_names(self, row: list[str]) -> list[str]:
        return []

    def _cells(self, row: list[str], headings: list[str]) -> list[str]:
        """Return a row's cells under these headings, less the empty ones."""
        cells = (self.table.cell(row, heading) for heading in headings)
        return [cell for cell in cells if cell]

    def _read_heading(self, column: int) -> re.Match[str] | None:
        if not self.score_heading:
            return None
        return self.score_heading.fullmatch(self.table.headings[column].strip())


class Canvas(Format):
    """A column is headed `Lab 1 (5678)`, and a row above the students gives its points."""

    system = CANVAS
    id_headings = ("ID",)
    score_heading = re.compile(r"(?P<title>.*?)\(\d+\)", re.S)

    def fits(self) -> bool:
        headings = {plain(heading) for heading in self.table.headings}
        has_whole_names = bool(headings & {"student", "studentname"})
        has_split_names = headings >= {"lastname", "firstname", "section"}
        return "id" in headings and (has_whole_names or has_split_names)

    def points(self, column: int) -> float | None:
        for row in self.table.rows:
            if self._system_id(row) or self._school_ids(row):
                break
            if points := _maximum(row[column]):
                return points
        return None

    def _is_student(self, row: StudentRow) -> bool:
        return bool(row.system_id or row.school_ids)  # "Points Possible" stands where a name would


class Blackboard(Format):
    """A column is headed `Lab 1 [Total Pts: 20 Score] |123456`."""

    system = BLACKBOARD
    id_headings = ("Username",)
    score_heading = re.compile(
        r"(?P<title>.*?)(\[[^\[\]]*?(?P<points>\d[\d.,]*)(?P<display>[^\[\]]*)\])?\s*\|\s*\d+", re.S
    )

    def points(self, column: int) -> float | None:
        heading = self._read_heading(column)
        if heading and re.search("percent|letter|text|complete", heading["display"] or "", re.I):
            return None  # its cells don't hold points
        return super().points(column)


class Brightspace(Format):
    """A column is headed `Lab 1 Points Grade <Numeric MaxPoints:20>`."""

    system = BRIGHTSPACE
    score_heading = re.compile(
        r"(?P<title>.*?)Points\W*Grade(\s*<.*?(MaxPoints:\s*(?P<points>[\d.,]+).*)?>)?", re.I | re.S
    )


class Moodle(Format):
    """One assignment's offline grading worksheet, with a row for `Participant 4821`.

    Where its headings aren't English, a column is known by its place: the identifier and the
    name come first, and the grade is followed by its maximum and whether it can be changed.
    """

    system = MOODLE

    def fits(self) -> bool:
        rows = self.table.rows
        numbered = [row for row in rows if re.fullmatch(r"\D{8,}\d+", self._identifier(row))]
        return len(numbered) > len(rows) / 2

    def score_columns(self) -> dict[int, str]:
        column = self.table.column("Grade")
        return {} if column is None else {column: "Grade"}

    def points(self, column: int) -> float | None:
        place = self.table.column("Maximum grade") if self._is_english() else column + 1
        cells = {cell_at(row, place) for row in self.table.rows if self._system_id(row)}
        # In place of a maximum, a scale has its grades, one on each line.
        if self.table.column("Scale") is not None or any("\n" in cell.strip() for cell in cells):
            raise KitError(
                f"{self.table.path} is graded on a scale of words, so Moodle would discard every "
                "score. Set the assignment's grade type to Point, and download it again."
            )
        maxima = {_maximum(cell) for cell in cells} - {None}
        return maxima.pop() if len(maxima) == 1 else None

    def is_locked(self, row: list[str], column: int) -> bool:
        if self._is_english():
            return plain(self.table.cell(row, "Grade can be changed")) in WORDS_FOR_NO
        # The state of a marking workflow may stand between the maximum and that answer.
        return any(plain(cell) in WORDS_FOR_NO for cell in row[column + 2 : column + 4])

    def _is_english(self) -> bool:
        return self.table.column("Grade") is not None

    def _identifier(self, row: list[str]) -> str:
        return self.table.cell(row, *IDENTIFIERS) or row[0].strip()

    def _system_id(self, row: list[str]) -> str:
        return re.sub(r"\D", "", self._identifier(row))

    def _name(self, row: list[str]) -> str:
        name = super()._name(row)
        if not name and self._has_names_second:
            return row[1].strip()
        return name

    @cached_property
    def _has_names_second(self) -> bool:
        """Return whether the second column holds names. If marking is blind, it has a status."""
        if self._is_english():
            return False
        words = {row[1] for row in self.table.rows if number(row[1]) is None}
        return len(words) > max(1, len(self.table.rows) / 2)

    def _download_names(self, row: list[str]) -> list[str]:
        # A group's number can be some student's too, so the name must agree as well.
        name = self._name(row)
        if not name:
            return []
        anonymous = re.sub(r"\d", "", self._identifier(row))
        with_group = f"{self.table.cell(row, *GROUPS)} {name}"  # as in Team 1-Ada Lovelace
        return [name, anonymous, with_group]


FORMATS = [Canvas, Blackboard, Brightspace, Moodle]


def format_of(table: Table) -> Format:
    """Return the first of FORMATS that a table fits, or else the plain one."""
    for format_class in FORMATS:
        if format_class(table).fits():
            return format_class(table)
    return Format(table)


def is_known_heading(cell: str) -> bool:
    """Return whether a cell shows that its row holds a gradebook's headings."""
    assert Blackboard.score_heading
    is_score_heading = Blackboard.score_heading.fullmatch(cell.strip())  # alike in any language
    return plain(cell) in IDENTITY_HEADINGS or bool(is_score_heading)


def _maximum(text: str) -> float | None:
    """Return a column's points, which unlike a mark may be written 1,000 or 1.000,00."""
    text = text.strip()
    if re.fullmatch(r"\d(,\d{3}(\.\d+)?|\.\d{3},\d+)", text):
        text = text[0] + text[2:]
    return number(text)
