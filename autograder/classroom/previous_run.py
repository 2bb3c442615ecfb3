"""What the last run left in the results folder, and what staff have added to grades.csv since."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from autograder import writing
from autograder.classroom import regrade_cache
from autograder.classroom.downloads.export import FEEDBACK_FOLDER, Entry
from autograder.classroom.final_scores import FinalScore
from autograder.classroom.matching import owners
from autograder.classroom.output import PERSON_HEADINGS, Value, Verbatim, spreadsheet
from autograder.classroom.spreadsheets import Table, cell_at, number, read_table
from autograder.errors import KitError
from autograder.results.views.words import points, printable

GRADES = "grades.csv"
LAST_RUN = f"{regrade_cache.FOLDER}/last-run.json"
FEEDBACK_FILE = re.compile(rf"{FEEDBACK_FOLDER}(\.zip|/[^/\\:]+\.txt)")
# How to tell the kit's own columns when the record of the last run is lost.
FIXED_HEADINGS = [
    *PERSON_HEADINGS,
    "Submitted",
    "Late",
    "Total",
    "Notes",
    "School ID",
    "Late penalty",
    "Final",
]
TEST_OR_MARK_HEADING = re.compile(r"\S+\. .* \([\d.]+\)( #\d+)?|Mark: .*", re.S)
GONE = "Not in this download. Kept for the columns that staff added."


@dataclass
class LastRun:
    """The record that a run of `class` leaves for the next."""

    headings: list[str] = field(default_factory=list)  # the kit's own in grades.csv
    feedback: list[str] = field(default_factory=list)  # the files that it wrote
    options: dict[str, str] = field(default_factory=dict)  # those that change scores, by flag
    assignment: str = ""

    @classmethod
    def read(cls, out: Path) -> "LastRun":
        """Return the record in `out`, or an empty one."""
        return regrade_cache.read_saved(out / LAST_RUN, cls) or cls()

    def stale_feedback(self, out: Path, current: Container[str]) -> list[str]:
        """Return the kit's earlier feedback files that aren't among the current ones."""
        earlier = {*self.feedback, *writing.written_digests(out)}
        return sorted(
            name for name in earlier if FEEDBACK_FILE.fullmatch(name) and name not in current
        )


class EarlierGrades:
    """The grades.csv that is about to be replaced. `own_headings` are those the kit wrote."""

    def __init__(self, out: Path, entries: list[Entry], own_headings: list[str]) -> None:
        self.own_headings = own_headings
        self.table = _read_grades(out / GRADES)
        self.rows: dict[int, list[str]] = {}  # by student
        self.gone: list[list[str]] = []  # the rows that are no student's now
        for row, fitting in zip(self.table.rows, owners(self.table, entries), strict=True):
            if free := fitting - self.rows.keys():
                self.rows[min(free)] = row
            else:
                self.gone.append(row)

    def replacement(self, columns: dict[str, list[Value]]) -> str:
        """Return the new grades.csv: `columns`, then each column that staff added."""
        added = self._added_columns(columns)

        def typed(row: list[str]) -> list[Value]:
            return [Verbatim(cell_at(row, place)) for place in added]

        rows = []
        for student, cells in enumerate(zip(*columns.values(), strict=True)):
            rows.append([*cells, *typed(self.rows.get(student, []))])
        for row in self.gone:
            if any(typed(row)):
                known = {title: self.table.cell(row, title) for title in PERSON_HEADINGS}
                known["Notes"] = GONE
                rows.append([known.get(heading, "") for heading in columns] + typed(row))
        return spreadsheet([*columns, *map(Verbatim, added.values())], rows)

    def moved(self, finals: list[FinalScore]) -> list[str]:
        """Return a line for each score that differs from the earlier one."""
        if not self.table.rows:
            return []
        has_final = "Final" in self.table.headings and self._is_own("Final")
        heading = "Final" if has_final else "Total"
        lines = []
        for student, final in enumerate(finals):
            row = self.rows.get(student)
            old = _tidied(self.table.cell(row, heading)) if row else "not in the download"
            new = _tidied(final.shown)
            if old != new:
                lines.append(f"{final.known_as.name}: {old} -> {new}")
            elif row and final.score is None and not final.grade.faults:
                # It is pending both times, so only the tests' total can tell.
                old = _tidied(self.table.cell(row, "Total"))
                new = points(final.grade.score)
                if old != new:
                    lines.append(f"{final.known_as.name}: {old} -> {new} in the tests")
        for row in self.gone:
            if old := self.table.cell(row, heading):
                lines.append(f"{self.table.cell(row, 'Name')}: {old} -> not in the download")
        return [printable(line) for line in lines]

    def _added_columns(self, current: Container[str]) -> dict[int, str]:
        """Return the heading to give each column that staff added, by its place."""
        headings = self.table.headings
        added = {}
        for place in range(max(map(len, [headings, *self.table.rows]))):
            heading = cell_at(headings, place)
            if self._is_own(heading) and heading not in headings[:place]:
                continue
            if heading in current or self._is_own(heading):
                added[place] = f"Earlier {heading}"  # so that nobody takes it for the kit's
            elif heading or any(cell_at(row, place) for row in self.table.rows):
                added[place] = heading
        return added

    def _is_own(self, heading: str) -> bool:
        if self.own_headings:
            return heading in self.own_headings
        return heading in FIXED_HEADINGS or bool(TEST_OR_MARK_HEADING.fullmatch(heading))


def _read_grades(path: Path) -> Table:
    def is_headings(row: list[str]) -> bool:
        return "Total" in row and bool(set(row) & set(PERSON_HEADINGS))

    if not path.is_file() or path.stat().st_size == 0:
        return Table(path, [], [], [])
    try:
        return read_table(path, is_headings, "Total, and Name, ID or Submission")
    except KitError as error:
        raise KitError(f"{error} To have it written afresh, move it away.") from None


def _tidied(score: str) -> str:
    value = number(score)
    if value is None:
        return score or "no score"
    return points(value)
