"""The way in: grade one submission, or many."""

import contextlib
import importlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import KitError, MachineFault
from autograder.grading.scope import EVERYTHING, Scope
from autograder.results.sheet import Result, ScoreSheet
from autograder.sandbox.interpreters import can_fork, shared_starter
from autograder.student.session import Session
from autograder.submission.submission import Submission


def grade(
    assignment: Assignment, handed_in: Path | Submission, scope: Scope = EVERYTHING
) -> ScoreSheet:
    with Session(assignment, handed_in) as session:
        if not scope.only:
            session.use_a_second_core()
        return _grade_all(assignment, [session], scope)[0]


def grade_each(
    assignment: Assignment,
    handed_in: Iterable[Path | Submission],
    scope: Scope = EVERYTHING,
    finished: Callable[[ScoreSheet], None] = lambda sheet: None,
) -> list[ScoreSheet]:
    """Like `grade` on each in turn, but pytest and the workers' Python start only once.

    `finished` gets each sheet as soon as it is complete.
    """

    def sessions() -> Iterator[Session]:
        for each in handed_in:
            yield (session := Session(assignment, each))
            finished(session.sheet)

    with shared_starter() if can_fork() else contextlib.nullcontext():
        return _grade_all(assignment, sessions(), scope)


def import_harness() -> None:
    """For a process that is about to fork graders, so that each needn't do it."""
    importlib.import_module("autograder.grading.faulty_line")
    importlib.import_module("autograder.api")


def _grade_all(
    assignment: Assignment, sessions: Iterable[Session], scope: Scope
) -> list[ScoreSheet]:
    # Imported only now, so that a worker warms up while pytest loads.
    from autograder.grading.faulty_line import point_to_faults
    from autograder.grading.suite import Suite, with_suite

    def work(suite: Suite) -> list[ScoreSheet]:
        sheets = []
        for session in sessions:
            with session:
                evidence = suite.grade(session, scope)
                if scope.searches and assignment.settings.find_faulty_line:
                    point_to_faults(suite, session, evidence)
                sheets.append(session.sheet)
        return sheets

    return with_suite(assignment, scope.practice, work)


def list_tests(assignment: Assignment) -> list[Result]:
    from autograder.grading.suite import run_tests

    return run_tests(assignment, [], EVERYTHING)[0]


def check_reference(assignment: Assignment) -> ScoreSheet:
    """Raises KitError unless the reference gets full marks, or what the settings state."""
    sheet = without_faults(grade(assignment, assignment.reference, Scope(search=False)))
    failed = [result for result in sheet.results if not result.passed]
    if failed and not 0 < assignment.settings.reference_points <= sheet.score:
        path, name = assignment.reference, assignment.name
        score = f"{sheet.score:g}/{sheet.max_score:g}"
        raise KitError(
            f'The reference gets {score}, failing "{failed[0].title}". '
            f"See why with `racko-kit grade {name} {path}`."
        )
    return sheet


def check_template(assignment: Assignment) -> ScoreSheet:
    """Raises KitError if the untouched template gets more than the settings state."""
    sheet = without_faults(grade(assignment, assignment.template, Scope(explain=False)))
    if sheet.score > assignment.settings.template_points:
        earning = [result for result in sheet.results if result.score]
        raise KitError(
            f"The untouched template gets {sheet.score:g}/{sheet.max_score:g}. "
            f'Make "{earning[0].title}" check something that the student must write, '
            f"or allow it with `template_points = {sheet.score:g}` in settings.toml."
        )
    return sheet


def without_faults(sheet: ScoreSheet) -> ScoreSheet:
    """Raises KitError if the machine or one of the graded tests broke."""
    if sheet.interrupted:
        raise MachineFault(sheet.faults[0])
    if sheet.faults:
        raise KitError(f"A graded test is broken. {sheet.faults[0]}")
    return sheet
