"""Make mutants of a program: copies that each have one small bug of a beginner's kind."""

import ast
import copy
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from autograder.course.source_edits import Source
from autograder.course.source_index import Definition, is_main_guard

OPERATOR_MUTATIONS: dict[type, list[type]] = {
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
METHOD_MUTATIONS = {
    "append": ["{x}.insert(0, {y})", "{x} + [{y}]"],
    "pop": ["{x}.pop(0)", "{x}[-1]"],
    "remove": ["{x}.pop(0)", "{x}.pop()"],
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


def plant_bugs(source: str, is_run: bool = False) -> Iterator[Bug]:
    """Yield every program that differs from `source` by one bug.

    Code outside functions gets bugs if there is no function, or if the file `is_run` as a program.

    Example:
        bugs = [bug for bug in plant_bugs(source) if bug.function != "main"]
    """
    program = Source(source)
    seen = {source}
    scopes: list[ast.FunctionDef | ast.Module] = list(_functions(program.tree))
    if is_run or not scopes:
        scopes.append(program.tree)
    for scope in scopes:
        name = "<module>"
        parameters = []
        if isinstance(scope, ast.FunctionDef):
            name = scope.name
            parameters = [arg.arg for arg in scope.args.args if arg.arg != "self"]
        body = scope.body[1:] if ast.get_docstring(scope) else scope.body
        if isinstance(scope, ast.Module):
            body = _outside_definitions(body)
        for node in _mutable_nodes(body):
            for mutation in _mutations(node, parameters):
                mutant = _with_mutation(program, node, mutation)
                if mutant not in seen:
                    seen.add(mutant)
                    change = f"`{_shortened(ast.unparse(node))}` -> `{_shortened(mutation)}`"
                    yield Bug(node.lineno, name, change, mutant)


def _functions(scope: ast.Module | ast.ClassDef) -> Iterator[ast.FunctionDef]:
    """Yield the top-level functions and the methods."""
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from _functions(node)
        elif isinstance(node, ast.FunctionDef):
            yield node


def _outside_definitions(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return a file's other statements, with those under its main guard in place of the guard."""
    statements = []
    for node in body:
        if isinstance(node, ast.If) and is_main_guard(node):
            statements += node.body
        elif not isinstance(node, Definition):
            statements.append(node)
    return statements


def _mutable_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.expr | ast.stmt]:
    """Yield the statements and expressions in which a bug can be planted."""
    for node in nodes:
        if isinstance(node, ast.expr | ast.stmt):
            yield node
        # Before Python 3.12, the parts of an f-string don't know their place in the file.
        if not isinstance(node, ast.JoinedStr) and not _gives_up(node):
            annotation = getattr(node, "annotation", None)
            children = [child for child in ast.iter_child_nodes(node) if child is not annotation]
            yield from _mutable_nodes(children)


def _gives_up(node: ast.AST) -> bool:
    """Return whether a node raises or exits. Its words are the student's to choose."""
    exits = isinstance(node, ast.Call) and ast.unparse(node.func) == "sys.exit"
    return exits or isinstance(node, ast.Raise)


def _mutations(node: ast.expr | ast.stmt, parameters: list[str]) -> Iterator[str]:
    """Yield the code that a beginner might have written in place of a node."""
    match node:
        case ast.Expr() | ast.Return() | ast.AugAssign() | ast.Break() | ast.Raise():
            yield "pass"
        case ast.Assign(targets=[ast.Subscript()]):
            yield "pass"
        case ast.Call(func=ast.Name("round"), args=[number]):
            yield f"int({ast.unparse(number)})"
        case ast.Constant(value=bool(value)):
            yield str(not value)
        case ast.Constant(value=int(value)):
            yield str(value + 1)
            yield str(value - 1)
        case ast.Constant(value=str(value)) if value.strip():
            yield repr(value.swapcase())
            yield repr(value.rstrip()[:-1])
        case ast.JoinedStr(values=values):
            for index in range(len(values)):
                yield _changed(node, values=values[:index] + values[index + 1 :])
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            yield from (other for other in parameters if other != name)
        case ast.UnaryOp(operand=operand):
            yield ast.unparse(operand)
        case ast.Compare(ops=[operator]):
            for other in OPERATOR_MUTATIONS.get(type(operator), []):
                yield _changed(node, ops=[other()])
            yield "True"
            yield "False"
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator):
            for other in OPERATOR_MUTATIONS.get(type(operator), []):
                yield _changed(node, op=other())
            yield from _with_an_operand_left_out(node)
        case ast.Tuple(elts=[first, second], ctx=ast.Load()):
            yield _changed(node, elts=[second, first])
        case ast.Call(func=ast.Attribute(attr="exit"), args=[_]):
            yield _changed(node, args=[])
        case ast.Call(func=ast.Attribute(value=owner, attr=method), args=args):
            for pattern in METHOD_MUTATIONS.get(method, []):
                yield pattern.format(x=ast.unparse(owner), y=", ".join(map(ast.unparse, args)))
        case ast.Call(args=[first, second, *rest]):
            yield _changed(node, args=[second, first, *rest])


def _with_an_operand_left_out(node: ast.BinOp | ast.BoolOp) -> Iterator[str]:
    if isinstance(node, ast.BinOp):
        yield from map(ast.unparse, [node.left, node.right])
        return
    for index in reversed(range(len(node.values))):
        rest = node.values[:index] + node.values[index + 1 :]
        yield ast.unparse(rest[0]) if len(rest) == 1 else _changed(node, values=rest)


def _changed(node: ast.AST, **fields: Any) -> str:
    """Return the code of a node with some of its fields replaced."""
    changed = copy.copy(node)
    vars(changed).update(fields)
    return ast.unparse(changed)


def _with_mutation(program: Source, node: ast.expr | ast.stmt, mutation: str) -> str:
    if mutation == ast.unparse(node):
        return program.text
    if isinstance(node, ast.expr):
        mutation = f"({mutation})"
    return program.replaced(node, mutation)


def _shortened(code: str) -> str:
    return code if len(code) <= 60 else code[:57] + "..."
