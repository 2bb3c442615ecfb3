"""Plant small bugs, of the kinds that beginners write, one at a time."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

from autograder.course.source_edits import Source

SWAPS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.FloorDiv: [ast.Mod, ast.Div],
    ast.Div: [ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
# What to write for `x.method(y)` instead.
METHOD_SLIPS = {
    "append": ["{x}.insert(0, {y})", "{x} + [{y}]"],
    "pop": ["{x}.pop(0)", "{x}[-1]"],
    "extend": ["{x}.append({y})", "{x}.extend({y}[:-1])"],
    "lower": ["{x}", "{x}.upper()"],
    "strip": ["{x}", "{x}.lstrip()", "{x}.rstrip()"],
}


class Bug(NamedTuple):
    """A faulty copy of the reference, for `racko-kit audit` to grade.

    Example:
        Bug(12, "area", "forgets to square", source.replace("r * r", "r"))
    """

    line: int
    function: str
    change: str
    source: str


def plant_bugs(source: str) -> Iterator[Bug]:
    """Every program that differs from `source` by one slip: inside a function, if it has any.

    Example:
        bugs = [bug for bug in plant_bugs(source) if bug.function != "main"]
    """
    seen, parsed = {source}, Source(source)
    scopes: list[ast.FunctionDef | ast.Module] = [*_functions(parsed.tree)] or [parsed.tree]
    for scope in scopes:
        given = scope.args.args if isinstance(scope, ast.FunctionDef) else []
        parameters = [arg.arg for arg in given if arg.arg != "self"]
        body = scope.body[1:] if ast.get_docstring(scope) else scope.body
        for node in _parts(body):
            for slip in _slips(node, parameters):
                changed = _spliced(parsed, node, slip)
                if changed not in seen:
                    seen.add(changed)
                    change = f"`{_brief(ast.unparse(node))}` -> `{_brief(slip)}`"
                    yield Bug(node.lineno, getattr(scope, "name", "<module>"), change, changed)


def _functions(scope: ast.Module | ast.ClassDef) -> Iterator[ast.FunctionDef]:
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node)
        elif isinstance(node, ast.FunctionDef):
            yield node


def _parts(nodes: list[Any]) -> Iterator[ast.expr | ast.stmt]:
    for node in nodes:
        if isinstance(node, ast.expr | ast.stmt):
            yield node
        # Before Python 3.12, the parts of an f-string don't know their place in the file.
        if not isinstance(node, ast.JoinedStr) and not _is_error_message(node):
            annotation = getattr(node, "annotation", None)
            yield from _parts([n for n in ast.iter_child_nodes(node) if n is not annotation])


def _is_error_message(node: ast.AST) -> bool:
    """The words with which a program gives up are the student's to choose."""
    leaves = isinstance(node, ast.Call) and ast.unparse(node.func) == "sys.exit"
    return leaves or isinstance(node, ast.Raise)


def _slips(node: ast.expr | ast.stmt, parameters: list[str]) -> Iterator[str]:
    match node:
        case ast.Expr() | ast.Return() | ast.AugAssign() | ast.Break() | ast.Raise():
            yield "pass"
        case ast.Assign(targets=[ast.Subscript()]):
            yield "pass"
        case ast.Constant(value=bool(value)):
            yield str(not value)
        case ast.Constant(value=int(value)):
            yield from (str(value + 1), str(value - 1))
        case ast.Constant(value=str(value)) if value.strip():
            yield from (repr(value.swapcase()), repr(value.rstrip()[:-1]))
        case ast.JoinedStr(values=values):
            for index in range(len(values)):
                yield _with(node, values=values[:index] + values[index + 1 :])
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            yield from (other for other in parameters if other != name)
        case ast.UnaryOp(operand=operand):
            yield ast.unparse(operand)
        case ast.Compare(ops=[operator]):
            yield from (_with(node, ops=[other()]) for other in SWAPS.get(type(operator), []))
            yield from ("True", "False")
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator):
            yield from (_with(node, op=other()) for other in SWAPS.get(type(operator), []))
            sides = node.values if isinstance(node, ast.BoolOp) else [node.left, node.right]
            yield from map(ast.unparse, sides)
        case ast.Tuple(elts=[first, second], ctx=ast.Load()):
            yield _with(node, elts=[second, first])
        case ast.Call(func=ast.Attribute(attr="exit"), args=[_]):
            yield _with(node, args=[])
        case ast.Call(func=ast.Attribute(value=owner, attr=method), args=args):
            x, y = ast.unparse(owner), ", ".join(map(ast.unparse, args))
            yield from (slip.format(x=x, y=y) for slip in METHOD_SLIPS.get(method, []))
        case ast.Call(args=[first, second, *rest]):
            yield _with(node, args=[second, first, *rest])


def _with(node: ast.AST, **changes: Any) -> str:
    changed = copy.copy(node)
    vars(changed).update(changes)
    return ast.unparse(changed)


def _spliced(source: Source, node: ast.expr | ast.stmt, slip: str) -> str:
    if slip == ast.unparse(node):
        return source.text
    return source.replaced(node, f"({slip})" if isinstance(node, ast.expr) else slip)


def _brief(code: str) -> str:
    return code if len(code) <= 60 else code[:57] + "..."
