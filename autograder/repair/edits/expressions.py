"""Edits of constants, names, items and lists."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from autograder.repair.advice import Look
from autograder.repair.edits.calls import confused_with
from autograder.repair.edits.site import NUMBERS, SEQUENCES, Change, Site, is_stored


def changes(node: ast.expr, site: Site) -> Iterator[Change]:
    match node:
        case ast.Constant():
            yield from _constant(node, site)
        case ast.Name():
            yield from _name(node, site)
        case ast.Subscript():
            yield from _item(node, site)
        case ast.Tuple() | ast.List():
            yield from _collection(node, site)


def _constant(node: ast.Constant, site: Site) -> Iterator[Change]:
    value, parent = node.value, site.parent[node]
    if isinstance(value, bool):
        yield 1.5, Look.VALUE, str(not value)
    elif isinstance(value, int | float):
        is_index = getattr(parent, "slice", None) is node
        if value == 0 and (is_index or site.is_argument(node, "pop", "insert")):
            yield 1.5, Look.WHICH_END, "-1"
        yield from ((1.5, Look.OFF_BY_ONE, str(value + step)) for step in (1, -1))
        yield from ((2.5, Look.VALUE, str(other)) for other in (0, 1, -1, -value))
        for name in site.holding(NUMBERS):
            yield 2.5 if value > 2 else 3.25, Look.VALUE, name
        for name in site.holding(SEQUENCES):
            yield 2.5 if value > 2 else 3.25, Look.VALUE, f"len({name})"
            yield 2.75 if value > 2 else 4, Look.VALUE, f"len({name}) - 1"
            if isinstance(parent, ast.Assign):
                yield 3, Look.VALUE, f"{name}[0]"
    elif isinstance(value, str):
        if value.capitalize() in ("True", "False", "None") or value.isdecimal():
            yield 1, Look.TYPE, value.capitalize()
        if value in site.variables:
            yield 2, Look.TYPE, value
        if site.is_argument(node, "print", "input", "exit"):
            return  # wording.py knows what these should say
        quote = site.of(node)[-1]
        others = [n.value for n in site.nodes if isinstance(n, ast.Constant)]
        for other in [value.lower(), value.upper(), value.strip(), "", " ", *others]:
            if isinstance(other, str) and len(other) < 20 and other.isprintable():
                alike = other.lower() == value.lower().strip()
                yield 1.5 if alike else 2.5, Look.WORDING, quote + other + quote


def _name(node: ast.Name, site: Site) -> Iterator[Change]:
    name, parent = node.id, site.parent[node]
    unknown = site.is_unknown(node)
    if unknown:
        yield from ((0.75, Look.NAME, other) for other in site.spelt_like(name))
    if getattr(parent, "func", None) is node:
        yield from ((2, Look.CALL, other) for other in confused_with(name))
        for other, parameters in site.facts.functions.items():
            if len(parameters) == len(parent.args) and (unknown or name in site.facts.functions):
                yield 1.75, Look.CALL, other
        return
    if name not in site.variables and name in (*site.facts.functions, "exit", "quit", "input"):
        yield 1, Look.BRACKETS, f"{name}()"
        yield 1.5, Look.BRACKETS, f"{name}({', '.join(site.facts.functions.get(name, []))})"
    if not (unknown or name in site.variables):
        return
    for other in site.variables:
        alike = not site.kinds(name) or site.may_be(other, site.kinds(name))
        yield (1.25 if unknown else 2 if alike else 3) + is_stored(node) / 2, Look.NAME, other
    if name in site.attributes:
        yield 1, Look.NAME, f"self.{name}"
    if is_stored(node):
        return
    if site.may_be(name, SEQUENCES) and not isinstance(parent, ast.Attribute | ast.For):
        yield from ((3, Look.ITEM, f"{name}[{index}]") for index in (0, 1, -1))
        yield 3, Look.ITEM, f"len({name})"
    if site.may_be(name, {"int"}) and not isinstance(parent, ast.Attribute):
        for whole in site.holding(SEQUENCES):
            if whole != name:
                if site.is_argument(node, "range"):  # a length that is out of date
                    yield 2.5, Look.LOOP, f"len({whole})"
                yield 3, Look.ITEM, f"{whole}[{name}]"
                if isinstance(parent, ast.Subscript | ast.Return | ast.Assign):
                    yield 3, Look.ITEM, f"{whole}.index({name})"


def _item(node: ast.Subscript, site: Site) -> Iterator[Change]:
    whole, index = site.tight(node.value), site.of(node.slice)
    if isinstance(node.slice, ast.Slice):
        yield 2, Look.IN_PLACE if index == ":" else Look.ITEM, whole
        low, high = (site.of(end) if end else "" for end in (node.slice.lower, node.slice.upper))
        for other in (f"{low}:", f":{high}", f"{high}:{low}", "::-1"):
            yield 2.5, Look.ITEM, f"{whole}[{other}]"
        if not is_stored(node):
            yield from ((3, Look.VALUE, name) for name in site.holding(SEQUENCES))
        return
    if not site.kinds(node.value) & (SEQUENCES | {"dict"}):
        yield 2, Look.SQUARE, f"{whole}({index})"
    yield 2.25, Look.ITEM, whole
    if not is_stored(node):
        if not isinstance(node.slice, ast.Constant):
            yield 2.25, Look.ITEM, index
            yield from ((3.25, Look.ITEM, f"{site.of(node)}[{part}]") for part in (0, 1))
        yield 2.5, Look.TAKING, f"{whole}.pop({'' if index == '-1' else index})"
        yield 3.5, Look.ITEM, f"{whole}[:{index}]"
        yield 3.5, Look.ITEM, f"{whole}[{index}:]"


def _collection(node: ast.Tuple | ast.List, site: Site) -> Iterator[Change]:
    items = list(map(site.of, node.elts))
    if 1 < len(items) <= 4:
        for one, other in pairwise(node.elts):
            yield 1.75, Look.SWAPPED, site.swapped(node, one, other)
    if not is_stored(node) and len(items) <= 4:
        as_tuple = f"({', '.join(items)}{',' * (len(items) == 1)})"
        yield 2.25, Look.TYPE, as_tuple if isinstance(node, ast.List) else f"[{', '.join(items)}]"
        if len(items) == 1:
            yield 2.25, Look.TYPE, site.tight(node.elts[0])
        for place in range(len(items)) if len(items) > 1 else []:
            yield 3, Look.VALUE, f"[{', '.join(items[:place] + items[place + 1 :])}]"
