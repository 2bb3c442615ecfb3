"""Find lines that run, but can't be doing what they were written for."""

import ast
from collections.abc import Iterator

from autograder.explain.scopes import bindings, own_nodes, top_functions
from autograder.explain.text import shortened

NEEDS_CALL = ("exit", "quit", "pop", "lower", "upper", "strip", "casefold", "sort", "clear", "copy")
GIVES_A_COPY = ("lower", "upper", "strip", "casefold", "sorted")


def idle_lines(function: ast.FunctionDef, tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each line's number, and a sentence on it."""
    nodes = list(own_nodes(function))
    callable_names = {*top_functions(tree), "exit", "quit"}
    for node in nodes:
        if fault := _uncalled(node, function, callable_names) or _wasted(node):
            line = getattr(node, "lineno", 0)
            yield line, f"Line {line} {fault}"


def _uncalled(node: ast.AST, function: ast.FunctionDef, functions: set[str]) -> str:
    """A function where only its result makes sense. It may be kept in a variable on purpose."""
    values: list[ast.expr | None] = []
    if isinstance(node, ast.Expr | ast.Return | ast.FormattedValue):
        values = [node.value]
    elif isinstance(node, ast.Compare):
        values = [node.left]
    elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
        loads = [n for n in ast.walk(function) if isinstance(n, ast.Call)]
        is_called = any(getattr(call.func, "id", "") == target.id for call in loads)
        values = [] if is_called else [node.value]
    for value in values:
        is_method = isinstance(value, ast.Attribute) and value.attr in NEEDS_CALL
        is_function = isinstance(value, ast.Name) and not bindings(function, value.id)
        if is_method or (is_function and getattr(value, "id", "") in functions):
            name = getattr(value, "attr", "") or getattr(value, "id", "")
            return f"names `{shortened(name)}` without round brackets after it, so it isn't called."
    return ""


def _wasted(node: ast.AST) -> str:
    match node:
        case ast.Expr(ast.Compare(ops=[ast.Eq()])):
            return "compares with ==, and does nothing with the answer. To assign, write one =."
        case ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name))) if name in GIVES_A_COPY:
            return f"doesn't keep what {name}() gives back. The original stays as it was."
        case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(value)]) if value:
            always = f"has `or {shortened(repr(value))}`, which is always true."
            return f"{always} Each side of an `or` must be a whole comparison."
        case ast.BoolOp(ast.Or(), [one, other]) if _exclude_each_other(one, other):
            return (
                "is always true, since any value differs from one of the two. `and` asks for both."
            )
        case ast.Expr(ast.BinOp()):
            return "works out a value, and does nothing with it."
    return ""


def _exclude_each_other(one: ast.expr, other: ast.expr) -> bool:
    """Whether they are like `x != 1` and `x != 2`."""
    match one, other:
        case (
            ast.Compare(left, [ast.NotEq()], [ast.Constant(first)]),
            ast.Compare(again, [ast.NotEq()], [ast.Constant(second)]),
        ):
            return first != second and ast.dump(left) == ast.dump(again)
    return False
