"""Find lines that run, but can't be doing what they were written for."""

import ast
import re
from collections.abc import Iterator

from autograder.explain.nones import nones_used
from autograder.explain.scopes import bindings, own_nodes, top_functions
from autograder.explain.text import shortened

NEEDS_CALL = ("exit", "quit", "pop", "lower", "upper", "strip", "casefold", "sort", "clear", "copy")
GIVES_A_COPY = ("lower", "upper", "strip", "casefold", "sorted")


def idle_lines(function: ast.FunctionDef, tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each line's number, and a sentence on it."""
    nodes = list(own_nodes(function))
    callable_names = {*top_functions(tree), "exit", "quit"}
    for node in nodes:
        if (
            fault := _uncalled(node, function, callable_names)
            or _wasted(node)
            or _unfilled(node, function)
        ):
            line = getattr(node, "lineno", 0)
            yield line, f"Line {line} {fault}"
    yield from nones_used(function, tree)


def _uncalled(node: ast.AST, function: ast.FunctionDef, functions: set[str]) -> str:
    """A function where only its result makes sense."""
    values: list[ast.expr | None] = []
    if isinstance(node, ast.Expr | ast.Return | ast.FormattedValue):
        is_own = isinstance(node, ast.Return) and isinstance(node.value, ast.Name)
        values = [] if is_own else [node.value]  # a function may be meant to return another
    elif isinstance(node, ast.Compare):
        values = [node.left]
    elif isinstance(node, ast.If | ast.While):
        values = [node.test]
    elif isinstance(node, ast.Assign):
        values = [node.value]
    for value in values:
        name = getattr(value, "attr", "") or getattr(value, "id", "")
        is_method = isinstance(value, ast.Attribute) and name in NEEDS_CALL
        is_function = isinstance(value, ast.Name) and name in functions
        if (is_method or (is_function and not bindings(function, name))) and not _is_kept(
            node, function
        ):
            return f"names `{shortened(name)}` without round brackets after it, so it isn't called."
    return ""


def _is_kept(node: ast.AST, function: ast.FunctionDef) -> bool:
    """Whether it is assigned to a variable that is called later."""
    targets = {getattr(target, "id", None) for target in getattr(node, "targets", [])}
    calls = [call for call in ast.walk(function) if isinstance(call, ast.Call)]
    return any(getattr(call.func, "id", "") in targets for call in calls)


def _unfilled(node: ast.AST, function: ast.FunctionDef) -> str:
    match node:
        case ast.Call(ast.Name("print" | "input"), [ast.Constant(str(text)), *_]):
            for name in re.findall(r"\{(\w+)\}", text):
                if bindings(function, name):
                    return f"has no f before its quotes, so {{{name}}} isn't filled in."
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
            ast.Compare(ast.Name(left), [ast.NotEq()], [ast.Constant(first)]),
            ast.Compare(ast.Name(again), [ast.NotEq()], [ast.Constant(second)]),
        ):
            return first != second and left == again
    return False
