"""Find lines that run, but can't be doing what they were written for.

To find another kind, add a function under `@diagnosis`.
"""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import islice

from autograder.course.source_index import (
    SourceIndex,
    block_nodes,
    index_of,
    line_of,
    names_bound,
    own_nodes,
)
from autograder.feedback.formatting import shortened
from autograder.feedback.none_sources import (
    FaultyLine,
    imported_packages,
    method_names,
    nones_used,
)

MAX_OTHER_LINES = 4
EXITS = ("exit", "quit", "SystemExit")
NEEDS_CALL = ("exit", "quit", "pop", "lower", "upper", "strip", "casefold", "sort", "clear", "copy")
# The methods of a string that only make new text.
TEXT_METHODS = {
    *("capitalize", "casefold", "expandtabs", "ljust", "lower", "lstrip", "removeprefix"),
    *("removesuffix", "rjust", "rstrip", "splitlines", "strip", "swapcase", "upper", "zfill"),
}
# So do these, but a thread, a path or a window has one of the same name that does something.
SHARED_TEXT_METHODS = {"center", "format", "join", "replace", "split", "title", "translate"}
# Modules that make no such objects.
PLAIN_MODULES = {"__future__", "collections", "copy", "csv", "doctest", "itertools", "json"}
PLAIN_MODULES |= {"math", "random", "re", "string", "sys", "time", "typing"}

# Each is given a node, the function that it stands in, and the file's index.
Diagnoser = Callable[[ast.AST, ast.FunctionDef, SourceIndex], str | None]
DIAGNOSERS: list[Diagnoser] = []


def diagnosis(diagnoser: Diagnoser) -> Diagnoser:
    """Register a function that returns what follows "Line 7" if a node is useless, or else None."""
    DIAGNOSERS.append(diagnoser)
    return diagnoser


def useless_lines(function: ast.FunctionDef, tree: ast.Module) -> Iterator[FaultyLine]:
    """Yield each useless line of a function, then each that uses a None."""
    index = index_of(tree)
    for node in own_nodes(function):
        for diagnoser in DIAGNOSERS:
            if fault := diagnoser(node, function, index):
                yield FaultyLine(line_of(node), f"Line {line_of(node)} {fault}")
    yield from nones_used(function, tree)


@diagnosis
def _not_called(node: ast.AST, function: ast.FunctionDef, index: SourceIndex) -> str | None:
    """Find a function's name where only its result makes sense."""
    match _value_needed_by(node):
        case ast.Attribute(attr=name) if name in NEEDS_CALL:
            is_function = not _sets_attribute(index, name)
        case ast.Name(name) if name in ("exit", "quit") or name in index.functions:
            is_function = not index.bindings(name, function)
        case _:
            return None
    if not is_function or _keeps_to_call(node, function):
        return None
    return f"names `{shortened(name)}` without round brackets after it, so it isn't called."


@diagnosis
def _value_not_used(node: ast.AST, function: ast.FunctionDef, index: SourceIndex) -> str | None:
    match node:
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):
            return "compares with ==, and does nothing with the answer. To assign, write one =."
        case ast.Expr(ast.BinOp()):
            return "works out a value, and does nothing with it."
    return None


@diagnosis
def _copy_not_kept(node: ast.AST, function: ast.FunctionDef, index: SourceIndex) -> str | None:
    """Find the function's first line like `text.upper()`, and name the others with it."""
    name = _copy_thrown_away(node, index)
    if not name:
        return None
    alike = (each for each in own_nodes(function) if _copy_thrown_away(each, index))
    if node is not next(alike):
        return None
    fault = f"doesn't keep what {name}() gives back. The original stays as it was."
    others = [f"line {line_of(other)}" for other in islice(alike, MAX_OTHER_LINES)]
    if others:
        fault += f" The same goes for {' and '.join(others)}."
    return fault


@diagnosis
def _always_true(node: ast.AST, function: ast.FunctionDef, index: SourceIndex) -> str | None:
    """Find `x == 1 or 2`, and `x != 1 or x != 2`."""
    if not isinstance(node, ast.BoolOp) or not isinstance(node.op, ast.Or):
        return None
    match node.values:
        case [ast.Compare(), *_, ast.Constant(value)] if value:
            return (
                f"has `or {shortened(repr(value))}`, which is always true. "
                "Each side of an `or` must be a whole comparison."
            )
        case [
            ast.Compare(ast.Name(name), [ast.NotEq()], [ast.Constant(value)]),
            ast.Compare(ast.Name(other_name), [ast.NotEq()], [ast.Constant(other_value)]),
        ] if name == other_name and value != other_value:
            return (
                "is always true, since any value differs from one of the two. `and` asks for both."
            )
    return None


@diagnosis
def _exit_caught(node: ast.AST, function: ast.FunctionDef, index: SourceIndex) -> str | None:
    match node:
        case ast.Try(body, [*_, ast.ExceptHandler(None, body=handler)]) if _exits(body):
            if not _exits(handler) and not isinstance(handler[-1], ast.Raise):
                return "starts a `try` whose bare `except:` catches exit() too, and carries on."
    return None


@diagnosis
def _f_missing(node: ast.AST, function: ast.FunctionDef, index: SourceIndex) -> str | None:
    match node:
        case ast.Call(ast.Name("print" | "input"), [ast.Constant(str(text)), *_]):
            for name in re.findall(r"\{(\w+)\}", text):
                if index.bindings(name, function):
                    return f"has no f before its quotes, so {{{name}}} isn't filled in."
    return None


def _value_needed_by(node: ast.AST) -> ast.expr | None:
    """Return the part of a node that can't sensibly be a function, if it has one."""
    match node:
        case ast.Return(ast.Name()):  # a function may be meant to return another
            return None
        case ast.Expr() | ast.Return() | ast.FormattedValue() | ast.Assign():
            return node.value
        case ast.If() | ast.While():
            return node.test
        case ast.Compare():
            return node.left
    return None


def _keeps_to_call(statement: ast.AST, function: ast.FunctionDef) -> bool:
    """Return whether a statement sets a variable that is called, or passed as a `key` is."""
    if not isinstance(statement, ast.Assign):
        return False
    variables = names_bound(statement.targets)
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Name(name)) | ast.keyword(value=ast.Name(name)) if name in variables:
                return True
    return False


def _sets_attribute(index: SourceIndex, name: str) -> bool:
    attributes = [node for node in index.nodes if isinstance(node, ast.Attribute)]
    return any(node.attr == name and isinstance(node.ctx, ast.Store) for node in attributes)


def _copy_thrown_away(statement: ast.AST, index: SourceIndex) -> str:
    """Return the name of what a statement calls, if that only makes a copy which nothing keeps."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("sorted"))) if not index.bindings("sorted"):
            return "sorted"
        case ast.Expr(ast.Call(ast.Attribute(attr=name))):
            is_of_text = name in TEXT_METHODS
            if name in SHARED_TEXT_METHODS:
                is_of_text = imported_packages(index) <= PLAIN_MODULES
            if is_of_text and name not in method_names(index):
                return name
    return ""


def _exits(block: list[ast.stmt]) -> bool:
    for node in block_nodes(block):
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) if name in EXITS:
                return True
    return False
