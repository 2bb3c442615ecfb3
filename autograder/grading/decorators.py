"""Read what gradescope-utils' decorators leave on a test, stepping round their traps."""

from __future__ import annotations

import inspect
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.course.assignment import Assignment
from autograder.course.privacy import visibility
from autograder.course.transcripts import Transcript
from autograder.errors import KitError
from autograder.feedback.formatting import shortened
from autograder.results.sheet import VISIBILITIES, Result, Standing

if TYPE_CHECKING:  # It is slow to import, and ordinary tests need none of it in this process.
    import pytest

MAX_STANDING = 100  # characters of a leaderboard value that is text


def visibility_of(function: Any, assignment: Assignment, file: Path) -> str:
    """Return when students see a test's result."""
    stated = getattr(function, "__visibility__", None)
    if stated not in (None, *VISIBILITIES):
        raise KitError(f"{function.__name__}: @visibility takes one of {', '.join(VISIBILITIES)}.")
    name = file.relative_to(assignment.package).as_posix()
    return visibility(stated, name, assignment.settings, is_ordinary=False)


def blank_results(
    items: list[pytest.Function], assignment: Assignment
) -> list[tuple[pytest.Function, Result]]:
    """Return each test with its title and points. The Suite numbers those with no @number."""
    cases_by_test: dict[Any, list[pytest.Function]] = {}
    for item in items:
        cases_by_test.setdefault((item.parent, item.originalname), []).append(item)
    results = []
    for cases in cases_by_test.values():
        shown = visibility_of(cases[0].function, assignment, cases[0].path)
        for index, item in enumerate(cases):
            results.append((item, _blank(item, shown, index, len(cases))))
    return results


def parameters_of(item: pytest.Function) -> dict[str, Any]:
    """Return the arguments of one case of a parametrized test. Any other test has none."""
    return item.callspec.params if hasattr(item, "callspec") else {}


def secret(function: Any) -> str | None:
    """Return the text of a test's @hide_errors, if it has that."""
    return str(function.__hide_errors__) if hasattr(function, "__hide_errors__") else None


def forget_values(function: Any) -> None:
    """Remove the score and leaderboard value of an earlier run, which the next would inherit."""
    for layer in _layers(function):
        for name in ("__score__", "__leaderboard_value__"):
            vars(layer).pop(name, None)


def partial_score(function: Any, max_score: float) -> float | None:
    """Return what the test passed to set_score, scaled to this case's share of the points."""
    score = _value(function, "__score__")
    if score is None or not function.__weight__:
        return None
    fraction = score / function.__weight__ if math.isfinite(score) else 0
    return round(max_score * float(min(max(fraction, 0), 1)), 2)


def standing(function: Any) -> Standing | None:
    """Return what the test passed to set_leaderboard_value, if JSON can hold it."""
    value = _value(function, "__leaderboard_value__")
    if value is None:
        return None
    return standing_of(function.__leaderboard_column__, value, function.__leaderboard_sort_order__)


def standing_of(column: str, value: Any, order: str) -> Standing | None:
    """Return a leaderboard's entry, if JSON can hold the value."""
    if isinstance(value, str):
        return Standing(column, value[:MAX_STANDING], order)
    if value is not None and math.isfinite(value):
        return Standing(column, round(value, 4), order)
    return None


def share_of(weight: Any, index: int, count: int, name: str) -> float:
    """Return a case's points. A test's cases share its weight, so adding one leaves the total."""
    if type(weight) not in (int, float) or not 0 <= weight < math.inf:
        raise KitError(f"{name}: @weight takes a number of 0 or more.")
    hundredths, left_over = divmod(round(weight * 100), count)
    if index < left_over:
        hundredths += 1
    return float(hundredths) / 100


def _blank(item: pytest.Function, shown: str, index: int, count: int) -> Result:
    """Return the result for case `index` of a test's `count`."""
    function = item.function
    title = (inspect.getdoc(function) or item.originalname).split("\n")[0]
    number = getattr(function, "__number__", "")
    points = share_of(getattr(function, "__weight__", 1), index, count, function.__name__)
    result = Result(item.nodeid, number, title, points, shown)
    result.tags = [str(tag) for tag in getattr(function, "__tags__", [])]
    result.test_number = number
    result.test_title = title
    if parameters := parameters_of(item):
        result.number += f".{index + 1}"
        transcript = parameters.get("transcript")
        generated = parameters.get("generated_case")
        if isinstance(transcript, Transcript):
            result.title += f": {transcript.title}"
            result.case = transcript.name
        elif generated:
            result.title += f": {shortened(generated.title)}"
        else:
            result.title += f": {item.callspec.id}"
    return result


def _layers(function: Any) -> Iterator[Any]:
    """Yield a function and those that it wraps. Stacked decorators each use their own."""
    while function is not None:
        yield function
        function = getattr(function, "__wrapped__", None)


def _value(function: Any, name: str) -> Any:
    for layer in _layers(function):
        if name in vars(layer):
            return vars(layer)[name]
    return None
