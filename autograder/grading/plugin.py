"""The pytest plugin: give tests the `student` fixture, and keep what each one raises."""

import contextlib
import inspect
import os
import sys
from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pytest
import pytest_timeout

from autograder.course.assignment import Assignment
from autograder.course.graded_files import ordinary_files
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.grading import decorators
from autograder.grading.timer import Timer
from autograder.grading.verdicts import GradedTest, TestRun, located
from autograder.student.student import Student

T = TypeVar("T")

FIXTURE = type(pytest.fixture(lambda: None))
UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests terminal threadexception unittest unraisableexception "
    "warnings"
)
SPARE_SECONDS = 30  # that one test may take beyond the time for a whole submission


def with_tests(
    assignment: Assignment, files: list[Path], work: Callable[[list[GradedTest]], T]
) -> T:
    """Start pytest on these files, and return what `work` makes of their tests."""
    answers: list[T] = []
    plugin = Plugin(assignment, lambda tests: answers.append(work(tests)))
    options = _pytest_options(assignment) + [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
    with _without_pytest_variables(), assignment.course.modules.in_use():
        status = pytest.main([*options, *map(str, files)], [pytest_timeout, plugin, Timer()])
    if plugin.error:
        raise plugin.error
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if not answers:
        raise KitError(f"pytest stopped with status {status}. Reinstall racko-kit.")
    return answers[0]


class Plugin:
    """Has pytest collect the tests once, and hands them to `work`, which may run them often."""

    student: Student

    def __init__(self, assignment: Assignment, work: Callable[[list[GradedTest]], None]) -> None:
        self.assignment = assignment
        self.work = work
        self._ordinary_files = ordinary_files(assignment)  # if named, for `student` tests
        self.error: BaseException | None = None  # kept from pytest, which would swallow it
        self._raised: BaseException | None = None  # by the test that is running
        self._needs_no_setup: set[pytest.Function] = set()

    # Collecting

    def imported(self, load: Callable[[], ModuleType | None]) -> ModuleType:
        """Return the module that `load` gives. If that fails, keep the error for later."""
        try:
            return load() or ModuleType("absent")
        except (Exception, SystemExit, pytest.skip.Exception) as error:
            self.error = self.error or located(error, self.assignment)
            return ModuleType("broken")

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Dir:
        """Collect a folder as a plain one. As a Package, it would be imported a second time."""
        return pytest.Dir.from_parent(parent, path=path)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Pass over the neighbours of the files that were named, which may be ordinary tests."""
        return True if collection_path in self._ordinary_files else None

    def pytest_pycollect_makemodule(
        self, module_path: Path, parent: pytest.Collector
    ) -> pytest.Module:
        """Import a test file as part of its course, so that it can import its neighbours."""
        module = pytest.Module.from_parent(parent, path=module_path)
        with self._student_modules_mocked(module_path):
            module.obj = self.imported(lambda: self.assignment.module(module_path.stem))
        marks = getattr(module.obj, "pytestmark", [])
        for mark in marks if isinstance(marks, list) else [marks]:
            module.add_marker(mark)
        return module

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(
        self, collector: pytest.Collector, name: str, obj: object
    ) -> None:
        """Refuse a test that a decorator has replaced, which pytest would drop without a word."""
        if name.startswith("test") and "gradescope_utils" in type(obj).__module__:
            raise KitError(f"{collector.path}: a decorator on {name} needs its (parentheses).")

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """Run a test that takes `transcript` or `generated_case` once for each, if as hidden."""
        if "student" not in metafunc.fixturenames and self.assignment.settings.tests:
            return
        if "transcript" in metafunc.fixturenames:
            hidden = self._is_hidden(metafunc)
            transcripts = [each for each in self.assignment.transcripts if each.hidden == hidden]
            self._parametrize(metafunc, "transcript", {each.name: each for each in transcripts})
        if "generated_case" in metafunc.fixturenames:
            from autograder.course.generated import read_generated  # slow, and seldom needed

            hidden = self._is_hidden(metafunc)
            generated = read_generated(self.assignment.sample_io).graded
            cases = {case.name: case for case in generated if case.visible != hidden}
            self._parametrize(metafunc, "generated_case", cases)

    def _is_hidden(self, metafunc: pytest.Metafunc) -> bool:
        file = metafunc.definition.path
        return decorators.visibility_of(metafunc.function, self.assignment, file) != "visible"

    def _parametrize(self, metafunc: pytest.Metafunc, name: str, cases: dict[str, Any]) -> None:
        if not cases:
            kind = "hidden" if self._is_hidden(metafunc) else "visible"
            folder = self.assignment.sample_io
            raise KitError(f"{metafunc.function.__name__} needs a {kind} case in {folder}.")
        metafunc.parametrize(name, cases.values(), ids=list(cases))

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        """Keep the first error of collection."""
        if call.when == "collect" and call.excinfo and not self.error:
            self.error = located(call.excinfo.value, self.assignment)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """Refuse a file that skips itself."""
        if report.skipped and not self.error:
            self.error = KitError(f"{report.nodeid} skips itself, so its tests would be dropped.")

    @contextlib.contextmanager
    def _student_modules_mocked(self, file: Path) -> Iterator[None]:
        """Let a file that also holds ordinary tests import the student's modules, as mocks."""
        if file not in self._ordinary_files:
            yield
            return
        from unittest.mock import MagicMock  # slow to import, and seldom needed

        with pytest.MonkeyPatch.context() as patch:
            for name in self.assignment.settings.files:
                patch.setitem(sys.modules, name.removesuffix(".py").replace("/", "."), MagicMock())
            yield

    # Running

    @pytest.fixture(name="student")
    def student_fixture(self) -> Student:
        """The submission, as the test that is running reaches it."""
        return self.student

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Do `work`, in place of pytest's one pass over the tests."""
        items = [item for item in session.items if isinstance(item, pytest.Function)]
        items = [
            i for i in items if i.path not in self._ordinary_files or "student" in i.fixturenames
        ]
        self._needs_no_setup = set(filter(_needs_no_setup, items))
        try:
            if not self.error:
                self.work(self._graded_tests(items))
        except BaseException as error:
            self.error = error
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Function) -> bool | None:
        """Call a test directly if it needs no setup. This saves a class a few percent."""
        if item not in self._needs_no_setup:
            return None
        try:
            item.function(**decorators.parameters_of(item), student=self.student)
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except BaseException as error:
            self._raised = error
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Keep the exception itself, and spare pytest the slow work of describing it."""
        if not call.excinfo:
            return (yield)
        self._raised = self._raised or call.excinfo.value
        call.excinfo = None
        report = yield
        report.outcome = "failed"
        return report

    def _graded_tests(self, items: list[pytest.Function]) -> list[GradedTest]:
        tests = []
        for item, blank in decorators.blank_results(items, self.assignment):
            run = partial(self._run, item, blank.max_score)
            tests.append(GradedTest(blank, run, decorators.secret(item.function)))
        return tests

    def _run(self, item: pytest.Function, max_score: float, student: Student) -> TestRun:
        self.student = student
        self._raised = None
        decorators.forget_values(item.function)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        error = self._raised
        score = decorators.partial_score(item.function, max_score)
        # Part marks stand beside a verdict. Full marks don't, and nor do any of a broken test.
        if error and (score == max_score or not isinstance(error, AssertionError)):
            score = None
        return TestRun(_translated(error, item.nodeid), score, decorators.standing(item.function))


def _translated(error: BaseException | None, test: str) -> BaseException | None:
    """Return one of pytest's own exceptions as the kit's, and any other as it is."""
    if isinstance(error, pytest.fail.Exception):
        return Failure(str(error), symptom=test)
    if isinstance(error, pytest.FixtureLookupError):
        cure = "Give that parameter a default value."
        return KitError(f"No fixture is called {error.argname}. {cure}")
    return error


def _needs_no_setup(item: pytest.Function) -> bool:
    """Return whether a test is a plain function that takes only `student` and its parameters."""
    parameters = decorators.parameters_of(item)
    return (
        set(item.fixturenames) == {"student", *parameters}
        and "student" not in parameters
        and isinstance(item.parent, pytest.Module)
        and not any(isinstance(value, FIXTURE) for value in vars(item.module).values())
        and all(mark.name == "parametrize" for mark in item.iter_markers())
        and not inspect.iscoroutinefunction(item.function)
        and not inspect.isasyncgenfunction(item.function)
    )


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
