"""The way in: grade one submission, or many."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.find.submission import Submission
from autograder.judge.grading import Grading, Scope
from autograder.record.record import Record, Result
from autograder.run.interpreters import can_fork, shared_starter

EVERYTHING = Scope()


def grade(
    assignment: Assignment, handed_in: Path | Submission, scope: Scope = EVERYTHING
) -> Record:
    with Grading(assignment, handed_in) as grading:
        # Imported only now, so that the worker warms up meanwhile.
        from autograder.judge.plugin import run_tests

        return run_tests(assignment, [grading], scope)[1][0]


def grade_each(
    assignment: Assignment, handed_in: Iterable[Path | Submission], scope: Scope = EVERYTHING
) -> list[Record]:
    """Like `grade` on each in turn, but pytest and the workers' Python start only once."""
    from autograder.judge.plugin import run_tests

    with shared_starter() if can_fork() else contextlib.nullcontext():
        return run_tests(assignment, (Grading(assignment, each) for each in handed_in), scope)[1]


def list_tests(assignment: Assignment) -> list[Result]:
    from autograder.judge.plugin import run_tests

    return run_tests(assignment, [], EVERYTHING)[0]


def check_reference(assignment: Assignment) -> Record:
    """Raises KitError unless the reference gets full marks."""
    record = without_faults(grade(assignment, assignment.reference))
    if failed := [result for result in record.results if not result.passed]:
        path, name = assignment.reference, assignment.name
        score = f"{record.score:g}/{record.max_score:g}"
        raise KitError(
            f'The reference gets {score}, failing "{failed[0].title}". '
            f"See why with `racko-kit grade {name} {path}`."
        )
    return record


def check_template(assignment: Assignment) -> Record:
    """Raises KitError if the untouched template gets a point."""
    record = without_faults(grade(assignment, assignment.template))
    if earning := [result for result in record.results if result.score]:
        raise KitError(
            f"The untouched template gets {record.score:g}/{record.max_score:g}. "
            f'Make "{earning[0].title}" check something that the student must write.'
        )
    return record


def without_faults(record: Record) -> Record:
    """Raises KitError if one of the graded tests broke."""
    if record.faults:
        raise KitError(f"A graded test is broken. {record.faults[0]}")
    return record
