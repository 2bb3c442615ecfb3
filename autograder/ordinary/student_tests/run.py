"""Run a student's test file beside one program after another, each time in a fresh process."""

from dataclasses import dataclass
from typing import Any

from autograder.ordinary.baseline import Manner
from autograder.ordinary.layout import Layout
from autograder.ordinary.pytest_run import COLLECTION, PytestRun
from autograder.ordinary.reports import Report
from autograder.ordinary.student_tests.script import TestScript
from autograder.student.session import Session
from autograder.submission.submission import Submission

HEADROOM = 10  # beside a mutant, a test may take this many times as long as beside the reference
SPARE_SECONDS = 0.3  # and this much more

TimeLimits = dict[str, float]  # in seconds, by the key of each test


@dataclass
class Failed:
    """The first test that failed. Student code may have written any of it."""

    key: str
    report: Report

    @property
    def function(self) -> str:
        """The name of the test's function."""
        return self.key.rpartition("::")[2].partition("#")[0]


class ScriptRunner:
    """Runs one test file. `programs` are sources that take the place of the session's files."""

    def __init__(self, session: Session, script: TestScript) -> None:
        self.session = session
        self.script = script
        self._text = script.for_pytest()

    def baseline(self, programs: dict[str, str], records: bool = False) -> Failed | TimeLimits:
        """Find the tests and run them. If all pass, return time limits that suit them.

        If it `records`, a failure has the calls and values that a full explanation needs.
        """
        limits = self.session.limits
        run = self._run(programs, limits.load_seconds + limits.seconds)
        run.describes = True  # so that the report on collection lists the tests
        run.records = records
        try:
            report = run.collect()
            if report.is_stopped or report.error:
                return Failed(COLLECTION, report)
            seconds = {COLLECTION: _time_limit(report)}
            keys = [str(test.get("key")) for test in report.tests if isinstance(test, dict)]
            for key, report in run.reports(keys, lambda _: self.session.seconds_for("")):
                failed = Failed(key, report)
                if report.passed:
                    seconds[key] = _time_limit(report)
                elif _has_failed(report) and not self._is_helper(failed):
                    return failed
            return seconds
        finally:
            run.close()

    def first_failure(self, programs: dict[str, str], seconds: TimeLimits) -> Failed | None:
        """Run the tests that `baseline` found, until one fails."""
        self.session.check_budget()
        run = self._run(programs, seconds[COLLECTION])
        try:
            report = run.collect()
            if report.is_stopped or report.error:
                return Failed(COLLECTION, report)
            keys = [key for key in seconds if key != COLLECTION]
            for key, report in run.reports(keys, seconds.__getitem__):
                if _has_failed(report):
                    return Failed(key, report)
                self.session.check_budget()
            return None
        finally:
            run.close()

    def _run(self, programs: dict[str, str], collect_seconds: float) -> PytestRun:
        layout = _ScriptLayout(self.session, self.script.name, self._text, programs)
        return _SingleRun(self.session, layout, collect_seconds)

    def _is_helper(self, failed: Failed) -> bool:
        """Return whether pytest took for a test a function that the file calls with arguments."""
        error = failed.report.error
        lacks_fixture = error is not None and error.type == "FixtureLookupError"
        return lacks_fixture and not failed.report.is_stopped and self.script.calls(failed.function)


class _ScriptLayout(Layout):
    """A sandbox with the student's files alone, some of them replaced."""

    def __init__(self, session: Session, name: str, text: str, programs: dict[str, str]) -> None:
        assignment = session.assignment
        # As for the instructor's tests, importing the program leaves out the lines that start it.
        super().__init__(assignment, {}, [], Manner(trims=not assignment.settings.run_only))
        self.tests = [name]
        self.sources = {name: text}
        self.files = {name: text.encode()}
        self._programs = programs

    def for_pytest(self, submission: Submission) -> dict[str, Any]:
        request = super().for_pytest(submission)
        for name, source in self._programs.items():  # a request carries bytes as Latin-1 text
            request["layout"]["source"][name] = source.encode().decode("latin-1")
        return request


class _SingleRun(PytestRun):
    """Collects once, and strictly: a file that can't be imported has failed."""

    _collection: Report | None = None

    def collect(self) -> Report:
        self._collection = self._collection or self._start()
        return self._collection


def _has_failed(report: Report) -> bool:
    return report.is_stopped or not (report.passed or report.skipped)


def _time_limit(report: Report) -> float:
    """Return a limit for a test that took as long as it says, but no longer than it was given."""
    return HEADROOM * min(report.outcome.spent, report.outcome.seconds) + SPARE_SECONDS
