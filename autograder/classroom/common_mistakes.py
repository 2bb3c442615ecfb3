"""Rank the causes of a class's lost points, and make a slide for each that may be shown.

A slide names nobody. It draws only on a visible test, and never shows the reference's solution.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.anonymous import Disguise, without_comments
from autograder.classroom.downloads.roster import Person
from autograder.classroom.final_scores import FinalScore
from autograder.classroom.losses import Loss
from autograder.course.assignment import Assignment
from autograder.course.text import read_text
from autograder.results.sheet import Place, total
from autograder.results.views.words import printable

MAX_LINES = 14  # what a slide holds
MAX_COLUMNS = 200
NO_PROGRAM = "The upload held no program to run. Each student's feedback says what arrived."


@dataclass
class Slide:
    """One student's mistake, fit for the whole class to see."""

    title: str
    explanation: str
    lines: list[tuple[int, str]] = field(default_factory=list)  # of code, with their numbers
    labels: dict[int, str] = field(default_factory=dict)  # in place of a notebook's numbers
    places: list[Place] = field(default_factory=list)


@dataclass
class CommonMistake:
    """One cause of lost points, over the whole class."""

    cause: str
    students: int
    points: float
    functions: list[str]  # where it was made most
    is_shared: bool  # by several submissions
    slide: Slide | None  # none if only hidden tests show it


def common_mistakes(finals: list[FinalScore], assignment: Assignment) -> list[CommonMistake]:
    """Return the causes that several submissions share, then the rest, each costliest first."""
    by_cause: dict[str, list[tuple[FinalScore, Loss]]] = {}
    for final in finals:
        if not final.grade.faults:
            for loss in final.grade.losses:
                by_cause.setdefault(loss.cause, []).append((final, loss))
    slides = _SlideMaker(finals, assignment)
    mistakes = []
    for cause, cases in by_cause.items():
        functions = Counter(loss.subject for _, loss in cases if loss.subject)
        group_sizes = {final.entry.id: len(final.entry.people) for final, _ in cases}
        visible = [(final, loss) for final, loss in cases if loss.visibility == "visible"]
        mistake = CommonMistake(
            cause,
            students=sum(group_sizes.values()),
            points=total([loss.points for _, loss in cases]),
            functions=[name for name, _ in functions.most_common(3) if name not in cause],
            is_shared=len(group_sizes) > 1,
            slide=slides.make(*min(visible, key=_example_rank)) if visible else None,
        )
        mistakes.append(mistake)
    mistakes.sort(key=lambda each: (not each.is_shared, -each.points, -each.students, each.cause))
    return mistakes


def _example_rank(case: tuple[FinalScore, Loss]) -> tuple[bool, bool, bool, bool, int]:
    """The best example comes first: it has a program, a proven line and few words."""
    final, loss = case
    is_proven = any(place.proven for place in loss.places)
    return (
        not final.entry.submission,
        not is_proven,
        not loss.places,
        not loss.subject,
        len(loss.message),
    )


class _SlideMaker:
    """Knows what must stay off a slide: the class's names, and the solution."""

    def __init__(self, finals: list[FinalScore], assignment: Assignment) -> None:
        self.finals = finals
        template = _code_in(assignment.template.parent)
        reference = _code_in(assignment.reference.parent)
        self.course_code = [*template, *reference, *assignment.settings.files]
        self.solution_lines = _lines_of(reference) - _lines_of(template)

    def make(self, final: FinalScore, loss: Loss) -> Slide:
        """Return a slide on one student's loss."""
        entry = final.entry
        if not entry.submission:  # the message would be mostly the names of their files
            return Slide(loss.cause, entry.problem if entry.absent else NO_PROGRAM)
        authors = _people([each for each in self.finals if each.entry is entry])
        disguise = Disguise(entry.submission.files, authors, _people(self.finals), self.course_code)
        slide = Slide(disguise.message(loss.cause), disguise.message(loss.message))

        file = loss.places[0].file if loss.places else entry.submission.main
        code = without_comments(entry.submission.source(file)).split("\n")
        if loss.places and 0 < loss.places[0].line <= len(code):
            place = loss.places[0]
            slide.places = [Place("", place.line, disguise.message(place.says), place.proven)]
        marked = slide.places[0].line if slide.places else 0
        numbers = _excerpt(code, marked or _line_of_function(code, loss.subject))
        labels = entry.submission.line_labels(file)
        for number in self._without_solution(code, numbers, marked):
            if number in labels:
                slide.labels[number] = labels[number]
            text = disguise.code(code[number - 1])[:MAX_COLUMNS]
            slide.lines.append((number, printable(text)))
        return slide

    def _without_solution(self, code: list[str], numbers: list[int], marked: int) -> list[int]:
        """Return the lines to show. If many are the reference's own, those are left out."""
        copied = [n for n in numbers if n != marked and code[n - 1].strip() in self.solution_lines]
        if 3 * len(copied) < len(numbers):  # any two programs share a line or two
            return numbers
        return [number for number in numbers if number not in copied]


def _people(finals: list[FinalScore]) -> list[Person]:
    return [person for final in finals for person in (final.person, final.known_as)]


def _code_in(folder: Path) -> list[str]:
    return [read_text(path) for path in sorted(folder.glob("*.py")) if path.is_file()]


def _lines_of(sources: list[str]) -> set[str]:
    return {line.strip() for source in sources for line in without_comments(source).split("\n")}


def _line_of_function(code: list[str], name: str) -> int:
    """Return the line of a function's last definition, or 0."""
    definition = re.compile(rf"def {re.escape(name)}\s*\(")
    return max((number for number, text in enumerate(code, 1) if definition.match(text)), default=0)


def _excerpt(code: list[str], line: int) -> list[int]:
    """Return the numbers of the lines around `line` in its top-level statement, less blank ones."""
    if not line:
        return []
    tops = [number for number, text in enumerate(code, 1) if re.match(r"[^\s)\]}]", text)]
    start = max((number for number in tops if number <= line), default=1)
    end = min((number for number in tops if number > line), default=len(code) + 1)
    numbers = [n for n in range(start, end) if code[n - 1].strip() or n == line]
    first = max(0, min(numbers.index(line) - MAX_LINES // 2, len(numbers) - MAX_LINES))
    return sorted({start, *numbers[first : first + MAX_LINES]})
