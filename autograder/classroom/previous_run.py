"""What the last run left in the results folder, and what staff have added to it since."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom import regrade_cache as store
from autograder.classroom.downloads.export import FEEDBACK_FOLDER, Entry
from autograder.classroom.final_scores import Final
from autograder.classroom.matching import owners
from autograder.classroom.output import PERSON_HEADINGS, Cell, Verbatim
from autograder.classroom.spreadsheets import Table, number, read_table
from autograder.errors import KitError
from autograder.results.views.words import points, printable

GRADES, LAST_RUN = "grades.csv", f"{store.FOLDER}/last-run.json"
FIXED = [*PERSON_HEADINGS, "Submitted", "Late", "Total", "Notes"]
TEST_HEADING = re.compile(r"\S+\. .* \([\d.]+\)( #\d+)?", re.S)
GONE = "Not in this download. Kept for the columns that staff added."


@dataclass
class LastRun:
    headings: list[str] = field(default_factory=list)  # the kit's own in grades.csv
    feedback: list[str] = field(default_factory=list)  # the files that it wrote
    options: dict[str, str] = field(default_factory=dict)  # those that change scores, by flag
    assignment: str = ""


@dataclass
class Earlier:
    run: LastRun = field(default_factory=LastRun)
    table: Table = field(default_factory=lambda: Table(Path(), [], [], []))
    rows: dict[int, list[str]] = field(default_factory=dict)  # of the table, by student
    gone: list[list[str]] = field(default_factory=list)  # the rows that are no student's now

    @classmethod
    def read(cls, out: Path, entries: list[Entry]) -> "Earlier":
        earlier = cls(store.read_saved(out / LAST_RUN, LastRun) or LastRun())
        if (out / GRADES).is_file() and (out / GRADES).stat().st_size:
            try:
                table = read_table(out / GRADES, _is_headings, "Total, and Name, ID or Submission")
            except KitError as error:
                raise KitError(f"{error} To have it written afresh, move it away.") from None
            earlier.table = table
            for row, found in zip(table.rows, owners(table, entries), strict=True):
                if free := sorted(found - earlier.rows.keys()):
                    earlier.rows[free[0]] = row
                else:
                    earlier.gone.append(row)
        return earlier

    def merged(
        self, headings: list[str], rows: list[list[Cell]]
    ) -> tuple[list[str], list[list[Cell]]]:
        """The new table, then each column that the kit didn't write."""
        width = max(map(len, [self.table.headings, *self.table.rows]))

        def padded(row: list[str]) -> list[str]:
            return row + [""] * (width - len(row))

        old = padded(self.table.headings)
        added = [n for n in range(width) if not self._is_own(old[n]) or old[n] in old[:n]]
        added = [n for n in added if old[n] or any(padded(row)[n] for row in self.table.rows)]

        def typed(row: list[str]) -> list[Cell]:
            return [Verbatim(padded(row)[column]) for column in added]

        rows = [row + typed(self.rows.get(student, [])) for student, row in enumerate(rows)]
        for row in [row for row in self.gone if any(typed(row))]:
            known = {title: self.table.cell(row, title) for title in PERSON_HEADINGS}
            rows.append([*({**known, "Notes": GONE}.get(h, "") for h in headings), *typed(row)])
        return headings + [Verbatim(old[column]) for column in added], rows

    def moved(self, finals: list[Final]) -> list[str]:
        """A line for each score that differs from the last grades.csv's."""
        lines = []
        score = "Final" if "Final" in self.run.headings else "Total"
        for student, final in enumerate(finals if self.table.rows else []):
            row = self.rows.get(student)
            old = _tidied(self.table.cell(row, score)) if row else "not in the download"
            if old != _tidied(final.shown):
                lines.append(f"{final.person.name}: {old} -> {_tidied(final.shown)}")
            elif row and final.score is None:  # pending, so only its tests' total can tell
                old, new = _tidied(self.table.cell(row, "Total")), points(final.row.score)
                if old != new and not final.row.faults:
                    lines.append(f"{final.person.name}: {old} -> {new} in the tests")
        for row in self.gone:
            if old := self.table.cell(row, score):
                lines.append(f"{self.table.cell(row, 'Name')}: {old} -> not in the download")
        return [printable(line) for line in lines]

    def stale(self, written: list[str]) -> list[str]:
        """The last run's feedback files that this one doesn't replace."""
        own = re.compile(rf"{FEEDBACK_FOLDER}(\.zip|/[^/\\:]+\.txt)")
        return sorted(filter(own.fullmatch, set(self.run.feedback) - set(written)))

    def _is_own(self, heading: str) -> bool:
        if self.run.headings:
            return heading in self.run.headings
        return heading in FIXED or bool(TEST_HEADING.fullmatch(heading))


def _is_headings(row: list[str]) -> bool:
    return "Total" in row and bool(set(row) & set(PERSON_HEADINGS))


def _tidied(cell: str) -> str:
    value = number(cell)
    return (cell or "no score") if value is None else points(value)
