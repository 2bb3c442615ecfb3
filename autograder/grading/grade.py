"""The way in: grade one submission, or many."""

import contextlib
import importlib
from collections.abc import Callable, Iterable
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import KitError, MachineFault
from autograder.grading.faulty_line import point_to_faults
from autograder.grading.scope import EVERYTHING, Scope
from autograder.grading.suite import Suite, with_suite
from autograder.results.sheet import Result, ScoreSheet
from autograder.sandbox.interpreters import can_fork, shared_starter
from autograder.student.session import Session
from autograder.submission.submission import Submission

HandedIn = Path | Submission
Finished = Callable[[ScoreSheet], None]


def grade(assignment: Assignment, handed_in: HandedIn, scope: Scope = EVERYTHING) -> ScoreSheet:
    """Return a submission's score sheet.

    A grading that the machine interrupts is tried once more. If that one is interrupted too,
    the sheet says so, and has no score.
    """
    with Session(assignment, handed_in) as session:
        if not scope.only:
            session.use_a_second_core()
        return _grade_all(assignment, [(handed_in, session)], scope, lambda sheet: None)[0]


def grade_each(
    assignment: Assignment,
    handed_in: Iterable[HandedIn],
    scope: Scope = EVERYTHING,
    finished: Finished = lambda sheet: None,
) -> list[ScoreSheet]:
    """Do as `grade` on each in turn, but start pytest and the workers' Python only once.

    `finished` gets each sheet as soon as it is complete.
    """
    sessions = ((each, Session(assignment, each)) for each in handed_in)
    with shared_starter() if can_fork() else contextlib.nullcontext():
        return _grade_all(assignment, sessions, scope, finished)


def import_harness() -> None:
    """Import what grading needs, for a process that is about to fork graders."""
    importlib.import_module("autograder.grading.plugin")
    importlib.import_module("autograder.api")


def list_tests(assignment: Assignment) -> list[Result]:
    """Return a result for each test, with its title and points but no score."""
    return with_suite(assignment, False, lambda suite: suite.blanks)


def check_reference(assignment: Assignment) -> ScoreSheet:
    """Grade the reference. Raises KitError unless it gets full marks, or the points set for it."""
    sheet = without_faults(grade(assignment, assignment.reference, Scope(search=False)))
    failed = [result for result in sheet.results if not result.passed]
    if failed and not 0 < assignment.settings.reference_points <= sheet.score:
        raise KitError(
            f'The reference gets {sheet.score:g}/{sheet.max_score:g}, failing "{failed[0].title}". '
            f"See why with `racko-kit grade {assignment.name} {assignment.reference}`."
        )
    return sheet


def check_template(assignment: Assignment) -> ScoreSheet:
    """Grade the untouched template. Raises KitError if it gets more than the settings state."""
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
    """Return the sheet if its score can be trusted. If not, raise a KitError that says why."""
    if sheet.interrupted:
        raise MachineFault(sheet.faults[0])
    if sheet.faults:
        raise KitError(f"A graded test is broken. {sheet.faults[0]}")
    if sheet.held:
        raise KitError(f"The score is held. {sheet.held[0]} Grade this submission on Linux.")
    return sheet


def _grade_all(
    assignment: Assignment,
    sessions: Iterable[tuple[HandedIn, Session]],
    scope: Scope,
    finished: Finished,
) -> list[ScoreSheet]:
    def grade_once(suite: Suite, session: Session) -> ScoreSheet:
        with session:
            evidence = suite.grade(session, scope)
            if scope.searches and assignment.settings.find_faulty_line:
                point_to_faults(suite, session, evidence)
            if scope.explain and session.workers and session.submission.files_in_cells():
                # Imported only now, since few submissions are notebooks.
                from autograder.grading.cell_faults import explain_cells

                explain_cells(session)
        return session.sheet

    def work(suite: Suite) -> list[ScoreSheet]:
        sheets = []
        for handed_in, session in sessions:
            sheet = grade_once(suite, session)
            if sheet.interrupted:
                sheet = grade_once(suite, Session(assignment, handed_in))
            finished(sheet)
            sheets.append(sheet)
        return sheets

    return with_suite(assignment, scope.practice, work)
