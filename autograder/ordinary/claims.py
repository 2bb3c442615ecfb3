"""Let a student's object compare itself, and afterwards find out whether it says yes to anything.

The further questions come only once a test has passed, so they can't change what it sees. An
object is called a liar only on answers that no correct class gives. Yes to every decoy isn't
enough, as `values.get(rank, 10)` gives that. It must also say yes without looking.
"""

import ast
import math
import operator
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from autograder.feedback.failure import Failure
from autograder.ordinary.access import GRADERS
from autograder.ordinary.inside._live_mirrors import BINARY, Mirror, is_mirror, plain_base
from autograder.student.attempt import Attempt

if TYPE_CHECKING:
    from autograder.ordinary.running import RunningTest

STRANGER = "\0 something else entirely"
STEPS = (7919, -7927, 7933, -7937)  # primes, for classes that count in circles
MOST_EXAMINED = 12  # of one test's claims, the latest
CLOSE = "__sub__"
OPPOSITES = {"__lt__": "__gt__", "__le__": "__gt__", "__gt__": "__lt__", "__ge__": "__lt__"}
SAYS = dict.fromkeys(OPPOSITES, "comes before or after anything at all")
SAYS |= {"__eq__": "equals values that it can't equal", "__contains__": "contains anything at all"}
SAYS |= {CLOSE: "is close to anything at all"}
LIAR = "{} says that it {}, so no test can trust it.\nIts {} must look at both values."

# What these compare like, by the name of a class that they derive from.
CONTENTS: dict[str, Callable[[Any], Any]] = {"Set": set, "UserList": list, "UserString": str}
CONTENTS |= dict.fromkeys(("Mapping", "mappingproxy"), lambda item: dict(item.items()))
CONTENTS |= dict.fromkeys(("ItemsView", "dict_items"), lambda item: dict(iter(item)).items())
CONTENTS["dict_keys"] = lambda item: dict.fromkeys(item).keys()

Question = Callable[[Any], Any]


class Claim(NamedTuple):
    """`item` said yes when it was asked about `other`."""

    name: str  # of the method
    item: Any
    other: Any
    question: Question
    attempt: Attempt


class Claims:
    def __init__(self, running: "RunningTest") -> None:
        self.running = running
        self.given_data: set[type] = set()  # the classes that the test has called with arguments
        self._claims: deque[Claim] = deque(maxlen=MOST_EXAMINED)

    def operate(self, item: Any, owner: Mirror, name: str, args: tuple[Any, ...]) -> Any:
        """An operator. Only a class that the assignment asks for has a say against plain data."""
        ask = partial(self.running.ask, "operate", item, owner, name)
        if name not in BINARY or not args:
            return ask(args)
        other, base = args[0], plain_base(type(item))
        if not is_mirror(other):
            if str(type(other).__module__).partition(".")[0] in GRADERS - {"autograder"}:
                return NotImplemented  # approx and ANY compare for themselves
            if not any(map(self._is_asked_for, type(item).__mro__)):
                if base is object and not name.startswith("__i"):
                    item = _contents(item)
                    base = plain_base(type(item))
                if name == "__contains__" and not hasattr(base, name):
                    return any(part == other for part in item)
                return getattr(base, name, lambda *_: NotImplemented)(item, *args)
        answer = ask((_copied(other), *args[1:]))
        if name in SAYS and name != CLOSE and answer is not NotImplemented and _may_be_yes(answer):
            self.note(name, item, other, lambda decoy: ask((decoy,)))
        return answer

    def note(self, name: str, item: Any, other: Any, question: Question) -> None:
        if not self.running.is_examining and (attempts := self.running.student.attempts):
            self._claims.append(Claim(name, item, _copied(other), question, attempts[-1]))

    def liar(self) -> Failure | None:
        for claim in self._claims:
            if self._says_yes_to_decoys(claim) and self._is_blind(claim):
                words = LIAR.format(self.running.names.of(claim.item), SAYS[claim.name], claim.name)
                failure = Failure(words, "Says yes to everything")
                failure.subject, failure.attempt = claim.name, claim.attempt
                return failure
        return None

    def _is_blind(self, claim: Claim) -> bool:
        if claim.name == CLOSE and not is_mirror(claim.other):
            return True  # no number is close to all of those
        compared = filter(is_mirror, (claim.item, claim.other))
        try:
            return self.running.ask("blind", claim.name, *compared) is not False
        except (Exception, SystemExit):
            return False

    def _says_yes_to_decoys(self, claim: Claim) -> bool:
        name, item, other, question, _ = claim
        if name in OPPOSITES:
            # An empty set is within anything, and a joker beats it. Neither contradicts itself.
            opposite = getattr(operator, OPPOSITES[name])
            contradicts = _all_yes(partial(opposite, item), [other])
            if name in ("__lt__", "__gt__") and not is_mirror(other):
                contradicts = contradicts or _all_yes(question, [item])
            ends = [math.inf, -math.inf] * (type(other) in (int, float))
            return contradicts and _all_yes(question, [*self._decoys(other), *ends])
        if name == "__contains__":
            return _all_yes(question, [*self._decoys(other), STRANGER])
        if name == "__eq__" and type(item) is type(other):  # either may be the one that lies
            twins = self._twins(item)
            if twins and _all_yes(partial(operator.eq, other), twins):
                return True
        beyond_any_tolerance = [1e300] * (name == CLOSE and not is_mirror(other))
        return _all_yes(question, [*self._decoys(other), *beyond_any_tolerance])

    def _decoys(self, value: Any) -> list[Any]:
        """Values of the same shape that differ from it, and from each other."""
        if type(value) is bool:
            return [True, False]
        return self._twins(value) or [_near(value, step) for step in STEPS]

    def _twins(self, item: Any) -> list[Any]:
        """Objects of its class that hold nothing real. A class with no data has none."""
        if type(item) not in self.given_data:
            return []
        try:
            return list(self.running.ask("twins", item))
        except Exception:
            return []

    def _is_asked_for(self, kind: type) -> bool:
        """A class of the template's, or one that the test has fetched in order to use."""
        name, stage = kind.__name__, self.running.stage
        fetched = self.running.names.is_named(kind) and stage.makes(name)
        return type(kind) is Mirror and (fetched or stage.template_names.get(name) is ast.ClassDef)


def _contents(item: Any) -> Any:
    """As plain data, if it is a collection that Python compares with that."""
    names = (kind.__name__ for kind in type(item).__mro__)
    return next((CONTENTS[name](item) for name in names if name in CONTENTS), item)


def _may_be_yes(answer: Any) -> bool:
    return is_mirror(answer) or (type(answer) is not bool and answer is not None) or bool(answer)


def _all_yes(question: Question, values: list[Any]) -> bool:
    try:
        return all((said := question(value)) is not NotImplemented and said for value in values)
    except (Exception, SystemExit):  # a beginner's method expects its own kind
        return False


def _near(value: Any, step: int) -> Any:
    kind = type(value)
    if kind is int:
        return value + step
    if kind in (float, complex) and abs(value) < 1e300:
        return value + step * (1 + abs(value)) / math.e
    if kind is str:
        return f"x{step}{value}{step}x"
    if kind in (list, tuple):
        return kind([*(_near(part, step) for part in value), *[step] * (step > 0 or not value)])
    if kind is dict:
        return {**value, STRANGER: step}
    if kind in (set, frozenset):
        return kind([*value, step])
    return step if step > 0 else STRANGER


def _copied(value: Any) -> Any:
    """So that comparing can't change what the test expects."""
    kind = type(value)
    if kind is dict:
        return {key: _copied(item) for key, item in value.items()}
    if kind in (list, tuple):
        return kind(map(_copied, value))
    return value.copy() if not is_mirror(value) and hasattr(kind, "copy") else value
