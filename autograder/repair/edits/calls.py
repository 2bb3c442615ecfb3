"""Edits of calls: what is called, and with what."""

import ast
import difflib
from collections.abc import Iterator
from itertools import combinations

from autograder.repair.advice import Advice
from autograder.repair.edits.kinds import Change, of_node
from autograder.repair.edits.site import Site, is_stored

# Functions and methods that are taken for one another.
CONFUSED = [
    ("min", "max", "sum"),
    ("sorted", "reversed", "list"),
    ("list", "tuple", "set"),
    ("int", "float", "round", "str"),
    ("any", "all"),
    ("len", "sum"),
    ("append", "extend", "remove", "add"),
    ("remove", "pop"),
    ("index", "count", "find"),
    ("sort", "reverse"),
    ("lower", "upper", "title", "capitalize"),
    ("strip", "lstrip", "rstrip", "split"),
    ("keys", "values", "items"),
    ("startswith", "endswith"),
    ("isdigit", "isalpha", "isalnum"),
    ("islower", "isupper"),
    ("randint", "randrange"),
    ("floor", "ceil"),
    ("read", "readline", "readlines"),
]
METHODS = sorted(name for name in {*dir(list), *dir(str), *dir(dict), *dir(set)} if name[0] != "_")


@of_node(ast.Attribute)
def add_method_brackets(node: ast.Attribute, site: Site) -> Iterator[Change]:
    """Yield `a.lower()` for `a.lower`."""
    if not site.is_part(node, "func") and not is_stored(node):
        yield 1, Advice.BRACKETS, f"{site.text(node)}()"
        if node.attr == "exit":
            yield 1, Advice.BRACKETS, f"{site.text(node)}(1)"


@of_node(ast.Attribute)
def use_other_attribute(node: ast.Attribute, site: Site) -> Iterator[Change]:
    """Yield other attributes and methods, and `shuffle` for `random.shuffle`."""
    owner = site.operand(node.value)
    name = node.attr
    fields = site.context.fields.get(owner, [])
    if name in fields:
        for other in fields:
            yield 2, Advice.NAME, f"{owner}.{other}"
    elif site.is_part(node, "func") and name not in METHODS and owner in site.variables:
        for other in difflib.get_close_matches(name, METHODS, n=2):
            yield 1, Advice.CALL, f"{owner}.{other}"
    for other in confused_with(name):
        yield 2, Advice.CALL, f"{owner}.{other}"
    if name in site.known_names:
        yield 2, Advice.CALL, name


@of_node(ast.Call)
def change_arguments(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield a call with two arguments swapped, with one fewer, or with one more."""
    arguments = _arguments(node, site)
    for one, other in combinations(node.args[:5], 2):
        yield 1.75, Advice.ARGUMENTS, site.swapped(node, one, other)
    for position in range(len(arguments)):
        fewer = arguments[:position] + arguments[position + 1 :]
        yield 2.25, Advice.ARGUMENTS, _call_with(node, site, *fewer)
    if site.called_name(node) == "print":
        cost = 3.5
    elif len(site.context.functions.get(site.text(node.func), [])) > len(arguments):
        cost = 1.5
    else:
        return
    for position in range(len(arguments) + 1):
        for variable in site.variables:
            more = [*arguments[:position], variable, *arguments[position:]]
            yield cost, Advice.ARGUMENTS, _call_with(node, site, *more)


@of_node(ast.Call)
def drop_call(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield `a` for `f(a)`, and `b[a]` for `b(a)`."""
    if len(node.args) != 1:
        return
    yield 2.5, Advice.CALL, site.operand(node.args[0])
    function = site.text(node.func)
    if function in site.variables:
        yield 1, Advice.SQUARE, f"{function}[{site.text(node.args[0])}]"


@of_node(ast.Call)
def change_sort_order(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield `sorted` and the like with a key, or in reverse."""
    name = site.called_name(node)
    if name not in ("sort", "sorted", "min", "max"):
        return
    arguments = _arguments(node, site)
    if node.args and isinstance(node.args[-1], ast.Lambda):
        yield 1.5, Advice.ARGUMENTS, _call_with(node, site, *arguments[:-1], f"key={arguments[-1]}")
    if name in ("sort", "sorted") and "reverse" not in site.text(node):
        yield 2, Advice.ARGUMENTS, _call_with(node, site, *arguments, "reverse=True")
    if "key" not in site.text(node):
        for key in ("lambda item: item[1]", "len"):
            yield 3, Advice.SORTING, _call_with(node, site, *arguments, f"key={key}")


@of_node(ast.Call)
def call_as_method(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield `a.append(b)` for `append(a, b)` or `append(b)`."""
    called = node.func
    if isinstance(called, ast.Name) and called.id in METHODS and site.is_unknown(called):
        for owner in site.variables:
            rest = [argument for argument in _arguments(node, site) if argument != owner]
            yield 1.75, Advice.CALL, f"{owner}.{_call_with(node, site, *rest)}"


@of_node(ast.Call)
def close_bracket_sooner(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield `len(a) - 1` for `len(a - 1)`."""
    match node:
        case ast.Call(ast.Name("len" | "int" | "float" | "str"), [ast.BinOp() as inner]):
            call = _call_with(node, site, site.text(inner.left))
            text = f"{call} {site.operator(inner)} {site.operand(inner.right)}"
            if isinstance(site.parent[node], ast.BinOp):
                text = f"({text})"
            yield 2, Advice.ARGUMENTS, text


@of_node(ast.Call)
def order_a_set(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield the items of `list(set(a))` in sorted order, and in their first order."""
    match node:
        case ast.Call(ast.Name("list"), [ast.Call(ast.Name("set"), [items]) as unique]):
            yield 2.5, Advice.SORTING, f"sorted({site.text(unique)})"
            yield 2.5, Advice.SORTING, f"list(dict.fromkeys({site.text(items)}))"


@of_node(ast.Call)
def add_optional_argument(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield `exit`, `range` and `print` with an argument that they often need."""
    match site.called_name(node), _arguments(node, site):
        case "exit", []:
            yield 1.5, Advice.ARGUMENTS, _call_with(node, site, "1")
        case "range", [stop]:
            yield 2.25, Advice.LOOP, _call_with(node, site, "1", stop)
            yield 3, Advice.LOOP, _call_with(node, site, "1", f"{stop} + 1")
            yield 3.25, Advice.LOOP, _call_with(node, site, f"{stop} - 1", "-1", "-1")
        case "range", [start, stop]:
            yield 3, Advice.LOOP, _call_with(node, site, start, stop, "-1")
        case "print", arguments if not node.keywords:
            yield 3.5, Advice.ARGUMENTS, _call_with(node, site, *arguments, 'end=""')


@of_node(ast.Call)
def use_related_method(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield what does nearly the same as a method: at the other end, say, or on a copy."""
    if not isinstance(node.func, ast.Attribute):
        return
    owner = site.operand(node.func.value)
    match node.func.attr, _arguments(node, site):
        case "pop", []:
            yield 2, Advice.WHICH_END, f"{owner}.pop(0)"
            yield 2, Advice.TAKING, f"{owner}[-1]"
        case "pop", [index]:
            yield 2.5, Advice.TAKING, f"{owner}[{index}]"
        case "remove", [item]:
            yield 3.25, Advice.WHICH_MATCH, f"{owner}.pop(-1 - {owner}[::-1].index({item}))"
        case "find", [item]:
            yield 3.25, Advice.WHICH_MATCH, f"{owner}.rfind({item})"
        case "append", [item]:
            yield 2.25, Advice.WHICH_END, f"{owner}.insert(0, {item})"
        case "insert", [_, item]:
            yield 1.25, Advice.WHICH_END, f"{owner}.append({item})"
        case "insert" | "push" | "add", [item]:
            yield 2, Advice.CALL, f"{owner}.append({item})"
        case "reverse", []:
            yield 1.5, Advice.IN_PLACE, f"{owner}[::-1]"
        case "sort", []:
            yield 1.5, Advice.IN_PLACE, f"sorted({owner})"
        case _, []:
            yield 2.5, Advice.CALL, owner


@of_node(ast.Call)
def swap_owner(node: ast.Call, site: Site) -> Iterator[Change]:
    """Yield `b.join(a)` for `a.join(b)`, and `a.append(b)` for `append.a(b)`."""
    match node:
        case ast.Call(ast.Attribute(value, method), [ast.Name() | ast.Constant() as argument]):
            owner = site.operand(value)
            name = site.text(argument)
            if name.isidentifier():
                yield 2.75, Advice.SWAPPED, f"{name}.{method}({owner})"
                yield 3.5, Advice.CALL, f"{method}.{owner}({name})"


def confused_with(name: str) -> list[str]:
    """Return the functions and methods that are taken for this one."""
    others: list[str] = []
    for group in CONFUSED:
        if name in group:
            others += group
    return others


def _arguments(call: ast.Call, site: Site) -> list[str]:
    return [site.text(argument) for argument in call.args]


def _call_with(call: ast.Call, site: Site, *arguments: str) -> str:
    """Return the text of a call with other positional arguments, and the same keywords."""
    keywords = [site.text(keyword) for keyword in call.keywords]
    return f"{site.text(call.func)}({', '.join([*arguments, *keywords])})"
