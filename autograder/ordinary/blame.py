"""Make a Failure that is about one step of a test."""

import ast

from autograder.feedback.failure import Failure
from autograder.feedback.signatures import definition_fault
from autograder.ordinary.steps import FunctionCall, Operation, is_construction
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.student.attempt import Attempt


def accident(attempt: Attempt) -> Failure:
    """The step didn't come to its proper end."""
    mismatch = Mismatch(Aspect.ENDING, Ending.RETURNED, attempt.ending)
    outcome, failure = attempt.outcome, attempt.accident(attempt.what)
    is_import = isinstance(attempt, Operation) and attempt.action == "import"
    if is_import and outcome.column and outcome.frames:
        from autograder.feedback.syntax import explain_syntax

        problem = explain_syntax(outcome, attempt.student.session.submission)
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
    if isinstance(attempt, Operation):
        _tell_methods_apart(failure, attempt)
    return failure


def _tell_methods_apart(failure: Failure, attempt: Operation) -> None:
    """Failures are grouped by functions' names, so one that classes share gets its class's too."""
    submission = attempt.student.session.submission
    files = [file for file in submission.files if file.endswith(".py")]
    tops = [(file, node) for file in files for node in submission.tree_of(file).body]
    classes = [(file, node) for file, node in tops if isinstance(node, ast.ClassDef)]
    members = [*(node for _, node in tops), *(part for _, node in classes for part in node.body)]
    namesakes = [n for n in members if isinstance(n, ast.FunctionDef) and n.name == attempt.subject]
    if attempt.owner and len(classes if is_construction(attempt) else namesakes) > 1:
        failure.subject = f"{attempt.owner}.{attempt.subject}"
    steps = [step for step in attempt.student.attempts if isinstance(step, Operation)]
    # Nearly every test makes an object, so that counts only if it went wrong there.
    steps = [step for step in steps if step.owner and not is_construction(step)]
    used = {f"{step.owner}.{step.subject}" for step in steps}
    for frame in attempt.outcome.frames:
        for file, node in classes:
            if file == frame.file and node.lineno <= frame.line <= (node.end_lineno or 0):
                used.add(f"{node.name}.{frame.function}")
    failure.used = [*failure.used, *sorted(used)]
