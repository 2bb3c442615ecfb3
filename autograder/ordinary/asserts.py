"""Have a test's assertions say what they compare. They decide exactly as before."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

from autograder.errors import KitError
from autograder.ordinary.claims import CLOSE
from autograder.ordinary.identity import check_metaclass, id_of, identical, is_instance
from autograder.ordinary.inside._live_mirrors import is_mirror
from autograder.ordinary.sides import Origin, origin, students_side
from autograder.ordinary.steps import FunctionCall, is_construction, is_work
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.compare_values import same
from autograder.student.expectations import Argument, Expectation, Returned

if TYPE_CHECKING:
    from autograder.ordinary.running import RunningTest
    from autograder.ordinary.stage import Stage

HOOK = "__checks__"
# For each comparison: how to make it, and what the left side should then be.
COMPARISONS: dict[str, tuple[Callable[[Any, Any], Any], str]] = {
    "Eq": (operator.eq, ""),
    "Is": (operator.is_, ""),
    "NotEq": (operator.ne, "anything but "),
    "IsNot": (operator.is_not, "anything but "),
    "Lt": (operator.lt, "less than "),
    "LtE": (operator.le, "at most "),
    "Gt": (operator.gt, "more than "),
    "GtE": (operator.ge, "at least "),
    "In": (lambda a, b: a in b, "in "),
    "NotIn": (lambda a, b: a not in b, "anything that isn't in "),
    "Instance": (is_instance, "an object of the class "),
}
# What each says of the right side. One that ends in a space says the same of both.
TURNED = {"Lt": "Gt", "LtE": "GtE", "Gt": "Lt", "GtE": "LtE"}
TURNED |= {relation: relation for relation in ("Eq", "Is", "NotEq", "IsNot")}
METHODS = {f"assert{kind}Equal": "Eq" for kind in ("", "List", "Tuple", "Dict", "Set", "MultiLine")}
METHODS |= {"assertIs": "Is", "assertNotEqual": "NotEq", "assertIsNot": "IsNot"}
METHODS |= {"assertLess": "Lt", "assertLessEqual": "LtE", "assertGreater": "Gt"}
METHODS |= {"assertGreaterEqual": "GtE", "assertIn": "In", "assertNotIn": "NotIn"}
METHODS |= {"assertAlmostEqual": "about ", "assertCountEqual": "these in any order: "}
METHODS |= {"assertIsInstance": "Instance"}
AGAINST: dict[str, tuple[str, Any]] = {
    "assertTrue": ("Truth", True),
    "assertFalse": ("Truth", False),
}
AGAINST |= {"assertIsNone": ("Is", None), "assertIsNotNone": ("IsNot", None)}
UNSEEN = "can't see the warnings or logs of student code"
REFUSED = dict.fromkeys(["assertWarns", "assertWarnsRegex", "assertLogs", "assertNoLogs"], UNSEEN)
REFUSED |= {"warns": UNSEEN, "deprecated_call": UNSEEN}
for _kind in ("frame", "series", "index"):
    REFUSED[f"assert_{_kind}_equal"] = "can't take the student's tables. Compare their to_dict()"

Side = tuple[str, int]  # its source, and one of these, the likeliest to be the student's last:
LITERAL, EXPECTATION, WORKED_OUT, DIRECT = range(4)  # DIRECT could be just what a step gave
NO_SIDE = ("", LITERAL)
EXPECTING = re.compile("expect|want|correct", re.IGNORECASE)


@dataclass
class Check:
    """One comparison that a test made, turned so that the student's side is `actual`."""

    relation: str
    source: str  # of the actual side
    actual: Any
    expected: Any
    steps: int  # how many had been taken
    attempt: Attempt | None = None  # the one that gave `actual`, if one did
    argument: str = ""  # or the one that was given it, under this name
    says: Any = None  # the test's own message
    rival: str = ""  # the source of the other side, if that may as well be the wrong one

    @property
    def is_equality(self) -> bool:
        return self.relation in ("Eq", "Is", "Truth")


class Said(str):
    """An assert's message, which carries its check."""

    check: Check | None = None


class Checks:
    """Rewritten tests know this as HOOK."""

    def __init__(self, stage: "Stage") -> None:
        self.stage = stage
        self._failed: Check | None = None

    def compare(self, relation: str, sides: tuple[Side, Side], left: Any, right: Any) -> bool:
        right = self._as_one(relation, left, right)
        passed = bool(COMPARISONS[relation][0](left, right))
        self._failed = self._note(relation, sides, left, right, passed)
        return passed

    def identical(self, one: Any, other: Any) -> bool:
        return identical(self.stage.running, one, other)

    def id_of(self, item: Any) -> int:
        return id_of(self.stage.running, item)

    def truth(self, wanted: bool, side: Side, value: Any) -> bool:
        passed = bool(value) is wanted
        self._failed = self._note("Truth", (side, NO_SIDE), value, wanted, passed)
        return passed

    def message(self, *says: Any) -> Said:
        said = Said(*says)
        if self._failed:
            said.check, self._failed.says = self._failed, str(said)
        return said

    def method(self, method: Any, name: str, sides: tuple[Side, ...]) -> Callable[..., Any]:
        def call(*args: Any, **keywords: Any) -> Any:
            against = AGAINST.get(name)
            relation, right = against or (METHODS[name], args[1])
            both = (sides[0], NO_SIDE if against else sides[1])
            if not against:
                args = (args[0], self._as_one(relation, args[0], right), *args[2:])
            try:
                result = method(*args, **keywords)
            except AssertionError as error:
                if check := self._note(relation, both, args[0], right, passed=False):
                    last = args[-1] if len(args) > len(sides) and type(args[-1]) is str else None
                    check.says = keywords.get("msg", last)
                    vars(error).setdefault(HOOK, check)
                raise
            self._note(relation, both, args[0], right, passed=True)
            if name == "assertAlmostEqual" and (running := self.stage.running):
                item, other = args[:2] if is_mirror(args[0]) else args[1::-1]

                def is_close(decoy: Any) -> bool:
                    pair = (item, decoy) if item is args[0] else (decoy, item)
                    return method(*pair, *args[2:], **keywords) is None

                if is_mirror(item):
                    running.claims.note(CLOSE, item, other, is_close)
            return result

        return call

    def _as_one(self, relation: str, left: Any, right: Any) -> Any:
        """The right side, or the left if `is` should take the two for one object."""
        return left if relation in ("Is", "IsNot") and self.identical(left, right) else right

    def _note(
        self, relation: str, sides: tuple[Side, Side], left: Any, right: Any, passed: bool
    ) -> Check | None:
        if not (running := self.stage.running) or running.verdict:
            return None
        check_metaclass(running, left, right)
        with running.patches.lifted():
            return noted(running, relation, sides, left, right, passed)


def noted(
    running: "RunningTest",
    relation: str,
    sides: tuple[Side, Side],
    left: Any,
    right: Any,
    passed: bool,
) -> Check:
    """Find the step that a comparison is about, and tell that step what was expected of it."""
    steps = len(running.student.attempts)
    either = [Check(relation, sides[0][0], left, right, steps)]
    if turned := relation if relation.endswith(" ") else TURNED.get(relation):
        either.append(Check(turned, sides[1][0], right, left, steps))
    kinds = [kind for _, kind in sides]
    if passed:
        direct = [check for check, kind in zip(either, kinds, strict=False) if kind == DIRECT]
        check = _latest_traced(direct, running) or either[0]
    else:
        check = _at_fault(either, kinds, running)
    if check.attempt and check.is_equality:
        _expect(check, running, passed)
    return check


def _at_fault(either: list[Check], kinds: list[int], running: "RunningTest") -> Check:
    origins = []
    for check, kind in zip(either, kinds, strict=False):
        if kind == DIRECT or (kind == WORKED_OUT and is_mirror(check.actual)):
            _latest_traced([check], running)
        if check.attempt and not _still_stands(check, running):
            check.attempt = None
        if kind in (LITERAL, EXPECTATION):
            origins.append(Origin.WRITTEN)
        elif check.source:
            origins.append(origin(running, check.source, check.actual, check.attempt))
        else:  # a doctest's example
            origins.append(Origin.STUDENT)
    first = either[0]
    if len(either) == 1:
        if origins == [Origin.MADE] and first.relation in ("In", "NotIn"):
            first.attempt = None  # it is the holder that is under test
        return first
    if origins == [Origin.WRITTEN] * 2:
        return either[kinds[0] < kinds[1]]
    side = students_side(origins, [check.source for check in either])
    if side is None:
        first.attempt, first.argument, first.rival = None, "", either[1].source
    return either[side or 0]


def _still_stands(check: Check, running: "RunningTest") -> bool:
    """Whether its step can be said to have returned this value."""
    assert check.attempt
    if not is_mirror(check.actual):
        return True
    attempts = running.student.attempts
    later = attempts[attempts.index(check.attempt) + 1 :]
    is_changed = any(is_work(step) or getattr(step, "action", "") == "set" for step in later)
    return not (is_construction(check.attempt) or is_changed)


def _latest_traced(checks: list[Check], running: "RunningTest") -> Check | None:
    for recent in reversed(running.recent):
        for check in checks:
            if _traced(check, recent.attempt, recent.args, recent.result, running):
                return check
    return None


def _traced(check: Check, attempt: Attempt, args: Any, result: Any, running: "RunningTest") -> bool:
    is_call = isinstance(attempt, FunctionCall)
    if check.actual is result:
        now, plain = running.names.copy(result)
        if not plain or same(now, attempt.outcome.value) or now != now:
            check.attempt = attempt
    elif is_call and type(check.actual) in (list, dict, set):
        assert isinstance(attempt, FunctionCall)
        given = [*args[1], *(value for _, value in args[2])]
        for name, value in zip(attempt.before, given, strict=False):
            if value is check.actual and same(
                running.names.copy(value)[0], attempt.after.get(name)
            ):
                check.attempt, check.argument = attempt, name
    return check.attempt is not None


def _expect(check: Check, running: "RunningTest", passed: bool) -> None:
    """An Expectation is strict about types, so a value that passed is its own best example."""
    assert check.attempt
    if check.relation == "Truth" and type(check.actual) is not bool and passed:
        return
    expected, plain = running.names.copy(check.actual if passed else check.expected)
    if plain:
        if check.source and not passed:  # a doctest, which has none, does tell 3 from 3.0
            expected = _with_floats(expected, check.actual)
        wanted: Expectation = Returned(expected)
        if check.argument and isinstance(check.attempt, Call):
            wanted = Argument(expected, check.argument, check.attempt.position_of(check.argument))
        check.attempt.expectations.append(wanted)
        check.attempt.expected = {check.argument: expected} if check.argument else expected


def _with_floats(expected: Any, actual: Any) -> Any:
    """A test that wants 32 takes 32.0 too, so the search mustn't look for an int() as well."""
    kind = type(expected)
    if kind is int and type(actual) is float and abs(expected) < 2**53:
        return float(expected)
    if kind is type(actual) is dict:
        return {key: _with_floats(part, actual.get(key)) for key, part in expected.items()}
    if kind is type(actual) and kind in (list, tuple) and actual:
        return kind(map(_with_floats, expected, cycle(actual)))
    return expected


def check_of(error: BaseException) -> Check | None:
    said = error.args[0] if error.args else None
    return said.check if type(said) is Said else vars(error).get(HOOK)


def rewritten(tree: ast.Module, file: str) -> ast.Module:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Assert):
            _rewrite_assert(node)
        elif isinstance(node, ast.AsyncFunctionDef) and node.name.startswith("test"):
            raise KitError(f"An async test can't be graded. Mend line {node.lineno} of {file}.")
        elif isinstance(node, ast.Compare):
            _rewrite_is(node)
        elif isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            if name in REFUSED:
                raise KitError(f"{name} {REFUSED[name]}. Mend line {node.lineno} of {file}.")
            count = 2 if name in METHODS else 1 if name in AGAINST else 0
            sides = node.args[:count]
            if count == len(sides) > 0 and not any(isinstance(s, ast.Starred) for s in sides):
                node.func = _hook(node, "method", node.func, name, tuple(map(_side, sides)))
    return tree


def _rewrite_is(node: ast.Compare) -> None:
    """`a is not b` becomes `identical(a, b) is not True`."""
    other, *more = node.comparators
    is_simple = not more and not isinstance(other, ast.Constant)
    if is_simple and isinstance(node.ops[0], ast.Is | ast.IsNot):
        node.left = _hook(node, "identical", node.left, other)
        node.comparators = [ast.copy_location(ast.Constant(True), node)]


def _rewrite_assert(node: ast.Assert) -> None:
    node.test = _watched(node.test)
    node.msg = _hook(node, "message", *filter(None, [node.msg]))


def _watched(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        test.values = list(map(_watched, test.values))
        return test
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        relation, sides = type(test.ops[0]).__name__, (test.left, test.comparators[0])
        return _hook(test, "compare", relation, tuple(map(_side, sides)), *sides)
    match test:
        case ast.Call(ast.Name("isinstance"), [item, kind], []):
            return _hook(test, "compare", "Instance", (_side(item), NO_SIDE), item, kind)
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return _hook(test, "truth", False, _side(test.operand), test.operand)
    return _hook(test, "truth", True, _side(test), test)


def _side(node: ast.expr) -> Side:
    if not any(isinstance(part, ast.Name) for part in ast.walk(node)):
        return NO_SIDE
    source = ast.unparse(node)
    # Small numbers are all one object, so `expected` can look like the result of a step.
    if not isinstance(node, ast.Call) and EXPECTING.search(source):
        return source, EXPECTATION
    return source, DIRECT if isinstance(node, ast.Call | ast.Name | ast.Attribute) else WORKED_OUT


def _hook(at: ast.AST, name: str, *args: Any) -> ast.expr:
    def placed(node: ast.expr) -> ast.expr:
        return ast.copy_location(node, at)

    function = placed(ast.Attribute(placed(ast.Name(HOOK, ast.Load())), name, ast.Load()))
    nodes = [arg if isinstance(arg, ast.expr) else placed(ast.Constant(arg)) for arg in args]
    return placed(ast.Call(function, nodes, []))
