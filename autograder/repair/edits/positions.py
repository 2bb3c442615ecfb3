"""Edits that suit any expression in some position, such as an index or a result."""

import ast
from collections.abc import Iterator
from typing import Any

from autograder.repair.advice import Look
from autograder.repair.edits.site import NUMBERS, SEQUENCES, Change, Site, is_stored


def changes(node: ast.expr, site: Site) -> Iterator[Change]:
    if is_stored(node):
        return
    parent, text, tight = site.parent[node], site.of(node), site.tight(node)
    if getattr(parent, "test", None) is node:
        yield 2.25, Look.CONDITION, f"not {tight}"
    if getattr(parent, "iter", None) is node:
        yield from _looped_over(node, site)
    if isinstance(node, ast.Slice | ast.Starred | ast.Lambda) or site.kinds(node) == {"bool"}:
        return
    is_position = (
        isinstance(parent, ast.Slice)
        or getattr(parent, "slice", None) is node
        or site.is_argument(node, "range", "insert", "pop")
    )
    is_result = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign)
    is_argument = isinstance(parent, ast.Call) and node is not parent.func
    is_value = is_result or isinstance(parent, ast.Compare) or is_argument
    if isinstance(node, ast.Constant) or not (is_position or is_value or _is_term(node, parent)):
        return
    if site.may_be(node, NUMBERS):
        cost = 1.75 if is_position else 2.5 if is_result or "len(" in text else 3.25
        if isinstance(parent, ast.Assign) and site.kinds(node) == {"int"}:
            cost = 1.6  # a teacher mends a position where it is worked out, not where it is used
        for sign in "+-":
            moved = f"{text} {sign} 1"
            yield cost, Look.OFF_BY_ONE, f"({moved})" if _is_term(node, parent) else moved
    if site.may_be(node, {"str", "float"}):
        cost = 2 if "input(" in text else 2.75 if site.kinds(node) else 3.75
        yield cost, Look.TYPE, f"int({text})"
        yield cost + 0.5, Look.TYPE, f"float({text})"
    if "str" in site.kinds(node) and not isinstance(node, ast.JoinedStr):
        from_method = isinstance(getattr(node, "func", None), ast.Attribute)
        cost = (2 if is_result else 2.75) - from_method / 4
        yield from ((cost, Look.TEXT, f"{tight}.{way}()") for way in ("lower", "strip", "upper"))
    if is_result and site.may_be(node, SEQUENCES | {"set", "dict"}):
        yield 2.75, Look.IN_PLACE if isinstance(parent, ast.Assign) else Look.TYPE, f"list({text})"
        if isinstance(parent, ast.Return):
            yield 3, Look.RESULT, f"{tight}[::-1]"
            yield from ((3.75, Look.RESULT, f"{kind}({text})") for kind in ("tuple", "sorted"))
            yield from ((3.5, Look.RESULT, f"{tight}[:{n}]") for n in site.holding({"int"}))
    if isinstance(getattr(parent, "op", None), ast.Add):
        yield 2.75, Look.TYPE, f"[{text}]"
        yield 3, Look.TYPE, f"({text},)"
        yield 3, Look.TYPE, f"str({text})"
    elif is_result or site.is_argument(node, "print"):
        yield 4, Look.TYPE, f"str({text})"
        if site.may_be(node, {"float"}):
            yield from ((4, Look.ARITHMETIC, f"round({text}{digits})") for digits in ("", ", 2"))
            yield 4, Look.ARITHMETIC, f"abs({text})"


def _looped_over(node: ast.expr, site: Site) -> Iterator[Change]:
    text = site.of(node)
    match node:
        case ast.Call(func=ast.Name(id="range"), args=[*_, ast.Call(args=[whole])]):
            yield 2.5, Look.LOOP, site.of(whole)
        case ast.Call(func=ast.Name(id="range" | "enumerate")):
            pass
        case _:
            yield 2.25, Look.LOOP, f"range(len({text}))"
            yield from ((2.5, Look.LOOP, f"{way}({text})") for way in ("range", "enumerate"))
            for part in (":", "1:", ":-1"):
                yield 2.75, Look.LOOP, f"{site.tight(node)}[{part}]"
    yield 3, Look.LOOP, f"reversed({text})"
    if not isinstance(node, ast.Name):
        yield from ((3, Look.LOOP, name) for name in site.holding(SEQUENCES))


def _is_term(node: ast.expr, parent: Any) -> bool:
    return isinstance(parent, ast.BinOp) and not isinstance(node, ast.BinOp)
