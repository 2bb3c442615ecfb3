"""What the tests asked of the program, in a form that can be asked of an edited copy."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Protocol, TypeVar

from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shown
from autograder.repair import distance as nearness
from autograder.results.sheet import Aspect
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import pack
from autograder.sandbox.outcome import Outcome, read_outcome
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.runs import Conversation

T = TypeVar("T")
Request = dict[str, Any]

MOST_BYTES = 100_000  # of requests; a longer recording is left to the real tests
MOST_ATTEMPTS = 12  # from one test


class Evidence(Protocol):
    """What one test did."""

    attempts: list[Attempt]
    failure: Failure | None


@dataclass(eq=False)
class Probe:
    """One attempt of a test. A `result` is the JSON of all the replies to its requests.

    If the test's checks on it are on record, an edited copy must meet them. If not, the probe is
    `blind`: all that is known is which results failed the test, and so would fail it again.
    """

    test: str
    attempt: Attempt
    blind: bool
    alone: bool  # the call is made without what came before it in its process
    allowed: float = 0  # the gap that still counts as a pass
    objection: str = ""  # what the test said, if it failed on this attempt
    failed: set[str] = field(default_factory=set, init=False)  # results, for a blind probe
    own: str = field(default="", init=False)  # the result of the student's own program
    steps: int = field(default=0, init=False)  # that a copy may take
    price: int = field(default=0, init=False)  # of one replay, against the budget
    _gaps: dict[str, float] = field(default_factory=dict, init=False)

    @property
    def subject(self) -> str:
        return self.attempt.subject

    @cached_property
    def requests(self) -> list[Request]:
        return _alone(self.attempt) if self.alone else _whole(self.attempt)

    @cached_property
    def replies(self) -> int:
        return sum(len(request.get("calls", "1")) for request in self.requests)

    @cached_property
    def order(self) -> dict[str, Any]:
        """For the process that replays it. With `detail`, an error's message is kept too."""
        recording, size = self.attempt.recording, len(str(self.requests))
        seed = recording.seed if recording and not self.alone else None
        detail = self.blind or self.checks(Aspect.RAISED)
        return {"requests": self.requests, "seed": seed, "size": size, "detail": detail}

    def checks(self, aspect: Aspect) -> bool:
        return any(wanted.aspect is aspect for wanted in self.attempt.expectations)

    def fail_blindly(self, result: str) -> None:
        """The test refused this result, for a reason that is not on record."""
        self.blind = True
        self.failed.add(result)
        self._gaps.clear()

    def is_faithful(self, result: str) -> bool:
        """Whether the program that made the attempt has done the same on the screen."""
        real, again = self.attempt.outcome, outcome_of(result)
        if real.ending.is_limit or again.ending.is_limit:
            return real.ending.is_limit and again.ending.is_limit
        return real.ending is again.ending and shown(real.value) == shown(again.value)

    def passes(self, result: str) -> bool:
        if not (self.allowed or self.blind or result in self._gaps) and self.checks(Aspect.SCREEN):
            # Quicker to find than how far off it is.
            trial = nearness.with_outcome(self.attempt, outcome_of(result))
            if nearness.differing_lines(trial):
                return False
        return self.gap(result) <= self.allowed

    def gap(self, result: str) -> float:
        if result not in self._gaps:
            self._gaps[result] = self._gap(result)
        return 1 if result in self.failed else self._gaps[result]

    def doubt(self, result: str) -> float:
        """For a result that passes: how unlikely it is that the real test will agree."""
        if not self.blind or result == self.own:
            return self.gap(result)
        if not self.failed:
            return 0.5
        # A test stops at its first objection, so it had none to the replies before the last.
        old, new = _replies(self.own), _replies(result)
        earlier = old[:-1] != new[: len(old) - 1]
        return earlier + nearness.doubt(outcome_of(self.own), outcome_of(result), self.objection)

    def _gap(self, result: str) -> float:
        outcome = outcome_of(result)
        if self.blind:
            if result == self.own:
                return 0
            if outcome.ending is Ending.CRASHED and not self.checks(Aspect.SCREEN):
                wanted = nearness.may_be_wanted(outcome_of(self.own), outcome, self.objection)
                return 0 if wanted else nearness.CRASH
            return nearness.STOPPED * outcome.ending.is_limit
        if len(_replies(result)) < self.replies:  # it ended before it came to this attempt
            return nearness.STOPPED
        try:
            return nearness.gap(self.attempt, outcome)
        except (ArithmeticError, ValueError, RecursionError):  # a value too large to compare
            return nearness.STOPPED


def probes_of(test: str, evidence: Evidence, slips: bool) -> Iterator[Probe]:
    """One for each attempt with checks on record, and for the one that the test ended on.

    With `slips`, mending a failure needn't mend the wording too.
    """
    failing, attempts = failed_attempt(evidence), evidence.attempts
    objection = evidence.failure.message if evidence.failure else ""
    calls = [attempt for attempt in attempts if _is_plain(attempt)]
    for attempt in dict.fromkeys([*spread(attempts, MOST_ATTEMPTS), *filter(None, [failing])]):
        gap, plain = nearness.gap(attempt, attempt.outcome), _is_plain(attempt)
        if attempt.expectations and (gap > nearness.SLIP) == (attempt is failing):
            # One that may keep a slip is there twice, since the slip is a fault of its own.
            for allowed in dict.fromkeys([nearness.SLIP * slips if attempt is failing else gap, 0]):
                yield Probe(test, attempt, False, plain, allowed, objection)
        elif attempt is (failing or attempts[-1]) and not _is_refereed(attempt, evidence):
            yield Probe(test, attempt, True, calls == [attempt], 0, objection)


def _is_refereed(attempt: Attempt, evidence: Evidence) -> bool:
    """Whether it is a moment that a referee picked out of a game which neither crashed nor hung.

    Nothing then says which other screen is better, and each guess would cost all of its games.
    """
    is_moment = isinstance(attempt, Conversation) and attempt not in evidence.attempts
    return is_moment and not (attempt.ending is Ending.CRASHED or attempt.ending.is_limit)


def failed_attempt(evidence: Evidence) -> Attempt | None:
    if not evidence.failure:
        return None
    attempt: Attempt | None = evidence.failure.attempt
    return attempt or (evidence.attempts[-1] if evidence.attempts else None)


@lru_cache(64)
def outcome_of(result: str) -> Outcome:
    """The last reply."""
    last = _replies(result)[-1:]
    return read_outcome(json.dumps(last[0]).encode()) if last else Outcome(Ending.DIED)


def spread(items: list[T], count: int) -> list[T]:
    """At most that many, from the first to the last."""
    if len(items) <= count:
        return items
    return [items[place * (len(items) - 1) // (count - 1)] for place in range(count)]


@lru_cache(64)
def _replies(result: str) -> list[Any]:
    try:
        found = json.loads(result)
    except (ValueError, RecursionError):
        return []
    return found if isinstance(found, list) else []


def _is_plain(attempt: Attempt) -> bool:
    return isinstance(attempt, Call) and not attempt.driven


def _whole(attempt: Attempt) -> list[Request]:
    """Every request up to the attempt's reply. None at all if that is too much."""
    if not (recording := attempt.recording):
        return []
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


def _alone(call: Attempt) -> list[Request]:
    """The call as one request of the kit's own kind, which is the cheapest to replay."""
    assert isinstance(call, Call)
    known, last = call.student.assignment.parameters, [{}, *_whole(call)][-1]
    homes = [name for name in known if name.endswith(f".{call.subject}")]
    name = homes[0] if homes and call.subject not in known else call.subject
    keywords = {key: pack(value) for key, value in call.keywords.items()}
    one = {"args": pack(list(call.args)), "keywords": keywords, "typed": call.typed}
    request = {
        "do": "call",
        "name": name,
        "calls": [one],
        "seconds": 1,
        "seed": last.get("seed", 0),
    }
    return [request] if len(str(one)) < MOST_BYTES else []
