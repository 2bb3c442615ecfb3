"""An assignment's tests, collected once by pytest and ready to grade any number of submissions."""

import contextlib
import copy
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import pytest
import pytest_timeout

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.grading.plugin import Plugin
from autograder.grading.scope import Scope
from autograder.grading.scoring import Evidence as Evidence
from autograder.grading.scoring import Scoring
from autograder.grading.timer import Timer
from autograder.grading.verdicts import GradedTest, located
from autograder.ordinary.discovery import graded_files, is_ordinary
from autograder.results.sheet import Result, ScoreSheet
from autograder.student.hints import hints_of
from autograder.student.session import Session

T = TypeVar("T")

UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests terminal threadexception unittest unraisableexception "
    "warnings"
)
SPARE_SECONDS = 30  # that one test may take beyond the time for a whole submission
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
        return [copy.deepcopy(test.blank) for test in self.tests]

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
    answers: list[T] = []
    plugin = Plugin(assignment, lambda tests: answers.append(work(Suite(assignment, tests))))
    options, unused = _pytest_options(assignment), set(UNUSED_PLUGINS.split())
    if ordinary := [file for file in files if is_ordinary(file, assignment)]:
        from autograder.ordinary.plugin import Ordinary

        plugin.ordinary = Ordinary(assignment, ordinary, plugin.imported)
        unused = unused - {"capture"} | {"tmpdir"}
        options += ["--capture=no"]  # but capsys works
    options += [f"-pno:{name}" for name in sorted(unused)]
    with _without_pytest_variables(), assignment.course.modules.in_use():
        status = pytest.main([*options, *map(str, files)], [pytest_timeout, plugin, Timer()])
    if plugin.error:
        raise plugin.error
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if not answers:
        raise KitError(f"pytest stopped with status {status}. Reinstall racko-kit.")
    return answers[0]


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


def _pytest_options(assignment: Assignment) -> list[str]:
    """Return the options under which no file or plugin on this machine has a say."""
    return [
        *("-c", str(Path(__file__).with_name("pytest.ini"))),
        "--noconftest",
        "--assert=plain",
        "--disable-plugin-autoload",
        f"--rootdir={assignment.package}",
        f"--confcutdir={assignment.package}",
        f"--timeout={assignment.settings.limits.clock_budget + SPARE_SECONDS}",
    ]


@contextlib.contextmanager
def _without_pytest_variables() -> Iterator[None]:
    """Hide the likes of PYTEST_ADDOPTS, which could deselect a test."""
    names = [name for name in os.environ if name.startswith("PYTEST_")]
    saved = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(saved)
