"""Read one marks file, whether it was typed in a spreadsheet or saved from the report.

The last heading gives the file's version and assignment. Under it the report puts, as JSON, the
history of each cell of that row: every value that the marker has seen or saved there, in order.
Version 1 has no assignment and no histories, and a file without that heading is read like it.
If such a file lies in a folder of results, it is taken to be for that assignment.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.marks import CLEAR, MARK_PREFIX, Column
from autograder.classroom.matching import owners, students_of
from autograder.classroom.output import PERSON_HEADINGS, unguarded
from autograder.classroom.previous_run import LastRun
from autograder.classroom.spreadsheets import Table, cell_at, plain, read_table
from autograder.errors import KitError
from autograder.results.views.words import printable

VERSION = 2
VERSION_HEADING = re.compile(r"\s*racko\W*kit\W*marks\W*(\d+)\W*(.*?)\s*", re.I | re.S)


@dataclass(frozen=True)
class Edit:
    """What one file says of one cell. A blank cell says nothing."""

    student: int  # their place among the download's students
    column: Column
    value: str  # tidied; "" takes the mark back
    history: list[str]  # from the report
    is_typed: bool  # in the file itself, and not in the report
    where: str  # the file and row


@dataclass
class MarksFile:
    """All that one file says."""

    path: Path
    edits: dict[tuple[int, str], Edit] = field(default_factory=dict)  # by student and column key
    erased: dict[tuple[int, str], str] = field(default_factory=dict)  # since the report saved it
    warnings: list[str] = field(default_factory=list)


def version_heading(assignment: str) -> str:
    """Return the last heading of a marks file for this assignment."""
    return f"racko-kit marks {VERSION}: {assignment}"


def read_marks_file(
    path: Path,
    assignment: str,
    entries: list[Entry],
    columns: list[Column],
    aliases: Sequence[Person],
) -> MarksFile:
    """Read a marks file. Raises KitError for another assignment's, or a row that fits several."""
    table = _read_table(path)
    history_at = _version_column(table, assignment)
    places = _places(columns, table)
    file = MarksFile(path, warnings=table.warnings)
    nobodys = []
    for index, fitting in enumerate(owners(table, entries, aliases)):
        row = table.rows[index]
        cells = {column: _cell(row, place) for column, place in places.items()}
        histories = _histories(_cell(row, history_at))
        if not (histories or any(cells.values())):
            continue
        if not fitting:
            nobodys.append(f"{_who(table, row)} (row {table.numbers[index]})")
        _check_is_one_student(table, index, fitting, entries)
        for student in fitting:
            for column, cell in cells.items():
                history = histories.get(column.key, [])
                if edit := _edit(student, column, cell, history, table.where(index)):
                    _add(file, edit, _who(table, row))
                elif history:
                    file.erased[student, column.key] = history[-1]
    used = [history_at, *places.values(), *map(table.column, PERSON_HEADINGS)]
    if unused := _unused_headings(table, used):
        file.warnings.append(f"{path} has columns that are no part to mark, so not used: {unused}.")
    if nobodys:
        file.warnings.append(f"In {path}, but not in the download: {', '.join(nobodys)}.")
    return file


def _read_table(path: Path) -> Table:
    def is_headings(row: list[str]) -> bool:
        return bool(set(map(plain, row)) & set(map(plain, PERSON_HEADINGS)))

    table = read_table(path, is_headings, f"one of the columns {', '.join(PERSON_HEADINGS)}")
    titles = [plain(heading) for heading in table.headings]
    for heading, title in zip(table.headings, titles, strict=True):
        if title and titles.count(title) > 1:
            raise KitError(f"{path} has two columns called {heading}. Keep one.")
    return table


def _version_column(table: Table, assignment: str) -> int | None:
    """Return the place of the version's heading, once the file is known to be usable."""
    column = None
    named = ""
    for place, heading in enumerate(table.headings):
        if match := VERSION_HEADING.fullmatch(heading):
            column = place
            version, named = match.groups()
            if int(version) > VERSION:
                raise KitError(f"{table.path} was saved by a newer racko-kit. Upgrade to read it.")
    clue = "its last heading says" if named else "it lies among those results"
    named = named or LastRun.read(table.path.parent).assignment
    if named and plain(named) != plain(assignment):
        raise KitError(
            f"{table.path} holds marks for {printable(named)}, as {clue}, and not for {assignment}."
        )
    return column


def _places(columns: list[Column], table: Table) -> dict[Column, int]:
    """Return each column's place, even if its heading is plural, or has no points or old ones."""
    bare = [_key_of(heading) for heading in table.headings]
    keys = {column.key for column in columns}
    places = {}
    for column in columns:
        plural = column.key + "s"
        if (exact := table.column(column.heading)) is not None:
            places[column] = exact
        elif column.key in bare:
            places[column] = bare.index(column.key)
        elif plural in bare and plural not in keys:  # Comments may be a part to mark
            places[column] = bare.index(plural)
    return places


def _key_of(heading: str) -> str:
    """Return the key of the column that a heading names, in a marks file or in grades.csv."""
    return plain(re.sub(r"\([\d.,]+\)\s*$", "", heading.removeprefix(MARK_PREFIX)))


def _cell(row: list[str], place: int | None) -> str:
    return unguarded(cell_at(row, place).strip())


def _histories(text: str) -> dict[str, list[str]]:
    """Return a row's histories by column key. Without them, its cells count as typed."""
    try:
        return {key: [str(value) for value in values] for key, values in json.loads(text).items()}
    except (ValueError, TypeError, AttributeError):
        return {}


def _edit(student: int, column: Column, cell: str, history: list[str], where: str) -> Edit | None:
    value = column.tidy(cell)
    history = [column.tidy(each) for each in history]
    is_cleared = cell.lower() == CLEAR
    if history and history[-1] == value and not is_cleared:
        return Edit(student, column, value, history, False, where)
    if value or is_cleared:
        return Edit(student, column, value, history, True, where)
    return None


def _add(file: MarksFile, edit: Edit, who: str) -> None:
    above = file.edits.setdefault((edit.student, edit.column.key), edit)
    if above.value != edit.value:
        raise KitError(f"{edit.where}: {who} has another {edit.column.heading} above.")


def _who(table: Table, row: list[str]) -> str:
    """Return the first thing in a row that says whose it is."""
    cells = [unguarded(table.cell(row, title)) for title in PERSON_HEADINGS]
    return printable(next(filter(None, cells), "nobody"))


def _check_is_one_student(
    table: Table, index: int, fitting: set[int], entries: list[Entry]
) -> None:
    """Raise KitError if a row fits several students, unless it names only their submission."""
    if len(fitting) < 2:
        return
    row = table.rows[index]
    students = [students_of(entries)[place] for place in sorted(fitting)]
    names_a_person = any(table.cell(row, title) for title in ("Name", "ID", "Email"))
    if names_a_person or len({entry.id for entry, _ in students}) > 1:
        whom = ", ".join(f"{person.name} {person.id}".strip() for _, person in students)
        raise KitError(
            f"{table.where(index)}: several students fit {_who(table, row)}: {whom}. "
            "Check ID and Name."
        )


def _unused_headings(table: Table, used: list[int | None]) -> str:
    """Return the headings of the other columns that hold anything."""
    unused = []
    for place in range(max(map(len, table.rows), default=0)):
        if place not in used and any(_cell(row, place) for row in table.rows):
            unused.append(_cell(table.headings, place) or f"column {place + 1}")
    return printable(", ".join(unused))
