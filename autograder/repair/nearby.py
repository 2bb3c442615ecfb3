"""Try a mended function on calls near those of the tests, to see whether the fix is complete.

Nothing says what such a call should return. But if each of the tests' calls gives a number, say,
one that gives None or reads a variable with no value shows a case that the student has left out.
Other crashes show nothing, since they may be the right answer to an input that isn't allowed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, permutations, product
from typing import Any

from autograder.repair.edit_search import EditSearch
from autograder.repair.fault import MOST_PARTIAL_COST, Fault
from autograder.repair.prefilter import LEAST_STEPS, Prefilter
from autograder.repair.probes import RUN_PRICE, Probe, Replies, outcome_of, spread
from autograder.repair.program import Edit, Program
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.calls import Call

Arguments = tuple[Any, ...]

MOST_EXAMPLES = 20  # of the tests' calls of one function
MOST_CALLS = 150  # near those


@dataclass(eq=False)
class NearbyProbe(Probe):
    """A call that no test makes. Any value of a type that the tests' calls return will do."""

    result_types: set[type] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.max_steps = LEAST_STEPS
        self.price = 2 * self.overhead

    def _measure(self, replies: Replies) -> float:
        outcome = outcome_of(replies)
        is_answer = outcome.ending is Ending.RETURNED and type(outcome.value) in self.result_types
        return 0 if is_answer else 1


def edit_for_nearby_calls(
    search: EditSearch, program: Program, probes: list[Probe]
) -> tuple[Edit, str] | None:
    """Return a common edit that answers the unanswered calls of a function, and one such call.

    The program passes all of `probes`, and so does the edit.
    """
    prefilter = search.prefilter
    context = probes[0].attempt.context

    def replay(name: str, calls: list[Arguments], types: set[type]) -> dict[Probe, Replies]:
        attempts = [Call(context, name, each, None, Outcome(Ending.RETURNED)) for each in calls]
        nearby = [NearbyProbe("", call, alone=True, result_types=types) for call in attempts]
        return prefilter.replay_all(program, list(nearby))

    for name, examples in _examples(prefilter, program, probes).items():
        types = {type(outcome_of(each).value) for each in replay(name, examples, set()).values()}
        if type(None) in types or prefilter.budget.steps <= 0:
            continue
        nearby = replay(name, nearby_arguments(examples), types)
        goals = [probe for probe in nearby if _is_unanswered(outcome_of(nearby[probe]))]
        if not goals:
            continue
        guards = probes + [probe for probe in nearby if probe.passes(nearby[probe])]
        for edit in Fault(search, program, goals, guards, []).one_edit(0, MOST_PARTIAL_COST):
            if "return" not in edit.text:  # or it could be making the answer up
                return edit, min((goal.attempt.what for goal in goals), key=len)
    return None


def nearby_arguments(examples: list[Arguments]) -> list[Arguments]:
    """Return other arguments, made of the examples' parts, of which the same facts are true."""
    rules = set.intersection(*map(_facts, examples))
    found = {}
    for example in examples:
        choices = [_choices(position, example, examples) for position in range(len(example))]
        for arguments in islice(product(*choices), MOST_CALLS):
            if arguments not in examples and _facts(arguments) >= rules:
                found[repr(arguments)] = arguments
    return spread(list(found.values()), MOST_CALLS)


def _choices(position: int, example: Arguments, examples: list[Arguments]) -> Iterator[Any]:
    """Yield what may stand in an argument's place. A slice of a sorted list is sorted still."""
    value = example[position]
    yield value
    if isinstance(value, list | tuple):
        yield from (value[1:], value[:-1], value[:1], value[-1:], value[:0])
        return
    for other in example:
        if isinstance(other, list | tuple):
            yield from (item for item in [*other[:1], *other[-1:]] if type(item) is type(value))
    yield from (other[position] for other in spread(examples, 4) if len(other) == len(example))


def _facts(arguments: Arguments) -> set[tuple[Any, ...]]:
    """Return what is true of these arguments that a function may count on."""
    facts: set[tuple[Any, ...]] = set()
    for position, value in enumerate(arguments):
        if value:
            facts.add(("not empty", position))
    for (position, value), (owner, items) in permutations(enumerate(arguments), 2):
        if not isinstance(items, list | tuple):
            continue
        if value in items:
            facts.add(("an item of", position, owner))
        if value in range(len(items)):
            facts.add(("an index of", position, owner))
        if value in range(len(items) + 1):
            facts.add(("a count of", position, owner))
    return facts


def _examples(
    prefilter: Prefilter, program: Program, probes: list[Probe]
) -> dict[str, list[Arguments]]:
    """Return the arguments that short tests give each function of the student's main file."""
    short = [probe for probe in probes if probe.price < RUN_PRICE]
    examples: dict[str, list[Arguments]] = {}
    for coverage in prefilter.coverage(program, short):
        for name, arguments in coverage.calls:
            examples.setdefault(name, []).append(arguments)
    return {name: spread(calls, MOST_EXAMPLES) for name, calls in examples.items()}


def _is_unanswered(outcome: Outcome) -> bool:
    if outcome.ending is Ending.RETURNED:
        return outcome.value is None
    return "NameError" in outcome.error_kinds
