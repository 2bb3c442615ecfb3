"""Rank the causes of a class's lost points, each with an example that names nobody."""

import re
from collections import Counter
from dataclasses import dataclass, field

from autograder.classroom.anonymous import Disguise, without_comments
from autograder.classroom.downloads.export import Entry
from autograder.classroom.losses import Loss
from autograder.classroom.rows import Row
from autograder.course.assignment import Assignment
from autograder.results.sheet import Place, total
from autograder.results.views.words import printable

MOST_LINES = 14  # of an example: what a slide holds
NO_PROGRAM = "The upload held no program to run. Each student's feedback says what arrived."
ONLY_HIDDEN = "Only hidden tests show this, and students don't get to see those."


@dataclass
class Lesson:
    cause: str
    students: int
    points: float
    functions: list[str]
    explanation: str = ""
    lines: list[tuple[int, str]] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)


def lessons_of(
    rows: list[tuple[Entry, Row]], assignment: Assignment | None, shown: tuple[str, ...]
) -> list[Lesson]:
    """The costliest first. A group counts once for each member."""
    causes: dict[str, list[tuple[Entry, Loss]]] = {}
    for entry, row in rows:
        for loss in [] if row.faults else row.losses:
            causes.setdefault(loss.cause, []).append((entry, loss))
    disguise, lessons = Disguise([entry for entry, _ in rows], assignment), []
    for cause, cases in causes.items():
        students = sum({entry.id: len(entry.people) for entry, _ in cases}.values())
        lost = total([loss.points * len(entry.people) for entry, loss in cases])
        functions = Counter(loss.subject for _, loss in cases if loss.subject)
        common = [name for name, _ in functions.most_common(3) if name not in cause]
        lesson = Lesson(cause, students, lost, common)
        entry, loss = min(cases, key=lambda case: _unfitness(case[0], case[1], shown))
        if not entry.submission:  # the message would be mostly the names of their files
            lesson.explanation = NO_PROGRAM if not entry.absent else entry.problem
        elif loss.visibility not in shown:
            lesson.explanation = ONLY_HIDDEN
        else:
            _illustrate(lesson, entry, loss, disguise)
        lessons.append(lesson)
    return sorted(lessons, key=lambda lesson: (-lesson.points, -lesson.students, lesson.cause))


def _unfitness(entry: Entry, loss: Loss, shown: tuple[str, ...]) -> tuple[object, ...]:
    """The best example has a proven line, from a test that the class has seen, and few words."""
    proven = any(place.proven for place in loss.places)
    seen = loss.visibility not in shown, not proven, loss.visibility != "visible"
    return (not entry.submission, *seen, not loss.places, not loss.subject, len(loss.message))


def _illustrate(lesson: Lesson, entry: Entry, loss: Loss, disguise: Disguise) -> None:
    assert entry.submission
    lesson.explanation = disguise.of(entry, loss.message)
    file = loss.places[0].file if loss.places else entry.submission.main
    code = without_comments(entry.submission.source(file)).split("\n")
    places = [place for place in loss.places if place.file == file and 0 < place.line <= len(code)]
    numbers = _excerpt(code, places[0].line if places else 0, loss.subject)
    text = disguise.of(entry, "\n".join(code[number - 1][:200] for number in numbers))
    lesson.lines = list(zip(numbers, printable(text).split("\n"), strict=False))
    lesson.places = [
        Place("", place.line, disguise.of(entry, place.says), place.proven) for place in places[:1]
    ]


def _excerpt(code: list[str], line: int, function: str) -> list[int]:
    """The numbers of the lines around `line`, or else of `function`, without the blank ones."""
    tops = [n for n, text in enumerate(code, 1) if re.match(r"[^\s)\]}]", text)]
    named = [n for n in tops if re.match(rf"def {re.escape(function)}\s*\(", code[n - 1])]
    if not (line := line or next(iter(named[-1:]), 0)):
        return []
    start = max([n for n in tops if n <= line], default=1)
    end = min([n for n in tops if n > line], default=len(code) + 1)
    numbers = [n for n in range(start, end) if code[n - 1].strip() or n == line]
    first = max(0, min(numbers.index(line) - MOST_LINES // 2, len(numbers) - MOST_LINES))
    return sorted({start, *numbers[first : first + MOST_LINES]})
