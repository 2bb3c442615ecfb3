"""Run real pytest beside the student's code, one test for each request of the judge's.

The first request has the files, and is answered once pytest has collected them. Each later one
names a test by its `key`. A reply's `seen["test"]` is the report. Student code shares this
process, so the judge trusts a pass only as far as the witness confirms it.
"""

import os
import sys
from types import FrameType, SimpleNamespace
from typing import Any, NoReturn

from autograder.ordinary.inside import items
from autograder.ordinary.inside.doctests import doctest_module
from autograder.ordinary.inside.importer import Importer, LenientImports, error_behind
from autograder.ordinary.inside.pytest_session import prepare_session, run_pytest
from autograder.ordinary.inside.recorder import Recorder
from autograder.ordinary.inside.run_script import set_up_by
from autograder.ordinary.inside.streams import Streams
from autograder.ordinary.inside.workspace import Workspace, hide_other_packages, use_this_python
from autograder.sandbox.inside import stack
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.stack import module_name


def prepare() -> None:
    """Do what every run needs, in the process that forks them all."""
    prepare_session()


def serve(case: Any, body: dict[str, Any]) -> NoReturn:
    """Collect the tests in `body`, and run them on request until the judge ends the process."""
    Runner(case, body, Importer(Workspace(case.folder), body["program"])).main()


class Runner:
    """A pytest plugin that takes over the loop over tests."""

    def __init__(self, case: Any, body: dict[str, Any], importer: Importer) -> None:
        self.case = case
        self.body = body
        self.importer = importer
        self.workspace = importer.workspace
        self.streams = Streams()
        self.lenient = LenientImports(importer, body["packages"])
        namesakes = {module_name(os.path.basename(test)) for test in body["tests"]}
        self.recorder = Recorder(importer.modules - namesakes) if body["record"] else None
        self._items: dict[str, Any] = {}
        self._collection_errors: dict[str, BaseException] = {}  # by file; "" stands for all
        self._error: BaseException | None = None  # the first of the test that is running
        self._is_skipped = False
        self._is_broken = False
        self._dropped: list[str] = []  # classes that pytest passed over

    def main(self) -> NoReturn:
        """Set the process up, and hand it over to pytest."""
        hide_other_packages(self.body["libraries"])
        import pytest  # noqa: F401  # before a file of the student's can pass for a library

        self.workspace.fill(self.body["layout"])
        use_this_python()
        for test in self.body["tests"]:  # a helper may lie in any folder above a test
            while test := os.path.dirname(test):
                sys.path.append(os.path.join(self.workspace.source, test))
        if self.case.observer or self.case.console.overhear:
            self.streams.echo_prints(sys.stdout, lambda: bool(self.case.console.overhear))
        self.streams.connect()
        self.importer.wants_whole_program = self.streams.are_patched
        self.importer.instrument = self.recorder.rewrite if self.recorder else None
        self.importer.install()
        if self.body["lenient"]:
            self.lenient.start()
        self.case.start(self.body["seconds"])
        self.begin()
        try:
            if self.body["script"]:
                set_up_by(os.path.join(self.workspace.source, self.body["script"]))
            run_pytest(self, self.workspace.source, self.body)
            error = self.importer.last_error or RuntimeError(self.streams.stderr.take().strip())
        except BaseException as raised:
            error = raised
        self._collection_errors[""] = error  # pytest gave up before it came to the tests
        self._serve_tests()

    def begin(self) -> None:
        """Do anything that must come just before pytest starts."""

    def run_test(self, item: Any, request: dict[str, Any]) -> None:
        """Run one test with its fixtures."""
        if request.get("cut_short"):
            sys.setprofile(_refuse_student_code)
        item.location = (item.nodeid, 0, item.name)  # nothing shows it, and it is slow to find
        try:
            following = self._items.get(request["next"])
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        finally:
            if request.get("cut_short"):
                sys.setprofile(None)

    def reply(self, report: dict[str, Any], error: BaseException | None) -> None:
        """Send a report. If student code crashed, the reply says so as for any other call."""
        reply = {"ending": Ending.RETURNED}
        if error is not None:
            report["error"] = items.describe_error(error, self.importer)
            if stack.frames_of(error) or not report["error"]["is_assertion"]:
                reply = self.case.run(lambda: _raise(error))
        if self.recorder:
            report |= self.recorder.report(error)
        finished = self.case.finish()
        seen = {**finished.get("seen", {}), "test": report}
        self.case.send({**finished, **reply, "seen": seen, "last": self._is_broken})
        if self._is_broken:
            self.case.leave()

    def pytest_collect_file(self, file_path: Any, parent: Any) -> Any:
        import pytest

        if file_path.suffix == ".py" or not parent.session.isinitpath(file_path):
            return None
        return pytest.Module.from_parent(parent, path=file_path)

    def pytest_collectstart(self, collector: Any) -> None:
        """Give a doctest file the module that it stands for."""
        name = collector.nodeid
        if name in self.body["tests"] and not name.endswith(".py"):
            text = collector.path.read_text(encoding="utf-8")
            collector.obj = doctest_module(text, collector.path.name)

    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> Any:
        if name.startswith("Test") and _is_dropped_class(obj):
            self._dropped.append(f"{collector.nodeid}::{name}")
        if name.startswith("test") and "gradescope_utils" in type(obj).__module__:
            raise TypeError(f"a decorator on {name} needs its (parentheses)")  # or it is dropped
        return [] if error_behind(obj) else None

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            if isinstance(error, node.CollectError):
                error = error.__cause__ or error
            file = node.nodeid.partition("::")[0]
            self._collection_errors.setdefault(file if file in self.body["tests"] else "", error)

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped:
            error = RuntimeError(
                f"{report.longrepr[2]} (in {report.nodeid}), which drops its tests"
            )
            self._collection_errors.setdefault(report.nodeid.partition("::")[0], error)

    def pytest_runtestloop(self, session: Any) -> NoReturn:
        self._items = items.by_key(session.items)
        self._serve_tests()

    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        """Keep the exception itself, and spare pytest the slow work of describing it."""
        import pytest

        outcome: Any = "passed"
        reason = None
        if call.excinfo:
            outcome = "skipped" if call.excinfo.errisinstance(pytest.skip.Exception) else "failed"
            reason = (str(item.path), 0, call.excinfo.typename)
            if self._error is None:
                self._error = call.excinfo.value
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, reason, call.when)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.skipped or hasattr(report, "wasxfail"):
            self._is_skipped = True

    def _serve_tests(self) -> NoReturn:
        self.lenient.stop()
        report: dict[str, Any] = {"left_out": sorted(self.importer.left_out)}
        if self.body["describe"]:
            modules = self.importer.modules
            report["tests"] = [items.describe_item(*pair, modules) for pair in self._items.items()]
            report["dropped"] = self._dropped
        self.reply(report, next(iter(self._collection_errors.values()), None))
        while True:
            self._answer(self.case.channel.receive()["body"])

    def _answer(self, request: dict[str, Any]) -> None:
        self.streams.reset()
        self.case.console.reset([], spare_reads=0)
        self._error = None
        self.lenient.used = None
        self._is_skipped = False
        self.case.start(request["seconds"])
        if self.recorder:
            self._start_recording(self.recorder, request.get("trace_from", 0))
        item = self._items.get(request["key"])
        report: dict[str, Any] = {"is_collected": item is not None}
        if item is None:
            file = request["key"].partition("::")[0]
            error = self._collection_errors.get(file, self._collection_errors.get(""))
        else:
            error = self._error_of(item, request)
            report["score"], report["leaderboard"] = items.take_results(item)
        report["passed"] = item is not None and error is None and not self._is_skipped
        report["skipped"] = self._is_skipped
        report["said"] = self.workspace.without_paths(self.streams.stdout.said())
        report["left_out"] = sorted(self.importer.left_out)
        self.reply(report, error)

    def _error_of(self, item: Any, request: dict[str, Any]) -> BaseException | None:
        """Run a test, and return what made it fail."""
        try:
            self.run_test(item, request)
        except BaseException as error:  # pytest lets KeyboardInterrupt through, and can't go on
            self._is_broken = True
            return error
        missing = [error_behind(value) for value in items.globals_used(item)]
        if isinstance(self._error, NameError):
            missing.append(self.lenient.star_error)
        for cause in (self.lenient.used, *missing, self._error):
            if cause is not None:
                return cause
        return None

    def _start_recording(self, recorder: Recorder, trace_from: int) -> None:
        """With a tracer at work, `trace_from` is the number of the first call for it to follow."""
        recorder.reset()
        if not self.case.observer:
            # If a limit stops the test, the process's last words tell what it called.
            self.case.observing = SimpleNamespace(stop=lambda: {"test": recorder.report(None)})
        elif trace_from:
            recorder.tracer = self.case.observer
            recorder.trace_from = trace_from
            sys.settrace(None)


def _is_dropped_class(item: Any) -> bool:
    """Return whether pytest passes over a class of tests, as it does one with an __init__."""
    if type(item) is not type or hasattr(item, "assertEqual"):
        return False
    return "__init__" in vars(item) and any(name.startswith("test") for name in vars(item))


def _refuse_student_code(frame: FrameType, event: str, arg: Any) -> None:
    if stack.is_students(frame.f_code):
        raise TimeoutError("this test was stopped")


def _raise(error: BaseException) -> NoReturn:
    raise error
