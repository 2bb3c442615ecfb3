"""Explain a function that is missing, unwritten or defined with other parameters."""

import ast
import difflib

from autograder.judge.failure import Failure
from autograder.run.outcome import Outcome


def definition_fault(
    name: str, expected: dict[str, list[str]], tree: ast.Module, outcome: Outcome
) -> Failure | None:
    """For a call that went wrong: is the function's definition to blame?"""
    functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    heading = f"def {name}({', '.join(expected.get(name, ['...']))}):"
    function = functions.get(name)
    if outcome.ending == "missing":
        return _missing(name, heading, functions, expected)
    if function is None:
        return None
    theirs = [arg.arg for arg in function.args.args]
    wanted = expected.get(name, theirs)
    refused = outcome.error == "TypeError" and not outcome.frames
    if refused or (theirs != wanted and sorted(theirs) == sorted(wanted)):
        message = f"{name} has other parameters than the tests give it (line {function.lineno})."
        yours = f"def {name}({', '.join(theirs)}):"
        return Failure(
            f"{message}\n     yours | {yours}\n  expected | {heading}", "Other parameters"
        )
    if all(map(_does_nothing, function.body)):
        return Failure(f"{name} isn't written yet (line {function.lineno}).", "Not written yet")
    return None


def reachable(tree: ast.Module, name: str) -> list[str]:
    """The names that a function mentions, or those it mentions do. With no name, all functions."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    found = [name] if name else list(functions)
    for each in found:
        nodes = ast.walk(functions[each]) if each in functions else ()
        mentioned = {node.id for node in nodes if isinstance(node, ast.Name)}
        found += sorted(mentioned.intersection(functions).difference(found))
    return found


def _missing(
    name: str, heading: str, functions: dict[str, ast.FunctionDef], expected: dict[str, list[str]]
) -> Failure:
    own = {other.lower(): other for other in functions if other not in expected}
    if name in functions:
        cure = f"Its `def` on line {functions[name].lineno} must start at the left edge, "
        cure += "and no variable may have the same name."
    elif close := difflib.get_close_matches(name, own, n=1, cutoff=0.7):
        found = functions[own[close[0]]]
        cure = f"Line {found.lineno} has {found.name}. The name must be spelt exactly {name}."
    else:
        cure = f"Add one that starts: {heading}"
    return Failure(f"Your file has no function called {name}.\n{cure}", "Function missing")


def _does_nothing(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise):
        return "NotImplementedError" in ast.dump(statement)
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass)
