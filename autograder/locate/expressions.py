"""Small edits within a line."""

import ast
import difflib
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from autograder.locate.advice import Look
from autograder.locate.site import NUMBERS, SEQUENCES, Change, Site, is_stored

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
                yield (
                    1.5,
                    Look.WHICH_END if isinstance(site.parent[node], ast.Subscript) else look,
                    "0",
                )
        case ast.Constant():
            yield from _constant(node, site)
        case ast.Name():
            yield from _name(node, site)
        case ast.Attribute():
            yield from _attribute(node, site)
        case ast.Subscript():
            yield from _item(node, site)
        case ast.Call():
            yield from _call(node, site)
        case ast.Tuple() | ast.List():
            yield from _collection(node, site)
        case ast.IfExp(body=body, orelse=otherwise):
            yield 2, Look.SWAPPED, site.swapped(node, body, otherwise)
    if not is_stored(node):
        yield from _by_role(node, site)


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
        yield 2.5, Look.ARITHMETIC, _regrouped(site, node, left.right, right)
        sign, inner = _sign(site, node), _sign(site, left)
        first, second = site.tight(left.left), site.tight(left.right)
        yield 2.5, Look.ARITHMETIC, f"{first} {sign} {site.tight(right)} {inner} {second}"
    if isinstance(right, ast.BinOp):
        yield 2.5, Look.ARITHMETIC, _regrouped(site, node, left, right.left)


def _sign(site: Site, node: ast.BinOp) -> str:
    span = site.source.span
    return site.source.text[span(node.left)[1] : span(node.right)[0]].strip("() \n")


def _regrouped(site: Site, node: ast.BinOp, one: ast.expr, other: ast.expr) -> str:
    """The same three values and two operators, with `one` and `other` joined first."""
    joined = f"({site.tight(one)} {_sign(site, node)} {site.tight(other)})"
    if one is node.left:
        assert isinstance(node.right, ast.BinOp)
        return f"{joined} {_sign(site, node.right)} {site.tight(node.right.right)}"
    assert isinstance(node.left, ast.BinOp)
    return f"{site.tight(node.left.left)} {_sign(site, node.left)} {joined}"


def _constant(node: ast.Constant, site: Site) -> Iterator[Change]:
    value, parent = node.value, site.parent[node]
    if isinstance(value, bool):
        yield 1.5, Look.VALUE, str(not value)
    elif isinstance(value, int | float):
        is_index = getattr(parent, "slice", None) is node
        if value == 0 and (is_index or _is_argument_of(node, site, "pop", "insert")):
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
        if _is_argument_of(node, site, "print", "input", "exit"):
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
        yield from ((2, Look.CALL, other) for other in _confused_with(name))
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
                if _is_argument_of(node, site, "range"):  # a length that is out of date
                    yield 2.5, Look.LOOP, f"len({whole})"
                yield 3, Look.ITEM, f"{whole}[{name}]"
                if isinstance(parent, ast.Subscript | ast.Return | ast.Assign):
                    yield 3, Look.ITEM, f"{whole}.index({name})"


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
    yield from ((2, Look.CALL, f"{owner}.{other}") for other in _confused_with(name))
    if name in site.known:
        yield 2, Look.CALL, name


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
            outside = f"{given(site.of(inner.left))} {_sign(site, inner)} {site.tight(inner.right)}"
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


def _by_role(node: ast.expr, site: Site) -> Iterator[Change]:
    """Edits that suit any expression in this position."""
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
        or _is_argument_of(node, site, "range", "insert", "pop")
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
        cost = (2 if is_result else 2.75) - isinstance(
            getattr(node, "func", None), ast.Attribute
        ) / 4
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
    elif is_result or _is_argument_of(node, site, "print"):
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


def _is_argument_of(node: ast.expr, site: Site, *names: str) -> bool:
    call = site.parent[node]
    if not isinstance(call, ast.Call) or node is call.func:
        return False
    return site.of(call.func).rpartition(".")[2] in names


def _confused_with(name: str) -> list[str]:
    return [other for group in CONFUSED if name in group.split() for other in group.split()]
