"""Edits of constants, names, items and lists."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from autograder.repair.advice import Advice
from autograder.repair.edits.calls import confused_with
from autograder.repair.edits.kinds import Change, of_node
from autograder.repair.edits.site import NUMBERS, SEQUENCES, Site, is_stored


@of_node(ast.Constant)
def change_number(node: ast.Constant, site: Site) -> Iterator[Change]:
    """Yield other numbers, variables and lengths for a number, and `False` for `True`."""
    value = node.value
    if isinstance(value, bool):
        yield 1.5, Advice.VALUE, str(not value)
        return
    if not isinstance(value, int | float):
        return
    if value == 0 and (site.is_part(node, "slice") or site.is_argument(node, "pop", "insert")):
        yield 1.5, Advice.WHICH_END, "-1"
    yield 1.5, Advice.OFF_BY_ONE, str(value + 1)
    yield 1.5, Advice.OFF_BY_ONE, str(value - 1)
    for other in (0, 1, -1, -value):
        yield 2.5, Advice.VALUE, str(other)
    is_large = value > 2  # so likelier to stand for something that varies
    cost = 2.5 if is_large else 3.25
    for name in site.variables_of(NUMBERS):
        yield cost, Advice.VALUE, name
    for name in site.variables_of(SEQUENCES):
        yield cost, Advice.VALUE, f"len({name})"
        yield 2.75 if is_large else 4, Advice.VALUE, f"len({name}) - 1"
        if isinstance(site.parent[node], ast.Assign):
            yield 3, Advice.VALUE, f"{name}[0]"


@of_node(ast.Constant)
def change_string(node: ast.Constant, site: Site) -> Iterator[Change]:
    """Yield a string without its quotes, and other short strings."""
    value = node.value
    if not isinstance(value, str):
        return
    if value.capitalize() in ("True", "False", "None") or value.isdecimal():
        yield 1, Advice.TYPE, value.capitalize()
    if value in site.variables:
        yield 2, Advice.TYPE, value
    if site.is_argument(node, "print", "input", "exit"):
        return  # printed_text.py knows what these should say
    quote = site.text(node)[-1]
    nearby = [other.value for other in site.nodes if isinstance(other, ast.Constant)]
    for other in [value.lower(), value.upper(), value.strip(), "", " ", *nearby]:
        if isinstance(other, str) and len(other) < 20 and other.isprintable():
            has_same_letters = other.lower() == value.lower().strip()
            yield 1.5 if has_same_letters else 2.5, Advice.WORDING, quote + other + quote


@of_node(ast.Name)
def correct_spelling(node: ast.Name, site: Site) -> Iterator[Change]:
    """Yield known names that are spelt like one which has no value."""
    if site.is_unknown(node):
        for other in site.spelt_like(node.id):
            yield 0.75, Advice.NAME, other


@of_node(ast.Name)
def call_other_function(node: ast.Name, site: Site) -> Iterator[Change]:
    """Yield `max` for the `min` of `min(a)`, and the student's functions for one another."""
    if not site.is_part(node, "func"):
        return
    for other in confused_with(node.id):
        yield 2, Advice.CALL, other
    if site.is_unknown(node) or node.id in site.context.functions:
        for other, parameters in site.context.functions.items():
            if len(parameters) == len(site.parent[node].args):
                yield 1.75, Advice.CALL, other


@of_node(ast.Name)
def add_call_brackets(node: ast.Name, site: Site) -> Iterator[Change]:
    """Yield `main()` for `main`."""
    name = node.id
    functions = site.context.functions
    is_function = name in functions or name in ("exit", "quit", "input")
    if is_function and name not in site.variables and not site.is_part(node, "func"):
        yield 1, Advice.BRACKETS, f"{name}()"
        yield 1.5, Advice.BRACKETS, f"{name}({', '.join(functions.get(name, []))})"


@of_node(ast.Name)
def use_other_variable(node: ast.Name, site: Site) -> Iterator[Change]:
    """Yield each other variable, and `self.name` for `name`."""
    if not _is_variable(node, site):
        return
    for other in site.variables:
        if site.is_unknown(node):
            cost = 1.25
        elif not site.types(node) or site.may_be(other, site.types(node)):
            cost = 2
        else:
            cost = 3
        if is_stored(node):
            cost += 0.5
        yield cost, Advice.NAME, other
    if node.id in site.context.fields.get("self", []):
        yield 1, Advice.NAME, f"self.{node.id}"


@of_node(ast.Name)
def use_item_or_position(node: ast.Name, site: Site) -> Iterator[Change]:
    """Yield an item or the length for a whole sequence, and an item for its position."""
    name = node.id
    parent = site.parent[node]
    if not _is_variable(node, site) or is_stored(node) or isinstance(parent, ast.Attribute):
        return
    if site.may_be(name, SEQUENCES) and not isinstance(parent, ast.For):
        for index in (0, 1, -1):
            yield 3, Advice.ITEM, f"{name}[{index}]"
        yield 3, Advice.ITEM, f"len({name})"
    if not site.may_be(name, {"int"}):
        return
    for whole in site.variables_of(SEQUENCES):
        if whole == name:
            continue
        if site.is_argument(node, "range"):  # a length that is out of date
            yield 2.5, Advice.LOOP, f"len({whole})"
        yield 3, Advice.ITEM, f"{whole}[{name}]"
        if isinstance(parent, ast.Subscript | ast.Return | ast.Assign):
            yield 3, Advice.ITEM, f"{whole}.index({name})"


def _is_variable(node: ast.Name, site: Site) -> bool:
    """Return whether a name is one of the site's variables, or stands where one was meant."""
    if site.is_part(node, "func"):
        return False
    return node.id in site.variables or site.is_unknown(node)


@of_node(ast.Subscript)
def change_slice(node: ast.Subscript, site: Site) -> Iterator[Change]:
    """Yield `a`, `a[i:]`, `a[:j]` and the like for `a[i:j]`."""
    if not isinstance(node.slice, ast.Slice):
        return
    whole = site.operand(node.value)
    is_copy = site.text(node.slice) == ":"
    yield 2, Advice.IN_PLACE if is_copy else Advice.ITEM, whole
    low = site.text(node.slice.lower) if node.slice.lower else ""
    high = site.text(node.slice.upper) if node.slice.upper else ""
    for other in (f"{low}:", f":{high}", f"{high}:{low}", "::-1"):
        yield 2.5, Advice.ITEM, f"{whole}[{other}]"
    if not is_stored(node):
        for name in site.variables_of(SEQUENCES):
            yield 3, Advice.VALUE, name


@of_node(ast.Subscript)
def change_item(node: ast.Subscript, site: Site) -> Iterator[Change]:
    """Yield `a(i)`, `a`, `i`, `a.pop(i)`, `a[:i]` and the like for `a[i]`."""
    if isinstance(node.slice, ast.Slice):
        return
    whole = site.operand(node.value)
    index = site.text(node.slice)
    if not site.types(node.value) & (SEQUENCES | {"dict"}):
        yield 2, Advice.SQUARE, f"{whole}({index})"
    yield 2.25, Advice.ITEM, whole
    if is_stored(node):
        return
    if not isinstance(node.slice, ast.Constant):
        yield 2.25, Advice.ITEM, index
        yield 3.25, Advice.ITEM, f"{site.text(node)}[0]"
        yield 3.25, Advice.ITEM, f"{site.text(node)}[1]"
    yield 2.5, Advice.TAKING, f"{whole}.pop()" if index == "-1" else f"{whole}.pop({index})"
    yield 3.5, Advice.ITEM, f"{whole}[:{index}]"
    yield 3.5, Advice.ITEM, f"{whole}[{index}:]"


@of_node(ast.Tuple, ast.List)
def change_short_list(node: ast.Tuple | ast.List, site: Site) -> Iterator[Change]:
    """Yield `[b, a]`, `(a, b)` and `[a]` for `[a, b]`."""
    items = [site.text(item) for item in node.elts]
    if len(items) > 4:
        return
    for one, other in pairwise(node.elts):
        yield 1.75, Advice.SWAPPED, site.swapped(node, one, other)
    if is_stored(node):
        return
    if isinstance(node, ast.Tuple):
        yield 2.25, Advice.TYPE, f"[{', '.join(items)}]"
    elif len(items) == 1:
        yield 2.25, Advice.TYPE, f"({items[0]},)"
    else:
        yield 2.25, Advice.TYPE, f"({', '.join(items)})"
    if len(items) == 1:
        yield 2.25, Advice.TYPE, site.operand(node.elts[0])
        return
    for position in range(len(items)):
        others = items[:position] + items[position + 1 :]
        yield 3, Advice.VALUE, f"[{', '.join(others)}]"
