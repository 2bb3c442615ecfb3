"""Read what gradescope-utils' decorators leave on a test, stepping round their traps."""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.course.assignment import Assignment
from autograder.course.privacy import visibility
from autograder.course.transcripts import Transcript
from autograder.errors import KitError
from autograder.results.sheet import VISIBILITIES, Result, Standing

if TYPE_CHECKING:  # It is slow to import, and ordinary tests need none of it in this process.
    import pytest

MAX_STANDING = 100  # characters of a leaderboard value that is text


def visibility_of(
    function: Any, assignment: Assignment, file: Path, is_ordinary: bool = False
) -> str:
    """Return when students see a test's result."""
    stated = getattr(function, "__visibility__", None)
    if stated not in (None, *VISIBILITIES):
        raise KitError(f"{function.__name__}: @visibility takes one of {', '.join(VISIBILITIES)}.")
    name = file.relative_to(assignment.package).as_posix()
    return visibility(stated, name, assignment.settings, is_ordinary)


def blank_results(
    items: list[pytest.Function], assignment: Assignment
) -> list[tuple[pytest.Function, Result]]:
    """Return each test with its title and points. Those that students see sooner come first."""
    shown = {
        item: visibility_of(item.function, assignment, item.path, _is_ordinary(item))
        for item in items
    }
    cases_by_test: dict[Any, list[pytest.Function]] = {}
    for item in sorted(items, key=lambda item: VISIBILITIES.index(shown[item])):
        cases_by_test.setdefault((item.parent, item.originalname), []).append(item)
    results = []
    for position, cases in enumerate(cases_by_test.values(), 1):
        for index, item in enumerate(cases):
            results.append((item, _blank(item, shown[item], position, index, len(cases))))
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
    if isinstance(value, str):
        value = value[:MAX_STANDING]
    elif value is not None and math.isfinite(value):
        value = round(value, 4)
    else:
        return None
    return Standing(function.__leaderboard_column__, value, function.__leaderboard_sort_order__)


def _blank(item: pytest.Function, shown: str, position: int, index: int, count: int) -> Result:
    """Return the result for case `index` of the `count` that the test at `position` has."""
    function = item.function
    title = (inspect.getdoc(function) or item.originalname).split("\n")[0]
    number = getattr(function, "__number__", str(position))
    result = Result(item.nodeid, number, title, _points(item, index, count), shown)
    result.tags = [str(tag) for tag in getattr(function, "__tags__", [])]
    result.test_number = number
    result.test_title = title
    if parameters := parameters_of(item):
        result.number += f".{index + 1}"
        transcript = parameters.get("transcript")
        if isinstance(transcript, Transcript):
            result.title += f": {transcript.title}"
            result.case = transcript.name
        else:
            result.title += f": {_case_name(item, index)}"
    return result


def _is_ordinary(item: pytest.Function) -> bool:
    return item.get_closest_marker("ordinary") is not None


def _case_name(item: pytest.Function, index: int) -> str:
    if not _is_ordinary(item):
        return item.callspec.id
    # pytest writes a list as `numbers0`, which says nothing.
    made_up = re.compile(rf"({'|'.join(item.callspec.params)})\d+")
    parts = [part for part in item.callspec.id.split("-") if not made_up.fullmatch(part)]
    return "-".join(parts) or f"case {index + 1}"


def _points(item: pytest.Function, index: int, count: int) -> float:
    """Return a case's points. A test's cases share its weight, so adding one leaves the total."""
    function = item.function
    if _is_ordinary(item) and not hasattr(function, "__weight__"):
        # Each case is a point, as pytest counts them, and a leaderboard is none.
        return 0.0 if hasattr(function, "__leaderboard_column__") else 1.0
    weight = getattr(function, "__weight__", 1)
    if type(weight) not in (int, float) or not 0 <= weight < math.inf:
        raise KitError(f"{function.__name__}: @weight takes a number of 0 or more.")
    hundredths, left_over = divmod(round(weight * 100), count)
    if index < left_over:
        hundredths += 1
    return float(hundredths) / 100


def _layers(function: Any) -> Iterator[Any]:
    """Yield a function and those that it wraps. Stacked decorators each use their own."""
    function = getattr(function, "__graded__", function)  # the method that a TestCase's test ran
    while function is not None:
        yield function
        function = getattr(function, "__wrapped__", None)


def _value(function: Any, name: str) -> Any:
    for layer in _layers(function):
        if name in vars(layer):
            return vars(layer)[name]
    return None
