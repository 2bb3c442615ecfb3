"""Flaws for `racko-kit audit` to plant in a design, whose stubs have no behaviour to break."""

import ast
from collections.abc import Iterator

from autograder.api import Bug

from .outline import Function, Outline


def plant_bugs(source: str) -> Iterator[Bug]:
    design = Outline(source, ast.parse(source), "")
    for function in design.all:
        for node, new in _edits(design, function):
            lines = source.split("\n")
            first, last = node.lineno - 1, (node.end_lineno or 0) - 1
            edited = lines[first][: node.col_offset] + new + lines[last][node.end_col_offset :]
            change = f"`{ast.unparse(node).splitlines()[0][:60]}` -> `{new.splitlines()[0]}`"
            text = "\n".join([*lines[:first], edited, *lines[last + 1 :]])
            yield Bug(node.lineno, function.name, change, text)


def _edits(design: Outline, function: Function) -> Iterator[tuple[ast.stmt | ast.expr, str]]:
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
            before, after = args[:index], args[index + 1 :]
            yield call, f"{callee.name}({', '.join(before + after)})"
            yield call, f"{callee.name}({', '.join([*before, 'unset', *after])})"
    for node in function.nodes:
        if isinstance(node, ast.While):
            loop = ast.get_source_segment(design.source, node) or ""
            yield node, loop.replace("while", "if", 1).replace("break", "return")
