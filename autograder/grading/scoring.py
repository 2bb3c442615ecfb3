"""Run a suite's tests on one submission, and fill in its score sheet."""

import contextlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from autograder.errors import MachineFault
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shown_apart
from autograder.grading.scope import Scope
from autograder.grading.verdicts import GradedTest, TestRun, as_failure, described
from autograder.results.causes import link_to_causes
from autograder.results.explanation import Explanation
from autograder.results.sheet import Mismatch, Result
from autograder.results.slips import charge_slips
from autograder.student.attempt import Attempt
from autograder.student.hints import Hint
from autograder.student.loading import gradescope_alerts
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.student.usage import USAGE

NOT_GRADED = "Not graded, through no fault of yours. The message at the top says why."
BROKEN_TEST = "The grader itself had an error in this test. Please tell the course staff."


@dataclass
class Evidence:
    """What lies behind one result. It is of use while its session is open, and is never saved."""

    attempts: list[Attempt]
    failure: Failure | None
    latest: Attempt | None = None  # its last attempt or move, even if another test made it first


class Scoring:
    """One pass of some tests over one submission."""

    def __init__(self, session: Session, scope: Scope, hints: list[Hint]) -> None:
        self.session = session
        self.sheet = session.sheet
        self.scope = scope
        self.hints = hints
        self.evidence: dict[str, Evidence] = {}  # for each test that has run, by its id

    def run(self, tests: list[GradedTest]) -> None:
        """Put a result on the sheet for each test. A MachineFault marks the sheet interrupted."""
        self.sheet.results = [test.blank.without_outcome() for test in tests]
        self.session.observe = USAGE if self.scope.observe else None
        try:
            if self.session.load():
                self._run_all(tests)
        except MachineFault as fault:
            self._interrupt(fault)
        graded = self.sheet.results[: len(self.evidence)]
        charge_slips(graded, self.session.assignment.settings.output.most_slip_points)
        link_to_causes(graded)
        if self.sheet.interrupted:
            return
        if self.sheet.score < self.sheet.max_score:
            self.sheet.held = self.session.refusals()
        if self.scope.explain and any(result.slipped for result in graded):
            attempts = {test: evidence.attempts for test, evidence in self.evidence.items()}
            with contextlib.suppress(MachineFault):  # The score stands without the line.
                self._investigation.look_into_slips(graded, attempts)

    @cached_property
    def _investigation(self) -> Any:
        # Imported only now: it is a large part of the kit, and a right program needs none of it.
        from autograder.grading.investigation import Investigation

        return Investigation(self.session, self.hints)

    def _run_all(self, tests: list[GradedTest]) -> None:
        for test, result in zip(tests, self.sheet.results, strict=True):
            self.evidence[result.id] = self._score(test, result)
            if self.scope.until_failure and (result.score < result.max_score or result.slips):
                del self.sheet.results[len(self.evidence) :]
                break
        if self.evidence and self.scope.alerts:
            self.sheet.alerts = gradescope_alerts(self.session.idle_worker())

    def _score(self, test: GradedTest, result: Result) -> Evidence:
        """Run one test, and fill in its result."""
        student, run = self._run_test(test)
        failure = self._failure_in(run, result.id)
        if run.score is not None:
            result.score = run.score
        elif not failure:
            result.score = result.max_score
        result.passed = not failure and result.score >= result.max_score
        if result.visible and run.standing:
            self.sheet.leaderboard.append(run.standing)

        # Copies, since a hint makes further calls through the same student.
        log = student.log
        evidence = Evidence(list(log.attempts), failure, log.latest())
        result.said = list(log.said)
        result.notes = list(log.notes)
        result.slips = list(log.slips)
        if failure:
            if self.scope.explain:
                self._investigation.look_into(failure)
            _record_failure(failure, result)
        elif not result.passed:
            result.symptom = result.id  # part marks, with nothing to tie them to another failure

        if test.secret is None:
            result.traceable = evidence.latest is not None
        else:
            _hide_errors(result, test.secret, failed=bool(failure))
        return evidence

    def _run_test(
        self, test: GradedTest, fresh_after_exit: bool = False
    ) -> tuple[Student, TestRun]:
        student = Student(self.session)
        student.fresh_after_exit = fresh_after_exit
        run = test.run(student)
        self.session.end_cases()
        if isinstance(run.error, MachineFault):
            raise run.error
        attempt = run.error.attempt if isinstance(run.error, Failure) else None
        if attempt and attempt.after_exit and not fresh_after_exit:
            # Going on after an exit saves a process each time, but no real program has to.
            return self._run_test(test, fresh_after_exit=True)
        return student, run

    def _failure_in(self, run: TestRun, test: str) -> Failure | None:
        """Return the verdict of a test that didn't pass. One that broke goes among the faults."""
        if not run.error:
            return None
        assignment = self.session.assignment
        if failure := as_failure(run.error, test, assignment):
            return failure
        self.sheet.faults.append(f"{test}: {described(run.error, assignment)}")
        return Failure(BROKEN_TEST, "Grader error")

    def _interrupt(self, fault: MachineFault) -> None:
        self.sheet.interrupted = str(fault)
        self.sheet.faults.insert(0, f"{fault} Grade this submission again.")
        for result in self.sheet.results[len(self.evidence) :]:
            result.score = 0
            result.passed = False
            result.explanation = Explanation(NOT_GRADED)


def _record_failure(failure: Failure, result: Result) -> None:
    """Copy to a result all of a failure that can outlast the session."""
    result.explanation = failure.parts()
    result.mistake = failure.mistake
    result.symptom = failure.symptom
    result.subject = failure.subject
    result.used = failure.used
    result.case = result.case or failure.case
    result.places = list(failure.places)
    if found := failure.mismatch:
        expected, actual = shown_apart(found.expected, found.actual)
        result.mismatch = Mismatch(found.aspect, expected, actual, found.name, found.actual is None)


def _hide_errors(result: Result, secret: str, failed: bool) -> None:
    """Put the text of @hide_errors in place of all that says what went wrong."""
    result.slips = [replace(slip, explanation=Explanation(secret)) for slip in result.slips]
    if failed:
        result.explanation = Explanation(secret)
        result.said = []
        result.mistake = ""
        result.mismatch = None
        result.places = []
