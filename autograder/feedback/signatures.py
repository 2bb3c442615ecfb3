"""Explain a function that is missing, unwritten or defined with other parameters."""

import ast
import copy
import difflib
import re
from collections.abc import Mapping

from autograder.feedback.failure import Failure
from autograder.feedback.scopes import bindings, line_of, top_functions
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome


def definition_fault(
    name: str,
    expected: Mapping[str, list[str] | ast.FunctionDef],
    tree: ast.Module,
    outcome: Outcome,
) -> Failure | None:
    """For a call that went wrong: is the function's definition to blame?

    `expected` has the template's functions, or just the names of their parameters.
    """
    model = expected.get(name, ["..."])
    heading = _heading(model) if isinstance(model, ast.AST) else f"def {name}({', '.join(model)}):"
    if outcome.ending == Ending.MISSING:
        return _missing(name, heading, tree, expected)
    function = top_functions(tree).get(name)
    if function is None:
        return None
    theirs = _names(function)
    wanted = _names(expected[name]) if name in expected else theirs
    refused = outcome.error == "TypeError" and not outcome.frames and f"{name}(" in outcome.detail
    if refused or (theirs != wanted and sorted(theirs) == sorted(wanted)):
        message = f"{name} has other parameters than the tests give it (line {function.lineno})."
        return Failure(f"{message}\n{both_headings(function, heading)}", "Other parameters")
    if is_unwritten(function):
        message = f"{name} isn't written yet (line {function.lineno})."
        if earlier := [node for node in bindings(tree, name) if line_of(node) < function.lineno]:
            message = (
                f"Line {line_of(earlier[0])} defines {name}, but line {function.lineno} defines it "
                "again with nothing in it, and the later one counts. Delete that one."
            )
        return Failure(message, "Not written yet")
    return None


def is_unwritten(function: ast.FunctionDef) -> bool:
    return all(map(_does_nothing, function.body))


def is_placeholder(function: ast.FunctionDef, source: str) -> bool:
    """For a template's function: whether any of it is left for the student to write."""
    text = "\n".join(source.split("\n")[function.lineno - 1 : function.end_lineno])
    code = [statement for statement in function.body if not _does_nothing(statement)]
    is_trivial = all(isinstance(getattr(each, "value", None), ast.Constant) for each in code)
    return is_trivial or bool(re.search(r"(?i)NotImplementedError|todo|your code|\bpass\n", text))


def both_headings(function: ast.FunctionDef, model: ast.FunctionDef | str) -> str:
    expected = model if isinstance(model, str) else _heading(model)
    return f"     yours | {_heading(function)}\n  expected | {expected}"


def _names(function: list[str] | ast.FunctionDef) -> list[str]:
    return function if isinstance(function, list) else [arg.arg for arg in function.args.args]


def _heading(function: ast.FunctionDef) -> str:
    """Its `def` line, with default values but without type hints."""
    parameters = copy.deepcopy(function.args)
    for node in ast.walk(parameters):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"def {function.name}({ast.unparse(parameters)}):"


def reachable(tree: ast.Module, name: str) -> list[str]:
    """The names that a function mentions, or those it mentions do. With no name, all functions."""
    functions = top_functions(tree)
    found = [name] if name else list(functions)
    for each in found:
        nodes = ast.walk(functions[each]) if each in functions else ()
        mentioned = {node.id for node in nodes if isinstance(node, ast.Name)}
        found += sorted(mentioned.intersection(functions).difference(found))
    return found


def _missing(name: str, heading: str, tree: ast.Module, expected: Mapping[str, object]) -> Failure:
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    own = {other.lower(): other for other in functions if other not in expected}
    variables = [node for node in bindings(tree, name) if isinstance(node, ast.Name)]
    if name in functions and functions[name].col_offset:
        cure = f"Its `def` on line {functions[name].lineno} must start at the left edge."
    elif variables:
        cure = f"Line {line_of(variables[-1])} uses that name for a variable. Rename the variable."
    elif close := difflib.get_close_matches(name, own, n=1, cutoff=0.7):
        found = functions[own[close[0]]]
        cure = f"Line {found.lineno} has {found.name}. "
        cure += f"If that is the one, its name must be spelt exactly {name}."
    else:
        cure = f"Add one that starts: {heading}"
    return Failure(f"Your file has no function called {name}.\n{cure}", "Function missing")


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise):
        return "NotImplementedError" in ast.dump(statement)
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass)
