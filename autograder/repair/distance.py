"""How far an outcome is from what a test expects. 0 is right, and about 1 is hopeless."""

import copy
import re
from collections import Counter
from itertools import islice, pairwise
from typing import Any

from autograder.feedback.formatting import shown
from autograder.results.sheet import Aspect, Mismatch
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.expectations import Expectation, Returned
from autograder.student.screen_expectation import Screen

SLIP = 0.1  # up to here, only wording or a stray print is wrong
WRONG, CRASH, STOPPED = 0.2, 1.1, 1.3
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
TOKEN = re.compile(rf"{NUMBER.pattern}|\w+")


def gap(attempt: Attempt, outcome: Outcome) -> float:
    """If the attempt had come out like this, by the checks that were made on it."""
    if outcome.ending.is_limit or outcome.ending is Ending.MISSING:
        return STOPPED
    trial = with_outcome(attempt, outcome)
    aspects = {wanted.aspect for wanted in attempt.expectations}
    if not aspects & {Aspect.SCREEN, Aspect.RAISED}:
        ended = outcome.ending is Ending.RETURNED or not attempt.subject and not outcome.status
        if not ended or outcome.ending is Ending.STARVED:
            return CRASH
    gaps = [_gap(trial, wanted) for wanted in attempt.expectations]
    for wanted in attempt.expectations:
        if (
            isinstance(wanted, Returned)
            and _told_apart(attempt, wanted)
            and type(outcome.value) is not type(wanted.expected)
        ):
            gaps.append(WRONG)
    # An ordinary test's calls are of a subclass, and may print.
    silent = type(trial) is Call and trial.typed is None and not trial.may_print
    if silent and trial.printed.strip():
        gaps.append(SLIP / 10 if attempt.student.assignment.settings.output.print_points else WRONG)
    return max(gaps, default=0)


def _told_apart(attempt: Attempt, wanted: Returned) -> bool:
    """Whether an ordinary test refused an equal number, as a doctest refuses 3 for 3.0."""
    own, expected = attempt.outcome.value, wanted.expected
    ordinary = isinstance(attempt, Call) and type(attempt) is not Call
    mixed = {type(own), type(expected)} == {int, float}
    return ordinary and wanted.aspect is Aspect.RETURNED and mixed and own == expected


def _gap(trial: Attempt, wanted: Expectation) -> float:
    found = wanted.check(trial.outcome)
    if isinstance(wanted, Screen):
        return _screen_gap(wanted, found, trial.outcome)
    if not found:
        return 0
    match found.aspect:
        case Aspect.RETURNED | Aspect.ARGUMENT:
            return WRONG + 0.8 * _unlike(found.expected, found.actual)
        case Aspect.FILE:
            return WRONG + 0.8 * _unlike(found.expected.split(), found.actual.split())
    return 1 - 0.8 * found.progress


def doubt(old: Outcome, new: Outcome, objection: str) -> float:
    """With no checks on record: how unlikely it is that `new` is what the test wanted.

    A test that objects to a result usually quotes the one that it expected.
    """
    if new.ending is Ending.CRASHED:
        return 0 if may_be_wanted(old, new, objection) else 3
    was, now = (
        {*TOKEN.findall(f"{shown(each.value)} {each.printed[-500:]}")} for each in (old, new)
    )
    said = set(TOKEN.findall(objection))
    numbers = [float(token) for token in said if NUMBER.fullmatch(token)]
    near = {t for t in now if "." in t and any(abs(float(t) - n) < 0.01 for n in numbers)}
    unheard = len(now - was - said - near) / max(len(now - was), 1)
    other_kind = old.value is not None and type(old.value) is not type(new.value)
    quoted = any(f" {part}" in objection for part in _parts(new.value) - _parts(old.value))
    return unheard + other_kind + 0.5 * (not (quoted or near))


def may_be_wanted(old: Outcome, crash: Outcome, objection: str) -> bool:
    """Whether the test names this error where it got another, or its message where it got this."""
    if crash.error_kinds != old.error_kinds:
        return any(kind in objection for kind in crash.error_kinds if kind not in old.error_kinds)
    return crash.detail == old.detail or bool(crash.detail and crash.detail[:40] in objection)


def _parts(value: Any) -> set[str]:
    """A test may unpack a result, and quote just one part of it."""
    parts = value.values() if type(value) is dict else value if type(value) is tuple else ()
    return {shown(part) for part in [value, *islice(parts, 10)] if part is not None}


def with_outcome(attempt: Attempt, outcome: Outcome) -> Attempt:
    trial = copy.copy(attempt)
    trial.outcome = outcome
    return trial


def differing_lines(attempt: Attempt) -> list[tuple[str, str]]:
    """The first line of the screen that is wrong: as it was printed, and as it is expected."""
    screens = [wanted for wanted in attempt.expectations if isinstance(wanted, Screen)]
    found = [screen.first_difference(attempt.outcome) for screen in screens]
    return [(each.actual_line, each.expected_line) for each in found if each]


def _screen_gap(screen: Screen, found: Mismatch | None, outcome: Outcome) -> float:
    if not found:
        slips = screen.count_slips(outcome)
        return SLIP * slips / (slips + 9)
    if found.aspect is not Aspect.SCREEN:
        return WRONG
    return WRONG + (0.9 if outcome.ending is Ending.CRASHED else 0.8) * (1 - found.progress)


def _unlike(expected: Any, actual: Any) -> float:
    """From 0 to 1, for two values that differ."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        expected, actual = list(expected.items()), list(actual.items())
    many = (list, tuple, set, str)
    if isinstance(expected, many) and isinstance(actual, many):
        one, other = ([repr(item)[:200] for item in [*each][:200]] for each in (expected, actual))
        items = _apart(one, other)
        neighbours = _apart(*([*map(frozenset, pairwise(each))] for each in (one, other)))
        places = _apart([*enumerate(one)], [*enumerate(other)])
        return (
            0.4 * items
            + 0.2 * neighbours
            + 0.2 * places
            + 0.1 * (type(expected) is not type(actual))
        )
    if type(expected) in (int, float) and type(actual) in (int, float):
        return 0.4 if expected - 1 <= actual <= expected + 1 else 0.6
    return 0.6 if type(expected) is type(actual) else 1


def _apart(one: list[Any], other: list[Any]) -> float:
    shared = sum((Counter(one) & Counter(other)).values())
    return 1 - shared / max(len(one), len(other)) if one or other else 0
