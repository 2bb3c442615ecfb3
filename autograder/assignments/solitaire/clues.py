"""What the program's own text shows. Advice is given only when one of these finds its line."""

import ast
from functools import lru_cache
from typing import NamedTuple

LONGEST_GAME = 2500


class Clue(NamedTuple):
    line: int
    says: str


def fixed_seed(tree: ast.Module) -> Clue | None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _name(node.func) in ("seed", "Random") and node.args:
            [seed, *_] = node.args
            values = [seed, *_values_of(_name(seed), tree)]
            if any(isinstance(v, ast.Constant) and v.value is not None for v in values):
                return Clue(node.lineno, "This seed gives the same cards every time. Take it out.")
    return None


def answer_left_as_text(tree: ast.Module) -> Clue | None:
    """A variable that only ever holds what input() gave, and is compared with a number."""
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for scope in [*functions, tree]:
        for node in ast.walk(scope):
            match node:
                case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [other]):
                    numbers = [other, *_values_of(_name(other), tree)]
                    values = _values_of(name, scope)
                    typed = [v for v in values if _is_text(v, functions)]
                    if typed and typed == values and any(map(_is_number, numbers)):
                        says = f"`{name}` is text, so `{ast.unparse(node)}` on line {node.lineno} "
                        says += "compares text with a number. Put int(...) round input(...)."
                        return Clue(typed[0].lineno, says)
    return None


def order_check(tree: ast.Module) -> Clue | None:
    """The comparison of neighbours, or with a sorted copy, if the file has just one."""
    found = []
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ast.Subscript(one), [ast.cmpop()], [ast.Subscript(other)]):
                found += [node.lineno] * (ast.dump(one) == ast.dump(other))
            case ast.Compare(left, _, [right]):
                calls = [side.func for side in (left, right) if isinstance(side, ast.Call)]
                found += [node.lineno for call in calls if _name(call) in ("sorted", "sort")]
    says = "This is where the program looks at the order of the cards."
    return Clue(found[0], says) if len(found) == 1 else None


def turn_limit(tree: ast.Module) -> int:
    """The largest number within reach that the file compares with, or that a loop counts to."""
    limits: list[ast.expr] = []
    for node in ast.walk(tree):
        match node:
            case ast.Compare(left, _, others):
                limits += [left, *others]
            case ast.For(iter=ast.Call(args=args)) if _can_be_left(node):
                limits += args
    parts = [part for limit in limits for part in ast.walk(limit)]
    parts += [v for name in {_name(part) for part in parts} for v in _values_of(name, tree)]
    parts += [d for node in ast.walk(tree) for d in getattr(node, "defaults", [])]
    numbers = [part.value for part in parts if isinstance(part, ast.Constant)]
    return max((n for n in numbers if type(n) is int and n <= LONGEST_GAME), default=0)


def _can_be_left(loop: ast.For) -> bool:
    """A game's loop can. One that shuffles by hand, or deals, can't."""
    jumps = (ast.Break, ast.Return)
    return any(isinstance(n, jumps) or _name(n) in ("exit", "quit") for n in ast.walk(loop))


def _is_text(value: ast.expr, functions: list[ast.FunctionDef]) -> bool:
    """A call of input, or of a function whose last line returns one."""
    name = _name(value.func) if isinstance(value, ast.Call) else ""
    for function in functions:
        if function.name == name and isinstance(last := function.body[-1], ast.Return):
            returned = _values_of(_name(last.value), function) or [last.value or ast.Constant(None)]
            return all(_is_text(each, []) for each in returned)
    return name == "input"


def _is_number(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int


def _values_of(name: str, scope: ast.AST) -> list[ast.expr]:
    return _assignments(scope).get(name, []) if name else []


@lru_cache(100)
def _assignments(scope: ast.AST) -> dict[str, list[ast.expr]]:
    values: dict[str, list[ast.expr]] = {}
    for node in ast.walk(scope):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                values.setdefault(_name(target), []).append(node.value)
    return values


def _name(node: ast.AST | None) -> str:
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
