"""Find the line of the program that explains a fault. Advice is given only when one is found."""

import ast
from functools import lru_cache
from typing import NamedTuple

from autograder.api import index_of

LONGEST_GAME = 2500


class Clue(NamedTuple):
    """A line of the student's program, and what to tell them about it."""

    line: int
    says: str


def fixed_seed(tree: ast.Module) -> Clue | None:
    """Find a call that seeds `random` with a constant."""
    for node in index_of(tree).nodes:
        if isinstance(node, ast.Call) and _name(node.func) in ("seed", "Random") and node.args:
            seed = node.args[0]
            for value in [seed, *_values_of(_name(seed), tree)]:
                if isinstance(value, ast.Constant) and value.value is not None:
                    says = "This seed gives the same cards every time. Take it out."
                    return Clue(node.lineno, says)
    return None


def answer_left_as_text(tree: ast.Module) -> Clue | None:
    """Find a variable that only ever holds what input() gave, and is compared with a number."""
    functions = [node for node in index_of(tree).nodes if isinstance(node, ast.FunctionDef)]
    for scope in [*functions, tree]:
        for node in ast.walk(scope):
            match node:
                case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [other]):
                    values = _values_of(name, scope)
                    is_text = values and all(_is_text(value, functions) for value in values)
                    if is_text and _is_number(other, tree):
                        says = (
                            f"`{name}` is text, so `{ast.unparse(node)}` on line {node.lineno} "
                            "compares text with a number. Put int(...) round input(...)."
                        )
                        return Clue(values[0].lineno, says)
    return None


def order_check(tree: ast.Module) -> Clue | None:
    """Find the comparison of neighbours, or with a sorted copy, if the file has just one."""
    lines = []
    for node in index_of(tree).nodes:
        match node:
            case ast.Compare(ast.Subscript(one), [_], [ast.Subscript(other)]):
                if ast.dump(one) == ast.dump(other):
                    lines.append(node.lineno)
            case ast.Compare(left, _, [right]):
                for side in (left, right):
                    if isinstance(side, ast.Call) and _name(side.func) in ("sorted", "sort"):
                        lines.append(node.lineno)
    if len(lines) != 1:
        return None
    return Clue(lines[0], "This is where the program looks at the order of the cards.")


def turn_limit(tree: ast.Module) -> int:
    """Return the most turns after which the program might stop itself, or 0.

    That is the largest number within reach that it compares with, or that a loop counts to.
    """
    limits: list[ast.expr] = []
    defaults: list[ast.expr] = []
    for node in index_of(tree).nodes:
        match node:
            case ast.Compare(left, _, others):
                limits += [left, *others]
            case ast.For(iter=ast.Call(args=args)) if _can_be_left(node):
                limits += args
            case ast.arguments():
                defaults += node.defaults
    candidates: list[ast.AST] = list(defaults)
    for limit in limits:
        for part in ast.walk(limit):
            candidates += [part, *_values_of(_name(part), tree)]
    largest = 0
    for candidate in candidates:
        number = _whole_number(candidate)
        if number is not None and largest < number <= LONGEST_GAME:
            largest = number
    return largest


def _can_be_left(loop: ast.For) -> bool:
    """Return whether a loop can end early, as a game's can and one that deals can't."""
    for node in ast.walk(loop):
        if isinstance(node, ast.Break | ast.Return) or _name(node) in ("exit", "quit"):
            return True
    return False


def _is_text(value: ast.expr, functions: list[ast.FunctionDef]) -> bool:
    """Return whether this is a call of input, or of a function whose last line returns one."""
    if not isinstance(value, ast.Call):
        return False
    name = _name(value.func)
    for function in functions:
        last = function.body[-1]
        if function.name == name and isinstance(last, ast.Return):
            if last.value is None:
                return False
            returned = _values_of(_name(last.value), function) or [last.value]
            return all(_is_text(each, []) for each in returned)
    return name == "input"


def _is_number(node: ast.expr, tree: ast.Module) -> bool:
    """Return whether this is a whole number, or a name that is given one."""
    values = [node, *_values_of(_name(node), tree)]
    return any(_whole_number(value) is not None for value in values)


def _whole_number(node: ast.AST) -> int | None:
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return node.value
    return None


def _values_of(name: str, scope: ast.AST) -> list[ast.expr]:
    """Return all that is assigned to a name within a function or a module."""
    if not name:
        return []
    return _assignments(scope).get(name, [])


@lru_cache(100)
def _assignments(scope: ast.AST) -> dict[str, list[ast.expr]]:
    values: dict[str, list[ast.expr]] = {}
    for node in ast.walk(scope):
        if isinstance(node, ast.Assign):
            for target in node.targets:
                values.setdefault(_name(target), []).append(node.value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            values.setdefault(_name(node.target), []).append(node.value)
    return values


def _name(node: ast.AST) -> str:
    """Return a variable's name, or an attribute's, or "" for any other node."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    return ""
