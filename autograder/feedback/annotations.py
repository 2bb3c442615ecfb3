"""Find type hints that crash before Python 3.14, which is the first not to work them out."""

import ast
import builtins
from collections.abc import Iterator

from autograder.feedback.scopes import Function, bindings, bound_name, line_of, own_nodes

CONTAINERS = ("list", "tuple", "set", "dict")
SIMPLE = ("int", "str", "bool", "float")


def are_postponed(tree: ast.Module) -> bool:
    """Whether the file has `from __future__ import annotations`."""
    futures = [n for n in tree.body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
    return any(alias.name == "annotations" for node in futures for alias in node.names)


def hints_in(node: ast.AST) -> list[ast.expr]:
    """Those of one `def` line or annotated assignment."""
    if isinstance(node, Function):
        given = [arg.annotation for arg in ast.walk(node.args) if isinstance(arg, ast.arg)]
        return list(filter(None, [*given, node.returns]))
    return [node.annotation] if isinstance(node, ast.AnnAssign) else []


def faulty_hints(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """The line of each that is worked out as the file loads, and what is wrong with it."""
    nodes = list(own_nodes(tree))
    for scope in [tree, *(node for node in nodes if isinstance(node, ast.ClassDef))]:
        for node in own_nodes(scope):
            for part in (part for hint in hints_in(node) for part in ast.walk(hint)):
                if fault := misspelling(part) or _undefined(part, node, scope, tree):
                    yield line_of(part), fault


def misspelling(part: ast.AST) -> str:
    """For a part of a hint that raises TypeError."""
    match part:
        case ast.Call(ast.Name(name), [ast.Name(inner), *_]) if name in CONTAINERS:
            if inner in CONTAINERS + SIMPLE:
                return f"has round brackets after `{name}`, where square ones belong"
        case ast.Subscript(ast.Name(name)) if name in SIMPLE:
            return f"has square brackets after `{name}`"
        case ast.BinOp(left, ast.BitOr(), right):
            for text, other in [(left, right), (right, left)]:
                plain = isinstance(other, ast.Constant) or getattr(other, "id", "") in SIMPLE
                if isinstance(text, ast.Constant) and isinstance(text.value, str) and plain:
                    return "joins text in quotes to something else with |"
    return ""


def _undefined(part: ast.AST, user: ast.AST, scope: ast.AST, tree: ast.Module) -> str:
    if not isinstance(part, ast.Name) or hasattr(builtins, part.id) or bindings(tree, "*"):
        return ""
    generic = [p for owner in (user, scope) for p in getattr(owner, "type_params", [])]
    if part.id in map(bound_name, generic):
        return ""
    unrun = [
        inner
        for node in tree.body
        if isinstance(node, ast.If)
        and getattr(node.test, "attr", getattr(node.test, "id", "")) == "TYPE_CHECKING"
        for statement in node.body
        for inner in ast.walk(statement)
    ]
    found = [n for n in bindings(tree, part.id) + bindings(scope, part.id) if n not in unrun]
    if any(getattr(node, "end_lineno", 0) < line_of(user) for node in found):
        return ""
    return f"uses `{part.id}`, which isn't defined" + (" yet" if found else "")
