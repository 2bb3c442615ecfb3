"""Read what Gradescope's submission_metadata.json says about time and earlier submissions."""

import json
import math
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

LEDGER = "racko_kit"  # the kit's key in the `extra_data` of its results
STOPPED = "this is not your real score"


@dataclass(frozen=True)
class Metadata:
    created: datetime | None = None
    due: datetime | None = None
    # Oldest first, and without the runs that failed through no fault of the student's.
    earlier_scores: list[float] = field(default_factory=list)
    uncounted: list[str] = field(default_factory=list)  # the times of the kit's own failed runs


def read_metadata(path: Path) -> Metadata:
    """Whatever is missing or malformed is left empty, so that it can't cost a student points."""
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return Metadata()
    created = _time(_get(data, "created_at"))
    # A student's own deadline includes any extension. A group gets its members' latest.
    own = [_time(_get(user, "assignment", "due_date")) for user in _items(data, "users")]
    usual = _time(_get(data, "assignment", "due_date"))
    due = max(filter(None, [time or usual for time in own]), default=usual)
    submissions = _items(data, "previous_submissions")
    ledgers = [_get(each, "results", "extra_data", LEDGER) for each in submissions]
    listed = {_time(text) for ledger in ledgers for text in _items(ledger, "uncounted")}
    earlier, uncounted = [], []
    for submission, ledger in zip(submissions, ledgers, strict=True):
        time, score = _time(_get(submission, "submission_time")), _score(_get(submission, "score"))
        # On a regrade, the list may also hold submissions made after this one.
        if not (time and created and time < created):
            continue
        if score is None or _get(submission, "autograder_error"):
            continue
        # The first release kept no ledger, and stored this only in words.
        stopped = not ledger and STOPPED in str(_get(submission, "results", "output"))
        if stopped or time in listed or _get(ledger, "counts") is False:
            uncounted.append(time.isoformat())
        else:
            earlier.append((time, score))
    return Metadata(created, due, [score for _, score in sorted(earlier)], sorted(uncounted))


def _get(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _items(data: Any, key: str) -> list[Any]:
    items = _get(data, key)
    return items if isinstance(items, list) else []


def _score(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(float(value)) else 0
    except (TypeError, ValueError):
        return None


def _time(text: Any) -> datetime | None:
    """Python 3.10's fromisoformat is too strict for a trailing Z or some fractions."""
    match = re.fullmatch(r"(\S{10})[T ](\S{8})(\.\d{1,6})?\d* ?(Z|[+-]\d\d:?\d\d)", str(text))
    if not match:
        return None
    day, clock, fraction, offset = match.groups()
    try:
        return datetime.strptime(
            f"{day} {clock}{fraction or '.0'}{offset}", "%Y-%m-%d %H:%M:%S.%f%z"
        )
    except ValueError:
        return None
