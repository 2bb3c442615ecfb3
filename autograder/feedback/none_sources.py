"""Find where a None comes from, when the source leaves no doubt."""

import ast
import sys
from collections.abc import Iterator

from autograder.feedback.scopes import bindings, line_of, own_nodes, top_functions

IN_PLACE = ("sort", "append", "reverse", "extend", "insert", "remove", "clear", "shuffle")
# Not `return`, which is no mistake in a function that should give None.
USERS = (
    *(ast.Assign, ast.Compare, ast.Call, ast.If, ast.For, ast.FormattedValue),
    *(ast.Subscript, ast.Attribute, ast.BinOp),
)


def nones_used(
    scope: ast.AST, tree: ast.Module, users: tuple[type, ...] = USERS
) -> Iterator[tuple[int, str]]:
    """Each line that uses the result of a call that has none, and a sentence on it."""
    for node in own_nodes(scope):
        for value in ast.iter_child_nodes(node) if isinstance(node, users) else ():
            if why := _gives_none(value, tree):
                line = line_of(value)
                match node:
                    case ast.Assign([ast.Name(name)]):
                        yield line, f"Line {line} sets {name} to None: {why}."
                    case _:
                        yield line, f"Line {line} uses a result, but {why}."


def _gives_none(value: ast.AST, tree: ast.Module) -> str:
    """For a call whose result is always None, why that is."""
    match value:
        case ast.Call(ast.Attribute(attr=name)) if name in IN_PLACE:
            if not any(_may_define(node, name) for node in ast.walk(tree)):
                return f"{name}() changes its list in place, and gives back None"
        case ast.Call(ast.Name("print")) if not bindings(tree, "print"):
            return "print() shows a value, and gives back None"
        case ast.Call(ast.Name(name)) if name in top_functions(tree):
            if _returns_nothing(top_functions(tree)[name]) and len(bindings(tree, name)) == 1:
                return f"{name} has no `return` with a value, so it gives back None"
    return ""


def _may_define(node: ast.AST, method: str) -> bool:
    """A class of the student's, or another module such as numpy, may have one that differs."""
    match node:
        case ast.Import(aliases):
            return any(a.name.partition(".")[0] not in sys.stdlib_module_names for a in aliases)
        case ast.ImportFrom(module):
            return (module or "").partition(".")[0] not in sys.stdlib_module_names
    return isinstance(node, ast.FunctionDef) and node.name == method and node.col_offset > 0


def _returns_nothing(function: ast.FunctionDef) -> bool:
    gives = ast.Return | ast.Yield | ast.YieldFrom
    values = [n for n in own_nodes(function) if isinstance(n, gives) and n.value]
    return not (values or function.decorator_list or isinstance(function.body[-1], ast.Raise))
