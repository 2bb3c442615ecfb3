"""Edits that suit any expression in some position, such as a condition, an index or a result."""

import ast
from collections.abc import Iterator

from autograder.repair.advice import Advice
from autograder.repair.edits.kinds import Change, of_node
from autograder.repair.edits.site import NUMBERS, SEQUENCES, Site, is_stored


@of_node(ast.expr)
def negate_condition(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield `not a` for the condition `a`."""
    if site.is_part(node, "test"):
        yield 2.25, Advice.CONDITION, f"not {site.operand(node)}"


@of_node(ast.expr)
def loop_over_other(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield positions for the items that a loop goes over, items for positions, and so on."""
    if not site.is_part(node, "iter"):
        return
    text = site.text(node)
    match node:
        case ast.Call(func=ast.Name(id="range"), args=[*_, ast.Call(args=[whole])]):
            yield 2.5, Advice.LOOP, site.text(whole)
        case ast.Call(func=ast.Name(id="range" | "enumerate")):
            pass
        case _:
            yield 2.25, Advice.LOOP, f"range(len({text}))"
            yield 2.5, Advice.LOOP, f"range({text})"
            yield 2.5, Advice.LOOP, f"enumerate({text})"
            for part in (":", "1:", ":-1"):
                yield 2.75, Advice.LOOP, f"{site.operand(node)}[{part}]"
    yield 3, Advice.LOOP, f"reversed({text})"
    if not isinstance(node, ast.Name):
        for name in site.variables_of(SEQUENCES):
            yield 3, Advice.LOOP, name


@of_node(ast.expr)
def add_or_subtract_one(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield `a + 1` and `a - 1` for `a`."""
    if not (_is_value(node, site) and site.may_be(node, NUMBERS)):
        return
    text = site.text(node)
    if isinstance(site.parent[node], ast.Assign) and site.types(node) == {"int"}:
        cost = 1.6  # a teacher mends a position where it is worked out, not where it is used
    elif _is_index(node, site):
        cost = 1.75
    elif isinstance(site.parent[node], ast.Return) and isinstance(node, ast.Name):
        cost = 3  # this corrects the result afterwards, so a mistake in working it out comes first
    elif _is_result(node, site) or "len(" in text:
        cost = 2.5
    else:
        cost = 3.25
    for moved in (f"{text} + 1", f"{text} - 1"):
        yield cost, Advice.OFF_BY_ONE, f"({moved})" if _is_term(node, site) else moved


@of_node(ast.expr)
def convert_to_number(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield `int(a)` and `float(a)` for `a`."""
    if not (_is_value(node, site) and site.may_be(node, {"str", "float"})):
        return
    text = site.text(node)
    cost = 2.75 if site.types(node) else 3.75
    if "input(" in text:
        cost = 2
    yield cost, Advice.TYPE, f"int({text})"
    yield cost + 0.5, Advice.TYPE, f"float({text})"


@of_node(ast.expr)
def normalise_text(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield `a.lower()`, `a.strip()` and `a.upper()` for a string."""
    if not _is_value(node, site) or "str" not in site.types(node):
        return
    if isinstance(node, ast.JoinedStr):
        return
    cost = 2 if _is_result(node, site) else 2.75
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        cost -= 0.25  # one more in a chain of methods
    for method in ("lower", "strip", "upper"):
        yield cost, Advice.TEXT, f"{site.operand(node)}.{method}()"


@of_node(ast.expr)
def reshape_result(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield a copy of a collection that is stored or returned, or one reversed, sorted or cut."""
    if not (_is_value(node, site) and _is_result(node, site)):
        return
    if not site.may_be(node, SEQUENCES | {"set", "dict"}):
        return
    parent = site.parent[node]
    text = site.text(node)
    yield 2.75, Advice.IN_PLACE if isinstance(parent, ast.Assign) else Advice.TYPE, f"list({text})"
    if isinstance(parent, ast.Return):
        yield 3, Advice.RESULT, f"{site.operand(node)}[::-1]"
        yield 3.75, Advice.RESULT, f"tuple({text})"
        yield 3.75, Advice.RESULT, f"sorted({text})"
        for count in site.variables_of({"int"}):
            yield 3.5, Advice.RESULT, f"{site.operand(node)}[:{count}]"


@of_node(ast.expr)
def convert_for_its_use(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield `[a]` or `str(a)` for what is added, and `str(a)` or `round(a)` for a result."""
    if not _is_value(node, site):
        return
    parent = site.parent[node]
    text = site.text(node)
    if isinstance(parent, ast.BinOp | ast.AugAssign) and isinstance(parent.op, ast.Add):
        yield 2.75, Advice.TYPE, f"[{text}]"
        yield 3, Advice.TYPE, f"({text},)"
        yield 3, Advice.TYPE, f"str({text})"
    elif _is_result(node, site) or site.is_argument(node, "print"):
        yield 4, Advice.TYPE, f"str({text})"
        if site.may_be(node, {"float"}):
            yield 4, Advice.ARITHMETIC, f"round({text})"
            yield 4, Advice.ARITHMETIC, f"round({text}, 2)"
            yield 4, Advice.ARITHMETIC, f"abs({text})"


def _is_value(node: ast.expr, site: Site) -> bool:
    """Return whether an expression is worked out and then used, so that it is worth wrapping."""
    if isinstance(node, ast.Constant | ast.Slice | ast.Starred | ast.Lambda):
        return False
    if is_stored(node) or site.types(node) == {"bool"} or site.is_part(node, "func"):
        return False
    if isinstance(site.parent[node], ast.Call | ast.Compare):
        return True
    return _is_index(node, site) or _is_result(node, site) or _is_term(node, site)


def _is_index(node: ast.expr, site: Site) -> bool:
    if isinstance(site.parent[node], ast.Slice) or site.is_part(node, "slice"):
        return True
    return site.is_argument(node, "range", "insert", "pop")


def _is_result(node: ast.expr, site: Site) -> bool:
    return isinstance(site.parent[node], ast.Return | ast.Assign | ast.AugAssign)


def _is_term(node: ast.expr, site: Site) -> bool:
    return isinstance(site.parent[node], ast.BinOp) and not isinstance(node, ast.BinOp)
