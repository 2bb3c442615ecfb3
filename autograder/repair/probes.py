"""What the tests asked of the program, in a form that can be asked of an edited copy."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Protocol, TypeVar

from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shown
from autograder.ordinary.attempts import TestAttempt
from autograder.repair.distance import (
    CRASH,
    SLIP,
    STOPPED,
    distance_of,
    doubt_by_message,
    is_wanted_crash,
    value_distance,
)
from autograder.results.sheet import Aspect
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.inside.serialize import pack
from autograder.sandbox.outcome import Outcome, read_outcome
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.runs import Conversation

T = TypeVar("T")
Request = dict[str, Any]
Replies = str  # the JSON of all the replies to a probe. As text, equal ones are judged only once.

MOST_BYTES = 100_000  # of requests; a longer recording is left to the proof
MOST_ATTEMPTS = 12  # from one test
REPLY_PRICE = 120  # in steps of student code, which the budget is counted in
RUN_PRICE = 1000


class Evidence(Protocol):
    """What one test did."""

    attempts: list[Attempt]
    failure: Failure | None


@dataclass(eq=False)
class Probe:
    """One attempt of a test, whose expectations an edited copy must meet.

    If they are not on record, as with a bare `assert`, the probe is `blind`: all that is known is
    which replies the test refused, and so would refuse again.
    """

    test: str
    attempt: Attempt
    blind: bool = False
    alone: bool = False  # the call is made without what came before it in its process
    allowed: float = 0  # the distance that still counts as a pass
    objection: str = ""  # the test's message, if it failed

    refused: set[Replies] = field(default_factory=set, init=False)
    original: Replies = field(default="", init=False)  # those of the student's own program
    max_steps: int = field(default=0, init=False)  # that a copy may take
    price: int = field(default=0, init=False)  # of one replay, in steps
    _distances: dict[Replies, float] = field(default_factory=dict, init=False)

    @property
    def subject(self) -> str:
        """The function under test, or "" for the whole program."""
        return self.attempt.subject

    @cached_property
    def requests(self) -> list[Request]:
        """What to replay. Empty if it can't be replayed."""
        if self.alone and isinstance(self.attempt, Call):
            return _lone_call(self.attempt)
        return _recorded_requests(self.attempt)

    @cached_property
    def reply_count(self) -> int:
        """How many replies its requests should get."""
        return sum(len(request["calls"]) if "calls" in request else 1 for request in self.requests)

    @property
    def overhead(self) -> int:
        """The price of a replay, apart from the steps of student code in it."""
        price = REPLY_PRICE * self.reply_count
        for request in self.requests:
            if request.get("do") == "run":
                price += RUN_PRICE
            elif "tool" in request:
                price += 2 * REPLY_PRICE + len(str(request))
        return price

    @cached_property
    def for_sandbox(self) -> dict[str, Any]:
        """What inside/candidates.py needs in order to replay it. No expected value is there."""
        recording = self.attempt.recording
        return {
            "requests": self.requests,
            "seed": recording.seed if recording and not self.alone else None,
            "size": len(str(self.requests)),
            "keep_message": self.blind or self.checks(Aspect.RAISED),  # of an exception
        }

    def checks(self, aspect: Aspect) -> bool:
        """Return whether the test has an expectation of this aspect."""
        return any(wanted.aspect is aspect for wanted in self.attempt.expectations)

    def refuse(self, replies: Replies) -> None:
        """Note that the test refused these replies, for a reason that is not on record."""
        self.blind = True
        self.refused.add(replies)
        self._distances.clear()

    def is_faithful(self, replies: Replies) -> bool:
        """Return whether a replay of the program that made the attempt has ended as that did."""
        real = self.attempt.outcome
        replayed = outcome_of(replies)
        if real.ending.is_limit or replayed.ending.is_limit:
            return real.ending.is_limit and replayed.ending.is_limit
        return real.ending is replayed.ending and shown(real.value) == shown(replayed.value)

    def passes(self, replies: Replies) -> bool:
        """Return whether the test would accept these replies, as far as is known."""
        must_be_exact = not (self.allowed or self.blind)
        # A difference on the screen is much quicker to find than to measure.
        if must_be_exact and replies not in self._distances and self.wrong_line(replies):
            return False
        return self.distance(replies) <= self.allowed

    def wrong_line(self, replies: Replies) -> tuple[str, str] | None:
        """Return the first line of the screen that is wrong, as printed and as expected."""
        screen = self.attempt.expected_screen
        difference = screen.first_difference(outcome_of(replies)) if screen else None
        return (difference.actual_line, difference.expected_line) if difference else None

    def distance(self, replies: Replies) -> float:
        """Return how far the replies are from what the test expects."""
        if replies in self.refused:
            return 1
        if replies not in self._distances:
            try:
                self._distances[replies] = self._measure(replies)
            except (ArithmeticError, ValueError, RecursionError):  # a value too large to compare
                self._distances[replies] = STOPPED
        return self._distances[replies]

    def doubt(self, replies: Replies) -> float:
        """Return, for replies that pass, how unlikely it is that the real test will agree."""
        if not self.blind or replies == self.original:
            return self.distance(replies)
        if not self.refused:
            return 0.5
        doubt = doubt_by_message(outcome_of(self.original), outcome_of(replies), self.objection)
        # A test stops at its first objection, so it had none to the replies before the last.
        accepted = _decoded(self.original)[:-1]
        if _decoded(replies)[: len(accepted)] != accepted:
            doubt += 1
        return doubt

    def _measure(self, replies: Replies) -> float:
        outcome = outcome_of(replies)
        if not self.blind:
            ended_too_soon = len(_decoded(replies)) < self.reply_count
            return STOPPED if ended_too_soon else distance_of(outcome, self.attempt)
        if replies == self.original:
            return 0
        if outcome.ending is Ending.CRASHED and not self.checks(Aspect.SCREEN):
            is_wanted = is_wanted_crash(outcome_of(self.original), outcome, self.objection)
            return 0 if is_wanted else CRASH
        return STOPPED if outcome.ending.is_limit else 0


@dataclass(eq=False)
class WholeTestProbe(Probe):
    """A test that runs beside the edited copy, and gives its own verdict on it.

    `screening` is the request that runs it. The one reply to that has
    seen["passed"], and may have as its `args` the two sides of the comparison that failed, and as
    seen["checks"] how many passed before it.
    """

    screening: Request = field(default_factory=dict)
    passed: bool = False  # the real verdict on the program that made the attempt

    @cached_property
    def requests(self) -> list[Request]:
        return [self.screening]

    @property
    def overhead(self) -> int:
        return 2 * REPLY_PRICE

    def is_faithful(self, replies: Replies) -> bool:
        outcome = outcome_of(replies)
        if outcome.ending.is_limit:
            return self.attempt.ending.is_limit
        # It may fail here only for want of something that pytest would have set up.
        is_other_crash = (
            outcome.ending is Ending.CRASHED and outcome.error != self.attempt.outcome.error
        )
        if is_other_crash or "passed" not in outcome.seen:
            return False
        return self.passes(replies) == self.passed

    def _measure(self, replies: Replies) -> float:
        outcome = outcome_of(replies)
        if outcome.seen.get("passed") is True:
            return 0
        if outcome.ending.is_limit:
            return STOPPED
        if outcome.ending is not Ending.RETURNED:
            return CRASH
        distance = value_distance(*outcome.args) if len(outcome.args) == 2 else 1
        checks = outcome.seen.get("checks")
        if isinstance(checks, int) and checks > 0:
            distance = SLIP + (distance - SLIP) / (1 + checks)
        return distance


def probes_of(test: str, evidence: Evidence, may_slip: bool) -> Iterator[Probe]:
    """Yield a probe for each attempt with expectations, and for the one that the test ended on.

    With `may_slip`, mending a failure needn't mend the wording too.
    """
    for attempt in evidence.attempts:
        if isinstance(attempt, TestAttempt):
            if attempt.screening:
                passed = not evidence.failure
                yield WholeTestProbe(test, attempt, screening=attempt.screening, passed=passed)
            return
    failed = failed_attempt(evidence)
    objection = evidence.failure.message if evidence.failure else ""
    attempts = spread(evidence.attempts, MOST_ATTEMPTS)
    if failed and failed not in attempts:
        attempts = [*attempts, failed]
    for attempt in attempts:
        distance = distance_of(attempt.outcome, attempt)
        explains_verdict = (distance > SLIP) == (attempt is failed)
        if attempt.expectations and explains_verdict:
            allowed = distance
            if attempt is failed:
                allowed = SLIP if may_slip else 0
            # One that may keep a slip is there twice, since the slip is a fault of its own.
            for each in dict.fromkeys([allowed, 0]):
                alone = _is_plain_call(attempt)
                yield Probe(test, attempt, alone=alone, allowed=each, objection=objection)
        elif attempt is (failed or attempts[-1]) and not _is_refereed(attempt, evidence):
            calls = [each for each in evidence.attempts if _is_plain_call(each)]
            yield Probe(test, attempt, blind=True, alone=calls == [attempt], objection=objection)


def failed_attempt(evidence: Evidence) -> Attempt | None:
    """Return the attempt that a test failed on, or else its last, or None if it passed."""
    if not evidence.failure:
        return None
    return evidence.failure.attempt or next(reversed(evidence.attempts), None)


@lru_cache(64)
def outcome_of(replies: Replies) -> Outcome:
    """Return the outcome of the last reply."""
    decoded = _decoded(replies)
    return read_outcome(json.dumps(decoded[-1]).encode()) if decoded else Outcome(Ending.DIED)


def spread(items: list[T], count: int) -> list[T]:
    """Return at most `count` items, evenly spaced from the first to the last."""
    if len(items) <= count:
        return items
    return [items[number * (len(items) - 1) // (count - 1)] for number in range(count)]


@lru_cache(64)
def _decoded(replies: Replies) -> list[Any]:
    try:
        decoded = json.loads(replies)
    except (ValueError, RecursionError):
        return []
    return decoded if isinstance(decoded, list) else []


def _is_plain_call(attempt: Attempt) -> bool:
    return isinstance(attempt, Call) and not attempt.driven


def _is_refereed(attempt: Attempt, evidence: Evidence) -> bool:
    """Return whether a referee picked this point out of a game that neither crashed nor hung.

    Nothing then says which other screen is better, and each guess would cost all of its games.
    """
    if not isinstance(attempt, Conversation) or attempt in evidence.attempts:
        return False
    return not (attempt.ending is Ending.CRASHED or attempt.ending.is_limit)


def _recorded_requests(attempt: Attempt) -> list[Request]:
    """Return every request up to the attempt's reply, or none if that is too much."""
    if not attempt.recording:
        return []
    requests = []
    replies_left = attempt.recording.replies
    size = 0
    for sent in attempt.recording.sent:
        if replies_left <= 0:
            break
        size += len(sent.line)
        if size > MOST_BYTES:
            return []
        request = json.loads(sent.line)
        if "calls" in request:
            del request["calls"][replies_left:]
        requests.append(request)
        replies_left -= sent.replies
    return requests


def _lone_call(call: Call) -> list[Request]:
    """Return a call as one request of its own, which is the cheapest to replay."""
    arguments = {
        "args": pack(list(call.args)),
        "keywords": {key: pack(value) for key, value in call.keywords.items()},
        "typed": call.typed,
    }
    if len(str(arguments)) >= MOST_BYTES:
        return []
    name = call.subject
    functions = call.context.assignment.parameters
    if name not in functions:  # it may be in another file, as in cart.total
        name = next((each for each in functions if each.endswith(f".{name}")), name)
    recorded = _recorded_requests(call)
    seed = recorded[-1].get("seed", 0) if recorded else 0
    return [{"do": "call", "name": name, "calls": [arguments], "seconds": 1, "seed": seed}]
