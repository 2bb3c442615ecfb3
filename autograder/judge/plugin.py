"""The pytest plugin: collect an assignment's tests once, and turn each run into a record."""

import copy
import os
import traceback
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
import pytest_timeout

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.judge import decorators
from autograder.judge.failure import Failure
from autograder.judge.grading import Grading, Scope
from autograder.judge.hints import add_hint, hints_of
from autograder.judge.student import Student
from autograder.record.causes import link_to_causes
from autograder.record.record import Record, Result

UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests terminal threadexception unittest unraisableexception "
    "warnings"
)
FAULT = "The grader itself had an error in this test. Please tell the course staff."


def run_tests(
    assignment: Assignment, gradings: Iterable[Grading], scope: Scope
) -> tuple[list[Result], list[Record]]:
    """The tests as blank results, and a record for each grading, which is closed afterwards."""
    plugin = Plugin(assignment, gradings, scope)
    options = ["-c", str(Path(__file__).with_name("pytest.ini")), "--noconftest", "--assert=plain"]
    options += ["--disable-plugin-autoload", f"--rootdir={assignment.package}"]
    options += [f"--timeout={assignment.settings.limits.total_seconds + 60}"]
    options += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
    outside = {name: os.environ.pop(name) for name in list(os.environ) if name[:7] == "PYTEST_"}
    try:
        status = pytest.main([*options, str(assignment.package)], [plugin, pytest_timeout])
    finally:
        os.environ.update(outside)
    if plugin.error:
        raise plugin.error
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise KitError(f"pytest stopped with status {status}. Reinstall racko-kit.")
    return [result for _, result in plugin.tests], plugin.records


class Tests(pytest.Module):
    """A test file that is imported from the course in use, wherever that is."""

    imported: ModuleType

    def _getobj(self) -> ModuleType:
        return self.imported


class Plugin:
    student: Student

    def __init__(self, assignment: Assignment, gradings: Iterable[Grading], scope: Scope) -> None:
        self.assignment, self.gradings, self.scope = assignment, gradings, scope
        self.tests: list[tuple[pytest.Function, Result]] = []
        self.records: list[Record] = []
        self.error: BaseException | None = None  # kept from pytest, which would swallow it
        self.raised: BaseException | None = None  # by the current test

    @pytest.fixture(name="student")
    def student_fixture(self) -> Student:
        return self.student

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """A test that takes `transcript` runs once for each that is as hidden as itself."""
        if "transcript" in metafunc.fixturenames:
            hidden = decorators.visibility_of(metafunc.function, self.assignment) != "visible"
            chosen = [case for case in self.assignment.transcripts if case.hidden == hidden]
            if not chosen:
                kind, name = "hidden" if hidden else "visible", metafunc.function.__name__
                raise KitError(f"{name} needs a {kind} case in {self.assignment.sample_io}.")
            metafunc.parametrize("transcript", chosen, ids=[case.name for case in chosen])

    def pytest_collection(self, session: pytest.Session) -> bool:
        try:
            self.hints = hints_of(self.assignment)
            self.tests = decorators.blank_results(self._collect(session), self.assignment)
            session.testscollected = len(self.tests)
        except Exception as error:
            self.error = error if isinstance(error, KitError) else KitError(self._locate(error))
        return True

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            for grading in [] if self.error else self.gradings:
                with grading:
                    self.records.append(self._grade(grading))
        except BaseException as error:
            self.error = error
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Keep the exception itself, and spare pytest the slow work of describing it."""
        if call.excinfo and not self.raised:
            self.raised = call.excinfo.value
        outcome: Any = "failed" if call.excinfo else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, when)

    def _collect(self, session: pytest.Session) -> list[pytest.Function]:
        patterns = ["test_*.py", "practice_*.py"] if self.scope.practice else ["test_*.py"]
        items = []
        for path in (p for each in patterns for p in sorted(self.assignment.package.glob(each))):
            tests = Tests.from_parent(session, path=path, nodeid=path.name)
            tests.imported = self.assignment.module(path.stem) or ModuleType(path.stem)
            for name, value in vars(tests.imported).items():
                if name.startswith("test_") and "gradescope_utils" in type(value).__module__:
                    raise KitError(f"{path}: a decorator on {name} needs its (parentheses).")
            items += list(tests.collect())
        functions = [item for item in items if isinstance(item, pytest.Function)]
        if not functions or functions != items:
            raise KitError(f"Write the tests in {self.assignment.package} as test_ functions.")
        return functions

    def _grade(self, grading: Grading) -> Record:
        record, loaded = grading.record, grading.load()
        for item, blank in self.tests:
            if self.scope.only and not any(_selects(word, blank) for word in self.scope.only):
                continue
            result = replace(blank)
            record.results.append(result)
            if loaded:
                self._run(item, result, grading)
            if self.scope.until_failure and result.score < result.max_score:
                break
        if loaded:
            link_to_causes(record.results)
        return record

    def _run(self, item: pytest.Function, result: Result, grading: Grading) -> None:
        self.student, self.raised = Student(grading), None
        decorators.forget_values(item.function)
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        grading.worker.end_case()
        earned = decorators.partial_score(item.function, result)
        result.score = (0 if self.raised else result.max_score) if earned is None else earned
        result.passed = not self.raised and result.score == result.max_score
        result.notes, lines = self.student.notes, self.student.said
        if result.visible and (standing := decorators.standing(item.function)):
            grading.record.leaderboard.append(standing)
        if self.raised:
            failure = self._as_failure(self.raised, result, grading)
            result.mistake, result.symptom = failure.mistake, failure.symptom
            result.subject, result.used = failure.subject, failure.used
            result.case = result.case or failure.case
            lines.append(failure.message)
            if hasattr(item.function, "__hide_errors__"):
                lines, result.mistake = [str(item.function.__hide_errors__)], ""
        result.message = "\n".join(lines)

    def _as_failure(self, error: BaseException, result: Result, grading: Grading) -> Failure:
        if isinstance(error, Failure):
            failure = copy.copy(error)  # several tests may share one, through Student.once
            add_hint(failure, self.hints)
            grading.worker.end_case()
            # With no evidence to compare, two failures can't be called the same problem.
            failure.symptom = failure.symptom or ("" if failure.subject else failure.message)
            return failure
        last = traceback.extract_tb(error.__traceback__)[-1]
        if isinstance(error, AssertionError) and "assignments" in Path(last.filename).parts:
            return Failure(str(error) or f"This check failed: {last.line}", symptom=result.name)
        if isinstance(error, pytest.fail.Exception) and "pytest-timeout" not in str(error):
            return Failure(str(error), symptom=result.name)
        grading.record.faults.append(f"{result.name}: {self._locate(error)}")
        return Failure(FAULT, "Grader error")

    def _locate(self, error: BaseException) -> str:
        """One line that says what went wrong in an assignment's own code, and where."""
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            f for f in frames if Path(f.filename).is_relative_to(self.assignment.course.packages)
        ]
        where = f" Mend line {own[-1].lineno} of {own[-1].filename}." if own else ""
        if isinstance(error, pytest.FixtureLookupError):
            return f"No fixture is called {error.argname}. Give that parameter a default value."
        return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}.{where}"


def _selects(word: str, result: Result) -> bool:
    by_number = result.number == word or result.number.startswith(word + ".")
    return by_number or (not word[:1].isdigit() and word.lower() in result.title.lower())
