"""Tell which side of a failed comparison is the student's, and which the test's expectation."""

import ast
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from autograder.ordinary.inside._live_mirrors import is_mirror
from autograder.ordinary.steps import Operation, is_construction, is_work, words_of
from autograder.student.attempt import Attempt

if TYPE_CHECKING:
    from autograder.ordinary.running import RunningTest


HOLDERS = (list, tuple, set, frozenset)


class Origin(IntEnum):
    """Of a side's value. The likeliest to be under test comes last."""

    WRITTEN = 0  # a literal, or a name such as `expected`
    MADE = 1  # by constructors alone, or a constant such as `Suit.HEARTS`
    UNKNOWN = 2
    STUDENT = 3


def origin(running: "RunningTest", source: str, value: Any, step: Attempt | None) -> Origin:
    """For a side that isn't WRITTEN. `step` gave the value, if one is known to have."""
    if step and is_work(step):
        return Origin.STUDENT
    if _is_made(ast.parse(f"({source})", mode="eval").body) or _is_new(running, value):
        return Origin.MADE
    parts = value.values() if type(value) is dict else value if type(value) in HOLDERS else [value]
    return Origin.STUDENT if step or any(map(is_mirror, parts)) else Origin.UNKNOWN


def students_side(origins: list[Origin], sources: list[str]) -> int | None:
    """0 or 1, or None if either could be the wrong one."""
    if origins[0] == origins[1] == Origin.UNKNOWN:
        # As in `sorted(f(x)) == answer`.
        is_name = [source.removeprefix("self.").isidentifier() for source in sources]
        return 0 if is_name == [False, True] else None
    if min(origins) == Origin.WRITTEN or origins.count(Origin.STUDENT) == 1:
        return origins.index(max(origins))
    return None


def _is_made(node: ast.expr) -> bool:
    """Going by Python's custom that only classes and constants start with a capital."""
    match node:
        case ast.List() | ast.Tuple() | ast.Set() | ast.Dict() | ast.Call():
            calls = [part.func for part in ast.walk(node) if isinstance(part, ast.Call)]
            works = any(isinstance(part, ast.BinOp) for part in getattr(node, "elts", []))
            return bool(calls) and not works and all(map(_has_capital, calls))
        case ast.Attribute(value=owner):
            return _has_capital(node) or _has_capital(owner)
    return _has_capital(node)


def _has_capital(node: ast.expr) -> bool:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))[:1].isupper()


def _is_new(running: "RunningTest", value: Any) -> bool:
    """Whether the test made this object, and has done nothing with it since."""
    name = running.names.of(value) if is_mirror(value) else ""
    for attempt in reversed(running.student.attempts) if name else ():
        is_set = isinstance(attempt, Operation) and attempt.action == "set"
        if (is_work(attempt) or is_set) and name in words_of(attempt):
            break
        if is_construction(attempt) and getattr(attempt, "gave", "") == name:
            return True
    return False
