"""Edits of calls: what is called, and with what."""

import ast
import difflib
from collections.abc import Iterator
from itertools import combinations

from autograder.repair.advice import Look
from autograder.repair.edits.site import Change, Site, is_stored

# Functions and methods that are taken for one another.
CONFUSED = [
    *("min max sum", "sorted reversed list", "list tuple set", "int float round str", "any all"),
    *("len sum", "append extend remove add", "remove pop", "index count find", "sort reverse"),
    *("lower upper title capitalize", "strip lstrip rstrip split", "keys values items"),
    *("startswith endswith", "isdigit isalpha isalnum", "islower isupper", "randint randrange"),
    *("floor ceil", "read readline readlines"),
]
METHODS = sorted({name for kind in (list, str, dict, set) for name in dir(kind) if name[0] != "_"})


def changes(node: ast.expr, site: Site) -> Iterator[Change]:
    match node:
        case ast.Attribute():
            yield from _attribute(node, site)
        case ast.Call():
            yield from _call(node, site)


def _attribute(node: ast.Attribute, site: Site) -> Iterator[Change]:
    owner, name = site.tight(node.value), node.attr
    called = getattr(site.parent[node], "func", None) is node
    if not called and not is_stored(node):
        yield 1, Look.BRACKETS, f"{site.of(node)}()"
        if name == "exit":
            yield 1, Look.BRACKETS, f"{site.of(node)}(1)"
    if owner == "self":
        yield from ((2, Look.NAME, f"self.{other}") for other in site.attributes)
    elif called and name not in METHODS and owner in site.variables:
        for other in difflib.get_close_matches(name, METHODS, n=2):
            yield 1, Look.CALL, f"{owner}.{other}"
    yield from ((2, Look.CALL, f"{owner}.{other}") for other in confused_with(name))
    if name in site.known:
        yield 2, Look.CALL, name


def _call(node: ast.Call, site: Site) -> Iterator[Change]:
    function, arguments = site.of(node.func), list(map(site.of, node.args))
    keywords, name = list(map(site.of, node.keywords)), function.rpartition(".")[2]

    def given(*values: str) -> str:
        return f"{function}({', '.join([*values, *keywords])})"

    for one, other in combinations(node.args[:5], 2):
        yield 1.75, Look.ARGUMENTS, site.swapped(node, one, other)
    for place in range(len(arguments)):
        yield 2.25, Look.ARGUMENTS, given(*arguments[:place], *arguments[place + 1 :])
    if len(site.facts.functions.get(function, "")) > len(arguments) or name == "print":
        for place in range(len(arguments) + 1):
            for variable in site.variables:
                cost = 3.5 if name == "print" else 1.5
                yield cost, Look.ARGUMENTS, given(*arguments[:place], variable, *arguments[place:])
    if len(arguments) == 1:
        yield 2.5, Look.CALL, site.tight(node.args[0])
        if function in site.variables:
            yield 1, Look.SQUARE, f"{function}[{arguments[0]}]"
    if (
        name in ("sort", "sorted", "min", "max")
        and arguments[-1:]
        and "lambda" in arguments[-1][:6]
    ):
        yield 1.5, Look.ARGUMENTS, given(*arguments[:-1], f"key={arguments[-1]}")
    if name in ("sort", "sorted") and "reverse" not in site.of(node):
        yield 2, Look.ARGUMENTS, given(*arguments, "reverse=True")
    if name in ("sort", "sorted", "min", "max") and "key" not in site.of(node):
        for key in ("lambda item: item[1]", "len"):
            yield 3, Look.SORTING, given(*arguments, f"key={key}")
    match node:
        case ast.Call(ast.Name() as called) if name in METHODS and site.is_unknown(called):
            for owner in site.variables:  # a method, called as if it were a function
                rest = [each for each in arguments if each != owner]
                yield 1.75, Look.CALL, f"{owner}.{given(*rest)}"
        case ast.Call(ast.Name("len" | "int" | "float" | "str"), [ast.BinOp() as inner]):
            outside = f"{given(site.of(inner.left))} {site.sign(inner)} {site.tight(inner.right)}"
            loose = isinstance(site.parent[node], ast.BinOp)
            yield 2, Look.ARGUMENTS, f"({outside})" if loose else outside
        case ast.Call(ast.Name("list"), [ast.Call(ast.Name("set"), [items])]):
            yield 2.5, Look.SORTING, f"sorted({arguments[0]})"
            yield 2.5, Look.SORTING, f"list(dict.fromkeys({site.of(items)}))"
    match name, arguments:
        case "exit", []:
            yield 1.5, Look.ARGUMENTS, given("1")
        case "range", [stop]:
            yield 2.25, Look.LOOP, given("1", stop)
            yield 3, Look.LOOP, given("1", f"{stop} + 1")
            yield 3.25, Look.LOOP, given(f"{stop} - 1", "-1", "-1")
        case "range", [start, stop]:
            yield 3, Look.LOOP, given(start, stop, "-1")
        case "print", _ if not keywords:
            yield 3.5, Look.ARGUMENTS, given(*arguments, 'end=""')
    if isinstance(node.func, ast.Attribute):
        yield from _method(site.tight(node.func.value), name, arguments)


def _method(owner: str, name: str, arguments: list[str]) -> Iterator[Change]:
    match name, arguments:
        case "pop", []:
            yield 2, Look.WHICH_END, f"{owner}.pop(0)"
            yield 2, Look.TAKING, f"{owner}[-1]"
        case "pop", [index]:
            yield 2.5, Look.TAKING, f"{owner}[{index}]"
        case "remove", [item]:
            yield 3.25, Look.WHICH_MATCH, f"{owner}.pop(-1 - {owner}[::-1].index({item}))"
        case "find", [item]:
            yield 3.25, Look.WHICH_MATCH, f"{owner}.rfind({item})"
        case "append", [item]:
            yield 2.25, Look.WHICH_END, f"{owner}.insert(0, {item})"
        case "insert", [_, item]:
            yield 1.25, Look.WHICH_END, f"{owner}.append({item})"
        case "insert" | "push" | "add", [item]:
            yield 2, Look.CALL, f"{owner}.append({item})"
        case "reverse", []:
            yield 1.5, Look.IN_PLACE, f"{owner}[::-1]"
        case "sort", []:
            yield 1.5, Look.IN_PLACE, f"sorted({owner})"
        case _, []:
            yield 2.5, Look.CALL, owner
    if len(arguments) == 1 and arguments[0].isidentifier():
        yield 2.75, Look.SWAPPED, f"{arguments[0]}.{name}({owner})"
        yield 3.5, Look.CALL, f"{name}.{owner}({arguments[0]})"


def confused_with(name: str) -> list[str]:
    return [other for group in CONFUSED if name in group.split() for other in group.split()]
