"""Find where a None comes from, when the source leaves no doubt."""

import ast
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from autograder.course.source_index import SourceIndex, index_of, line_of, own_nodes

IN_PLACE_METHODS = ("sort", "append", "reverse", "extend", "insert", "remove", "clear", "shuffle")
# The nodes that use a value. Not `return`, which is no mistake in a function that gives None.
VALUE_USERS = (
    ast.Assign,
    ast.Attribute,
    ast.BinOp,
    ast.Call,
    ast.Compare,
    ast.For,
    ast.FormattedValue,
    ast.If,
    ast.Subscript,
)


class FaultyLine(NamedTuple):
    """A line, and a sentence on it for the student."""

    line: int
    sentence: str


def nones_used(
    scope: ast.AST, tree: ast.Module, users: tuple[type, ...] = VALUE_USERS
) -> Iterator[FaultyLine]:
    """Yield each line of a scope where one of `users` takes the result of a call that has none."""
    index = index_of(tree)
    for node in own_nodes(scope):
        if not isinstance(node, users):
            continue
        for value in ast.iter_child_nodes(node):
            why = _why_none(value, index)
            if not why:
                continue
            line = line_of(value)
            match node:
                case ast.Assign([ast.Name(name)]):
                    yield FaultyLine(line, f"Line {line} sets {name} to None: {why}.")
                case _:
                    yield FaultyLine(line, f"Line {line} uses a result, but {why}.")


@lru_cache(maxsize=4)  # asked for at each call in a file
def method_names(index: SourceIndex) -> set[str]:
    """Return the name of each indented `def` in the file, which may be a method."""
    functions = [node for node in index.nodes if isinstance(node, ast.FunctionDef)]
    return {function.name for function in functions if function.col_offset > 0}


def imported_packages(index: SourceIndex) -> set[str]:
    """Return the top-level name of each module that the file imports."""
    return {each.dotted_name.partition(".")[0] for each in index.imports}


def _why_none(value: ast.AST, index: SourceIndex) -> str:
    """Return why a call's result is always None, or "" if it may not be."""
    match value:
        case ast.Call(ast.Attribute(attr=name)) if name in IN_PLACE_METHODS:
            # A class of the student's, or a package such as numpy, may have one that differs.
            only_stdlib = imported_packages(index) <= sys.stdlib_module_names
            if only_stdlib and name not in method_names(index):
                return f"{name}() changes its list in place, and gives back None"
        case ast.Call(ast.Name("print")) if not index.bindings("print"):
            return "print() shows a value, and gives back None"
        case ast.Call(ast.Name(name)) if name in index.functions:
            if len(index.bindings(name)) == 1 and _returns_nothing(index.functions[name]):
                return f"{name} has no `return` with a value, so it gives back None"
    return ""


def _returns_nothing(function: ast.FunctionDef) -> bool:
    if function.decorator_list or isinstance(function.body[-1], ast.Raise):
        return False
    for node in own_nodes(function):
        if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) and node.value:
            return False
    return True
