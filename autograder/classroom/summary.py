"""A graded class: its statistics, and the columns of grades.csv."""

import statistics
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from autograder.classroom.downloads.export import Entry
from autograder.classroom.final_scores import FinalScore, ScoringRules
from autograder.classroom.grades import HELD, Grade, GradedTest
from autograder.classroom.marks import MARK_PREFIX, heading_of
from autograder.classroom.output import Value
from autograder.results.sheet import total
from autograder.results.views.words import points, printable

BANDS = 10


@dataclass
class ClassSummary:
    """Every count is of students, so a group's submission counts once for each member."""

    title: str
    tests: list[GradedTest]
    grades: list[tuple[Entry, Grade]]
    rules: ScoringRules
    finals: list[FinalScore]

    @cached_property
    def max_score(self) -> float:
        """The most that the tests give."""
        return total([test.max_score for test in self.tests])

    @cached_property
    def max_final(self) -> float:
        """The most that the tests and staff's marks give together."""
        return total([self.max_score, *(part.points for part in self.rules.parts)])

    @cached_property
    def scored(self) -> list[Grade]:
        """A grade for each student to whom the tests gave a score."""
        return [final.grade for final in self.finals if not final.grade.faults]

    @cached_property
    def unscored(self) -> list[tuple[Entry, Grade]]:
        """The submissions that the grader gave no score, unless staff have set one."""
        waiting = {final.entry.id for final in self.finals if final.score is None}
        return [
            (entry, grade) for entry, grade in self.grades if grade.faults and entry.id in waiting
        ]

    @property
    def mean(self) -> float:
        return statistics.mean([grade.score for grade in self.scored] or [0])

    @property
    def median(self) -> float:
        return statistics.median([grade.score for grade in self.scored] or [0])

    def distribution(self) -> list[tuple[str, int]]:
        """Return a label and a count for each tenth of the points, then for full marks."""
        most = round(100 * self.max_score) or 1  # in hundredths, so that the division is exact
        counts = Counter(BANDS * round(100 * grade.score) // most for grade in self.scored)
        bands = []
        for band in range(BANDS):
            bands.append((f"{points(self.max_score * band / BANDS)}+", counts[band]))
        full_marks = sum(count for band, count in counts.items() if band >= BANDS)
        return [*bands, (points(self.max_score), full_marks)]

    def most_failed(self) -> list[tuple[str, int]]:
        """Return each failed test's title and how many failed it, the commonest first."""
        # A program that never ran says nothing about any one test.
        failed = Counter(test for grade in self.scored if grade.ran for test in grade.failed)
        counts = [(test.title, failed[test.id]) for test in self.tests if failed[test.id]]
        return sorted(counts, key=lambda count: -count[1])

    def columns(self) -> dict[str, list[Value]]:
        """Return the columns of grades.csv, by heading."""
        columns: dict[str, list[Value]] = {}
        is_adjusted = bool(self.rules.due) or any(final.adjustments for final in self.finals)
        for final in self.finals:
            cells = self._test_cells(final)
            if is_adjusted:
                cells |= self._adjustment_cells(final)
            for heading, cell in cells.items():
                columns.setdefault(heading, []).append(cell)
        # These appear only where they say something.
        for heading in list(columns):
            is_optional = heading == "School ID" or heading.startswith(MARK_PREFIX)
            if is_optional and all(cell == "" for cell in columns[heading]):
                del columns[heading]
        return columns

    def _test_cells(self, final: FinalScore) -> dict[str, Value]:
        known_as = final.known_as
        cells: dict[str, Value] = {
            "Name": known_as.name,
            "ID": final.person.id,
            "Email": known_as.email,
            "Submission": final.entry.id,
            "Submitted": final.entry.submitted,
            "Late": "yes" if final.late else "",
        }
        scores = {test.heading: final.grade.scores.get(test.id, 0) for test in self.tests}
        for heading, score in {"Total": final.grade.score, **scores}.items():
            # Blank after a fault, so that a wrong score can't be uploaded unnoticed.
            cells[heading] = "" if final.grade.faults else score
        cells["Notes"] = printable(_note(final.entry, final.grade))
        cells["School ID"] = "" if known_as.id == final.person.id else known_as.id
        return cells

    def _adjustment_cells(self, final: FinalScore) -> dict[str, Value]:
        cells: dict[str, Value] = {}
        for part in self.rules.parts:
            cells[MARK_PREFIX + heading_of(part)] = final.mark(part)
        cells["Late penalty"] = final.penalty or ""
        cells["Final"] = final.shown if final.score is None else final.score
        return cells


def _note(entry: Entry, grade: Grade) -> str:
    if grade.faults:
        reason = grade.faults[0]
        return reason if reason.startswith(HELD) else f"GRADER ERROR: {reason}"
    if grade.ran:
        return entry.remark
    return " ".join([entry.remark, *grade.causes]).strip()
