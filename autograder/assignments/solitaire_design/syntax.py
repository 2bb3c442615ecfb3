"""Small questions about a syntax tree."""

import ast
from collections.abc import Iterable, Iterator
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

SCOPES = (ast.FunctionDef, ast.ClassDef)


def grouped(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    groups: dict[Key, list[Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all inside them, in order, without entering a `def` or a `class`."""
    stack = list(nodes)[::-1]
    while stack:
        yield (node := stack.pop())
        if not isinstance(node, SCOPES):
            stack += list(ast.iter_child_nodes(node))[::-1]


def names_read(nodes: Iterable[ast.AST]) -> list[ast.Name]:
    return [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]


def names_bound(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):
            names.add(name)
    return names


def text_of(statement: ast.stmt) -> str:
    """What it says, if it is only a text in quotes."""
    match statement:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return text
    return ""


def head(value: ast.AST | None) -> str:
    """The name that it is or calls, or `None`. Empty for anything else."""
    match value:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Call(func=ast.Name() | ast.Attribute() as function):
            return head(function)
        case ast.Constant(value=None):
            return "None"
    return ""


def is_unwritten(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Raise) and head(statement.exc).startswith("NotImplemented")
