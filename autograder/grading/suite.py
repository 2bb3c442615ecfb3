"""An assignment's tests, collected once and ready to grade any number of submissions."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.grading.scope import Scope
from autograder.grading.scoring import Evidence, Scoring
from autograder.grading.verdicts import GradedTest, located
from autograder.ordinary.discovery import graded_files
from autograder.results.sheet import Result, ScoreSheet
from autograder.student.hints import hints_of
from autograder.student.session import Session

T = TypeVar("T")

NO_TESTS = "Write the tests in {} as test_ functions."


class Suite:
    """An assignment's tests and hints."""

    def __init__(self, assignment: Assignment, tests: list[GradedTest]) -> None:
        if not tests:
            raise KitError(NO_TESTS.format(assignment.package))
        self.assignment = assignment
        # Those that students see sooner run first, so that no hidden test can sway them.
        self.tests = sorted(tests, key=lambda test: test.blank.secrecy)
        try:
            self.hints = hints_of(assignment)
        except Exception as error:
            raise located(error, assignment) from None

    @property
    def blanks(self) -> list[Result]:
        """A result for each test, with its title and points but no score."""
        return [test.blank.without_outcome() for test in self.tests]

    def grade(self, session: Session, scope: Scope) -> dict[str, Evidence]:
        """Fill in the session's sheet. Return the evidence for each test that ran, by its id."""
        scoring = Scoring(session, scope, self.hints)
        scoring.run([test for test in self.tests if scope.includes(test.blank)])
        return scoring.evidence


def with_suite(assignment: Assignment, practice: bool, work: Callable[[Suite], T]) -> T:
    """Return `work(suite)`. It is a callback since tests can only run while pytest is running."""
    files = graded_files(assignment, practice)
    if not files:
        raise KitError(NO_TESTS.format(assignment.package))
    # pytest is slow to import. By now a worker has started, and warms up meanwhile.
    from autograder.grading.plugin import with_tests

    return with_tests(assignment, files, lambda tests: work(Suite(assignment, tests)))


def run_tests(
    assignment: Assignment, sessions: Iterable[Session], scope: Scope
) -> tuple[list[Result], list[ScoreSheet]]:
    """Return the tests as blank results, and the sheet of each session, which is then closed."""

    def work(suite: Suite) -> tuple[list[Result], list[ScoreSheet]]:
        sheets = []
        for session in sessions:
            with session:
                suite.grade(session, scope)
                sheets.append(session.sheet)
        return suite.blanks, sheets

    return with_suite(assignment, scope.practice, work)
