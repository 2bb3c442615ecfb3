"""An assignment's tests, collected once and ready to grade any number of submissions."""

import contextlib
import copy
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import pytest
import pytest_timeout

from autograder.course.assignment import Assignment
from autograder.errors import KitError, MachineFault
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shown_apart
from autograder.grading import decorators
from autograder.grading.plugin import Plugin
from autograder.grading.scope import Scope
from autograder.grading.timer import Timer
from autograder.grading.verdicts import as_failure, located, look_into
from autograder.ordinary.discovery import graded_files, is_ordinary
from autograder.results.causes import link_to_causes
from autograder.results.sheet import Mismatch, Result, ScoreSheet
from autograder.results.slips import charge_slips
from autograder.student.attempt import Attempt
from autograder.student.hints import hints_of
from autograder.student.loading import gradescope_alerts
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.tracing.usage import USAGE

T = TypeVar("T")

UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin "
    "setuponly setupplan stepwise subtests terminal threadexception unittest unraisableexception "
    "warnings"
)
NOT_GRADED = "Not graded, through no fault of yours. The message at the top says why."


@dataclass
class Evidence:
    """What lies behind one result. It is of use while its session is open, and is never saved."""

    attempts: list[Attempt]
    failure: Failure | None


class Suite:
    def __init__(self, plugin: Plugin, items: list[pytest.Function]) -> None:
        self.plugin, self.assignment = plugin, plugin.assignment
        if not items:
            raise KitError(f"Write the tests in {self.assignment.package} as test_ functions.")
        try:
            self.hints = hints_of(self.assignment)
        except Exception as error:
            raise located(error, self.assignment) from None
        self._tests = decorators.blank_results(items, self.assignment)

    @property
    def blanks(self) -> list[Result]:
        return [copy.deepcopy(blank) for _, blank in self._tests]

    def grade(self, session: Session, scope: Scope) -> dict[str, Evidence]:
        """Fill in the session's sheet. Returns the evidence for each test that ran, by its id."""
        sheet, evidence = session.sheet, {}
        tests = [(item, blank) for item, blank in self._tests if scope.includes(blank)]
        sheet.results = [replace(blank, notes=[], places=[], slips=[]) for _, blank in tests]
        session.observe = USAGE if scope.observe else None
        try:
            for (item, _), result in zip(
                tests if session.load() else [], sheet.results, strict=False
            ):
                evidence[result.id] = self._run(item, result, session, scope)
                if scope.until_failure and (result.score < result.max_score or result.slips):
                    del sheet.results[len(evidence) :]
                    break
            if evidence and scope.alerts:
                sheet.alerts = gradescope_alerts(session.idle_worker())
        except MachineFault as fault:
            sheet.interrupted = str(fault)
            sheet.faults.insert(0, f"{fault} Grade this submission again.")
            for result in sheet.results[len(evidence) :]:
                result.score, result.passed, result.message = 0, False, NOT_GRADED
        graded = sheet.results[: len(evidence)]
        charge_slips(graded, self.assignment.settings.output.most_slip_points)
        link_to_causes(graded)
        if scope.explain and not sheet.interrupted and any(result.slipped for result in graded):
            from autograder.student.slip_causes import trace_slips
            from autograder.tracing.annotate import point_to_slips

            with contextlib.suppress(MachineFault):  # the score stands without the line
                for result in graded:
                    point_to_slips(result, evidence[result.id].attempts)
                trace_slips(graded, {test: seen.attempts for test, seen in evidence.items()})
        return evidence

    def _run(
        self, item: pytest.Function, result: Result, session: Session, scope: Scope
    ) -> Evidence:
        student, raised = self._attempt(item, Student(session))
        if isinstance(raised, Failure) and raised.attempt and raised.attempt.after_exit:
            # Going on after an exit saves a process each time, but no real program has to.
            student = Student(session)
            student.fresh_after_exit = True
            student, raised = self._attempt(item, student)
        earned = decorators.partial_score(item.function, result)
        failure = as_failure(raised, result.id, session) if raised else None
        if failure and (earned == result.max_score or not isinstance(raised, AssertionError)):
            earned = 0  # part marks stand beside a verdict, but not after a broken test
        result.score = (0 if failure else result.max_score) if earned is None else earned
        result.passed = not failure and result.score == result.max_score
        # Copies, since a hint makes further calls through the same student.
        evidence, lines = Evidence(list(student.attempts), failure), list(student.said)
        result.notes, result.slips = list(student.notes), list(student.slips)
        if result.visible and (standing := decorators.standing(item.function)):
            session.sheet.leaderboard.append(standing)
        if failure:
            if scope.explain:
                look_into(failure, self.hints, session)
            _write_down(failure, result)
            lines.append(failure.message)
        elif not result.passed:
            result.symptom = result.id  # part marks, with nothing to tie them to another failure
        if hasattr(item.function, "__hide_errors__"):
            secret = str(item.function.__hide_errors__)
            result.slips = [replace(slip, message=secret) for slip in result.slips]
            if failure:
                lines, result.mistake, result.mismatch, result.places = [secret], "", None, []
        else:
            result.traceable = session.latest is not None
        result.message = "\n".join(lines)
        return evidence

    def _attempt(
        self, item: pytest.Function, student: Student
    ) -> tuple[Student, BaseException | None]:
        decorators.forget_values(item.function)
        raised = self.plugin.run(item, student)
        student.session.end_cases()
        if isinstance(raised, MachineFault):
            raise raised
        return student, raised


def _write_down(failure: Failure, result: Result) -> None:
    result.mistake, result.symptom = failure.mistake, failure.symptom
    result.subject, result.used = failure.subject, failure.used
    result.case, result.places = result.case or failure.case, list(failure.places)
    if found := failure.mismatch:
        texts = shown_apart(found.expected, found.actual)
        result.mismatch = Mismatch(found.aspect, *texts, found.name, found.actual is None)


def with_suite(assignment: Assignment, practice: bool, work: Callable[[Suite], T]) -> T:
    """`work(suite)`, which has to happen while pytest is running."""
    answers: list[T] = []
    plugin = Plugin(assignment, lambda items: answers.append(work(Suite(plugin, items))))
    files, unused = graded_files(assignment, practice), set(UNUSED_PLUGINS.split())
    if not files:
        raise KitError(f"Write the tests in {assignment.package} as test_ functions.")
    options = ["-c", str(Path(__file__).with_name("pytest.ini")), "--noconftest", "--assert=plain"]
    options += ["--disable-plugin-autoload", f"--rootdir={assignment.package}"]
    options += [f"--confcutdir={assignment.package}"]
    options += [f"--timeout={assignment.settings.limits.clock_budget + 30}"]
    if ordinary := [file for file in files if is_ordinary(file, assignment)]:
        from autograder.ordinary.plugin import Ordinary

        plugin.ordinary = Ordinary(assignment, ordinary, plugin.imported)
        unused = unused - {"capture"} | {"tmpdir"}
        options += ["--capture=no"]  # but capsys works
    options += [f"-pno:{name}" for name in sorted(unused)]
    outside = {name: os.environ.pop(name) for name in list(os.environ) if name[:7] == "PYTEST_"}
    try:
        with assignment.course.modules.in_use():
            status = pytest.main([*options, *map(str, files)], [pytest_timeout, plugin, Timer()])
    finally:
        os.environ.update(outside)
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
    """The tests as blank results, and the sheet of each session, which is closed afterwards."""

    def work(suite: Suite) -> tuple[list[Result], list[ScoreSheet]]:
        sheets = []
        for session in sessions:
            with session:
                suite.grade(session, scope)
                sheets.append(session.sheet)
        return suite.blanks, sheets

    return with_suite(assignment, scope.practice, work)
