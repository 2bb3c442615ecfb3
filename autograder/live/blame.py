"""Make a Failure that is about one step of a test."""

from autograder.checks.attempt import Attempt
from autograder.explain.failure import Failure
from autograder.explain.signatures import definition_fault
from autograder.live.steps import FunctionCall, Operation
from autograder.results.sheet import Aspect, Mismatch
from autograder.run.inside.protocol import Ending


def accident(attempt: Attempt) -> Failure:
    """The step didn't come to its proper end."""
    mismatch = Mismatch(Aspect.ENDING, Ending.RETURNED, attempt.ending)
    outcome, failure = attempt.outcome, attempt.accident(attempt.what)
    is_import = isinstance(attempt, Operation) and attempt.action == "import"
    if is_import and outcome.column and outcome.frames:
        from autograder.explain.syntax import explain_syntax

        problem = explain_syntax(outcome, attempt.student.exam.submission)
        failure = Failure(str(problem), problem.mistake, failure.symptom)
        failure.places = list(problem.places)
    return blamed(failure, attempt, mismatch)


def blamed(failure: Failure, attempt: Attempt, mismatch: Mismatch | None = None) -> Failure:
    student = attempt.student
    if isinstance(attempt, FunctionCall):
        functions = student.assignment.functions
        if fault := definition_fault(attempt.subject, functions, student.tree, attempt.outcome):
            fault.subject, fault.attempt, fault.mismatch = attempt.subject, attempt, mismatch
            return fault
    failure.subject, failure.attempt, failure.mismatch = attempt.subject, attempt, mismatch
    failure.evidence = None if attempt.ending.is_limit else attempt
    return failure
