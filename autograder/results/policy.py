"""The optional late penalty and submission limit, each with its explanation for the student."""

import math
from datetime import timedelta

from autograder.course.settings import Late
from autograder.submission.metadata import Metadata


def late_penalty(
    late: Late, metadata: Metadata, total: str = "the total of the tests below"
) -> tuple[float, str]:
    """Return the percentage taken off, and why. The clock plays no part, so a regrade agrees."""
    if not (late.percent_per_day and metadata.created and metadata.due):
        return 0, ""
    overdue = metadata.created - metadata.due
    if overdue <= timedelta(0):
        return 0, ""
    deadline = metadata.due.strftime("%Y-%m-%d %H:%M")
    if metadata.due.tzinfo:
        deadline += metadata.due.strftime(" (UTC%z)")
    fact = f"This arrived {_duration(overdue)} after your deadline of {deadline}"
    if overdue <= timedelta(minutes=late.grace_minutes):
        return 0, f"{fact}. That is within the grace period, so there is no penalty."
    percent = min(late.percent_per_day * metadata.days_late, late.max_percent)
    rule = f"{late.percent_per_day:g}% for each day begun, up to {late.max_percent:g}%"
    return percent, f"{fact}. {percent:g}% comes off {total} ({rule})."


def submission_count(limit: int, metadata: Metadata) -> tuple[float | None, str]:
    """Return the earlier score that stands (None within the limit), and words for the student."""
    if not (limit and metadata.created):
        return None, ""
    number = len(metadata.earlier_scores) + 1
    if number <= limit:
        return None, f"This is submission {number} of the {limit} allowed."
    return metadata.earlier_scores[limit - 1], (
        f"This is submission {number}, and the limit is {limit}, so it was not graded. The score "
        f"of submission {limit} stands. Its feedback is in your submission history."
    )


def _duration(span: timedelta) -> str:
    hours, minutes = divmod(math.ceil(span / timedelta(minutes=1)), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
