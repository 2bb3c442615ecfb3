"""Grade every entry, keeping of each score sheet only what the results show."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

from autograder.authoring.pool import chunks, on_all_cores
from autograder.classroom.doubtful_cases import cases_failed_if_otherwise_right
from autograder.classroom.downloads.export import Entry
from autograder.classroom.losses import Loss, losses_of
from autograder.classroom.output import clipped
from autograder.classroom.regrade_cache import RegradeCache, key_of
from autograder.course.assignment import Assignment
from autograder.errors import MachineFault
from autograder.grading.grade import grade_each, list_tests
from autograder.results.sheet import Result, ScoreSheet, total
from autograder.results.views import terminal, words
from autograder.submission.submission import Submission

MAX_FEEDBACK = 30_000  # characters
HELD = "HELD:"  # starts the reason for a score that the guard may have lowered
# The visibilities that students get to see. To hand feedback back is to publish the grades.
BEFORE_DUE = ("visible", "after_published")
AFTER_DUE = (*BEFORE_DUE, "after_due_date")


@dataclass(frozen=True)
class GradedTest:
    """One test, with all its cases. It has one column in grades.csv."""

    id: str
    heading: str
    title: str
    max_score: float


@dataclass
class Grade:
    """What the tests made of one submission."""

    id: str
    feedback: str  # for staff, on every test
    ran: bool = False
    score: float = 0
    scores: dict[str, float] = field(default_factory=dict)  # by test
    failed: set[str] = field(default_factory=set)  # tests
    cases_failed: list[str] | None = None  # generated ones, if the program is otherwise right
    answers: dict[str, str] = field(default_factory=dict)  # written ones, by heading
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # with any, there is no score
    losses: list[Loss] = field(default_factory=list)
    student_feedback: str = ""
    early_feedback: str = ""  # for the student before the deadline, where that differs
    reused: bool = False  # from an earlier run

    @property
    def causes(self) -> list[str]:
        return sorted({loss.cause for loss in self.losses})


def graded_tests(assignment: Assignment, cache: RegradeCache) -> list[GradedTest]:
    """Return the assignment's tests. They are cached so that a regrade needn't start pytest."""
    if tests := cache.get("tests", list[GradedTest]):
        return tests
    tests = []
    seen = Counter[str]()
    for id, cases in _by_test(list_tests(assignment)).items():
        title = cases[0].test_title
        if not cases[0].visible:
            title += " [hidden]"
        max_score = total([case.max_score for case in cases])
        heading = f"{cases[0].test_number}. {title} ({words.points(max_score)})"
        seen[heading] += 1
        if seen[heading] > 1:
            heading += f" #{seen[heading]}"
        tests.append(GradedTest(id, heading, title, max_score))
    cache.put("tests", tests)
    return tests


def grade_all(
    assignment: Assignment,
    entries: list[Entry],
    max_score: float,
    jobs: int | None,
    cache: RegradeCache,
) -> list[tuple[Entry, Grade]]:
    """Return each entry with its grade. A cached or repeated submission isn't graded again."""
    keys = {entry.id: key_of(entry.submission) for entry in entries if entry.submission}
    distinct = {keys[entry.id]: entry.submission for entry in entries if entry.submission}
    by_key = {}
    to_grade = []
    for key, submission in distinct.items():
        if cached := cache.get(key, Grade):
            by_key[key] = replace(cached, reused=True)
        else:
            to_grade.append((key, submission))
    work = partial(_grade_batch, assignment, cache)
    for batch in on_all_cores(work, chunks(to_grade, jobs), "Grading", jobs, _not_graded):
        by_key.update((grade.id, grade) for grade in batch)
    grades = []
    for entry in entries:
        if entry.submission:
            grades.append((entry, replace(by_key[keys[entry.id]], id=entry.id)))
        else:
            grades.append((entry, _without_program(entry, max_score)))
    return grades


def grade_of(id: str, sheet: ScoreSheet, replay: str) -> Grade:
    """Return a score sheet as a grade. `replay` is the command that staff replay a case with."""
    grade = Grade(
        id,
        _feedback(sheet, replay),
        ran=not sheet.problem,
        score=sheet.score,
        answers=sheet.answers,
        warnings=sheet.warnings,
        faults=_faults(sheet),
        losses=losses_of(sheet),
        student_feedback=_student_feedback(sheet, AFTER_DUE),
    )
    for test, cases in _by_test(sheet.results).items():
        grade.scores[test] = total([case.score for case in cases])
        if not all(case.passed for case in cases):
            grade.failed.add(test)
    grade.cases_failed = cases_failed_if_otherwise_right(sheet)
    if any(result.visibility == "after_due_date" for result in sheet.results):
        grade.early_feedback = _student_feedback(sheet, BEFORE_DUE)
    return grade


def _grade_batch(
    assignment: Assignment, cache: RegradeCache, batch: list[tuple[str, Submission]]
) -> list[Grade]:
    """Grade submissions, caching each at once. A grade's id is its submission's key."""
    replay = f"racko-kit replay {assignment.name} {assignment.settings.file}"
    grades: list[Grade] = []
    accidents = MachineFault.count

    def keep(sheet: ScoreSheet) -> None:
        nonlocal accidents
        key, _ = batch[len(grades)]
        grade = grade_of(key, sheet, replay)
        grades.append(grade)
        # An accident after the tests leaves the score right, but may cost the feedback a line.
        if not grade.faults and MachineFault.count == accidents:
            cache.put(key, grade)
        accidents = MachineFault.count

    grade_each(assignment, [submission for _, submission in batch], finished=keep)
    return grades


def _not_graded(item: tuple[str, Submission], why: str) -> list[Grade]:
    key, _ = item
    return [Grade(key, "The kit failed on this submission.", faults=[why])]


def _without_program(entry: Entry, max_score: float) -> Grade:
    text = terminal.wrapped(entry.problem)
    loss = Loss(entry.mistake, max_score, entry.problem)
    return Grade(entry.id, text, losses=[loss], student_feedback=text)


def _faults(sheet: ScoreSheet) -> list[str]:
    """Return the reasons why a sheet's score isn't the student's."""
    if sheet.interrupted:
        return [sheet.interrupted]
    if sheet.held:
        return [f"{HELD} {' '.join(sheet.held)} Grade this one on Linux or on Gradescope."]
    return sheet.faults


def _student_feedback(sheet: ScoreSheet, shown: tuple[str, ...]) -> str:
    """Return feedback on the tests whose visibility is in `shown`."""
    ids = {result.id for result in sheet.results if result.visibility in shown}
    results = []
    for result in sheet.results:
        if result.id not in ids:
            continue
        if result.follows not in ids:
            result = replace(result, follows="")
        if not result.visible:  # the student's check.py can't replay it
            result = replace(result, case="", traceable=False)
        results.append(result)
    places = sheet.places
    if len(results) < len(sheet.results) and not sheet.problem:
        places = []  # a withheld test may be what found them
    return _feedback(replace(sheet, results=results, places=places), words.CHECK)


def _feedback(sheet: ScoreSheet, replay: str) -> str:
    text = terminal.feedback(sheet, replay, terminal.Style()).removeprefix(sheet.title).strip("\n")
    return clipped(text, MAX_FEEDBACK)


def _by_test(results: list[Result]) -> dict[str, list[Result]]:
    cases: dict[str, list[Result]] = {}
    for result in results:
        cases.setdefault(result.test, []).append(result)
    return cases
