"""Flaws for `racko-kit audit` to plant in a design, whose stubs have no behaviour to break."""

import ast
from collections.abc import Iterator

from autograder.api import Bug

from .design import Design, Function


def plant_bugs(source: str) -> Iterator[Bug]:
    """Yield the design with one flaw at a time."""
    design = Design(ast.parse(source), source)
    for function in design.definitions:
        for node, new in _edits(design, function, source):
            old = ast.unparse(node)
            change = f"`{old.splitlines()[0][:60]}` -> `{new.splitlines()[0]}`"
            yield Bug(node.lineno, function.name, change, _replaced(source, node, new))


def _replaced(source: str, node: ast.stmt | ast.expr, new: str) -> str:
    lines = source.split("\n")
    first = node.lineno - 1
    last = (node.end_lineno or 0) - 1
    edited = lines[first][: node.col_offset] + new + lines[last][node.end_col_offset :]
    return "\n".join([*lines[:first], edited, *lines[last + 1 :]])


def _edits(
    design: Design, function: Function, source: str
) -> Iterator[tuple[ast.stmt | ast.expr, str]]:
    """Yield each node of a function that can be spoilt, and the code to put in its place."""
    if function is not design.main and ast.get_docstring(function.node):
        yield function.node.body[0], "pass"
    for statement in function.returns:
        yield statement, "pass"
        yield statement, "return" if statement.value else "return 0"
    for call, callee in design.calls_in(function):
        args = [ast.unparse(arg) for arg in call.args]
        yield call, "None"
        yield call, f"{callee.name}s({', '.join(args)})"
        yield call, f"{callee.name}({', '.join([*args, '0'])})"
        for index in range(len(args)):
            before = args[:index]
            after = args[index + 1 :]
            yield call, f"{callee.name}({', '.join(before + after)})"
            yield call, f"{callee.name}({', '.join([*before, 'unset', *after])})"
    for node in function.nodes:
        if isinstance(node, ast.While):
            loop = ast.get_source_segment(source, node) or ""
            yield node, loop.replace("while", "if", 1).replace("break", "return")
