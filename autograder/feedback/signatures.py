"""Explain a function that is missing, unwritten or defined with other parameters."""

import ast
import copy
import difflib
import re
from collections.abc import Mapping

from autograder.course.source_index import SourceIndex, index_of, line_of
from autograder.feedback.failure import Failure
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome

Signature = ast.FunctionDef | list[str]  # a function, or just the names of its parameters
LEFT_TO_DO = re.compile(r"NotImplementedError|todo|your code|\bpass\n", re.IGNORECASE)


def definition_fault(
    name: str, expected: Mapping[str, Signature], tree: ast.Module, outcome: Outcome
) -> Failure | None:
    """Return a failure if a call went wrong because of how its function is defined.

    `expected` has the template's functions, by name.
    """
    index = index_of(tree)
    heading = _heading(name, expected.get(name, ["..."]))
    if outcome.ending is Ending.MISSING:
        failure = Failure(f"Your file has no function called {name}.", "Function missing")
        failure.advise(_why_missing(name, index, expected) or f"Add one that starts: {heading}")
        return failure
    function = index.functions.get(name)
    if function is None:
        return None
    if _refused_arguments(name, outcome) or _is_reordered(function, expected.get(name, function)):
        headline = f"{name} has other parameters than the tests give it (line {function.lineno})."
        failure = Failure(headline, "Other parameters")
        failure.details.append(both_headings(function, expected.get(name, ["..."])))
        return failure
    if is_unwritten(function):
        return Failure(_why_unwritten(function, index), "Not written yet")
    return None


def is_unwritten(function: ast.FunctionDef) -> bool:
    """Return whether a function holds only a docstring, `pass` or NotImplementedError."""
    return all(map(_does_nothing, function.body))


def is_placeholder(function: ast.FunctionDef, source: str) -> bool:
    """Return whether any of a template's function is left for the student to write."""
    text = "\n".join(source.split("\n")[function.lineno - 1 : function.end_lineno])
    if LEFT_TO_DO.search(text):
        return True
    code = [statement for statement in function.body if not _does_nothing(statement)]
    return all(isinstance(getattr(statement, "value", None), ast.Constant) for statement in code)


def both_headings(function: ast.FunctionDef, expected: Signature) -> str:
    """Return the student's `def` line above the expected one."""
    name = function.name
    return f"     yours | {_heading(name, function)}\n  expected | {_heading(name, expected)}"


def _heading(name: str, signature: Signature) -> str:
    """Return a `def` line, with default values but without type hints."""
    if isinstance(signature, list):
        return f"def {name}({', '.join(signature)}):"
    parameters = copy.deepcopy(signature.args)
    for node in ast.walk(parameters):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"def {name}({ast.unparse(parameters)}):"


def _refused_arguments(name: str, outcome: Outcome) -> bool:
    """Return whether the call crashed before the function's first line ran."""
    return outcome.error == "TypeError" and not outcome.frames and f"{name}(" in outcome.detail


def _is_reordered(function: ast.FunctionDef, expected: Signature) -> bool:
    """Return whether a function has the expected parameters in another order."""
    actual_names = _parameter_names(function)
    expected_names = _parameter_names(expected)
    return actual_names != expected_names and sorted(actual_names) == sorted(expected_names)


def _parameter_names(signature: Signature) -> list[str]:
    if isinstance(signature, list):
        return signature
    return [parameter.arg for parameter in signature.args.args]


def _why_unwritten(function: ast.FunctionDef, index: SourceIndex) -> str:
    name = function.name
    first_line = line_of(index.bindings(name)[0])
    if first_line < function.lineno:
        return (
            f"Line {first_line} defines {name}, but line {function.lineno} defines it "
            "again with nothing in it, and the later one counts. Delete that one."
        )
    return f"{name} isn't written yet (line {function.lineno})."


def _why_missing(name: str, index: SourceIndex, expected: Mapping[str, Signature]) -> str:
    """Return what became of a function that the student seems to have written, or ""."""
    functions = {node.name: node for node in index.nodes if isinstance(node, ast.FunctionDef)}
    if name in functions and functions[name].col_offset:
        return f"Its `def` on line {functions[name].lineno} must start at the left edge."
    variables = [node for node in index.bindings(name) if isinstance(node, ast.Name)]
    if variables:
        return f"Line {variables[-1].lineno} uses that name for a variable. Rename the variable."
    own = {other.lower(): node for other, node in functions.items() if other not in expected}
    if close := difflib.get_close_matches(name, own, n=1, cutoff=0.7):
        similar = own[close[0]]
        return (
            f"Line {similar.lineno} has {similar.name}. "
            f"If that is the one, its name must be spelt exactly {name}."
        )
    return ""


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise():
            return "NotImplementedError" in ast.dump(statement)
    return False
