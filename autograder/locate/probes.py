"""What the tests asked of the program, in a form that can be asked of an edited copy."""

import json
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from autograder.checks.attempt import Attempt
from autograder.explain.failure import Failure
from autograder.locate import nearness
from autograder.run.case import Recording
from autograder.run.inside.protocol import Ending
from autograder.run.outcome import Outcome, read_outcome

T = TypeVar("T")

MOST_BYTES = 100_000  # of requests; a longer recording is left to the real tests
MOST_ATTEMPTS = 12  # from one test
LEAST_STEPS, MOST_STEPS = 3000, 30_000


class Evidence(Protocol):
    """What one test did."""

    attempts: list[Attempt]
    failure: Failure | None


@dataclass(eq=False)
class Probe:
    """One attempt of a test.

    If the test's checks on it are on record, an edited copy must meet them. If not, the probe is
    `blind`: all that is known is which results failed the test, and so would fail it again.
    """

    test: str
    attempt: Attempt
    requests: list[dict[str, Any]]
    blind: bool
    allowed: float = 0  # the gap that still counts as a pass
    failed: set[str] = field(default_factory=set)  # for a blind probe
    own: str = ""  # the result of the student's own program
    steps: int = LEAST_STEPS  # that a copy may take
    price: int = 0  # of one replay, against the budget
    _gaps: dict[str, float] = field(default_factory=dict)

    @property
    def subject(self) -> str:
        return self.attempt.subject

    @property
    def order(self) -> dict[str, Any]:
        """For the process that replays it."""
        seed = self.attempt.recording.seed if self.blind and self.attempt.recording else None
        size = len(str(self.requests))
        return {"requests": self.requests, "seed": seed, "steps": self.steps, "size": size}

    def passes(self, result: str) -> bool:
        return self.gap(result) <= self.allowed

    def gap(self, result: str) -> float:
        if result not in self._gaps:
            self._gaps[result] = self._gap(result)
        return 1 if result in self.failed else self._gaps[result]

    def doubt(self, result: str) -> float:
        """For a result that passes: how unlikely it is that the real test will agree."""
        if not self.blind or result == self.own:
            return self.gap(result)
        if self.own not in self.failed:
            return 1
        # A test stops at its first objection, so it had none to the replies before the last.
        old, new = replies(self.own), replies(result)
        kept = sum(one == other for one, other in zip(old[:-1], new, strict=False))
        wanted = [outcome_of(each[-1:]).value for each in (old, new)]
        lost = wanted[0] is not None and type(wanted[0]) is not type(wanted[1])
        crashed = outcome_of(new[-1:]).ending is Ending.CRASHED
        return 2 * crashed + lost + 2 * (kept < len(old) - 1)

    def _gap(self, result: str) -> float:
        outcome = outcome_of(replies(result))
        if self.blind:
            return nearness.STOPPED * (outcome.ending.is_limit and result != self.own)
        try:
            return nearness.gap(self.attempt, outcome)
        except (ArithmeticError, ValueError, RecursionError):  # a value too large to compare
            return nearness.STOPPED


def replies(result: str) -> list[Any]:
    try:
        found = json.loads(result)
    except (ValueError, RecursionError):
        return []
    return found if isinstance(found, list) else []


def outcome_of(sent: list[Any]) -> Outcome:
    return read_outcome(json.dumps(sent[-1]).encode() if sent else b"")


def probes_of(test: str, evidence: Evidence, slips: bool) -> list[Probe]:
    """A probe for each attempt with checks on record, and for the last of each other process.

    With `slips`, mending a failure needn't mend the wording too.
    """
    failing = failed_attempt(evidence)
    probes, unchecked = [], {}
    for attempt in dict.fromkeys([*spread(evidence.attempts, MOST_ATTEMPTS), failing]):
        if not (attempt and attempt.recording):
            continue
        gap = nearness.gap(attempt, attempt.outcome)
        if attempt.expectations and (gap > nearness.SLIP) == (attempt is failing):
            allowed = nearness.SLIP * slips if attempt is failing else gap
            # One that may keep a slip is there twice, since the slip is a fault of its own.
            for each in dict.fromkeys([allowed, 0]):
                probes.append(Probe(test, attempt, _alone(attempt.recording), False, each))
        elif attempt is failing or not failing:
            unchecked[id(attempt.recording.sent)] = attempt, attempt.recording
    for attempt, recording in unchecked.values():
        probes.append(Probe(test, attempt, _whole(recording), True))
    return [probe for probe in probes if probe.requests]


def failed_attempt(evidence: Evidence) -> Attempt | None:
    if not evidence.failure:
        return None
    attempt: Attempt | None = evidence.failure.attempt
    return attempt or (evidence.attempts[-1] if evidence.attempts else None)


def spread(items: list[T], count: int) -> list[T]:
    """At most that many, from the first to the last."""
    if len(items) <= count:
        return items
    return [items[place * (len(items) - 1) // (count - 1)] for place in range(count)]


def _whole(recording: Recording) -> list[dict[str, Any]]:
    """Every request up to the recorded reply."""
    requests, left, size = [], recording.replies, 0
    for sent in recording.sent:
        size += len(sent.line)
        if left <= 0 or size > MOST_BYTES:
            break
        requests.append(request := json.loads(sent.line))
        if "calls" in request:
            del request["calls"][left:]
        left -= sent.replies
    return requests if left <= 0 else []


def _alone(recording: Recording) -> list[dict[str, Any]]:
    """The same, without the earlier calls if the last is a plain call of a function."""
    requests = _whole(recording)
    if not requests or "calls" not in requests[-1] or "driver" in requests[-1]:
        return requests
    given = [request for request in requests if request.get("tool") == "files"]
    return [*given, {**requests[-1], "calls": requests[-1]["calls"][-1:]}]
