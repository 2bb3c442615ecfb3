"""Find type hints that crash before Python 3.14, which is the first not to work them out."""

import ast
import builtins
from collections.abc import Iterator

from autograder.course.source_index import Function, SourceIndex, line_of, names_bound, own_nodes

CONTAINERS = ("list", "tuple", "set", "dict")
SIMPLE_TYPES = ("int", "str", "bool", "float")


def postpones_hints(index: SourceIndex) -> bool:
    """Return whether the file has `from __future__ import annotations`."""
    return any(each.dotted_name == "__future__.annotations" for each in index.imports)


def hint_nodes(node: ast.AST) -> list[ast.AST]:
    """Return every node in the type hints of one `def` line or annotated assignment."""
    if isinstance(node, Function):
        hints = [arg.annotation for arg in ast.walk(node.args) if isinstance(arg, ast.arg)]
        hints.append(node.returns)
    elif isinstance(node, ast.AnnAssign):
        hints = [node.annotation]
    else:
        return []
    return [part for hint in hints if hint for part in ast.walk(hint)]


def faulty_hints(index: SourceIndex) -> Iterator[tuple[int, str]]:
    """Yield the line of each hint that would crash as the file loads, and what is wrong with it."""
    classes = [node for node in own_nodes(index.tree) if isinstance(node, ast.ClassDef)]
    for scope in [index.tree, *classes]:
        for statement in own_nodes(scope):
            for part in hint_nodes(statement):
                fault = malformed_hint(part) or _undefined_name(part, statement, scope, index)
                if fault:
                    yield line_of(part), fault


def malformed_hint(part: ast.AST) -> str:
    """Return why a part of a hint raises TypeError, or "" if it doesn't."""
    match part:
        case ast.Call(ast.Name(name), [ast.Name(inner), *_]) if name in CONTAINERS:
            if inner in CONTAINERS + SIMPLE_TYPES:
                return f"has round brackets after `{name}`, where square ones belong"
        case ast.Subscript(ast.Name(name)) if name in SIMPLE_TYPES:
            return f"has square brackets after `{name}`"
        case ast.BinOp(ast.Constant(str()), ast.BitOr(), other) | ast.BinOp(
            other, ast.BitOr(), ast.Constant(str())
        ):
            if isinstance(other, ast.Constant) or ast.unparse(other) in SIMPLE_TYPES:
                return "joins text in quotes to something else with |"
    return ""


def _undefined_name(part: ast.AST, statement: ast.AST, scope: ast.AST, index: SourceIndex) -> str:
    """Return the fault if a part of a statement's hint is a name that has no value by then."""
    if not isinstance(part, ast.Name) or hasattr(builtins, part.id) or index.bindings("*"):
        return ""
    type_parameters = getattr(statement, "type_params", []) + getattr(scope, "type_params", [])
    if part.id in names_bound(type_parameters):
        return ""
    bindings = index.bindings(part.id) + index.bindings(part.id, scope)
    if not bindings:
        return f"uses `{part.id}`, which isn't defined"
    if all(getattr(node, "end_lineno", 0) >= line_of(statement) for node in bindings):
        return f"uses `{part.id}`, which isn't defined yet"
    return ""
