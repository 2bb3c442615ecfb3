"""A graded class, as a spreadsheet and as a page."""

import statistics
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from autograder.results.sheet import total
from autograder.show.words import points, printable
from autograder.staff.classroom.rows import Part, Row
from autograder.staff.downloads.export import Entry
from autograder.staff.output import PERSON_HEADINGS, Cell, members, page, spreadsheet

BANDS = 10


@dataclass
class ClassSummary:
    """Every count is of students, so a group's submission counts once for each member."""

    title: str
    parts: list[Part]
    rows: list[tuple[Entry, Row]]

    @cached_property
    def max_score(self) -> float:
        return total([part.max_score for part in self.parts])

    @cached_property
    def students(self) -> list[Row]:
        """Those whose score can be trusted."""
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

    def as_csv(self) -> str:
        headings = [*PERSON_HEADINGS, "Submitted", "Late", "Total"]
        headings += [*(part.heading for part in self.parts), "Notes"]
        rows: list[list[Cell]] = []
        for entry, grade in self.rows:
            scores: list[Cell] = [grade.score, *(grade.scores.get(p.key, 0) for p in self.parts)]
            notes = [entry.remark, *([] if grade.ran else grade.mistakes)]
            if grade.faults:  # left blank, so that a wrong score can't be uploaded unnoticed
                scores, notes = [""] * len(scores), [f"GRADER ERROR: {grade.faults[0]}"]
            rest = [
                entry.submitted,
                "yes" * entry.late,
                *scores,
                printable(" ".join(notes).strip()),
            ]
            rows += [who + rest for who in members(entry)]
        return spreadsheet(headings, rows)

    def as_page(self, warnings: list[str]) -> str:
        return page("class.html", title=self.title, book=self, warnings=warnings)
