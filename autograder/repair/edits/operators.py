"""Edits of comparisons, conditions and arithmetic."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from autograder.repair.advice import Advice
from autograder.repair.edits.kinds import Change, of_node
from autograder.repair.edits.site import NUMBERS, SEQUENCES, Site

# For each operator, what may have been meant, the likeliest first.
OTHER_OPERATORS: dict[type, list[str]] = {
    ast.Lt: ["<=", ">", ">=", "==", "!="],
    ast.LtE: ["<", ">=", "==", ">", "!="],
    ast.Gt: [">=", "<", "<=", "!=", "=="],
    ast.GtE: [">", "<=", "==", "<", "!="],
    ast.Eq: ["!=", "<=", ">=", "<", ">", "in"],
    ast.NotEq: ["==", "<", ">", "<=", ">=", "not in"],
    ast.In: ["not in", "=="],
    ast.NotIn: ["in", "!="],
    ast.Is: ["==", "is not"],
    ast.IsNot: ["!=", "is"],
    ast.Add: ["-", "*"],
    ast.Sub: ["+", "*", "//"],
    ast.Mult: ["+", "**", "/", "//", "-"],
    ast.Div: ["//", "*", "%"],
    ast.FloorDiv: ["/", "%", "*"],
    ast.Mod: ["//", "/"],
    ast.Pow: ["*"],
    ast.BitXor: ["**"],
    ast.BitAnd: ["and"],
    ast.BitOr: ["or"],
}


@of_node(ast.Compare)
def change_comparison(node: ast.Compare, site: Site) -> Iterator[Change]:
    """Yield `a <= b` and the like for `a < b`."""
    sides = pairwise([node.left, *node.comparators])
    for operator, (left, right) in zip(node.ops, sides, strict=True):
        for rank, other in enumerate(OTHER_OPERATORS[type(operator)]):
            yield 1 + rank / 4, Advice.COMPARISON, site.with_operator(node, left, right, other)


@of_node(ast.Compare)
def compare_other_parts(node: ast.Compare, site: Site) -> Iterator[Change]:
    """Yield `a[1] < b[1]` and the like for `a < b` or `a[0] < b[0]`."""
    if len(node.ops) != 1:
        return
    sides = [node.left, *node.comparators]
    records = [_without_constant_index(side) for side in sides]
    if not all(isinstance(record, ast.Name | ast.Subscript) for record in records):
        return
    indexes = [""]
    if all(site.may_be(record, SEQUENCES) for record in records):
        indexes = ["[0]", "[1]", ""]
    for index in indexes:
        texts = [site.text(record) + index for record in records]
        yield 2.5, Advice.ITEM, site.with_parts(node, *zip(sides, texts, strict=True))


def _without_constant_index(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        return node.value
    return node


@of_node(ast.Compare)
def rephrase_comparison(node: ast.Compare, site: Site) -> Iterator[Change]:
    """Yield what was meant by `a == []`, by `a in b == True`, or by `in` the wrong way round."""
    match node:
        case ast.Compare(left, [ast.Eq() | ast.Is() | ast.NotEq()], [ast.List([]) | ast.Tuple([])]):
            operator = "!=" if isinstance(node.ops[0], ast.NotEq) else "=="
            yield 1.5, Advice.COMPARISON, f"len({site.text(left)}) {operator} 0"
        case ast.Compare(comparators=[*_, last, ast.Constant(value=True)]):
            start, _ = site.source.span(node)
            _, end = site.source.span(last)
            yield 0.75, Advice.COMPARISON, site.source.text[start:end]
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[right]):
            yield 2.5, Advice.SWAPPED, site.swapped(node, node.left, right)


@of_node(ast.BoolOp)
def change_logic(node: ast.BoolOp, site: Site) -> Iterator[Change]:
    """Yield `a or b`, `b and a`, and each part alone, for `a and b`."""
    other = "or" if isinstance(node.op, ast.And) else "and"
    for left, right in pairwise(node.values):
        yield 1, Advice.CONDITION, site.with_operator(node, left, right, other)
        yield 3, Advice.CONDITION, site.swapped(node, left, right)
    if len(node.values) > 2:
        yield 1.5, Advice.CONDITION, f" {other} ".join(map(site.operand, node.values))
    for value in node.values:
        yield 2.5, Advice.CONDITION, site.text(value)


@of_node(ast.BoolOp)
def repeat_comparison(node: ast.BoolOp, site: Site) -> Iterator[Change]:
    """Yield `x == 1 or x == 2` for `x == 1 or 2`."""
    first, *rest = node.values
    bare = [value for value in rest if not isinstance(value, ast.Compare)]
    if not (bare and isinstance(first, ast.Compare)):
        return
    replacements = []
    for value in bare:
        comparison = site.with_parts(first, (first.comparators[-1], site.text(value)))
        replacements.append((value, comparison))
    yield 1, Advice.CONDITION, site.with_parts(node, *replacements)


@of_node(ast.BinOp)
def change_arithmetic(node: ast.BinOp, site: Site) -> Iterator[Change]:
    """Yield `a - b` and the like for `a + b`."""
    is_nested = isinstance(site.parent[node], ast.BinOp)
    has_nested = isinstance(node.left, ast.BinOp) or isinstance(node.right, ast.BinOp)
    for rank, other in enumerate(OTHER_OPERATORS.get(type(node.op), [])):
        advice = Advice.CONDITION if other.isalpha() else Advice.ARITHMETIC
        yield 1.25 + rank / 2, advice, site.with_operator(node, node.left, node.right, other)
        if is_nested or has_nested:  # also with the old grouping kept by brackets
            grouped = f"{site.operand(node.left)} {other} {site.operand(node.right)}"
            if is_nested and other in ("+", "-"):
                grouped = f"({grouped})"
            yield 1.5 + rank / 2, advice, grouped


@of_node(ast.BinOp)
def drop_or_swap_operands(node: ast.BinOp, site: Site) -> Iterator[Change]:
    """Yield `a`, `b` and `b - a` for `a - b`."""
    for kept, dropped, cost in ((node.left, node.right, 2.5), (node.right, node.left, 3)):
        if site.text(dropped) == "1":
            yield 1.25, Advice.OFF_BY_ONE, site.operand(kept)
        else:
            yield cost, Advice.VALUE, site.operand(kept)
    is_commutative = site.types(node) & NUMBERS and isinstance(node.op, ast.Add | ast.Mult)
    if not is_commutative:
        yield 2.5, Advice.SWAPPED, site.swapped(node, node.left, node.right)


@of_node(ast.BinOp)
def regroup(node: ast.BinOp, site: Site) -> Iterator[Change]:
    """Yield `(a - b) * c` and the like for `a - b * c`."""
    outer = site.operator(node)
    if isinstance(node.left, ast.BinOp):
        inner = site.operator(node.left)
        a, b, c = map(site.operand, (node.left.left, node.left.right, node.right))
        yield 2.5, Advice.ARITHMETIC, f"{a} {inner} ({b} {outer} {c})"
        yield 2.5, Advice.ARITHMETIC, f"{a} {outer} {c} {inner} {b}"
    if isinstance(node.right, ast.BinOp):
        inner = site.operator(node.right)
        a, b, c = map(site.operand, (node.left, node.right.left, node.right.right))
        yield 2.5, Advice.ARITHMETIC, f"({a} {outer} {b}) {inner} {c}"


@of_node(ast.UnaryOp)
def drop_sign(node: ast.UnaryOp, site: Site) -> Iterator[Change]:
    """Yield `a` for `not a` or `-a`, and `0` for `-1`."""
    advice = Advice.CONDITION if isinstance(node.op, ast.Not) else Advice.VALUE
    yield 1.5, advice, site.text(node.operand)
    if isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant):
        is_index = isinstance(site.parent[node], ast.Subscript)
        yield 1.5, Advice.WHICH_END if is_index else Advice.VALUE, "0"


@of_node(ast.IfExp)
def swap_branches(node: ast.IfExp, site: Site) -> Iterator[Change]:
    """Yield `b if test else a` for `a if test else b`."""
    yield 2, Advice.SWAPPED, site.swapped(node, node.body, node.orelse)
