"""Find out which planted bugs a test file catches.

The tests run beside the reference, so nothing that they print or raise may reach a message.
"""

import builtins
import contextlib
import random
from collections.abc import Iterator
from dataclasses import replace

from autograder.course.assignment import Assignment
from autograder.course.mutants import Bug
from autograder.course.planted_bugs import Site, instructors_tests, reference_programs
from autograder.feedback.failure import Failure
from autograder.ordinary.pytest_run import COLLECTION
from autograder.ordinary.reports import Error
from autograder.ordinary.student_tests.run import Failed, ScriptRunner, TimeLimits
from autograder.ordinary.student_tests.script import TestScript
from autograder.ordinary.student_tests.twins import bare, pair_of
from autograder.student.session import Session
from autograder.submission.submission import Submission

NO_TESTS = "{} has no tests yet. Write a function whose name starts with test_, with an assert."
FAILS = "{} fails on a correct program. Your tests earn nothing until all of them pass on it."
READS_THE_CODE = (
    "{} passes on one correct program and fails on another, so your tests earn nothing.\n"
    "Test only what the code does, and not how it is written or how long it takes."
)
WRONG_EXPECTATION = "Check what it expects against the assignment."
PATIENCE = 10  # times the usual limits, once a test has run out of time on a correct program
ONLY_ASKED_FOR = "A correct program has only the names that the assignment asks for."


class MutationTester:
    """One test file that has passed on the reference. Making it raises Failure if it doesn't."""

    def __init__(self, session: Session, script: TestScript) -> None:
        self.script = script
        self._runner = ScriptRunner(session, script)
        self._sources = reference_programs(session.assignment)
        self._bare = {file: bare(source) for file, source in self._sources.items()}
        self._secret = instructors_tests(session.assignment)  # no such sandbox has it
        baseline = self._runner.baseline(self._bare)
        if isinstance(baseline, Failed):
            raise self._fails_on_the_reference(baseline)
        expect_tests(script, baseline)
        self._time_limits = baseline

    def catches(self, site: Site, bug: Bug) -> bool:
        """Return whether the tests fail on a bug. Raises Failure if they fail on its twin."""
        chance = random.Random(f"{self._secret} {site.file} {site.line} {site.number}")
        pair = pair_of(self._sources[site.file], bug.source, chance)
        if not pair:
            return False
        # In either order and with the same limits, so that neither tells a test which it has.
        order = chance.sample(pair, 2)
        failures = self._failures(site.file, order, self._time_limits)
        if (failed := failures[pair.twin]) and failed.report.outcome.ending.is_limit:
            longer = {key: PATIENCE * seconds for key, seconds in self._time_limits.items()}
            failures = self._failures(site.file, order, longer)
        if failed := failures[pair.twin]:
            message = READS_THE_CODE.format(place_of(failed, self.script))
            raise Failure(message, "Test depends on how the code is written")
        return failures[pair.mutant] is not None

    def _failures(
        self, file: str, sources: list[str], limits: TimeLimits
    ) -> dict[str, Failed | None]:
        """Return the first test that fails beside each version of one file."""
        run = self._runner.first_failure
        return {source: run(self._bare | {file: source}, limits) for source in sources}

    def _fails_on_the_reference(self, failed: Failed) -> Failure:
        failure = Failure(FAILS.format(place_of(failed, self.script)), "Test fails correct code")
        error = failed.report.error or Error()
        if line := _line_of(failed, self.script):
            failure.details.append(f"    {self.script.code_at(line)}")
        if failed.report.outcome.ending.is_limit:
            failure.advise("It went past a limit on time, memory or printing.")
        elif error.is_assertion:
            failure.advise(WRONG_EXPECTATION)
        elif error.type.endswith("Error") and error.type in vars(builtins):
            failure.advise(f"It stopped with {error.type}.")
            if error.type in ("ImportError", "AttributeError", "NameError"):
                failure.advise(ONLY_ASKED_FOR)
        return failure


@contextlib.contextmanager
def mutation_tester(assignment: Assignment, submission: Submission) -> Iterator[MutationTester]:
    """Yield a tester for a submission's test file, which gets half of `total_seconds`.

    It has its own worker, so that no test can leave the reference for their program to print.
    """
    settings = assignment.settings
    limits = replace(settings.limits, total_seconds=settings.limits.total_seconds / 2)
    assignment = replace(assignment, settings=replace(settings, limits=limits))
    script = script_of(assignment, submission)
    with Session(assignment, submission) as session:
        if not session.workers:
            session.load()  # which raises the machine's fault
        yield MutationTester(session, script)


def script_of(assignment: Assignment, submission: Submission) -> TestScript:
    """Return a submission's test file. Raises Failure if it is missing or can't be read."""
    name = assignment.settings.student_tests
    if name in submission.missing:
        raise Failure(f"{name} is missing. Hand it in with your program.", "No tests")
    return TestScript(name, submission.source(name))


def expect_tests(script: TestScript, baseline: TimeLimits) -> None:
    """Raise Failure if a file that has passed did so by testing nothing."""
    if list(baseline) == [COLLECTION] and not script.runs_asserts:
        raise Failure(NO_TESTS.format(script.name), "No tests")


def place_of(failed: Failed, script: TestScript) -> str:
    """Return the name and the line of a test that failed."""
    return script.place(_line_of(failed, script))


def _line_of(failed: Failed, script: TestScript) -> int:
    error = failed.report.error
    line = error.line if error and error.file == script.name else 0
    return script.line_for(failed.function, line)
