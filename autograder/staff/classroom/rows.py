"""Grade every entry, keeping of each record only what the spreadsheet and the page show."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from autograder.course.assignment import Assignment
from autograder.harness.grade import grade_each, list_tests
from autograder.results.sheet import Result, ScoreSheet, total
from autograder.show import terminal, words
from autograder.staff.cores import chunks, on_all_cores
from autograder.staff.downloads.export import Entry

MAX_FEEDBACK = 30_000  # characters


@dataclass(frozen=True)
class Part:
    """One graded test, with all its cases."""

    key: str
    heading: str
    title: str
    max_score: float


@dataclass
class Row:
    id: str
    feedback: str
    ran: bool = False
    score: float = 0
    scores: dict[str, float] = field(default_factory=dict)  # by part
    failed: set[str] = field(default_factory=set)  # parts
    mistakes: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # with any, the score can't be trusted


def graded_parts(assignment: Assignment) -> list[Part]:
    parts, seen = [], Counter[str]()
    for key, cases in _by_part(list_tests(assignment)).items():
        number, title = cases[0].test_number, cases[0].test_title
        title += "" if cases[0].visible else " [hidden]"
        most = total([case.max_score for case in cases])
        heading = f"{number}. {title} ({words.points(most)})"
        seen[heading] += 1
        heading += f" #{seen[heading]}" if seen[heading] > 1 else ""
        parts.append(Part(key, heading, title, most))
    return parts


def grade_all(assignment: Assignment, entries: list[Entry], jobs: int | None) -> dict[str, Row]:
    """By each entry's id."""
    grades = [
        Row(entry.id, terminal.wrapped(entry.problem), mistakes=[entry.mistake])
        for entry in entries
        if not entry.submission
    ]
    parts = chunks([entry for entry in entries if entry.submission])
    for some in on_all_cores(partial(_grade, assignment), parts, "Grading", jobs, _not_graded):
        grades += some
    return {grade.id: grade for grade in grades}


def _grade(assignment: Assignment, entries: list[Entry]) -> list[Row]:
    sheets = grade_each(assignment, [entry.submission for entry in entries if entry.submission])
    replay = f"racko-kit replay {assignment.name} {assignment.settings.file}"
    return [_kept(e.id, sheet, replay) for e, sheet in zip(entries, sheets, strict=True)]


def _kept(id: str, sheet: ScoreSheet, replay: str) -> Row:
    feedback = terminal.feedback(sheet, replay, terminal.Style()).removeprefix(sheet.title)
    if len(feedback) > MAX_FEEDBACK:
        feedback = feedback[:MAX_FEEDBACK] + "\n... `racko-kit grade` shows the rest."
    parts = _by_part(sheet.results)
    named = {sheet.mistake, *(cause.mistake for cause in words.causes_of(sheet.results))}
    return Row(
        id,
        feedback.strip("\n"),
        ran=not sheet.problem,
        score=sheet.score,
        scores={key: total([case.score for case in cases]) for key, cases in parts.items()},
        failed={key for key, cases in parts.items() if not all(case.passed for case in cases)},
        mistakes=sorted(named - {""}),
        answers=sheet.answers,
        warnings=sheet.warnings,
        faults=sheet.faults,
    )


def _by_part(results: list[Result]) -> dict[str, list[Result]]:
    parts: dict[str, list[Result]] = {}
    for result in results:
        parts.setdefault(result.test, []).append(result)
    return parts


def _not_graded(entry: Entry, why: str) -> list[Row]:
    return [Row(entry.id, "The kit failed on this submission.", faults=[why])]
