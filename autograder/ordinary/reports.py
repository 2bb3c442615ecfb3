"""Read what a sandbox says of a test. Student code may have written any of it."""

import math
import re
from dataclasses import dataclass, field, fields
from typing import Any

from autograder.feedback.formatting import shortened
from autograder.sandbox.case import Recording
from autograder.sandbox.inside.serialize import Opaque, unpack
from autograder.sandbox.outcome import Outcome
from autograder.student.calls import as_code


@dataclass
class Step:
    """One call that a test made of student code, or one run of a program."""

    callee: str = ""  # as the test wrote it, such as cart.add
    subject: str = ""  # the function's own name
    is_function: bool = False  # and not a method or a class
    is_setup: bool = False  # made by setUp, or the like
    target: str = ""  # the variable that got the result
    args: list[Any] = field(default_factory=list)
    keywords: dict[str, Any] = field(default_factory=dict)
    after: list[Any] = field(default_factory=list)  # the arguments, as the call left them
    value: Any = None
    printed: str = ""
    raised: str = ""  # the exception's class
    command: list[Any] = field(default_factory=list)  # if it started a program instead
    typed: str = ""  # for that program

    def as_code(self) -> str:
        """Return it as the student would type it."""
        if not self.command:
            return as_code(self.callee, tuple(self.args), self.keywords)
        command = shortened(" ".join(re.split(r"[/\\]", str(word))[-1] for word in self.command))
        command = re.sub(r"^python\S*", "python", command)
        if not self.typed:
            return command
        return f"{command}, with {shortened(', '.join(map(repr, self.typed.splitlines())))} typed,"


@dataclass
class Side:
    """One side of a comparison."""

    source: str = ""
    is_literal: bool = False
    value: Any = None
    type: str = ""
    step: int = -1  # the one that returned, printed or changed the value
    argument: int = -1  # the value's place among that step's arguments
    is_printed: bool = False


@dataclass
class Comparison:
    """An assertion that failed. `relation` is one of those in inside/recorder.py."""

    relation: str
    sides: list[Side]
    says: str  # the test's own message


@dataclass
class Error:
    """The exception that ended a test."""

    type: str = ""
    text: str = ""
    is_assertion: bool = False
    file: str = ""  # with `line` and `code`: the last statement of the tests' that ran
    line: int = 0
    code: str = ""
    missing: list[Any] = field(default_factory=list)  # a module of the student's, and a name
    example: dict[str, Any] = field(default_factory=dict)  # a doctest's source, want and got
    verdict: list[Any] = field(default_factory=list)  # a Failure's mistake and symptom


class Report:
    """What came of collecting the tests, or of running one."""

    def __init__(self, outcome: Outcome, recording: Recording | None = None) -> None:
        data = _typed(outcome.seen, "test", {})
        self.outcome = outcome
        self.recording = recording
        self.is_stopped = outcome.last  # a limit or a crash ended the process
        self.passed = data.get("passed") is True and not self.is_stopped
        self.skipped = _typed(data, "skipped", False)
        self.is_collected = _typed(data, "is_collected", False)
        self.score = _finite(data.get("score"))
        self.leaderboard = _typed(data, "leaderboard", "") or _finite(data.get("leaderboard"))
        self.said = _typed(data, "said", "").strip()[:2000]
        self.left_out = [line for line in _typed(data, "left_out", []) if type(line) is int]
        self.tests: list[Any] = _typed(data, "tests", [])  # only the reference is asked for these
        self.dropped: list[str] = _typed(data, "dropped", [])  # by pytest, as it collected
        self.error = _record(Error, data["error"]) if "error" in data else None
        self.steps = [_step(each) for each in _typed(data, "steps", [])[:20]]
        self.calls = _typed(data, "calls", 0)  # the steps are only the latest of these
        self.comparison = _comparison(_typed(data, "comparison", {}), len(self.steps))
        # From the witness.
        self.refusal = _typed(data, "refusal", "")
        self.privileges: list[str] = _typed(data, "privileges", [])  # that the code used


def _typed(data: Any, name: str, default: Any) -> Any:
    """Return a dictionary's value if it has the type of `default`, and otherwise that."""
    value = data.get(name) if type(data) is dict else None
    return value if type(value) is type(default) else default


def _record(kind: Any, data: Any) -> Any:
    """Return a dataclass, with those of its fields that `data` has in the right type."""
    record = kind()
    for name in (each.name for each in fields(kind)):
        setattr(record, name, _typed(data, name, getattr(record, name)))
    return record


def _finite(value: Any) -> float | None:
    is_number = type(value) is float or (type(value) is int and abs(value) < 1e300)
    return value if is_number and math.isfinite(value) else None


def _value(packed: Any) -> Any:
    try:
        return unpack(packed)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, ArithmeticError):
        return Opaque("<a value that can't be shown>")


def _step(data: Any) -> Step:
    step: Step = _record(Step, data)
    step.args = [_value(each) for each in step.args]
    step.after = [_value(each) for each in step.after]
    step.keywords = {name: _value(each) for name, each in step.keywords.items()}
    step.value = _value(data.get("value")) if type(data) is dict else None
    return step


def _comparison(data: dict[str, Any], step_count: int) -> Comparison | None:
    written: list[Any] = _typed(data, "sides", [])
    if [type(each) for each in written] != [dict, dict]:
        return None
    sides = []
    for each in written:
        side: Side = _record(Side, each)
        side.value = _value(each.get("value"))
        if not 0 <= side.step < step_count:
            side.step = -1
        sides.append(side)
    return Comparison(_typed(data, "relation", ""), sides, _typed(data, "says", ""))
