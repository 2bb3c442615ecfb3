"""Grade one submission on the ordinary tests: run them, confirm the passes, explain the rest.

Tests run in *stages*: sandboxes that are named after a visibility, and lack the files that it must
not reveal (baseline.py). A stage's tests run in three ways:

1. under pytest, in one process with the student's code, for the verdicts;
2. under the *witness*, with the student's code in another process, to confirm what earned points;
3. with a recorder, to explain the failures.
"""

import contextlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial

from autograder.course.assignment import Assignment
from autograder.course.graded_files import package_files
from autograder.feedback.failure import Failure
from autograder.ordinary.attempts import TestAttempt
from autograder.ordinary.baseline import OrdinaryTest
from autograder.ordinary.failures import Explainer
from autograder.ordinary.layout import Layout
from autograder.ordinary.pytest_run import PytestRun
from autograder.ordinary.reports import Report
from autograder.ordinary.survey import baseline_of, test_names
from autograder.ordinary.witness_run import WitnessRun, WitnessSandbox
from autograder.sandbox.inside.protocol import Ending
from autograder.student.context import Context
from autograder.student.loading import GUARD
from autograder.student.session import Session
from autograder.student.usage import UsedFunctions, used_in

MOST_STOPS_EXPLAINED = 2  # tests that met a limit, and are rerun to find the call
SECONDS_TO_THE_CALL = 0.3  # the limit for such a rerun, which need only reach the call
SLOWDOWN = 3  # times the usual limit, for a run that is recorded or witnessed
CANCELLED = (
    "This test passed beside your code, but not when it was checked again from outside, so it "
    "earns nothing.\nThat happens when code looks at the tests or changes them, when an object "
    "says that it equals anything, or when the answer depends on chance. If none of that is so, "
    "tell the course staff."
)
CANCELLED_MISTAKE = "Pass cancelled"
FOR_STAFF = (
    "The witness cancelled a pass, which may mean tampering. Read the code of each submission "
    f'that has the mistake "{CANCELLED_MISTAKE}".'
)
NO_DETAILS = "This test uses files that are kept from students, so it can't say more."
LEFT_OUT = "Not graded, since pytest skips them, expects them to fail or won't collect them: {}."


class OrdinarySuite:
    """An assignment's ordinary tests, ready to grade any number of submissions."""

    def __init__(self, assignment: Assignment) -> None:
        package = package_files(assignment)
        self.baseline = baseline_of(assignment, package)
        self.tests = {test.key: test for test in self.baseline.tests}
        self.witness = WitnessSandbox(assignment)  # grade within a `with` of this
        names = test_names(assignment)
        self.layouts = {
            name: Layout(assignment, stage.files(package), names, self.baseline.manner)
            for name, stage in self.baseline.stages.items()
        }


@dataclass
class Verdict:
    """What came of one test."""

    failure: Failure | None
    score: float | None = None  # what it passed to set_score
    leaderboard: float | str | None = None


@dataclass(frozen=True)
class Options:
    """How much to find out."""

    wanted: Collection[str]  # the keys of the tests to grade
    explain: bool
    until_failure: bool
    witness: bool


class Grading:
    """One submission's verdicts. A stage is run when the first of its tests is asked for."""

    def __init__(self, suite: OrdinarySuite, session: Session, options: Options) -> None:
        self.suite = suite
        self.session = session
        self.options = options
        self._collect_seconds = max(session.limits.load_seconds, suite.baseline.collect_seconds)
        self._last_run: PytestRun | None = None
        self._stages_run: set[str] = set()
        self._reports: dict[str, Report] = {}  # of pytest beside the student's code
        self._witnessed: dict[str, Report] = {}
        self._recorded: dict[str, Report] = {}
        self._out_of_time: Failure | None = None
        self._witness_stops = 0

    def verdict(self, test: OrdinaryTest, context: Context) -> Verdict:
        """Return a test's verdict, and put what it did into the context's log."""
        if test.stage not in self._stages_run:
            self._stages_run.add(test.stage)
            self._run_stage(test.stage)
        report = self._reports.get(test.key)
        if not report:
            return Verdict(self._out_of_time or Failure("This test wasn't run."))
        witness = self._witnessed.get(test.key)
        verdict = Verdict(None, self._score(test, report), report.leaderboard)
        if witness and test.key in self.suite.baseline.stages[test.stage].ranked:
            verdict.leaderboard = witness.leaderboard
        if report.passed and witness and not _confirms(witness, report):
            self._warn(FOR_STAFF)
            score = None if witness.refusal else witness.score
            return Verdict(Failure(CANCELLED, CANCELLED_MISTAKE), score)
        if test.stage != test.visibility:  # it needs files that its own stage lacks
            return self._without_their_words(test, verdict, context)
        attempt = self._attempt(test, report, context)
        if report.said:
            context.log.said.append(report.said)
        recorded = self._recorded.get(test.key, report)
        if _is_silently_short(test, report):
            context.log.said.append(Explainer(attempt, recorded).part_marks())
        if not report.passed:
            attempt.focus(recorded)
            verdict.failure = Explainer(attempt, recorded).failure()
        return verdict

    def _run_stage(self, stage_name: str) -> None:
        stage = self.suite.baseline.stages[stage_name]
        own = {key for key in self.options.wanted if self.suite.tests[key].stage == stage_name}
        run = self._pytest_run(stage_name)
        # A test may rely on those before it, so they run even if they aren't wanted.
        try:
            for key, report in run.reports(_up_to(stage.keys, own), self._seconds):
                if report.outcome.ending in (Ending.TIMEOUT, Ending.MEMORY):
                    self.session.timeouts[self.suite.tests[key].subject] += 1
                if key in own:
                    self._reports[key] = report
                    if self.options.until_failure and not report.passed:
                        break
        except Failure as out_of_time:
            self._out_of_time = out_of_time
        run.close()
        self._last_run = run
        reports = {
            key: self._reports[key] for key in stage.keys if key in own & self._reports.keys()
        }
        self._note_loading(stage_name, reports.values())
        with self._free_of_charge():
            if self.options.witness and not self.session.observe:
                self._confirm(stage_name, reports)
            if self.options.explain:
                self._record(stage_name, reports)

    def _confirm(self, stage_name: str, reports: dict[str, Report]) -> None:
        """Have the witness run the tests, up to the last that claims any points."""
        stage = self.suite.baseline.stages[stage_name]
        claims = {key for key, report in reports.items() if report.passed or report.score}
        run = self._witness_run(stage_name)
        for key, report in run.reports(_up_to(stage.witnessed, claims), self._witness_seconds):
            if report.is_stopped:
                self._witness_stops += 1
            if key in claims:
                self._witnessed[key] = report

    def _record(self, stage_name: str, reports: dict[str, Report]) -> None:
        """Run the tests again with a recorder, to learn the calls and values behind failures."""
        stage = self.suite.baseline.stages[stage_name]
        stopped = [key for key, report in reports.items() if report.is_stopped]
        failed = {
            key for key, report in reports.items() if report.is_collected and not report.passed
        }
        failed.update(stopped[:MOST_STOPS_EXPLAINED])
        # What student code says beside private files isn't shown. The witness keeps those from
        # it, and so can explain a visible test, provided that no hidden one runs there.
        beside_secrets = {key for key in failed if self.suite.tests[key].visibility != stage_name}
        visible = [key for key in stage.witnessed if self.suite.tests[key].visibility == "visible"]
        failed -= beside_secrets
        failed.update(
            key
            for key, report in reports.items()
            if _is_silently_short(self.suite.tests[key], report)
        )
        runs = [
            (self._pytest_run(stage_name), _up_to(stage.keys, failed), failed),
            (self._witness_run(stage_name), _up_to(visible, beside_secrets), beside_secrets),
        ]

        def seconds_for(key: str) -> float:
            return SECONDS_TO_THE_CALL if key in stopped else self._witness_seconds(key)

        for run, keys, wanted in runs:
            run.records = True
            run.stopped -= wanted
            for key, report in run.reports(keys, seconds_for):
                is_alike = key in wanted and report.passed == reports[key].passed
                if is_alike and report.is_stopped == (key in stopped):
                    self._recorded[key] = report

    def _pytest_run(self, stage_name: str) -> PytestRun:
        run = PytestRun(self.session, self.suite.layouts[stage_name], self._collect_seconds)
        run.follow(self._last_run)
        return run

    def _witness_run(self, stage_name: str) -> WitnessRun:
        layout = self.suite.layouts[stage_name]
        run = WitnessRun(self.session, layout, SLOWDOWN * self._collect_seconds, self.suite.witness)
        run.privileges = self.suite.baseline.stages[stage_name].privileges
        run.follow(self._last_run)
        return run

    def _seconds(self, key: str) -> float:
        test = self.suite.tests[key]
        return max(self.session.seconds_for(test.subject), test.seconds)

    def _witness_seconds(self, key: str) -> float:
        """Return a test's time limit under the witness or the recorder."""
        self.session.has_time()  # which raises MachineFault once the clock has run out
        if self._witness_stops > MOST_STOPS_EXPLAINED:  # it may be stalling on purpose
            return SLOWDOWN * self._reports[key].outcome.cpu + 0.2 if key in self._reports else 0.2
        return SLOWDOWN * max(self.session.limits.seconds, self.suite.tests[key].seconds)

    @contextlib.contextmanager
    def _free_of_charge(self) -> Iterator[None]:
        """Within this, no time counts against the student's total."""
        spent = {worker: worker.spent for worker in self.session.workers}
        try:
            yield
        finally:
            for worker in self.session.workers:
                worker.spent = spent.get(worker, 0.0)

    def _score(self, test: OrdinaryTest, report: Report) -> float | None:
        """Return the partial credit from set_score, capped by the witness's or by the weight."""
        if report.score is None or test.weight is None:
            return None
        witness = self._witnessed.get(test.key)
        if witness is None:
            return min(report.score, max(test.weight, test.score or 0))
        if witness.refusal:
            return min(report.score, 0)
        earned = test.weight if witness.passed else 0
        return min(report.score, earned if witness.score is None else witness.score)

    def _attempt(self, test: OrdinaryTest, report: Report, context: Context) -> TestAttempt:
        """Log the test as an attempt, which the tracer and the search can repeat."""
        attempt = TestAttempt(context, test.subject, report.outcome)
        attempt.recording = report.recording
        if report.recording:
            report.outcome.used = UsedFunctions(partial(self.session.repeat, report.recording))
        if self.session.observe:
            self.session.sheet.used.update(used_in(report.outcome))
        if test.can_screen:  # the search can try its edits on this test without pytest
            sources = self.suite.layouts[test.stage].sources
            libraries = [name for name in ("pytest", "unittest") if name in sources[test.file]]
            body = {"key": test.key, "sources": sources, "libraries": libraries}
            attempt.screening = {"do": "tool", "tool": "screening", "body": body}
        context.log.attempts.append(attempt)
        context.log.make_latest = lambda: attempt
        return attempt

    def _without_their_words(
        self, test: OrdinaryTest, verdict: Verdict, context: Context
    ) -> Verdict:
        """Finish the verdict of a shown test that ran where student code could read secrets.

        What that code printed or returned there could leak them, so none of it is shown.
        """
        if test.key not in self.suite.baseline.stages[test.stage].ranked:
            verdict.leaderboard = None
        if self._reports[test.key].passed:
            return verdict
        recorded = self._recorded.get(test.key)
        if recorded:
            attempt = TestAttempt(context, test.subject, recorded.outcome)
            verdict.failure = Explainer(attempt, recorded).failure()
            verdict.failure.attempt = None
        else:
            verdict.failure = Failure(f"It failed. {NO_DETAILS}", symptom=test.id)
        return verdict

    def _note_loading(self, stage_name: str, reports: Collection[Report]) -> None:
        """Warn of ungraded tests. Tell the student and the search which lines an import skips."""
        if self.suite.baseline.skipped:
            self._warn(LEFT_OUT.format(", ".join(self.suite.baseline.skipped)))
        submission = self.session.submission
        starts = {statement.lineno for statement in submission.tree.body}
        lines = sorted(starts & {line for report in reports for line in report.left_out})
        if not lines or stage_name != "visible":
            return
        for worker in self.session.workers:
            worker.skipped = lines
        note = GUARD.format(file=submission.main, line=lines[0])
        if note not in self.session.sheet.notes and submission.main not in submission.notebooks:
            self.session.sheet.notes.append(note)

    def _warn(self, warning: str) -> None:
        if warning not in self.session.sheet.warnings:
            self.session.sheet.warnings.append(warning)


def _confirms(witness: Report, report: Report) -> bool:
    """Return whether the witness bears out a pass, and any part marks that go with it."""
    if witness.refusal or not witness.passed:
        return False
    return witness.score is None or report.score is not None


def _is_silently_short(test: OrdinaryTest, report: Report) -> bool:
    """Return whether a test passed, held back points and didn't say why, where the kit may."""
    is_short = report.score is not None and report.score < (test.weight or 0)
    return is_short and report.passed and not report.said and test.stage == test.visibility


def _up_to(keys: list[str], wanted: Collection[str]) -> list[str]:
    """Return the keys up to the last one that is wanted."""
    places = [place for place, key in enumerate(keys) if key in wanted]
    return keys[: places[-1] + 1] if places else []
