"""Picture the steps of an attempt around the one where it goes wrong."""

import json
from typing import Any

from autograder.feedback.failure import Failure
from autograder.sandbox.inside.protocol import Ending
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.runs import Conversation
from autograder.tracing.evidence import Moments
from autograder.tracing.trace_events import Sighting, of_kind, watch_again

MOST_STEPS = 50_000  # that are counted in one call, or between two lines of a conversation
MOST_PICTURES = 1500
MOST_REPLIES = 60  # the latest of a conversation, or of what a test did with its objects
MOST_BYTES = 1_500_000


def first_reply(attempt: Attempt, failure: Failure | None) -> int:
    """Where the part worth watching starts, among all that the attempt's process was asked."""
    assert attempt.recording
    replies = attempt.recording.replies
    if not isinstance(attempt, Call):
        return max(replies - MOST_REPLIES, 0)
    # Of calls, the one at fault. If none is, then all of the test's, or of the game's.
    return max(replies - (1 if failure or attempt.slips else attempt.series or replies), 0)


class TraceWindow:
    """`wrong` is the number of the step to open at, or -1, and `says` what happens there.

    run/inside/tools/steps.py gives the form of `pictures` and their `parts`.
    """

    def __init__(self, attempt: Attempt, failure: Failure | None) -> None:
        self.attempt, self.since = attempt, first_reply(attempt, failure)
        self.endless = attempt.ending.is_limit or attempt.outcome.error == "RecursionError"
        seen = self._watch(0, MOST_PICTURES)
        path = [of_kind(int, line) for line in _all(seen, "path")]
        moments = Moments(attempt, seen, self.since)
        self.wrong, self.says = self._fault(moments, failure, path)
        # With large values the room runs out, so try fewer steps until the wrong one is there.
        for size in (MOST_PICTURES, MOST_PICTURES // 10, 8):
            if self.wrong < 0 or min(self.wrong + size // 10, len(path) - 1) in self._numbers():
                break
            first = max(self.wrong - size * 3 // 4, 0)
            seen = self._watch(first, first + size)
        numbers = self._numbers()
        self.screen = moments.screen
        self.writes = [w for w in seen.writes if not numbers or w.step <= numbers[-1]]
        self.files = [name for part in self.parts if part[:1] == ["frame"] for name in part[1:2]]
        self.notes = self._notes(moments, seen, len(path))

    def _watch(self, first: int, last: int) -> Sighting:
        session, recording = self.attempt.student.session, self.attempt.recording
        assert recording
        options = {"first": first, "last": last, "halt": self.attempt.ending.is_limit}
        seen = watch_again(session, recording, self.since, MOST_STEPS, "steps", **options)
        self.parts = [of_kind(list, part) for part in _all(seen, "parts")]
        pictures = (of_kind(list, picture) for picture in _all(seen, "pictures"))
        kinds = [int, str, list, int, int]
        well_formed = [each for each in pictures if [*map(type, each)] == kinds]
        self.pictures = well_formed[: MOST_PICTURES + 1]
        if len(json.dumps([self.parts, self.pictures])) > MOST_BYTES:
            self.parts, self.pictures = [], []
        return seen

    def _numbers(self) -> list[int]:
        return [picture[0] for picture in self.pictures]

    def _fault(self, moments: Moments, failure: Failure | None, path: list[int]) -> tuple[int, str]:
        attempt, seen = self.attempt, moments.seen
        if not path:
            return -1, ""
        if self.endless:
            lines = [place.line for place in failure.places] if failure else []
            start = _start_of_repeating(path, lines)
            return start, "From here on, the same lines run again and again."
        if not moments.holds:
            return -1, ""
        found = moments.behind(failure) if failure else []
        for _, line, word in attempt.slips if not failure else []:
            found += moments.printing(line, word)
        for says, spot in found:
            if spot.step >= 0 and not (seen.cut and spot.text):
                return spot.step, says.replace("{}", "here").replace("`", "") + "."
        if not failure:
            return -1, ""
        if attempt.ending in (Ending.CRASHED, Ending.EXITED) and seen.unwound:
            did = "crashes" if attempt.ending is Ending.CRASHED else "exits"
            return seen.unwound[0].step, f"It {did} here."
        return len(path) - 1, "This is where the test stopped. Step back to see what led to it."

    def _notes(self, moments: Moments, seen: Sighting, count: int) -> list[str]:
        numbers, notes = self._numbers(), []
        if not numbers:
            return [
                "There are no steps to show: no line of yours ran, or the run couldn't be watched."
            ]
        if self.since and isinstance(self.attempt, Conversation):
            notes.append("The start of this run is left out.")
        if len(numbers) < count:
            total = f"its {'more than ' * seen.cut}{count - seen.cut:,}"
            total = "a run that had to be stopped" if self.endless else total
            notes.append(f"This page has {len(numbers):,} steps of {total}.")
        if not (moments.holds or self.endless):
            notes.append("This run ended otherwise than the graded one did.")
        return notes


def _all(seen: Sighting, key: str) -> list[Any]:
    return [item for outcome in seen.outcomes for item in of_kind(list, outcome.seen.get(key))]


def _start_of_repeating(path: list[int], named: list[int]) -> int:
    """The step after which only the lines of the run's second half come up: a named one if any."""
    cycle = set(path[len(path) // 2 : -1]) | {path[-1]}
    start = max((step + 1 for step, line in enumerate(path) if line not in cycle), default=0)
    return next((path.index(line, start) for line in named if line in cycle), start)
