"""An assignment's tests, collected once and ready to grade any number of submissions."""

import contextlib
from collections.abc import Callable
from typing import Protocol, TypeVar

from autograder.course.assignment import Assignment
from autograder.course.graded_files import graded_files, ordinary_files
from autograder.errors import KitError
from autograder.grading.scope import Scope
from autograder.grading.scoring import Evidence, Scoring
from autograder.grading.verdicts import GradedTest, located
from autograder.results.sheet import Result
from autograder.student.hints import hints_of
from autograder.student.session import Session

T = TypeVar("T")

NO_TESTS = "Write the tests in {} as test_ functions."


class SharesAProcess(Protocol):
    """Tests that must be told, before any runs, which of them are wanted."""

    def begin(self, session: Session, scope: Scope, wanted: set[str]) -> None:
        """Start on a submission."""


class Suite:
    """An assignment's tests and hints."""

    def __init__(
        self, assignment: Assignment, tests: list[GradedTest], ordinary: SharesAProcess | None
    ) -> None:
        if not tests:
            raise KitError(NO_TESTS.format(assignment.package))
        self.assignment = assignment
        self.ordinary = ordinary
        # Those that students see sooner run first, so that no hidden test can sway them.
        self.tests = sorted(tests, key=lambda test: test.blank.secrecy)
        _number([test.blank for test in self.tests])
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
        tests = [test for test in self.tests if scope.includes(test.blank)]
        if self.ordinary:
            self.ordinary.begin(session, scope, {test.blank.id for test in tests})
        scoring = Scoring(session, scope, self.hints)
        scoring.run(tests)
        return scoring.evidence


def with_suite(assignment: Assignment, practice: bool, work: Callable[[Suite], T]) -> T:
    """Return `work(suite)`. It is a callback since tests can only run while pytest is running."""
    files = graded_files(assignment, practice)
    if not files:
        raise KitError(NO_TESTS.format(assignment.package))
    names = [file.relative_to(assignment.package).as_posix() for file in files]
    in_sandbox = set(ordinary_files(assignment)) & set(files)
    ordinary = None
    if in_sandbox:
        from autograder.grading.ordinary_tests import OrdinaryTests  # only then, as it is large

        ordinary = OrdinaryTests(assignment, names)
        in_sandbox -= {assignment.package / name for name in ordinary.suite.baseline.takes_student}

    def work_on(tests: list[GradedTest]) -> T:
        if ordinary:
            tests = [*tests, *ordinary.graded]
            tests.sort(key=lambda test: names.index(test.blank.id.partition("::")[0]))
        with ordinary.suite.witness if ordinary else contextlib.nullcontext():
            return work(Suite(assignment, tests, ordinary))

    in_judge = [file for file in files if file not in in_sandbox]
    if not in_judge:
        return work_on([])
    # pytest is slow to import. By now a worker has started, and warms up meanwhile.
    from autograder.grading.plugin import with_tests

    return with_tests(assignment, in_judge, work_on)


def _number(blanks: list[Result]) -> None:
    """Give each test that has no @number its place in the list. Its cases come after a dot."""
    places: dict[str, int] = {}
    for blank in blanks:
        place = places.setdefault(blank.test, len(places) + 1)
        if not blank.test_number:
            blank.test_number = str(place)
            blank.number = blank.test_number + blank.number
