"""Edits of a statement as a whole: what it does, and statements that are missing."""

import ast
from collections.abc import Iterator
from itertools import islice, product

from autograder.repair.advice import Look
from autograder.repair.edits.operators import MEANT
from autograder.repair.edits.site import LOOPS, NUMBERS, SEQUENCES, Change, Site

IN_PLACE = ("append", "extend", "insert", "remove", "sort", "reverse", "clear", "add", "update")
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)


def changes(node: ast.stmt, site: Site) -> Iterator[Change]:
    """Other things for a statement to say. A line break starts a further one at its depth."""
    text = site.of(node)
    match node:
        case ast.Expr(value=value):
            yield from _unused(value, site)
        case ast.Assign(targets=[target], value=value):
            yield from _assignment(node, target, value, site)
        case ast.AugAssign(target=target, op=operator, value=value):
            for other in ["", *MEANT.get(type(operator), "").split(",")[:2]]:
                yield 1.75, Look.ASSIGNMENT, site.with_operator(node, target, value, other + "=")
            for other in ("+", "-", "*", "/", "//", "%") if site.may_be(target, NUMBERS) else ():
                yield 2.75, Look.ASSIGNMENT, site.with_operator(node, target, value, other + "=")
            if _changed_in_place(value, site):
                yield 1, Look.IN_PLACE, site.of(value)
            if site.may_be(target, {"list"}):
                yield 2, Look.ADDING, f"{site.of(target)}.append({site.of(value)})"
            if site.may_be(target, SEQUENCES):
                name = site.of(target)
                yield 3, Look.SWAPPED, f"{name} = {site.tight(value)} + {name}"
                yield 3, Look.IN_PLACE, f"{name} = {name} + {site.tight(value)}"
        case ast.Pass() if site.is_function and len(site.body) > 1:
            yield from ((cost, Look.RETURN, f"return {v}") for cost, v in results(site))
        case ast.Return(value=value):
            yield from ((cost + 0.25, Look.RESULT, f"return {v}") for cost, v in results(site))
            if value:
                yield 2.5, Look.UNPRINTED, f"print({site.of(value)})"
                if owner := _changed_in_place(value, site):
                    yield 1, Look.IN_PLACE, f"{site.of(value)}\nreturn {owner}"
    if isinstance(node, (*JUMPS, ast.Pass)) and any(isinstance(n, LOOPS) for n in site.above(node)):
        yield from ((2.5, Look.JUMP, jump) for jump in ("break", "continue") if jump != text)
    if isinstance(node, JUMPS) and "sys" in site.facts.outer and node not in site.body:
        yield 3, Look.JUMP, "sys.exit(1)"


def _unused(value: ast.expr, site: Site) -> Iterator[Change]:
    """A value that is worked out, and then dropped."""
    text = site.of(value)
    match value:
        case ast.Call(func=ast.Name(id="print"), args=[*_, last]) if site.is_function:
            yield 1, Look.PRINTED, f"return {site.of(last)}"
            return
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
            yield 0.75, Look.ASSIGNMENT, site.with_operator(value, left, right, "=")
        case ast.BinOp(left=left, right=right):
            yield 1, Look.ASSIGNMENT, f"{site.of(left)} = {text}"
            yield 1.5, Look.ASSIGNMENT, site.with_operator(value, left, right, "=")
            yield 1.5, Look.ASSIGNMENT, site.with_operator(value, left, right, "+=")
        case ast.Call(func=ast.Attribute(value=owner, attr="sort"), keywords=keywords):
            inside = ", ".join(map(site.of, [owner, *keywords]))
            yield 2, Look.IN_PLACE, f"{site.of(owner)} = sorted({inside})"
        case ast.Call(func=ast.Attribute(value=owner)) if not _changed_in_place(value, site):
            yield 1.5, Look.IN_PLACE, f"{site.of(owner)} = {text}"
    if not _changed_in_place(value, site):
        if site.is_function:
            yield 1.25, Look.RETURN, f"return {text}"
        unset = [n.id for n in site.nodes if isinstance(n, ast.Name) and n.id not in site.known]
        for name in dict.fromkeys([*site.variables, *unset]):
            yield 2 if name in text or name in unset else 3, Look.ASSIGNMENT, f"{name} = {text}"


def _assignment(node: ast.stmt, target: ast.expr, value: ast.expr, site: Site) -> Iterator[Change]:
    name, text = site.of(target), site.of(value)
    if _changed_in_place(value, site):
        yield 1, Look.IN_PLACE, text
    if name in site.parameters and site.may_be(name, {"list"}):
        yield 1.5, Look.IN_PLACE, f"{name}[:] = {text}"
    if isinstance(value, ast.Name | ast.Subscript | ast.Attribute):
        yield 2.25, Look.ASSIGNMENT, site.swapped(node, target, value)
    yield 2.25, Look.ASSIGNMENT, site.with_operator(node, target, value, "+=")
    if site.kinds(target) & {"list"}:
        yield 3, Look.ASSIGNMENT, f"{name}.append({text})"
    if site.is_function and name in site.facts.outer:
        yield 1.5, Look.ASSIGNMENT, f"global {name}\n{site.of(node)}"
    if site.is_function and node is site.body[-1]:
        yield 2, Look.RETURN, f"return {text}"


def _changed_in_place(value: ast.expr, site: Site) -> str:
    """The list or the like that this call changes, if it is one that gives back None."""
    match value:
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in IN_PLACE:
            return site.of(owner)
    return ""


def results(site: Site) -> Iterator[tuple[float, str]]:
    """What a function might return, each with a cost."""
    yield from ((2, name) for name in reversed(site.variables))
    yield from ((2.25, constant) for constant in ("False", "True", "0"))
    yield from ((2.25, f"len({name})") for name in site.holding(SEQUENCES))
    yield from ((3.25, f"{name}[::-1]") for name in site.variables if "list" in site.kinds(name))
    yield from ((3, constant) for constant in ("[]", "-1", "1", '""', "None"))
    for node in site.statements:
        if isinstance(node, ast.Return) and node.value:
            yield 2.5, site.of(node.value)
        elif isinstance(node, ast.AugAssign | ast.Assign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if site.kinds(name := site.of(target)) == {"int"}:
                yield from ((3, f"{name} {test}") for test in ("== 1", "> 0", "== 0"))
        elif isinstance(node, ast.FunctionDef):
            yield 2, f"{node.name}({', '.join(arg.arg for arg in node.args.args)})"


def openings(site: Site) -> Iterator[Change]:
    """Statements that a function may lack at its start."""
    for name in site.parameters:
        if site.may_be(name, SEQUENCES | {"dict", "set"}):
            for value in ("0", "[]", name, "False", "True", "None", '""', "-1"):
                yield 2.75, Look.EMPTY, f"if len({name}) == 0:\n\treturn {value}"
    read = [node.id for node in site.nodes if isinstance(node, ast.Name)]
    assigned = [n for n in site.statements if isinstance(n, ast.Assign) and n in site.body]
    given = {*site.parameters, *(site.of(node.targets[0]) for node in assigned)}
    for name in dict.fromkeys(read):
        if name not in given and (name in site.variables or name not in site.known):
            lengths = [f"len({each})" for each in site.parameters if site.may_be(each, SEQUENCES)]
            for value in ("0", "[]", '""', "False", "True", "1", "-1", "()", *lengths):
                yield 2.75, Look.UNSET, f"{name} = {value}"


def missing(site: Site, inside: list[ast.stmt]) -> Iterator[tuple[float, str]]:
    """Statements that may be missing from a block. `inside` is what the block is part of."""
    loops = [node for node in inside if isinstance(node, LOOPS)]
    if loops and isinstance(inside[0], ast.If):
        yield 3, "break"
    for loop in loops:
        if isinstance(loop, ast.While):
            for name in site.holding(NUMBERS):
                yield from ((3.25, f"{name} {sign}= 1") for sign in "+-")
    if inside and site.is_function:
        yield from ((cost + 2, f"return {value}") for cost, value in results(site) if cost < 2.5)
    for node in site.statements:
        if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign | ast.Raise):
            yield 4, site.of(node)
    if "sys" in site.facts.outer and inside:
        yield 4, "sys.exit(1)"
    lists = [name for name in site.variables if "list" in site.kinds(name)]
    for name in lists:
        yield from ((4.25, f"{name}.{method}()") for method in ("pop", "clear", "reverse", "sort"))
        for other in site.variables:
            if other not in lists:
                yield from ((4.25, f"{name}.{way}({other})") for way in ("append", "remove"))
            elif other != name:
                yield 4.5, f"{name}.extend({other})"
                yield 4.5, f"{name}.append({other}.pop())"
    for function, parameters in site.facts.functions.items():
        choices = [[name] if name in site.variables else site.variables for name in parameters]
        is_own = function == getattr(site.scope, "name", "")
        if parameters and not is_own and sum(len(each) > 1 for each in choices) < 2:
            for arguments in islice(product(*choices), 6):
                yield 4.5, f"{function}({', '.join(arguments)})"
