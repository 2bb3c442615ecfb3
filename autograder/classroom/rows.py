"""Grade every entry, keeping of each score sheet only what the results show."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

from autograder.authoring.pool import chunks, on_all_cores
from autograder.classroom.downloads.export import Entry
from autograder.classroom.losses import Loss, losses_of
from autograder.classroom.regrade_cache import Store, key_of
from autograder.course.assignment import Assignment
from autograder.grading.grade import grade_each, list_tests
from autograder.results.sheet import Result, ScoreSheet, total
from autograder.results.views import terminal, words
from autograder.submission.submission import Submission

MAX_FEEDBACK = 30_000  # characters
# The visibilities that students get to see. To hand feedback back is to publish the grades.
BEFORE_DUE = ("visible", "after_published")
AFTER_DUE = (*BEFORE_DUE, "after_due_date")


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
    losses: list[Loss] = field(default_factory=list)
    told: str = ""  # the feedback for the student
    told_early: str = ""  # the same before the deadline, where that differs
    reused: bool = False  # from an earlier run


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


def saved_parts(assignment: Assignment, store: Store) -> list[Part]:
    """`graded_parts`, kept so that an unchanged class needn't start pytest."""
    parts = store.get("tests", list[Part])
    if not parts:
        store.put("tests", parts := graded_parts(assignment))
    return parts


def grade_all(
    assignment: Assignment, entries: list[Entry], jobs: int | None, store: Store | None = None
) -> dict[str, Row]:
    """By each entry's id. What `store` has is not graded again, and nor is a copy of another."""
    keys = {entry.id: key_of(entry.submission) for entry in entries if entry.submission}
    distinct = {keys[entry.id]: entry.submission for entry in entries if entry.submission}
    saved = {key: store.get(key, Row) for key in distinct} if store else {}
    done = {key: replace(row, reused=True) for key, row in saved.items() if row}
    parts = chunks([(key, each) for key, each in distinct.items() if key not in done])
    work = partial(_grade, assignment, store)
    for some in on_all_cores(work, parts, "Grading", jobs, _not_graded) if parts else []:
        done |= {row.id: row for row in some}
    rows = {id: replace(done[key], id=id) for id, key in keys.items()}
    if missing := [entry for entry in entries if not entry.submission]:
        tests = saved_parts(assignment, store) if store else graded_parts(assignment)
        most = total([part.max_score for part in tests])
        for entry in missing:
            text, loss = terminal.wrapped(entry.problem), Loss(entry.mistake, most, entry.problem)
            rows[entry.id] = Row(entry.id, text, mistakes=[entry.mistake], losses=[loss], told=text)
    return rows


def _grade(
    assignment: Assignment, store: Store | None, work: list[tuple[str, Submission]]
) -> list[Row]:
    """Each row has its submission's key for an id."""
    replay = f"racko-kit replay {assignment.name} {assignment.settings.file}"
    rows: list[Row] = []

    def keep(sheet: ScoreSheet) -> None:
        rows.append(row := row_of(work[len(rows)][0], sheet, replay))
        if store and not row.faults:
            store.put(row.id, row)

    grade_each(assignment, [submission for _, submission in work], finished=keep)
    return rows


def row_of(id: str, sheet: ScoreSheet, replay: str) -> Row:
    parts, losses = _by_part(sheet.results), losses_of(sheet)
    waits = any(result.visibility == "after_due_date" for result in sheet.results)
    return Row(
        id,
        _feedback(sheet, replay),
        ran=not sheet.problem,
        score=sheet.score,
        scores={key: total([case.score for case in cases]) for key, cases in parts.items()},
        failed={key for key, cases in parts.items() if not all(case.passed for case in cases)},
        mistakes=sorted({loss.cause for loss in losses}),
        answers=sheet.answers,
        warnings=sheet.warnings,
        faults=sheet.faults,
        losses=losses,
        told=_told(sheet, AFTER_DUE),
        told_early=_told(sheet, BEFORE_DUE) if waits else "",
    )


def _told(sheet: ScoreSheet, shown: tuple[str, ...]) -> str:
    """Feedback on the tests that are `shown`. Only visible ones get a command to replay them."""
    ids = {result.id for result in sheet.results if result.visibility in shown}
    results = [
        replace(r, follows=r.follows * (r.follows in ids)) for r in sheet.results if r.id in ids
    ]
    results = [r if r.visible else replace(r, case="", traceable=False) for r in results]
    places = sheet.places if sheet.problem or len(results) == len(sheet.results) else []
    return _feedback(replace(sheet, results=results, places=places), words.CHECK)


def _feedback(sheet: ScoreSheet, replay: str) -> str:
    text = terminal.feedback(sheet, replay, terminal.Style()).removeprefix(sheet.title).strip("\n")
    return text[:MAX_FEEDBACK] + "\n... The rest is left out." * (len(text) > MAX_FEEDBACK)


def _by_part(results: list[Result]) -> dict[str, list[Result]]:
    parts: dict[str, list[Result]] = {}
    for result in results:
        parts.setdefault(result.test, []).append(result)
    return parts


def _not_graded(work: tuple[str, Submission], why: str) -> list[Row]:
    return [Row(work[0], "The kit failed on this submission.", faults=[why])]
