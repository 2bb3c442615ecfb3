"""The marks file: what a person adds to the tests' verdict. The kit never changes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.classroom import times
from autograder.classroom.downloads.export import Entry
from autograder.classroom.matching import owners, students_of
from autograder.classroom.output import PERSON_HEADINGS, unguarded
from autograder.classroom.spreadsheets import Table, number, plain, read_table
from autograder.course.staff_marks import StaffPart
from autograder.errors import KitError
from autograder.results.views.words import points, printable

VERSION = 1
VERSION_HEADING = f"racko-kit marks {VERSION}"
COMMENT, OVERRIDE, EXTENSION, GRADEBOOK_ID = "Comment", "Override", "Extension", "Gradebook ID"
OTHERS = [COMMENT, OVERRIDE, EXTENSION, GRADEBOOK_ID]
UNMARKED = ("", "pending", "-")


@dataclass
class Marked:
    """One student's row."""

    parts: dict[str, float] = field(default_factory=dict)  # by title
    comment: str = ""
    override: float | None = None
    due: datetime | None = None  # with an extension
    gradebook_ids: list[str] = field(default_factory=list)


@dataclass
class Marks:
    students: list[Marked]
    # The file with every column and student present, for the report to edit and save. It has a
    # row for each student in order, then the rows that are nobody's.
    headings: list[str]
    rows: list[list[str]]
    warnings: list[str] = field(default_factory=list)


def heading_of(part: StaffPart) -> str:
    return f"{part.title} ({points(part.points)})" if part.points else part.title


def is_about(part: StaffPart, heading: str) -> bool:
    """Whether a written answer is one to read for this part. Question 1 isn't Question 10."""
    return bool(re.match(re.escape(part.answer or part.title) + r"(?!\w)", heading, re.I))


def parts_to_mark(declared: list[StaffPart], answers: Iterable[str]) -> list[StaffPart]:
    """The declared parts, then one without points for each written answer that none claims."""
    taken = [plain(title) for title in (*PERSON_HEADINGS, *OTHERS)]
    for part in declared:
        if plain(part.title) in ("", *taken):
            raise KitError(f"In settings.toml, give [[staff_marks]] {part.title!r} another title.")
        taken.append(plain(part.title))
    rest = {plain(h): h for h in answers if not any(is_about(part, h) for part in declared)}
    return declared + [StaffPart(title) for key, title in rest.items() if key not in taken]


def read_marks(
    path: Path | None,
    entries: list[Entry],
    parts: list[StaffPart],
    most: float,
    due: datetime | None = None,
) -> Marks:
    """`most` is the maximum score. Raises KitError for a cell that has no one meaning."""
    students = students_of(entries)
    headings = [*PERSON_HEADINGS, *map(heading_of, parts), *OTHERS]
    table = _table(path) if path else Table(Path(), [], [], [])
    columns = [table.column(title) for title in PERSON_HEADINGS]
    columns += [_column(table, part) for part in parts]
    columns += [table.column(title, title + "s") for title in OTHERS]
    width = max(map(len, table.rows), default=0)
    unused = [n for n in range(width) if n not in columns and any(_at(r, n) for r in table.rows)]
    marks = Marks([Marked() for _ in students], headings, [])
    marks.headings = [*headings, *(_at(table.headings, n) for n in unused), VERSION_HEADING]
    blank = [""] * (len(marks.headings) - len(PERSON_HEADINGS))
    marks.rows = [[who.name, who.id, who.email, entry.id, *blank] for entry, who in students]
    if unused:
        names = ", ".join(_at(table.headings, n) or f"column {n + 1}" for n in unused)
        marks.warnings.append(f"{path} has columns that are no part to mark, so not used: {names}.")
    start, nobodys = len(PERSON_HEADINGS), []
    for index, (row, found) in enumerate(zip(table.rows, owners(table, entries), strict=True)):
        cells = [unguarded(_at(row, n)) for n in (*columns, *unused)] + [""]
        if not any(cells[start:]):
            continue
        who, where = printable(next(filter(None, cells[:start]), "nobody")), table.where(index)
        for_group = not any(cells[: start - 1]) and len({students[p][0].id for p in found}) == 1
        if len(found) > 1 and not for_group:
            people = [students[place][1] for place in sorted(found)]
            whom = ", ".join(f"{each.name} {each.id}".strip() for each in people)
            raise KitError(f"{where}: several students fit {who}: {whom}. Check ID and Name.")
        if not found:
            nobodys.append(f"{who} (row {table.numbers[index]})")
            marks.rows.append(cells)
        for place in found:
            own = marks.rows[place]
            for column, cell in enumerate(cells[start:], start):
                if cell and own[column] not in ("", cell):
                    raise KitError(f"{where}: {who} has another {marks.headings[column]} above.")
                own[column] = cell or own[column]
            marks.students[place] = _marked(own[start:], parts, most, due, where)
    if nobodys:
        marks.warnings.append(f"In {path}, but not in the download: {', '.join(nobodys)}.")
    if not due and any(row[headings.index(EXTENSION)] for row in marks.rows):
        marks.warnings.append(f"The extensions in {path} have no effect without --due.")
    return marks


def _table(path: Path) -> Table:
    def is_headings(row: list[str]) -> bool:
        return bool(set(map(plain, row)) & set(map(plain, PERSON_HEADINGS)))

    table = read_table(path, is_headings, f"one of the columns {', '.join(PERSON_HEADINGS)}")
    titles = [plain(heading) for heading in table.headings]
    for heading, title in zip(table.headings, titles, strict=True):
        if (version := re.fullmatch(r"rackokitmarks(\d+)", title)) and int(version[1]) > VERSION:
            raise KitError(f"{path} was saved by a newer racko-kit. Upgrade to read it.")
        if title and titles.count(title) > 1:
            raise KitError(f"{path} has two columns called {heading}. Keep one.")
    return table


def _column(table: Table, part: StaffPart) -> int | None:
    """The part's column, even if the points in its heading are left out or out of date."""
    bare = [plain(re.sub(r"\([\d.,]+\)\s*$", "", heading)) for heading in table.headings]
    exact, title = table.column(heading_of(part)), plain(part.title)
    return bare.index(title) if exact is None and title in bare else exact


def _at(row: list[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def _marked(
    cells: list[str], parts: list[StaffPart], most: float, due: datetime | None, where: str
) -> Marked:
    comment, override, extension, ids = cells[len(parts) :][: len(OTHERS)]
    marked = Marked(comment=comment, gradebook_ids=re.findall(r"[^\s,;]+", ids))
    for part, cell in zip(parts, cells, strict=False):
        if cell.lower() not in UNMARKED:
            low, high = (0, part.points) if part.points else (-most, most)
            marked.parts[part.title] = _mark(cell, part.points, low, high, f"{where}: {part.title}")
    if override.lower() not in UNMARKED:
        # Room for extra credit, but not for a dropped decimal point.
        marked.override = _mark(override, most, 0, 2 * most, f"{where}: {OVERRIDE}")
    if due and extension not in UNMARKED:
        marked.due = times.extended(due, extension)
        if not marked.due:
            cure = f"Give a number of days, or a date after the deadline, such as {times.EXAMPLE}."
            raise KitError(f"{where}: {EXTENSION} is {extension!r}. {cure}")
    return marked


def _mark(cell: str, out_of: float, low: float, high: float, what: str) -> float:
    """`8`, `8/10` or `80%`."""
    top, slash, bottom = cell.partition("/")
    value = number(top.removesuffix("%")) if not slash or number(bottom) == out_of else None
    if value is not None and cell.endswith("%"):
        value = value * out_of / 100 if out_of else None
    if value is None or not low <= value <= high:
        span = f"from {points(low)} to {points(high)}"
        raise KitError(f"{what} is {cell!r}. Give a number {span}, or leave it blank.")
    return round(value, 2)
