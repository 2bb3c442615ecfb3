"""Find lines that run, but can't be doing what they were written for."""

import ast
import re
from collections.abc import Iterator

from autograder.feedback.formatting import shortened
from autograder.feedback.none_sources import nones_used
from autograder.feedback.scopes import bindings, line_of, own_nodes, top_functions

NEEDS_CALL = ("exit", "quit", "pop", "lower", "upper", "strip", "casefold", "sort", "clear", "copy")
GIVES_A_COPY = ("lower", "upper", "strip", "casefold", "sorted")


def idle_lines(function: ast.FunctionDef, tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each line's number, and a sentence on it."""
    for node in own_nodes(function):
        if fault := _uncalled(node, function, tree) or _wasted(node) or _unfilled(node, function):
            yield line_of(node), f"Line {line_of(node)} {fault}"
    yield from nones_used(function, tree)


def _uncalled(node: ast.AST, function: ast.FunctionDef, tree: ast.Module) -> str:
    """A function where only its result makes sense."""
    match node:
        case ast.Return(ast.Name()):  # a function may be meant to return another
            return ""
        case ast.Assign([ast.Name(kept)]) if _is_called(kept, function):
            return ""
        case ast.Expr(value) | ast.Return(value) | ast.FormattedValue(value) | ast.Compare(value):
            pass
        case ast.If(value) | ast.While(value) | ast.Assign(value=value):
            pass
        case _:
            return ""
    match value:
        case ast.Attribute(attr=name) if name in NEEDS_CALL:
            stored = (n for n in ast.walk(tree) if isinstance(getattr(n, "ctx", None), ast.Store))
            is_function = not any(getattr(each, "attr", "") == name for each in stored)
        case ast.Name(name) if name in ("exit", "quit") or name in top_functions(tree):
            is_function = not bindings(function, name)
        case _:
            return ""
    fault = f"names `{shortened(name)}` without round brackets after it, so it isn't called."
    return fault if is_function else ""


def _is_called(name: str, function: ast.FunctionDef) -> bool:
    """Or handed to a call, as a `key` is."""
    calls = [node for node in ast.walk(function) if isinstance(node, ast.Call)]
    used = [part for call in calls for part in [call.func, *(k.value for k in call.keywords)]]
    return any(getattr(part, "id", "") == name for part in used)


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
        case ast.Try(body, [*_, ast.ExceptHandler(None, body=caught)]) if _leaves(body):
            if not (_leaves(caught) or isinstance(caught[-1], ast.Raise)):
                return "starts a `try` whose bare `except:` catches exit() too, and carries on."
        case ast.Expr(ast.BinOp()):
            return "works out a value, and does nothing with it."
    return ""


def _leaves(block: list[ast.stmt]) -> bool:
    nodes = [node for statement in block for node in ast.walk(statement)]
    names = {getattr(node, "attr", "") or getattr(node, "id", "") for node in nodes}
    return bool(names & {"exit", "quit", "SystemExit"})


def _exclude_each_other(one: ast.expr, other: ast.expr) -> bool:
    """Whether they are like `x != 1` and `x != 2`."""
    match one, other:
        case (
            ast.Compare(ast.Name(left), [ast.NotEq()], [ast.Constant(first)]),
            ast.Compare(ast.Name(again), [ast.NotEq()], [ast.Constant(second)]),
        ):
            return first != second and left == again
    return False
