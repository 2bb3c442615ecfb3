"""Grade every entry, keeping of each record only what the spreadsheet and the page show."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from autograder.batch.cores import chunks, on_all_cores
from autograder.batch.export import Entry
from autograder.course.assignment import Assignment
from autograder.judge.grade import grade_each, list_tests
from autograder.record.record import Record, Result, total
from autograder.show import terminal, words

MAX_FEEDBACK = 30_000  # characters


@dataclass(frozen=True)
class Part:
    """One graded test, with all its cases."""

    key: str
    heading: str
    title: str
    max_score: float


@dataclass
class Grade:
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
    case_titles = {transcript.name: transcript.title for transcript in assignment.transcripts}
    for key, cases in _by_part(list_tests(assignment)).items():
        number, title = cases[0].number, cases[0].title
        if case_id := cases[0].name[len(key) + 1 : -1]:
            number = number.rpartition(".")[0]
            title = title.removesuffix(f": {case_titles.get(cases[0].case, case_id)}")
        title += "" if cases[0].visible else " [hidden]"
        most = total([case.max_score for case in cases])
        heading = f"{number}. {title} ({words.points(most)})"
        seen[heading] += 1
        heading += f" #{seen[heading]}" if seen[heading] > 1 else ""
        parts.append(Part(key, heading, title, most))
    return parts


def grade_all(assignment: Assignment, entries: list[Entry], jobs: int | None) -> dict[str, Grade]:
    """By each entry's id."""
    grades = [
        Grade(entry.id, terminal.wrapped(entry.problem), mistakes=[entry.mistake])
        for entry in entries
        if not entry.submission
    ]
    parts = chunks([entry for entry in entries if entry.submission])
    for some in on_all_cores(partial(_grade, assignment), parts, "Grading", jobs, _not_graded):
        grades += some
    return {grade.id: grade for grade in grades}


def _grade(assignment: Assignment, entries: list[Entry]) -> list[Grade]:
    records = grade_each(assignment, [entry.submission for entry in entries if entry.submission])
    replay = f"racko-kit replay {assignment.name} {assignment.settings.file}"
    return [_kept(e.id, record, replay) for e, record in zip(entries, records, strict=True)]


def _kept(id: str, record: Record, replay: str) -> Grade:
    feedback = terminal.feedback(record, replay, terminal.Style()).removeprefix(record.title)
    if len(feedback) > MAX_FEEDBACK:
        feedback = feedback[:MAX_FEEDBACK] + "\n... `racko-kit grade` shows the rest."
    parts = _by_part(record.results)
    named = {record.mistake, *(cause.mistake for cause in words.causes_of(record.results))}
    return Grade(
        id,
        feedback.strip("\n"),
        ran=not record.problem,
        score=record.score,
        scores={key: total([case.score for case in cases]) for key, cases in parts.items()},
        failed={key for key, cases in parts.items() if not all(case.passed for case in cases)},
        mistakes=sorted(named - {""}),
        answers=record.answers,
        warnings=record.warnings,
        faults=record.faults,
    )


def _by_part(results: list[Result]) -> dict[str, list[Result]]:
    parts: dict[str, list[Result]] = {}
    for result in results:
        parts.setdefault(result.test, []).append(result)
    return parts


def _not_graded(entry: Entry, why: str) -> list[Grade]:
    return [Grade(entry.id, "The kit failed on this submission.", faults=[why])]
