"""The pytest plugin: give tests the `student` fixture, and keep what each one raises."""

import inspect
from collections.abc import Callable, Generator
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.grading import decorators
from autograder.grading.verdicts import located
from autograder.student.student import Student

if TYPE_CHECKING:
    from autograder.ordinary.plugin import Ordinary

FIXTURE = type(pytest.fixture(lambda: None))


class Plugin:
    """pytest collects the tests once. `work` may then run them any number of times."""

    student: Student
    ordinary: "Ordinary | None" = None

    def __init__(
        self, assignment: Assignment, work: Callable[[list[pytest.Function]], None]
    ) -> None:
        self.assignment, self.work = assignment, work
        self.error: BaseException | None = None  # kept from pytest, which would swallow it
        self._raised: BaseException | None = None
        self._plain: dict[pytest.Function, dict[str, Any] | None] = {}

    def run(self, item: pytest.Function, student: Student) -> BaseException | None:
        """Run one test. Returns what it raised."""
        self.student, self._raised = student, None

        def protocol() -> BaseException | None:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            return self._raised

        if self.ordinary and self.ordinary.has(item):
            return self.ordinary.run(item, student, protocol)
        return protocol()

    def imported(self, load: Callable[[], ModuleType | None]) -> ModuleType:
        """An empty module if that fails. The error is kept."""
        try:
            return load() or ModuleType("absent")
        except (Exception, SystemExit, pytest.skip.Exception) as error:
            self.error = self.error or located(error, self.assignment)
            return ModuleType("broken")

    def pytest_configure(self, config: pytest.Config) -> None:
        if self.ordinary:
            config.pluginmanager.register(self.ordinary)

    @pytest.fixture(name="student")
    def student_fixture(self) -> Student:
        return self.student

    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> pytest.Dir:
        return pytest.Dir.from_parent(parent, path=path)  # a Package would import itself again

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        """pytest passes over a doctest file."""
        if self.ordinary and file_path in self.ordinary.files and file_path.suffix != ".py":
            return self.pytest_pycollect_makemodule(file_path, parent)
        return None

    def pytest_pycollect_makemodule(
        self, module_path: Path, parent: pytest.Collector
    ) -> pytest.Module:
        """The file is imported as part of its course, so that it can import its neighbours."""
        module = pytest.Module.from_parent(parent, path=module_path)
        if (ordinary := self.ordinary) and module_path in ordinary.files:
            module.obj = self.imported(lambda: ordinary.module(module_path))
        else:
            module.obj = self.imported(lambda: self.assignment.module(module_path.stem))
        marks = getattr(module.obj, "pytestmark", [])
        for mark in marks if isinstance(marks, list) else [marks]:
            module.add_marker(mark)
        return module

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(
        self, collector: pytest.Collector, name: str, obj: object
    ) -> None:
        """Refuse what pytest would drop without a word."""
        if name.startswith("test") and "gradescope_utils" in type(obj).__module__:
            raise KitError(f"{collector.path}: a decorator on {name} needs its (parentheses).")

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """A test that takes `transcript` runs once for each that is as hidden as itself."""
        file = metafunc.definition.path
        is_kits = "student" in metafunc.fixturenames or not self.assignment.settings.tests
        if "transcript" in metafunc.fixturenames and is_kits:
            hidden = decorators.visibility_of(metafunc.function, self.assignment, file) != "visible"
            chosen = [case for case in self.assignment.transcripts if case.hidden == hidden]
            if not chosen:
                kind, name = "hidden" if hidden else "visible", metafunc.function.__name__
                raise KitError(f"{name} needs a {kind} case in {self.assignment.sample_io}.")
            metafunc.parametrize("transcript", chosen, ids=[case.name for case in chosen])

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo and not self.error:
            self.error = located(call.excinfo.value, self.assignment)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped and not self.error:
            self.error = KitError(f"{report.nodeid} skips itself, so its tests would be dropped.")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Function) -> bool | None:
        """Call a test that needs no setting up. pytest's three phases take as long as most do."""
        if item not in self._plain:
            self._plain[item] = _plain_arguments(item)
        if (arguments := self._plain[item]) is None:
            return None
        try:
            item.function(**arguments, student=self.student)
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except BaseException as error:
            self._raised = error
        return True

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            if not self.error:
                self.work([item for item in session.items if isinstance(item, pytest.Function)])
        except BaseException as error:
            self.error = error
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Keep the exception itself, and spare pytest the slow work of describing it."""
        if call.excinfo and self._raised is None:
            self._raised = call.excinfo.value
        failed, call.excinfo = bool(call.excinfo), None
        report = yield
        report.outcome = "failed" if failed else report.outcome
        return report


def _plain_arguments(item: pytest.Function) -> dict[str, Any] | None:
    """Its parameters, if it is a function that takes only those and `student`."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    is_plain = (
        set(item.fixturenames) == {"student", *parameters}
        and "student" not in parameters
        and isinstance(item.parent, pytest.Module)
        and not any(type(value) is FIXTURE for value in vars(item.module).values())
        and all(mark.name == "parametrize" for mark in item.iter_markers())
        and not inspect.iscoroutinefunction(item.function)
        and not inspect.isasyncgenfunction(item.function)
    )
    return parameters if is_plain else None
