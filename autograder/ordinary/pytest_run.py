"""Drive real pytest in the sandbox, so that a test that ends its process fails alone."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from autograder.ordinary.layout import Layout
from autograder.ordinary.reports import Report
from autograder.sandbox.case import Case
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.session import Session

COLLECTION = ""  # stands for a test's key while the files are imported, and plain asserts run

NEVER_ENDING = (Ending.TIMEOUT, Ending.MEMORY, Ending.STARVED)
MOST_LINES_LEFT_OUT = 2  # top-level statements that never end, each found by a time-out


class PytestRun:
    """One pass over some tests, in order. Tests are named by the keys of inside/items.py."""

    tool = "pytest"  # its name in sandbox/inside/tool_table.py

    def __init__(self, session: Session, layout: Layout, collect_seconds: float) -> None:
        self.session = session
        self.layout = layout
        self.collect_seconds = collect_seconds
        self.is_lenient = False  # whether a test file may import names that the student lacks
        self.left_out: list[int] = []  # top-level lines of the main file that an import skips
        self.records = False  # whether reports have the calls and the values compared
        self.describes = False  # whether the report on collection lists the tests
        self.replays = True  # whether earlier tests run again after a restart
        self.stopped: set[str] = set()  # the tests that have ended a process
        self.collection: Report | None = None  # the latest that came before any test
        self._case: Case | None = None

    def follow(self, other: "PytestRun | None") -> None:
        """Take over what another run, if there has been one, found out about the submission."""
        if other:
            self.is_lenient = other.is_lenient
            self.left_out = list(other.left_out)
            self.stopped = set(other.stopped)

    def collect(self) -> Report:
        """Start a process, and have it collect the tests as well as the submission allows.

        It tries again without a top-level statement that never ends, or with lenient imports.
        """
        while True:
            report = self._start()
            line = self._endless_line(report.outcome)
            if line and len(self.left_out) < MOST_LINES_LEFT_OUT:
                self.left_out.append(line)
            elif report.error and not (self.is_lenient or self.describes):
                self.is_lenient = True
            else:
                return report

    def reports(
        self, keys: Collection[str], seconds_for: Callable[[str], float]
    ) -> Iterator[tuple[str, Report]]:
        """Yield each test's report. After a restart, earlier tests run again for their effects.

        One that ended the process is cut short as soon as it calls student code, so that a later
        test which depends on its passing still sees a failure.
        """
        if not self.layout.manner.isolates:
            yield from self._reports_in_one_process(list(keys), seconds_for)
            return
        for key in keys:
            yield from self._reports_in_one_process([key], seconds_for)

    def _reports_in_one_process(
        self, order: list[str], seconds_for: Callable[[str], float]
    ) -> Iterator[tuple[str, Report]]:
        done: set[str] = set()
        while not done.issuperset(order):
            collection = self.collection = self.collect()
            if collection.is_stopped:
                yield from ((key, collection) for key in order if key not in done)
                break
            for key, following in zip(order, [*order[1:], None], strict=True):
                request = {"key": key, "next": following, "cut_short": key in self.stopped}
                report = self._ask(request, seconds_for(key))
                if not report.is_collected and not report.is_stopped:
                    report.recording = collection.recording
                if key not in done:
                    done.add(key)
                    yield key, report
                if report.is_stopped:
                    if key in self.stopped:  # even failing at once didn't work
                        order.remove(key)
                    self.stopped.add(key)
                    if not self.replays:
                        order = [each for each in order if each not in done]
                    break
        self.close()

    def close(self) -> None:
        """End the process."""
        if self._case:
            self._case.close()

    def _start(self) -> Report:
        self.close()
        self._case = self.session.new_case()
        body = self._setup(self.layout.for_pytest(self.session.submission))
        return self._ask(body, self.collect_seconds)

    def _setup(self, body: dict[str, Any]) -> dict[str, Any]:
        """Return a request of the layout's, with this run's options added."""
        body["program"]["left_out"] = self.left_out
        return body | {
            "lenient": self.is_lenient,
            "record": self.records,
            "describe": self.describes,
        }

    def _ask(self, body: dict[str, Any], seconds: float) -> Report:
        assert self._case
        outcome = send(self._case, self.tool, body | {"seconds": seconds}, seconds)
        return Report(outcome, self._case.recording)

    def _endless_line(self, outcome: Outcome) -> int | None:
        """Return the first line of a top-level statement of the main file that never ended."""
        submission = self.session.submission
        is_endless = outcome.ending in NEVER_ENDING and self.layout.manner.trims
        if not (is_endless and outcome.frames and outcome.frames[0].function == "<module>"):
            return None
        file, line, _ = outcome.frames[0]
        if file != submission.main:
            return None
        for statement in submission.tree.body:
            is_new = statement.lineno not in self.left_out
            if is_new and statement.lineno <= line <= (statement.end_lineno or 0):
                return statement.lineno
        return None


def send(case: Case, tool: str, body: dict[str, Any], seconds: float) -> Outcome:
    """Send a request to one of the modules in inside/, and return its reply."""
    return case.ask({"do": "tool", "tool": tool, "body": body}, seconds)
