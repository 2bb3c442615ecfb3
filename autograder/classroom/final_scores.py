"""Each student's final score: the tests, then staff's marks, lateness and any override."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from autograder.classroom import times
from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.grades import Grade
from autograder.classroom.marks import StudentMarks
from autograder.course.settings import Late, StaffPart
from autograder.errors import KitError
from autograder.results.policy import late_penalty
from autograder.results.sheet import total
from autograder.results.views.words import counted, points
from autograder.submission.metadata import Metadata

PENDING = "pending"


@dataclass(frozen=True)
class Adjustment:
    """Points lost other than to the tests. Negative for points gained."""

    title: str
    lost: float
    reason: str = ""
    pending: bool = False


@dataclass
class FinalScore:
    """One student's final score, and how it came about."""

    entry: Entry  # the submission, which a group shares
    person: Person  # as the download names them
    grade: Grade  # from the tests alone
    marked: StudentMarks
    so_far: float  # the running total: the tests' score and the parts' points, less adjustments
    adjustments: list[Adjustment] = field(default_factory=list)
    late: bool = False
    penalty: float = 0  # in points
    in_gradebook: Person = Person("")

    @property
    def known_as(self) -> Person:
        """The student, with the gradebook's name, id and email where it has them."""
        return Person(
            self.in_gradebook.name or self.person.name,
            self.in_gradebook.id or self.person.id,
            self.person.email or self.in_gradebook.email,
        )

    @property
    def pending(self) -> bool:
        """Whether a part with points is still to be marked."""
        return any(adjustment.pending for adjustment in self.adjustments)

    @property
    def score(self) -> float | None:
        """The final score. None while a part is unmarked, or if the grader gave no score."""
        if self.marked.override is None and (self.pending or self.grade.faults):
            return None
        return self.so_far

    @property
    def shown(self) -> str:
        """The final score as text: a number, "pending", or blank."""
        if self.score is not None:
            return points(self.score)
        return "" if self.grade.faults else PENDING

    def mark(self, part: StaffPart) -> float | str:
        """Return the mark for a part: a number, "pending", or blank if none is needed."""
        if part.title in self.marked.parts:
            return self.marked.parts[part.title]
        return PENDING if part.points and not self.entry.absent else ""

    def adjust(self, title: str, lost: float, reason: str = "", pending: bool = False) -> None:
        """Take points off the score, and record why."""
        lost = round(lost, 2) + 0  # never -0
        self.adjustments.append(Adjustment(title, lost, reason, pending))
        self.so_far = total([self.so_far, -lost])


@dataclass(frozen=True)
class ScoringRules:
    """What comes after the tests: the parts that staff mark, and the late policy."""

    parts: list[StaffPart] = field(default_factory=list)
    late: Late = field(default_factory=Late)
    due: datetime | None = None

    def finals(
        self, grades: list[tuple[Entry, Grade]], marks: list[StudentMarks]
    ) -> list[FinalScore]:
        """Return a final score for each student.

        `marks` has one item for each person of each entry, in that order. A part that is marked for
        one member of a group is added to the others' items.
        """
        finals: list[FinalScore] = []
        for entry, grade in grades:
            group = marks[len(finals) : len(finals) + len(entry.people)]
            # The work is the group's, so one member's mark or extension stands for all.
            shared = {title: mark for each in group for title, mark in each.parts.items()}
            due = max((each.due for each in group if each.due), default=self.due)
            for person, own in zip(entry.people, group, strict=True):
                own = replace(own, parts=shared | own.parts)
                final = FinalScore(entry, person, grade, own, grade.score, late=entry.late)
                self._add_marks(final)
                self._take_late_penalty(final, due)
                if own.override is not None:
                    reason = f"Course staff set the score to {points(own.override)}."
                    final.adjust("Set by staff", final.so_far - own.override, reason)
                finals.append(final)
        return finals

    def check_times(self, entries: list[Entry]) -> list[str]:
        """Return warnings about whatever keeps the late policy from applying."""
        timed = []
        untimed = []
        for entry in entries:
            if entry.absent:
                continue
            if time := times.read_time(entry.submitted):
                timed.append(time)
            else:
                untimed.append(entry)
        if not self.due:
            if not self.late.percent_per_day:
                return []
            cure = "Add --due to apply it." if timed else "This download has no times."
            return [f"These scores have no late penalty. {cure}"]
        if not self.due.tzinfo and any(time.tzinfo for time in timed):
            example = f'--due "{times.ZONE_EXAMPLE}"'
            raise KitError(f"The download's times have a time zone, so give yours too: {example}")
        warnings = []
        if untimed:
            who = ", ".join(entry.label for entry in untimed) if timed else "any submission"
            warning = f"The download has no time for {who}, so --due can't apply."
            if late := sum(entry.late for entry in untimed):
                warning += f" It marks {counted(late, 'submission')} as late: see grades.csv."
            warnings.append(warning)
        if not self.late.percent_per_day:
            warnings.append("Late work loses nothing: settings.toml has no [late] percent_per_day.")
        return warnings

    def _add_marks(self, final: FinalScore) -> None:
        """Add each part's full points, then take off as an adjustment what wasn't earned."""
        for part in self.parts:
            mark = final.marked.parts.get(part.title)
            out_of = f"out of {points(part.points)}"
            final.so_far += part.points
            if mark is not None:
                reason = f"Marked {points(mark)} {out_of}." if part.points else "Given by staff."
                final.adjust(part.title, part.points - mark, reason)
            elif part.points and final.entry.absent:
                final.adjust(part.title, part.points, "There is nothing to mark.")
            elif part.points:
                final.adjust(part.title, part.points, f"Not yet marked, {out_of}.", pending=True)
        if final.so_far < 0:
            final.adjust("No score is below 0", final.so_far)

    def _take_late_penalty(self, final: FinalScore, due: datetime | None) -> None:
        time = times.read_time(final.entry.submitted)
        if not due or not time or final.entry.absent:
            return
        time = times.alike(time, due)
        percent, reason = late_penalty(self.late, Metadata(time, due), "your total")
        final.late = time > due
        final.penalty = round(final.so_far * percent / 100, 2)
        if reason:
            final.adjust("Late", final.penalty, reason)
