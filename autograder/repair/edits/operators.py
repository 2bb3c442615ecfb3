"""Edits of comparisons, conditions and arithmetic."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from autograder.repair.advice import Look
from autograder.repair.edits.site import NUMBERS, SEQUENCES, Change, Site

# For each operator, what may have been meant, the likeliest first.
MEANT: dict[type, str] = {
    ast.Lt: "<=,>,>=,==,!=",
    ast.LtE: "<,>=,==,>,!=",
    ast.Gt: ">=,<,<=,!=,==",
    ast.GtE: ">,<=,==,<,!=",
    ast.Eq: "!=,<=,>=,<,>,in",
    ast.NotEq: "==,<,>,<=,>=,not in",
    ast.In: "not in,==",
    ast.NotIn: "in,!=",
    ast.Is: "==,is not",
    ast.IsNot: "!=,is",
    ast.Add: "-,*",
    ast.Sub: "+,*,//",
    ast.Mult: "+,**,/,//,-",
    ast.Div: "//,*,%",
    ast.FloorDiv: "/,%,*",
    ast.Mod: "//,/",
    ast.Pow: "*",
    ast.BitXor: "**",
    ast.BitAnd: "and",
    ast.BitOr: "or",
}


def changes(node: ast.expr, site: Site) -> Iterator[Change]:
    match node:
        case ast.Compare():
            yield from _comparison(node, site)
        case ast.BoolOp():
            yield from _logic(node, site)
        case ast.BinOp():
            yield from _arithmetic(node, site)
        case ast.UnaryOp(op=operator, operand=operand):
            look = Look.CONDITION if isinstance(operator, ast.Not) else Look.VALUE
            yield 1.5, look, site.of(operand)
            if isinstance(operator, ast.USub) and isinstance(operand, ast.Constant):
                is_index = isinstance(site.parent[node], ast.Subscript)
                yield 1.5, Look.WHICH_END if is_index else look, "0"
        case ast.IfExp(body=body, orelse=otherwise):
            yield 2, Look.SWAPPED, site.swapped(node, body, otherwise)


def _comparison(node: ast.Compare, site: Site) -> Iterator[Change]:
    sides = pairwise([node.left, *node.comparators])
    for operator, (left, right) in zip(node.ops, sides, strict=True):
        for rank, other in enumerate(MEANT[type(operator)].split(",")):
            yield 1 + rank / 4, Look.COMPARISON, site.with_operator(node, left, right, other)
    if len(node.ops) == 1:
        yield from _compared_parts(node, [node.left, *node.comparators], site)
    match node:
        case ast.Compare(ops=[ast.Eq() | ast.Is()], comparators=[ast.List([]) | ast.Tuple([])]):
            yield 1.5, Look.COMPARISON, f"len({site.of(node.left)}) == 0"
        case ast.Compare(ops=[ast.NotEq()], comparators=[ast.List([]) | ast.Tuple([])]):
            yield 1.5, Look.COMPARISON, f"len({site.of(node.left)}) != 0"
        case ast.Compare(comparators=[*_, last, ast.Constant(value=True)]):  # a in b == True
            start, end = site.source.span(node)[0], site.source.span(last)[1]
            yield 0.75, Look.COMPARISON, site.source.text[start:end]
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[right]):
            yield 2.5, Look.SWAPPED, site.swapped(node, node.left, right)


def _compared_parts(node: ast.Compare, sides: list[ast.expr], site: Site) -> Iterator[Change]:
    """Two records are compared as wholes, or by the wrong part. Both sides change together."""
    wholes = [
        each.value if isinstance(each, ast.Subscript) and type(each.slice) is ast.Constant else each
        for each in sides
    ]
    if all(isinstance(w, ast.Name | ast.Subscript) and site.may_be(w, SEQUENCES) for w in wholes):
        for part in ("[0]", "[1]", ""):
            texts = [site.of(whole) + part for whole in wholes]
            yield 2.5, Look.ITEM, site.with_parts(node, *zip(sides, texts, strict=True))


def _logic(node: ast.BoolOp, site: Site) -> Iterator[Change]:
    other, first = "or" if isinstance(node.op, ast.And) else "and", node.values[0]
    for left, right in pairwise(node.values):
        yield 1, Look.CONDITION, site.with_operator(node, left, right, other)
        yield 3, Look.CONDITION, site.swapped(node, left, right)
    if len(node.values) > 2:
        yield 1.5, Look.CONDITION, f" {other} ".join(map(site.tight, node.values))
    for value in node.values:
        yield 2.5, Look.CONDITION, site.of(value)
    bare = [value for value in node.values[1:] if not isinstance(value, ast.Compare)]
    if bare and isinstance(first, ast.Compare):  # x == 1 or 2
        whole = [(v, site.with_parts(first, (first.comparators[-1], site.of(v)))) for v in bare]
        yield 1, Look.CONDITION, site.with_parts(node, *whole)


def _arithmetic(node: ast.BinOp, site: Site) -> Iterator[Change]:
    left, right = node.left, node.right
    for rank, other in enumerate(filter(None, MEANT.get(type(node.op), "").split(","))):
        look = Look.CONDITION if other.isalpha() else Look.ARITHMETIC
        yield 1.25 + rank / 2, look, site.with_operator(node, left, right, other)
        if any(isinstance(each, ast.BinOp) for each in (left, right, site.parent[node])):
            grouped = f"{site.tight(left)} {other} {site.tight(right)}"
            loose = isinstance(site.parent[node], ast.BinOp) and other in "+-"
            yield 1.5 + rank / 2, look, f"({grouped})" if loose else grouped
    by_one = site.of(right) == "1"
    yield (1.25, Look.OFF_BY_ONE, site.tight(left)) if by_one else (2.5, Look.VALUE, site.of(left))
    yield 3, Look.VALUE, site.tight(right)
    if not site.kinds(node) & NUMBERS or not isinstance(node.op, ast.Add | ast.Mult):
        yield 2.5, Look.SWAPPED, site.swapped(node, left, right)
    if isinstance(left, ast.BinOp):
        a, b, c = map(site.tight, (left.left, left.right, right))
        yield 2.5, Look.ARITHMETIC, f"{a} {site.sign(left)} ({b} {site.sign(node)} {c})"
        yield 2.5, Look.ARITHMETIC, f"{a} {site.sign(node)} {c} {site.sign(left)} {b}"
    if isinstance(right, ast.BinOp):
        a, b, c = map(site.tight, (left, right.left, right.right))
        yield 2.5, Look.ARITHMETIC, f"({a} {site.sign(node)} {b}) {site.sign(right)} {c}"
