"""Find where a None comes from, when the source leaves no doubt."""

import ast
from collections.abc import Iterator

from autograder.explain.scopes import bindings, line_of, own_nodes, top_functions

IN_PLACE = ("sort", "append", "reverse", "extend", "insert", "remove", "clear", "shuffle")


def gives_none(value: ast.AST | None, tree: ast.Module) -> str:
    """For a call whose result is always None, why that is."""
    match value:
        case ast.Call(ast.Attribute(attr=name)) if name in IN_PLACE:
            if not any(getattr(node, "name", "") == name for node in ast.walk(tree)):
                return f"{name}() changes its list in place, and gives back None"
        case ast.Call(ast.Name("print")) if not bindings(tree, "print"):
            return "print() shows a value, and gives back None"
        case ast.Call(ast.Name(name)) if name in top_functions(tree):
            if returns_nothing(top_functions(tree)[name]) and len(bindings(tree, name)) == 1:
                return f"{name} has no `return` with a value, so it gives back None"
    return ""


def returns_nothing(function: ast.FunctionDef) -> bool:
    gives = ast.Return | ast.Yield | ast.YieldFrom
    values = [n for n in own_nodes(function) if isinstance(n, gives) and n.value]
    return not (values or function.decorator_list or isinstance(function.body[-1], ast.Raise))


def none_in(value: ast.AST, scope: ast.AST, tree: ast.Module, line: int) -> str:
    """For a value used on this line: a sentence on why it is None, or "" if it may not be."""
    if isinstance(value, ast.Name):
        earlier = [node for node in bindings(scope, value.id) if line_of(node) < line]
        for node in own_nodes(scope) if earlier else ():
            is_last = isinstance(node, ast.Assign) and earlier[-1] in node.targets
            if is_last and (why := gives_none(getattr(node, "value", None), tree)):
                return f"Line {line_of(node)} sets {value.id} to None: {why}."
    why = gives_none(value, tree)
    return why and f"On line {line}, {why}."


def why_returned_none(function: ast.FunctionDef, tree: ast.Module) -> str:
    returns = [node for node in own_nodes(function) if isinstance(node, ast.Return)]
    found = (none_in(node.value, function, tree, node.lineno) for node in returns if node.value)
    return next(filter(None, found), "")


def nones_used(function: ast.FunctionDef, tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Lines that keep, compare or pass on the result of a call that has none."""
    for node in own_nodes(function):
        if isinstance(node, ast.Assign | ast.Compare | ast.Call | ast.If | ast.FormattedValue):
            for value in ast.iter_child_nodes(node):
                if why := gives_none(value, tree):
                    yield line_of(value), f"Line {line_of(value)} uses a result, but {why}."
