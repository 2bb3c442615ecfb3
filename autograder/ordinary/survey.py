"""Take the baseline by running the tests on the reference, and keep it until either changes."""

import ast
import contextlib
import hashlib
import math
import sys
from pathlib import Path
from typing import Any

from autograder import __version__
from autograder.course.assignment import Assignment
from autograder.course.graded_files import (
    graded_files,
    may_hide_something,
    ordinary_files,
    package_files,
)
from autograder.course.privacy import files_for_stage, visibility
from autograder.course.source_index import Definition
from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.ordinary.baseline import FULL_STAGE, SHIPPED, Baseline, Manner, OrdinaryTest, Stage
from autograder.ordinary.failures import explain_collection
from autograder.ordinary.inside.screening import FIXTURES
from autograder.ordinary.layout import Layout
from autograder.ordinary.pytest_run import COLLECTION, PytestRun
from autograder.ordinary.reports import Report
from autograder.ordinary.witness_run import WitnessRun, WitnessSandbox
from autograder.results.sheet import VISIBILITIES
from autograder.student.session import Session
from autograder.submission.submission import Submission, find_submission
from autograder.writing import write_whole

REFERENCE_SECONDS = 30  # for one test, unless the settings give more
WITNESS_SECONDS = 0.5  # of CPU, for a test to count as cheap
HEADROOM = 4  # a student gets this many times as long as the reference took
INSTANT = 0.04  # seconds, which fit into any time limit
RUN_SCRIPT = "run_tests.py"  # as Gradescope's samples name it
FAILS = "the solution fails it"
NEEDS_ONE_PROCESS = "it needs to be in one process with the code"

_taken: dict[str, Baseline] = {}  # by digest, as `new` tries the same files in several folders


def baseline_of(assignment: Assignment, package: Files | None = None) -> Baseline:
    """Return the baseline. `package` is the assignment's folder, if that has been read already."""
    if not assignment.reference.is_file():
        shipped = assignment.course.root / SHIPPED
        if not shipped.is_file():
            raise KitError(f"{assignment.reference} is missing. The tests are listed beside it.")
        return Baseline.loads(shipped.read_bytes())
    package = package or package_files(assignment)
    reference = find_submission(assignment, assignment.reference)
    digest = _digest(assignment, package, reference)
    cache = assignment.package / "__pycache__" / SHIPPED
    with contextlib.suppress(OSError, KitError):
        return Baseline.loads(cache.read_bytes(), digest)
    baseline = _taken.get(digest) or _take(assignment, package, reference)
    if baseline.is_sound:  # or it may be for want of a package, which the digest wouldn't show
        _taken[digest] = baseline
        with contextlib.suppress(KitError):  # a folder that can't be written only costs time
            write_whole(cache, baseline.dumps(digest))
    return baseline


def test_names(assignment: Assignment) -> list[str]:
    """Return the ordinary test files, by their names within the assignment's folder."""
    return [file.relative_to(assignment.package).as_posix() for file in ordinary_files(assignment)]


def _digest(assignment: Assignment, package: Files, reference: Submission) -> str:
    settings = assignment.settings
    decisive = [settings.files, settings.provided, settings.tests, settings.private]
    code = sorted(file.stat().st_mtime_ns for file in Path(__file__).parent.rglob("*.py"))
    about = [decisive, settings.packages, settings.run_only, settings.show_hidden, code]
    digest = hashlib.sha256(
        repr([__version__, sys.version, settings.limits.sealed, about]).encode()
    )
    for name, data in [*package.items(), *reference.files.items()]:
        digest.update(f"{name} {len(data)} ".encode() + data)
    return digest.hexdigest()


def _take(assignment: Assignment, package: Files, reference: Submission) -> Baseline:
    with Session(assignment, reference) as session, WitnessSandbox(assignment) as witness:
        if not session.load():
            raise KitError(f"The solution can't be loaded.\n{session.sheet.problem}")
        return _best_survey(session, package).baseline(witness)


def _best_survey(session: Session, package: Files) -> "Survey":
    """Return the survey in the usual manner, unless the reference passes only in another."""
    usual = Manner(trims=not session.assignment.settings.run_only)
    scripted = None
    if RUN_SCRIPT in package:
        scripted = _passing_survey(session, package, Manner(usual.trims, script=RUN_SCRIPT))
    try:
        survey = Survey(session, package, usual)
    except KitError:
        if not (scripted or usual.trims):
            raise
        survey = scripted or Survey(session, package, Manner(trims=False))
    if scripted and (survey.failed or list(survey.reports) != list(scripted.reports)):
        return scripted  # it sets something up, or the order of the tests
    other = None
    if survey.failed and survey.has_trimmed:  # they may need what an unguarded main() does
        other = _passing_survey(session, package, Manner(trims=False))
    if survey.failed and not other and survey.passes_alone(survey.failed[0]):
        other = _passing_survey(session, package, Manner(survey.manner.trims, isolates=True))
    return other or survey


def _passing_survey(session: Session, package: Files, manner: Manner) -> "Survey | None":
    """Return the survey in a manner, if the reference passes every test in it."""
    try:
        survey = Survey(session, package, manner)
    except KitError:
        return None
    return None if survey.failed else survey


class Survey:
    """The tests, as one run with all the files has found them."""

    def __init__(self, session: Session, package: Files, manner: Manner) -> None:
        self.session = session
        self.assignment = session.assignment
        self.package = package
        self.manner = manner
        self.seconds = max(REFERENCE_SECONDS, session.limits.seconds)
        self.collect_seconds = max(self.seconds, session.limits.load_seconds)
        run = PytestRun(session, self._layout(package), self.collect_seconds)
        run.describes = True
        self.collection = run.collect()
        run.close()
        if self.collection.is_stopped or self.collection.error:
            raise KitError(explain_collection(self.collection, self.assignment, session.submission))
        listed = self.collection.tests
        self.takes_student = [about for about in listed if about["takes_student"]]
        helpers = [about["id"] for about in listed if about["is_helper"]]
        listed = [about for about in listed if not (about["takes_student"] or about["is_helper"])]
        self.reports = dict(run.reports([about["key"] for about in listed], lambda _: self.seconds))
        self.skipped = [about["id"] for about in listed if self.reports[about["key"]].skipped]
        self.skipped += helpers
        self.tests = [self._test(about) for about in listed if about["id"] not in self.skipped]
        self.failed = [test for test in self.tests if not self.reports[test.key].passed]
        self.has_trimmed = any(report.left_out for report in self.reports.values())

    def passes_alone(self, test: OrdinaryTest) -> bool:
        """Return whether the reference passes a test when no other has run before it."""
        run = PytestRun(self.session, self._layout(self.package), self.collect_seconds)
        return dict(run.reports([test.key], lambda _: self.seconds))[test.key].passed

    def baseline(self, witness: WitnessSandbox) -> Baseline:
        """Put each test in a stage, find out which the witness can confirm, and return it all."""
        stages = {}
        for name in VISIBILITIES:
            own = [test for test in self.tests if test.visibility == name]
            stage = self._stage(name, own) if own or name == FULL_STAGE else None
            if stage and any(test.stage == name for test in self.tests):
                self._try_witness(name, stage, witness)
                stages[name] = stage
        kit_files = sorted({about["id"].partition("::")[0] for about in self.takes_student})
        collect_seconds = _time_limit(self.collection.outcome.cpu - 0.5)
        skipped = [*self.collection.dropped, *self.skipped]
        is_sound = not self.failed
        return Baseline(
            self.tests, stages, self.manner, collect_seconds, skipped, kit_files, is_sound
        )

    def _layout(self, files: Files) -> Layout:
        return Layout(self.assignment, files, test_names(self.assignment), self.manner)

    def _test(self, about: dict[str, Any]) -> OrdinaryTest:
        about = dict(about)
        del about["takes_student"], about["is_helper"]
        names = about.pop("names")
        fixtures = set(about.pop("fixtures")) - {*about["parameters"], *FIXTURES, "request"}
        test = OrdinaryTest(**about)
        if about["visibility"] not in (None, *VISIBILITIES):
            raise KitError(f"{test.id}: @visibility takes one of {', '.join(VISIBILITIES)}.")
        settings = self.assignment.settings
        # In a folder that was written for the kit, "hidden" follows show_hidden here too.
        test.visibility = visibility(about["visibility"], test.file, settings, bool(settings.tests))
        test.subject = self._subject(names)
        # pytest has fixtures of its own for setUp and the like, whose names start with _.
        test.can_screen = all(name.startswith("_") for name in fixtures)
        test.seconds = _time_limit(self.reports[test.key].outcome.cpu)
        test.score = self.reports[test.key].score
        return test

    def _subject(self, names: list[str]) -> str:
        """Return the last of the template's functions that a test mentions."""
        defined = set()
        for file in self.assignment.settings.files:
            if file.endswith(".py"):
                nodes = ast.walk(ast.parse(self.assignment.template_file(file)))
                defined |= {n.name for n in nodes if isinstance(n, Definition) and n.name[0] != "_"}
        mentioned = [name for name in names if name in defined]
        functions = [name for name in mentioned if not name[0].isupper()]
        return functions[-1] if functions else ""

    def _stage(self, name: str, own: list[OrdinaryTest]) -> Stage:
        """Return a stage, and move into it those of its own tests that work with its files."""
        if name == FULL_STAGE:
            return Stage(keys=[test.key for test in self.tests])
        shown = VISIBILITIES[: VISIBILITIES.index(name) + 1]
        present = [test for test in self.tests if test.visibility in shown]
        files = self.package
        if len(present) < len(self.tests) or may_hide_something(files, self.assignment):
            later = [test.id for test in self.tests if test not in present]
            kits = set(graded_files(self.assignment, True)) - set(ordinary_files(self.assignment))
            unused = {file.name for file in kits}
            files = files_for_stage(files, self.assignment.settings, later, shown, unused)
        stage = Stage(dropped=[file for file in self.package if file not in files])
        for file, data in files.items():
            if data != self.package[file]:
                stage.rewritten[file] = data.decode("latin-1")
        stage.keys = [test.key for test in present if test.file in files]
        if files != self.package:
            run = PytestRun(self.session, self._layout(files), self.collect_seconds)
            reports = dict(run.reports(stage.keys, lambda _: self.seconds))
            stage.keys = [key for key in stage.keys if self._is_as_usual(key, reports[key])]
        for test in own:
            if test.key in stage.keys:
                test.stage = name
        return stage

    def _is_as_usual(self, key: str, report: Report) -> bool:
        return report.is_collected and report.passed == self.reports[key].passed

    def _try_witness(self, name: str, stage: Stage, witness: WitnessSandbox) -> None:
        """Find the tests that the reference passes there, even when only those are run."""
        layout = self._layout(stage.files(self.package))
        reasons = {key: FAILS for key in stage.keys if not self.reports[key].passed}
        while keys := [key for key in stage.keys if key not in reasons]:
            run = WitnessRun(self.session, layout, self.collect_seconds, witness)
            run.replays = False  # a restart leads to another pass anyway
            reports = dict(run.reports(keys, self._witness_seconds))
            refused = {key: report.refusal for key, report in reports.items() if report.refusal}
            different = [key for key in keys if not self._is_confirmed(key, reports[key])]
            if not refused and not different:
                assert run.collection
                stage.privileges[COLLECTION] = run.collection.privileges
                self._keep_witnessed(stage, reports)
                break
            # A refused test may have shut a gate on the others, so those get another try.
            reasons |= refused or dict.fromkeys(different, NEEDS_ONE_PROCESS)
        for test in self.tests:
            if test.stage == name:
                test.unwitnessed = reasons.get(test.key, "")

    def _witness_seconds(self, key: str) -> float:
        own_time = self.reports[key].outcome.cpu  # as when it makes many mocks
        return WITNESS_SECONDS + min(own_time, WITNESS_SECONDS)

    def _is_confirmed(self, key: str, witness: Report) -> bool:
        return witness.passed and witness.score == self.reports[key].score

    def _keep_witnessed(self, stage: Stage, reports: dict[str, Report]) -> None:
        for key, witness in reports.items():
            stage.witnessed.append(key)
            if witness.privileges:
                stage.privileges[key] = witness.privileges
            if witness.leaderboard == self.reports[key].leaderboard:
                stage.ranked.append(key)


def _time_limit(cpu_seconds: float) -> int:
    return math.ceil(HEADROOM * cpu_seconds) if cpu_seconds > INSTANT else 0
