"""Each student's final score: the tests, then a person's marks, lateness and any override."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.classroom import times
from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.marks import Marked
from autograder.classroom.rows import Row
from autograder.course.settings import Late
from autograder.course.staff_marks import StaffPart
from autograder.errors import KitError
from autograder.results.policy import late_penalty
from autograder.results.sheet import total
from autograder.results.views.words import counted, points
from autograder.submission.metadata import Metadata

PENDING = "pending"


@dataclass(frozen=True)
class Item:
    """Points lost other than to the tests. Negative for points gained."""

    title: str
    lost: float
    says: str = ""
    pending: bool = False


@dataclass
class Final:
    """`so_far` is the maximum, less the row's losses and these items."""

    entry: Entry
    person: Person
    row: Row
    marked: Marked
    so_far: float
    items: list[Item] = field(default_factory=list)
    pending: bool = False
    late: bool = False
    penalty: float = 0  # in points

    @property
    def score(self) -> float | None:
        """None while a part is unmarked, or if the grader failed."""
        unknown = self.pending or self.row.faults
        return None if unknown and self.marked.override is None else self.so_far

    @property
    def shown(self) -> str:
        if self.score is not None:
            return points(self.score)
        return "" if self.row.faults else PENDING

    def mark(self, part: StaffPart) -> float | str:
        waiting = part.points and not self.entry.absent
        return self.marked.parts.get(part.title, PENDING if waiting else "")


@dataclass(frozen=True)
class Rules:
    parts: list[StaffPart] = field(default_factory=list)
    late: Late = field(default_factory=Late)
    due: datetime | None = None

    def finals(self, rows: list[tuple[Entry, Row]], marks: list[Marked]) -> list[Final]:
        """One for each student, as `marks` has."""
        finals: list[Final] = []
        for entry, row in rows:
            group = marks[len(finals) : len(finals) + len(entry.people)]
            for person, own in zip(entry.people, group, strict=True):
                final = Final(entry, person, row, own, row.score, late=entry.late)
                # The work is the group's, so one member's mark or extension stands for all.
                own.parts = {t: m for each in (*group, own) for t, m in each.parts.items()}
                self._add_marks(final)
                self._take_penalty(final, max((m.due for m in group if m.due), default=self.due))
                if own.override is not None:
                    says = f"Course staff set the score to {points(own.override)}."
                    _take(final, Item("Set by staff", final.so_far - own.override, says))
                finals.append(final)
        return finals

    def check_times(self, entries: list[Entry]) -> list[str]:
        """Warnings about whatever keeps the late policy from applying."""
        present = [entry for entry in entries if not entry.absent]
        found = [times.read_time(entry.submitted) for entry in present]
        if not self.due:
            cure = "Add --due to apply it." if any(found) else "This download has no times."
            return [f"These scores have no late penalty. {cure}"] * bool(self.late.percent_per_day)
        if not self.due.tzinfo and any(time.tzinfo for time in found if time):
            example = f'--due "{self.due:%Y-%m-%d %H:%M} -05:00"'
            raise KitError(f"The download's times have a time zone, so give yours too: {example}")
        warnings = []
        if untimed := [e for e, time in zip(present, found, strict=True) if not time]:
            who = ", ".join(e.label for e in untimed) if any(found) else "any submission"
            warnings.append(f"The download has no time for {who}, so --due can't apply.")
            if late := sum(entry.late for entry in untimed):
                warnings[-1] += f" It marks {counted(late, 'submission')} as late: see grades.csv."
        if not self.late.percent_per_day:
            warnings.append("Late work loses nothing: settings.toml has no [late] percent_per_day.")
        return warnings

    def _add_marks(self, final: Final) -> None:
        for part in self.parts:
            mark, out_of = final.marked.parts.get(part.title), f"out of {points(part.points)}"
            final.so_far += part.points
            if mark is None and part.points and final.entry.absent:
                _take(final, Item(part.title, part.points, "There is nothing to mark."))
            elif mark is None and part.points:
                _take(final, Item(part.title, part.points, f"Not yet marked, {out_of}.", True))
                final.pending = True
            elif mark is not None:
                says = f"Marked {points(mark)} {out_of}." if part.points else "Given by staff."
                _take(final, Item(part.title, part.points - mark, says))
        if final.so_far < 0:
            _take(final, Item("No score is below 0", final.so_far))

    def _take_penalty(self, final: Final, due: datetime | None) -> None:
        time = times.read_time(final.entry.submitted)
        if due and time and not final.entry.absent:
            time = times.alike(time, due)
            percent, says = late_penalty(self.late, Metadata(time, due), "your total")
            final.late, final.penalty = time > due, round(final.so_far * percent / 100, 2)
            if says:
                _take(final, Item("Late", final.penalty, says))


def _take(final: Final, item: Item) -> None:
    lost = round(item.lost, 2) + 0  # never -0
    final.items.append(Item(item.title, lost, item.says, item.pending))
    final.so_far = total([final.so_far, -lost])
