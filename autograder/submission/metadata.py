"""Read what Gradescope's submission_metadata.json says about time and earlier submissions."""

import json
import math
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

LEDGER = "racko_kit"  # the kit's key in the `extra_data` of its results
STOPPED = "this is not your real score"  # in the results of a run that the kit couldn't finish
TIMESTAMP = re.compile(r"(\S{10})[T ](\S{8})(\.\d{1,6})?\d* ?(Z|[+-]\d\d:?\d\d)")


@dataclass(frozen=True)
class Metadata:
    """When a submission was made and was due, and what the student handed in before."""

    created: datetime | None = None
    due: datetime | None = None
    # Oldest first, and without the runs that failed through no fault of the student's.
    earlier_scores: list[float] = field(default_factory=list)
    uncounted: list[str] = field(default_factory=list)  # the times of the kit's own failed runs

    @property
    def days_late(self) -> int:
        """Return the days begun since the deadline, or 0 if it is met or a time is unknown."""
        if not self.created or not self.due or self.created <= self.due:
            return 0
        elapsed = self.created - self.due
        on_the_clock = self.created.replace(tzinfo=None) - self.due.replace(tzinfo=None)
        if elapsed - on_the_clock == timedelta(hours=1):
            elapsed = on_the_clock  # the day on which the clocks go back has 25 hours
        return max(1, math.ceil(elapsed / timedelta(days=1)))


def read_metadata(path: Path) -> Metadata:
    """Return the metadata in a file.

    Whatever is missing or malformed is left empty, so that it can't cost a student points.
    """
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return Metadata()
    created = _time(_get(data, "created_at"))
    submissions = _items(data, "previous_submissions")
    failed_times = _failed_times(submissions)
    earlier = []
    uncounted = []
    for submission in submissions:
        time = _time(_get(submission, "submission_time"))
        score = _score(_get(submission, "score"))
        # On a regrade, the list may also hold submissions made after this one.
        if not time or not created or time >= created:
            continue
        if score is None or _get(submission, "autograder_error"):
            continue
        if time in failed_times or _kit_failed(submission):
            uncounted.append(time.isoformat())
        else:
            earlier.append((time, score))
    scores = [score for _, score in sorted(earlier)]
    return Metadata(created, _deadline(data), scores, sorted(uncounted))


def _deadline(data: Any) -> datetime | None:
    """Return the student's own deadline, with any extension. A group gets its members' latest."""
    usual = _time(_get(data, "assignment", "due_date"))
    deadlines = []
    for user in _items(data, "users"):
        if deadline := _time(_get(user, "assignment", "due_date")) or usual:
            deadlines.append(deadline)
    return max(deadlines, default=usual)


def _failed_times(submissions: list[Any]) -> set[datetime | None]:
    """Return the times of the runs that any submission's ledger lists as not counting."""
    times = set()
    for submission in submissions:
        for text in _items(_ledger(submission), "uncounted"):
            times.add(_time(text))
    return times


def _kit_failed(submission: Any) -> bool:
    """Return whether a submission's own results say that the kit or the machine failed."""
    if ledger := _ledger(submission):
        return _get(ledger, "counts") is False
    # The first release kept no ledger, and stored this only in words.
    return STOPPED in str(_get(submission, "results", "output"))


def _ledger(submission: Any) -> Any:
    return _get(submission, "results", "extra_data", LEDGER)


def _get(data: Any, *keys: str) -> Any:
    """Return data[key1][key2]..., or None if there is no such value."""
    for key in keys:
        if not isinstance(data, dict):
            return None
        data = data.get(key)
    return data


def _items(data: Any, key: str) -> list[Any]:
    """Return data[key] if that is a list, or else an empty one."""
    items = _get(data, key)
    return items if isinstance(items, list) else []


def _score(value: Any) -> float | None:
    try:
        score = float(value)
    except (TypeError, ValueError):
        return None
    return score if math.isfinite(score) else 0


def _time(text: Any) -> datetime | None:
    """Return the time in an ISO 8601 timestamp, or None if it isn't one."""
    # Python 3.10's fromisoformat refuses a trailing Z and some fractions of a second.
    match = TIMESTAMP.fullmatch(str(text))
    if not match:
        return None
    day, clock, fraction, offset = match.groups(default=".0")
    try:
        return datetime.strptime(f"{day} {clock}{fraction}{offset}", "%Y-%m-%d %H:%M:%S.%f%z")
    except ValueError:
        return None
