"""Merge several markers' files into the marks that are kept with the results.

Each cell keeps the history of its values. A file changes a cell only if whoever made the file had
seen the cell's present value: in the report that saved it, or in that same file at an earlier run.
What a file only repeats from before is passed over, so an old file undoes nothing. Any other
difference is a conflict, and stops the command.

An edit is *saved* if it was made in the class report, whose Save marks button writes it with its
history. It is *typed* if it was made in the file itself, as in Excel.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.classroom import marks, times
from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.marks import Column, StudentMarks
from autograder.classroom.marks_file import Edit, MarksFile, read_marks_file, version_heading
from autograder.classroom.matching import owners
from autograder.classroom.output import PERSON_HEADINGS, members, spreadsheet
from autograder.classroom.spreadsheets import Table, plain
from autograder.course.settings import StaffPart
from autograder.errors import KitError
from autograder.results.views.words import counted, printable

VERSION = 1
APPLIED_MARKS = "applied-marks.json"
CELLS_NAMED = 10


@dataclass
class Cell:
    """One student's mark or comment in one column."""

    history: list[str] = field(default_factory=list)  # the oldest first; "" where taken back
    source: str = ""  # the file and row that gave the last value
    typed: dict[str, str] = field(default_factory=dict)  # by file, what was last typed there

    @property
    def value(self) -> str:
        return self.history[-1] if self.history else ""


@dataclass
class StudentCells:
    """One student's row."""

    who: list[str]  # name, id, email and the submission's id, as under PERSON_HEADINGS
    cells: dict[str, Cell] = field(default_factory=dict)  # by column key

    @property
    def name(self) -> str:
        return printable(self.who[0])

    def value(self, title: str) -> str:
        """Return what stands in the column with this title."""
        return self.cells.get(plain(title), Cell()).value


class AppliedMarks:
    """The marks that earlier runs kept in `folder`, to which `merge` adds."""

    def __init__(
        self,
        folder: Path,
        assignment: str,
        entries: list[Entry],
        parts: list[StaffPart],
        max_score: float,
    ) -> None:
        self.folder = folder
        self.assignment = assignment
        self.entries = entries
        self.parts = parts
        self.columns = marks.columns_for(parts, max_score)
        self.rows = [StudentCells(who) for entry in entries for who in members(entry)]
        self.unmatched: list[StudentCells] = []  # kept for students who aren't in this download
        self.replaced: list[str] = []  # a line for each value that this run changed
        self.warnings: list[str] = []
        self._match(_load(folder / APPLIED_MARKS))

    def merge(
        self, paths: Sequence[Path], preferred: Path | None = None, aliases: Sequence[Person] = ()
    ) -> None:
        """Apply marks files. Raises KitError for conflicts that `preferred` doesn't settle.

        `aliases` has each student as the gradebook knows them, since a marker may go by that.
        """
        files = {}
        for path in filter(None, [*paths, preferred]):
            file = read_marks_file(path, self.assignment, self.entries, self.columns, aliases)
            files[self._name_of(path)] = file
        winner = files[self._name_of(preferred)] if preferred else None
        conflicts = []
        for student, row in enumerate(self.rows):
            for column in self.columns:
                place = student, column.key
                edits = {name: f.edits[place] for name, f in files.items() if place in f.edits}
                if edits:
                    deciding = winner.edits.get(place) if winner else None
                    conflicts += self._merge_cell(row, column, edits, deciding)
        if conflicts:
            lines = ["The marks conflict, so nothing was changed.", *_first_few(conflicts)]
            cure = "Make the files agree, or give the one that should win as --prefer FILE."
            raise KitError("\n  ".join(lines) + f"\n{cure}")
        for name, file in files.items():
            self.warnings += file.warnings + self._outdated_warnings(name, file)

    def students(self, due: datetime | None) -> list[StudentMarks]:
        """Return each student's marks. Raises KitError for a cell that has no one meaning."""
        for row in self.rows:
            for column in self.columns:
                if advice := column.advice(row.value(column.title)):
                    raise _unclear(row, column.title, advice)
        return [self._marked(row, due) for row in self.rows]

    def has_extensions(self) -> bool:
        """Return whether anybody has an extension."""
        return any(row.value(marks.EXTENSION) for row in self.rows)

    def as_json(self) -> str:
        """Return the content of applied-marks.json."""
        rows = [asdict(row) for row in self.rows + self.unmatched if row.cells]
        saved = {"version": VERSION, "assignment": self.assignment, "students": rows}
        return json.dumps(saved, indent=1) + "\n"

    def headings(self) -> list[str]:
        """Return the headings of a marks file."""
        own = [column.heading for column in self.columns]
        return [*PERSON_HEADINGS, *own, version_heading(self.assignment)]

    def blank_file(self) -> str:
        """Return a marks file with a row for each student, and no marks."""
        blanks = [""] * (len(self.columns) + 1)
        return spreadsheet(self.headings(), [row.who + blanks for row in self.rows])

    def _match(self, kept: list[StudentCells]) -> None:
        """Give each kept row to its student, whose submission or name may have changed since."""
        table = Table(Path(), PERSON_HEADINGS, [row.who for row in kept], [])
        same = {tuple(row.who): place for place, row in enumerate(self.rows)}
        for row, fitting in zip(kept, owners(table, self.entries), strict=True):
            if tuple(row.who) in same:
                fitting = {same[tuple(row.who)]}
            if len(fitting) == 1 and not self.rows[min(fitting)].cells:
                self.rows[min(fitting)].cells = row.cells
            else:
                self.unmatched.append(row)
        if self.unmatched:
            names = ", ".join(row.name for row in self.unmatched)
            self.warnings.append(f"Marks are kept for students not in this download: {names}.")
        used = {key for row in self.rows for key in row.cells if row.value(key)}
        if unused := sorted(used - {column.key for column in self.columns}):
            names = ", ".join(unused)
            self.warnings.append(f"Marks are kept, but not used, for parts that are gone: {names}.")

    def _name_of(self, path: Path) -> str:
        """Return what a file is remembered as. One among the results can move with them."""
        path = path.resolve()
        folder = self.folder.resolve()
        return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()

    def _merge_cell(
        self, row: StudentCells, column: Column, edits: dict[str, Edit], deciding: Edit | None
    ) -> list[str]:
        """Apply each file's edit to one cell, and return a line for each conflict.

        `edits` are by file name. `deciding` is that of the --prefer file, which settles conflicts.
        """
        cell = row.cells.setdefault(column.key, Cell())
        before = cell.value
        conflicting = []
        for name, edit in edits.items():
            if edit.is_typed:
                history = _history_after_typed(cell, edit, name, before)
                cell.typed[name] = edit.value
            else:
                history = _history_after_saved(cell, edit, name)
            if history is None:
                conflicting.append(edit)
            elif history != cell.history:
                cell.history = history
                cell.source = edit.where
        if deciding and (conflicting or (deciding.is_typed and deciding.value != cell.value)):
            # With the overruled values in the history, their files are old from now on.
            for edit in conflicting:
                cell.history += edit.history
            cell.history.append(deciding.value)
            cell.source = deciding.where
            conflicting = []
        what = f"{column.title} for {row.name}"
        if before and cell.value != before:
            self.replaced.append(f"{what}: {_quoted(before)} -> {_quoted(cell.value)}")
        return [
            f"{what} is {_quoted(cell.value)} in {cell.source}, "
            f"but {_quoted(edit.value)} in {edit.where}."
            for edit in conflicting
        ]

    def _outdated_warnings(self, name: str, file: MarksFile) -> list[str]:
        """Return warnings about cells where what a person sees in a file isn't what counts."""
        blanked = []
        outdated = []
        for student, row in enumerate(self.rows):
            for column in self.columns:
                cell = row.cells.get(column.key, Cell())
                edit = file.edits.get((student, column.key))
                what = f"{column.title} for {row.name} is {_quoted(cell.value)}"
                earlier = [cell.typed.get(name), file.erased.get((student, column.key))]
                if not edit and cell.value and cell.value in earlier:
                    blanked.append(what)
                elif edit and edit.is_typed and edit.value != cell.value:
                    outdated.append(what)
        warnings = []
        if blanked:
            warnings.append(
                f"{file.path} no longer has {counted(len(blanked), 'mark')} that it gave, but a "
                f"blank takes nothing back: {'; '.join(_first_few(blanked))}. "
                f"To remove one, type {marks.CLEAR} there."
            )
        if outdated:
            warnings.append(
                f"Later marks have replaced {counted(len(outdated), 'cell')} of {file.path}: "
                f"{'; '.join(_first_few(outdated))}. "
                "To go back to that file's, give it as --prefer."
            )
        return warnings

    def _marked(self, row: StudentCells, due: datetime | None) -> StudentMarks:
        marked = StudentMarks(comment=row.value(marks.COMMENT))
        marked.gradebook_ids = re.findall(r"[^\s,;]+", row.value(marks.GRADEBOOK_ID))
        for part in self.parts:
            if mark := row.value(part.title):
                marked.parts[part.title] = float(mark)
            if comment := row.value(marks.comment_title(part)):
                marked.part_comments[part.title] = comment
        if override := row.value(marks.OVERRIDE):
            marked.override = float(override)
        if due and (extension := row.value(marks.EXTENSION)):
            marked.due = times.extended(due, extension)
            if not marked.due:
                advice = f"Give a number of days, or a later date, such as {times.EXAMPLE}."
                raise _unclear(row, marks.EXTENSION, advice)
        return marked


def _history_after_saved(cell: Cell, edit: Edit, file: str) -> list[str] | None:
    """Return a cell's history after an edit from the report, or None if the two conflict."""
    if _is_subsequence(cell.history, edit.history):
        return list(edit.history)
    # If the present value was typed into this very file, the marker may have typed the old back.
    was_typed_here = cell.typed.get(file) == cell.value
    if _is_subsequence(edit.history, cell.history) and not was_typed_here:
        return cell.history
    if cell.value not in edit.history:
        return None
    last_seen = max(index for index, value in enumerate(edit.history) if value == cell.value)
    return cell.history + edit.history[last_seen + 1 :]


def _history_after_typed(cell: Cell, edit: Edit, file: str, before: str) -> list[str] | None:
    """Return a cell's history after an edit typed in a file, or None if the two conflict.

    `before` is the cell's value when this run began.
    """
    typed_earlier = cell.typed.get(file)
    if edit.value in (cell.value, typed_earlier):
        return cell.history
    seen = [typed_earlier, *edit.history[-1:]]
    if not before or not edit.value:  # any file may fill an empty cell, or clear a full one
        seen.append(before)
    if cell.value not in seen:
        return None
    return [*(cell.history or edit.history), edit.value]


def _is_subsequence(short: list[str], long: list[str]) -> bool:
    rest = iter(long)  # each `in` goes on from the last match, so order counts
    return all(value in rest for value in short)


def _load(path: Path) -> list[StudentCells]:
    """Return the kept rows. Unlike a cache, a damaged file is never passed over."""
    if not path.exists():
        return []
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] > VERSION:
            raise KitError(f"{path} was saved by a newer racko-kit. Upgrade to read it.")
        rows = []
        for row in saved["students"]:
            cells = {key: Cell(**cell) for key, cell in row["cells"].items()}
            rows.append(StudentCells(row["who"], cells))
        return rows
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        raise KitError(
            f"Can't read the marks in {path}. Restore it, or press Save marks in the last report, "
            "move this file away, and give the saved one as --marks."
        ) from None


def _first_few(cells: list[str]) -> list[str]:
    """Return the first of these lines about cells, and then a count of the rest."""
    lines = cells[:CELLS_NAMED]
    if len(cells) > CELLS_NAMED:
        lines.append(f"and {len(cells) - CELLS_NAMED} more")
    return lines


def _unclear(row: StudentCells, title: str, advice: str) -> KitError:
    cell = row.cells[plain(title)]
    return KitError(f"{cell.source}: {title} for {row.name} is {_quoted(cell.value)}. {advice}")


def _quoted(value: str) -> str:
    if not value:
        return "cleared"
    return repr(value if len(value) <= 60 else value[:57] + "...")
