"""Add to a failure what the student's own file shows of its cause."""

from autograder.checks.attempt import Attempt
from autograder.explain.failure import Failure
from autograder.results.sheet import Aspect


def diagnose(failure: Failure, attempt: Attempt) -> None:
    mismatch = failure.mismatch
    if (
        failure.evidence
        and mismatch
        and mismatch.aspect is Aspect.RETURNED
        and mismatch.actual is None
    ):
        failure.message += "\nA function gives back None when it ends without reaching a `return`."
