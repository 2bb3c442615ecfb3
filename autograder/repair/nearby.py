"""Make calls near those of the tests, where these are so few that an edit may pass by luck.

Nothing says what such a call should return. But what is true of every tested call, such as that it
returns a list with no item twice, is likely to be meant. These are the *likely invariants*.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, permutations, product
from typing import Any

from autograder.repair.prefilter import LEAST_STEPS, Prefilter
from autograder.repair.probes import RUN_PRICE, Probe, Replies, outcome_of, spread
from autograder.repair.program import Program
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.calls import Call

Arguments = tuple[Any, ...]
Facts = set[tuple[Any, ...]]

LEAST_EXAMPLES = 3  # tested calls of a function. What fewer have in common is chance.
MOST_EXAMPLES = 20
MOST_CALLS = 80  # near those


@dataclass(eq=False)
class NearbyProbe(Probe):
    """A call that no test makes. It passes if its result keeps to the invariants."""

    arguments: Arguments = ()
    invariants: Facts = field(default_factory=set)

    def __post_init__(self) -> None:
        self.max_steps = LEAST_STEPS
        self.price = 2 * self.overhead

    def facts(self, replies: Replies) -> Facts:
        """Return what is true of the result."""
        outcome = outcome_of(replies)
        if outcome.ending is not Ending.RETURNED:
            return set()
        # To a test, True is 1.
        kind = float if isinstance(outcome.value, int) else type(outcome.value)
        facts: Facts = {("is a", kind)}
        if outcome.value in (True, False):
            facts.add(("is true or false",))
        if kind is not list:  # a tuple is usually a record, whose parts are in order by chance
            return facts
        for position, items in enumerate(self.arguments):
            if isinstance(items, list | tuple):
                if all(item in items for item in outcome.value):
                    facts.add(("has only items of", position))
                if all(item in outcome.value for item in items):
                    facts.add(("has all items of", position))
        return facts | _shape(outcome.value)

    def _measure(self, replies: Replies) -> float:
        is_answer = outcome_of(replies).value is not None
        return 0 if is_answer and self.facts(replies) >= self.invariants else 1


def nearby_probes(prefilter: Prefilter, program: Program, probes: list[Probe]) -> list[Probe]:
    """Return calls near those that some probes make, all of which the program passes."""
    if len(probes) > MOST_EXAMPLES or any(probe.price > 10 * RUN_PRICE for probe in probes):
        return []
    calls: dict[str, dict[str, Arguments]] = {}
    for coverage in prefilter.coverage(program, probes):
        for name, arguments in coverage.calls:
            calls.setdefault(name, {})[repr(arguments)] = arguments

    def probe_of(name: str, arguments: Arguments, invariants: Facts) -> NearbyProbe:
        call = Call(probes[0].attempt.context, name, arguments, None, Outcome(Ending.RETURNED))
        return NearbyProbe("", call, alone=True, arguments=arguments, invariants=invariants)

    found: list[Probe] = []
    for name, examples in calls.items():
        tested = [probe_of(name, arguments, set()) for arguments in examples.values()]
        replies = prefilter.replay_all(program, list(tested))
        if len(tested) >= LEAST_EXAMPLES and all(probe.passes(replies[probe]) for probe in tested):
            invariants = set.intersection(*(probe.facts(replies[probe]) for probe in tested))
            nearby = nearby_arguments(list(examples.values()))
            found += [probe_of(name, arguments, invariants) for arguments in nearby]
    return spread(found, MOST_CALLS)


def nearby_arguments(examples: list[Arguments]) -> list[Arguments]:
    """Return other arguments, made of the examples' parts, that keep to what is true of all."""
    invariants = set.intersection(*map(_facts_of_arguments, examples))
    found = {}
    for example in examples:
        choices = [_choices(position, example, examples) for position in range(len(example))]
        for arguments in islice(product(*choices), MOST_CALLS):
            if arguments not in examples and _facts_of_arguments(arguments) >= invariants:
                found[repr(arguments)] = arguments
    return list(found.values())


def _choices(position: int, example: Arguments, examples: list[Arguments]) -> Iterator[Any]:
    """Yield what may stand in an argument's place."""
    value: Any = example[position]
    yield value
    if type(value) in (list, tuple):
        yield from (value[1:], value[:-1], value[:1], value[-1:], value[:0], value[::-1])
        yield from (value[:1] + value, value + value[-1:], value + value)
        return
    for other in example:
        if isinstance(other, list | tuple):
            yield from (item for item in [*other[:1], *other[-1:]] if type(item) is type(value))
    yield from (other[position] for other in spread(examples, 4) if len(other) == len(example))


def _facts_of_arguments(arguments: Arguments) -> Facts:
    """Return what is true of these arguments that a function may count on."""
    facts: Facts = set()
    for position, value in enumerate(arguments):
        facts |= {(*fact, position) for fact in _shape(value)}
        if value:
            facts.add(("is not empty", position))
        if isinstance(value, list | tuple):
            facts |= {("has at least", position, count) for count in range(len(value) + 1)}
    for (position, value), (owner, items) in permutations(enumerate(arguments), 2):
        if isinstance(items, list | tuple):
            ranges = {"item": items, "index": range(len(items)), "count": range(len(items) + 1)}
            facts |= {(kind, position, owner) for kind in ranges if value in ranges[kind]}
    return facts


def _shape(value: Any) -> Facts:
    """Return what is true of the items of a list or tuple."""
    facts: Facts = set()
    if not isinstance(value, list | tuple):
        return facts
    if len(set(map(repr, value))) == len(value):
        facts.add(("has no item twice",))
    with suppress(TypeError):  # they have no order
        for reverse in (False, True):
            if sorted(value, reverse=reverse) == list(value):
                facts.add(("is sorted", reverse))
    return facts
