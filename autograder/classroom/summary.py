"""A graded class, as a spreadsheet and as a page."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from autograder.classroom import report
from autograder.classroom.common_mistakes import Lesson, lessons_of
from autograder.classroom.downloads.export import Entry
from autograder.classroom.final_scores import Final, Rules
from autograder.classroom.marks import Marks, heading_of, read_marks
from autograder.classroom.output import PERSON_HEADINGS, Cell, page, spreadsheet
from autograder.classroom.previous_run import Earlier
from autograder.classroom.rows import AFTER_DUE, Part, Row
from autograder.course.assignment import Assignment
from autograder.results.sheet import total
from autograder.results.views.words import points, printable

BANDS = 10


@dataclass
class ClassSummary:
    """Every count is of students, so a group's submission counts once for each member."""

    title: str
    parts: list[Part]
    rows: list[tuple[Entry, Row]]
    rules: Rules = field(default_factory=Rules)
    given: Marks | None = None
    assignment: Assignment | None = None
    shown: tuple[str, ...] = AFTER_DUE  # the visibilities that students may see
    emails: dict[int, str] = field(default_factory=dict)  # from a gradebook, by student

    @cached_property
    def marks(self) -> Marks:
        entries = [entry for entry, _ in self.rows]
        return self.given or read_marks(None, entries, self.rules.parts, self.max_final)

    @cached_property
    def finals(self) -> list[Final]:
        return self.rules.finals(self.rows, self.marks.students)

    @cached_property
    def max_final(self) -> float:
        return total([self.max_score, *(part.points for part in self.rules.parts)])

    @cached_property
    def lessons(self) -> list[Lesson]:
        return lessons_of(self.rows, self.assignment, self.shown)

    @cached_property
    def max_score(self) -> float:
        return total([part.max_score for part in self.parts])

    @cached_property
    def students(self) -> list[Row]:
        """A row for each student, except those on whom the grader failed."""
        return [grade for entry, grade in self.rows for _ in entry.people if not grade.faults]

    @cached_property
    def faulty(self) -> list[tuple[Entry, Row]]:
        return [(entry, grade) for entry, grade in self.rows if grade.faults]

    @property
    def mean(self) -> float:
        return statistics.mean([grade.score for grade in self.students] or [0])

    @property
    def median(self) -> float:
        return statistics.median([grade.score for grade in self.students] or [0])

    def distribution(self) -> list[tuple[str, int]]:
        """Bands of a tenth of the points each, then full marks."""
        most = round(100 * self.max_score) or 1
        bands = Counter(BANDS * round(100 * grade.score) // most for grade in self.students)
        starts = [points(self.max_score * band / BANDS) for band in range(BANDS + 1)]
        return [(start + "+" * (band < BANDS), bands[band]) for band, start in enumerate(starts)]

    def most_failed(self) -> list[tuple[str, int]]:
        """A program that never ran says nothing about any one test."""
        failed = Counter(key for grade in self.students if grade.ran for key in grade.failed)
        counts = [(part.title, failed[part.key]) for part in self.parts if failed[part.key]]
        return sorted(counts, key=lambda count: -count[1])

    def mistakes(self) -> list[tuple[str, int]]:
        made = Counter(mistake for grade in self.students for mistake in grade.mistakes)
        return sorted(made.items(), key=lambda count: (-count[1], count[0]))

    def columns(self) -> dict[str, list[Cell]]:
        """Of grades.csv, by heading. Those after Notes appear only where they say something."""
        finals, people = self.finals, [final.person for final in self.finals]
        who = [[p.name for p in people], [p.id for p in people], [p.email for p in people]]
        who.append([final.entry.id for final in finals])
        columns = {
            heading: list[Cell](cells) for heading, cells in zip(PERSON_HEADINGS, who, strict=True)
        }
        columns["Submitted"] = [final.entry.submitted for final in finals]
        columns["Late"] = ["yes" * final.late for final in finals]
        # Blank after a fault, so that a wrong score can't be uploaded unnoticed.
        columns["Total"] = ["" if f.row.faults else f.row.score for f in finals]
        for part in self.parts:
            scores = (f.row.scores.get(part.key, 0) for f in finals)
            columns[part.heading] = [
                "" if f.row.faults else s for f, s in zip(finals, scores, strict=True)
            ]
        columns["Notes"] = [printable(_note(final.entry, final.row)) for final in finals]
        if not (self.rules.due or any(final.items for final in finals)):
            return columns
        for marked in self.rules.parts:
            cells = [final.mark(marked) for final in finals]
            if any(cell != "" for cell in cells):
                columns[f"Mark: {heading_of(marked)}"] = cells
        columns["Late penalty"] = [final.penalty or "" for final in finals]
        columns["Final"] = [f.shown if f.score is None else f.score for f in finals]
        return columns

    def as_csv(self, earlier: Earlier | None = None) -> str:
        """With `earlier`, what staff added to the last one is kept."""
        columns = self.columns()
        rows = [list(row) for row in zip(*columns.values(), strict=True)]
        return spreadsheet(*(earlier or Earlier()).merged(list(columns), rows))

    def as_page(self, warnings: list[str], moved: list[str] | None = None) -> str:
        data = report.data(self.finals, self.rules.parts, self.marks, self.lessons, self.emails)
        data["files"] = [report.files(entry, self.assignment) for entry, _ in self.rows]
        values = {"book": self, "warnings": warnings, "moved": moved, "data": data}
        return page("class.html", title=self.title, **values)


def _note(entry: Entry, row: Row) -> str:
    if row.faults:
        return f"GRADER ERROR: {row.faults[0]}"
    return " ".join([entry.remark, *([] if row.ran else row.mistakes)]).strip()
