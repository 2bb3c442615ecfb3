"""Edits of what one statement does. In their text, a line break starts a further statement."""

import ast
from collections.abc import Iterator

from autograder.repair.advice import Advice
from autograder.repair.edits.kinds import Change, of_node
from autograder.repair.edits.operators import OTHER_OPERATORS
from autograder.repair.edits.site import LOOPS, NUMBERS, SEQUENCES, Site

# Methods that change their owner, and give back None.
IN_PLACE = ("append", "extend", "insert", "remove", "sort", "reverse", "clear", "add", "update")
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)


@of_node(ast.Expr)
def use_dropped_value(node: ast.Expr, site: Site) -> Iterator[Change]:
    """Yield statements that store or return a value which is only printed or worked out."""
    value = node.value
    text = site.text(value)
    match value:
        case ast.Call(func=ast.Name(id="print"), args=[*_, last]) if site.is_function:
            yield 1, Advice.PRINTED, f"return {site.text(last)}"
            return
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
            yield 0.75, Advice.ASSIGNMENT, site.with_operator(value, left, right, "=")
        case ast.BinOp(left=left, right=right):
            yield 1, Advice.ASSIGNMENT, f"{site.text(left)} = {text}"
            yield 1.5, Advice.ASSIGNMENT, site.with_operator(value, left, right, "=")
            yield 1.5, Advice.ASSIGNMENT, site.with_operator(value, left, right, "+=")
        case ast.Call(func=ast.Attribute(value=owner, attr="sort"), keywords=keywords):
            arguments = ", ".join(map(site.text, [owner, *keywords]))
            yield 2, Advice.IN_PLACE, f"{site.text(owner)} = sorted({arguments})"
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method not in IN_PLACE:
            yield 1.5, Advice.IN_PLACE, f"{site.text(owner)} = {text}"
    if _changed_in_place(value, site):
        return
    if site.is_function:
        yield 1.25, Advice.RETURN, f"return {text}"
    unset = [name.id for name in site.names if name.id not in site.known_names]
    for name in dict.fromkeys(site.variables + unset):
        is_likely = name in text or name in unset
        yield 2 if is_likely else 3, Advice.ASSIGNMENT, f"{name} = {text}"


@of_node(ast.Assign)
def change_assignment(node: ast.Assign, site: Site) -> Iterator[Change]:
    """Yield `a[:] = b`, `b = a`, `a += b`, `return b` and the like for `a = b`."""
    if len(node.targets) != 1:
        return
    [target] = node.targets
    name = site.text(target)
    text = site.text(node.value)
    if _changed_in_place(node.value, site):
        yield 1, Advice.IN_PLACE, text
    if name in site.parameters and site.may_be(name, {"list"}):
        yield 1.5, Advice.IN_PLACE, f"{name}[:] = {text}"
    if isinstance(node.value, ast.Name | ast.Subscript | ast.Attribute):
        yield 2.25, Advice.ASSIGNMENT, site.swapped(node, target, node.value)
    yield 2.25, Advice.ASSIGNMENT, site.with_operator(node, target, node.value, "+=")
    if "list" in site.types(target):
        yield 3, Advice.ASSIGNMENT, f"{name}.append({text})"
    if site.is_function and name in site.context.global_names:
        yield 1.5, Advice.ASSIGNMENT, f"global {name}\n{site.text(node)}"
    if site.is_function and node is site.body[-1]:
        yield 2, Advice.RETURN, f"return {text}"


@of_node(ast.AugAssign)
def change_update(node: ast.AugAssign, site: Site) -> Iterator[Change]:
    """Yield `a = b`, `a -= b`, `a.append(b)`, `a = b + a` and the like for `a += b`."""
    target = node.target
    value = node.value
    name = site.text(target)
    for operator in ["", *OTHER_OPERATORS.get(type(node.op), [])[:2]]:
        yield 1.75, Advice.ASSIGNMENT, site.with_operator(node, target, value, operator + "=")
    if site.may_be(target, NUMBERS):
        for operator in ("+=", "-=", "*=", "/=", "//=", "%="):
            yield 2.75, Advice.ASSIGNMENT, site.with_operator(node, target, value, operator)
    if _changed_in_place(value, site):
        yield 1, Advice.IN_PLACE, site.text(value)
    if site.may_be(target, {"list"}):
        yield 2, Advice.ADDING, f"{name}.append({site.text(value)})"
    if site.may_be(target, SEQUENCES):
        yield 3, Advice.SWAPPED, f"{name} = {site.operand(value)} + {name}"
        yield 3, Advice.IN_PLACE, f"{name} = {name} + {site.operand(value)}"


@of_node(ast.Pass)
def return_instead_of_pass(node: ast.Pass, site: Site) -> Iterator[Change]:
    """Yield a `return` for a `pass` in a function that has more than that."""
    if site.is_function and len(site.body) > 1:
        for cost, value in possible_results(site):
            yield cost, Advice.RETURN, f"return {value}"


@of_node(ast.Return)
def change_return(node: ast.Return, site: Site) -> Iterator[Change]:
    """Yield other results, `print(a)` for `return a`, and the list itself for `a.sort()`."""
    for cost, value in possible_results(site):
        yield cost + 0.25, Advice.RESULT, f"return {value}"
    if node.value:
        text = site.text(node.value)
        yield 2.5, Advice.UNPRINTED, f"print({text})"
        if owner := _changed_in_place(node.value, site):
            yield 1, Advice.IN_PLACE, f"{text}\nreturn {owner}"


@of_node(*JUMPS, ast.Pass)
def change_jump(node: ast.stmt, site: Site) -> Iterator[Change]:
    """Yield `break`, `continue` or `sys.exit(1)` for another way out."""
    if any(isinstance(outer, LOOPS) for outer in site.ancestors(node)):
        yield 2.5, Advice.JUMP, "break"
        yield 2.5, Advice.JUMP, "continue"
    is_conditional = node not in site.body
    if isinstance(node, JUMPS) and is_conditional and "sys" in site.context.global_names:
        yield 3, Advice.JUMP, "sys.exit(1)"


@of_node(ast.ExceptHandler)
def catch_exception(node: ast.ExceptHandler, site: Site) -> Iterator[Change]:
    """Yield `except Exception` for a handler that catches less, or more."""
    if node.type:
        yield 2, Advice.EXCEPT, site.with_parts(node, (node.type, "Exception"))
    else:
        yield 2, Advice.EXCEPT, site.text(node).replace("except", "except Exception", 1)


def possible_results(site: Site) -> Iterator[tuple[float, str]]:
    """Yield, with their costs, the values that a function might return.

    A test can't tell 1 from True, but a reader can. So the function's other results say which suit.
    """
    results = [node.value for node in site.statements if isinstance(node, ast.Return)]
    truths = [value for value in results if value and site.types(value) == {"bool"}]
    if len(truths) == len(results) > 1:  # one alone may itself be the mistake
        yield from _yes_or_no_results(site)
    elif results and not truths:
        yield from _results_of_any_kind(site, ["0", "False", "True"])
    else:
        yield from _results_of_any_kind(site, ["False", "True", "0"])
    for node in site.statements:
        match node:
            case ast.Return(value=ast.expr() as value):
                yield 2.5, site.text(value)
            case ast.Assign(targets=[counter, *_]) | ast.AugAssign(target=counter):
                if site.types(counter) == {"int"}:
                    for test in ("== 1", "> 0", "== 0"):
                        yield 3, f"{site.text(counter)} {test}"
            case ast.FunctionDef():
                arguments = ", ".join(parameter.arg for parameter in node.args.args)
                yield 2, f"{node.name}({arguments})"


def _yes_or_no_results(site: Site) -> Iterator[tuple[float, str]]:
    """Yield, with their costs, flags, True and False, and whether a count is just one."""
    for name in reversed(site.variables_of({"bool"})):
        yield 2, name
    yield 2.25, "False"
    yield 2.25, "True"
    for name in reversed(site.variables_of({"int"})):
        yield 2.25, f"{name} == 1"
    for name in site.variables_of(SEQUENCES):
        yield 2.25, f"len({name}) == 1"


def _results_of_any_kind(site: Site, likeliest: list[str]) -> Iterator[tuple[float, str]]:
    """Yield, with their costs, the variables, the `likeliest` constants, and some other values."""
    for name in reversed(site.variables):
        yield 2, name
    for constant in likeliest:
        yield 2.25, constant
    for name in site.variables_of(SEQUENCES):
        yield 2.25, f"len({name})"
    for name in site.lists:
        yield 3.25, f"{name}[::-1]"
    for constant in ("[]", "-1", "1", '""', "None"):
        yield 3, constant


def _changed_in_place(value: ast.expr, site: Site) -> str:
    """Return the list or the like that a call changes while giving back None, or else ""."""
    match value:
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in IN_PLACE:
            return site.text(owner)
    return ""
