"""Read what gradescope-utils' decorators leave on a test, stepping round their traps."""

import inspect
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from autograder.course.assignment import Assignment
from autograder.course.privacy import visibility
from autograder.course.transcripts import Transcript
from autograder.errors import KitError
from autograder.results.sheet import Result, Standing

VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")


def visibility_of(function: Any, assignment: Assignment, file: Path | None = None) -> str:
    """Return when students see a test's result."""
    stated = getattr(function, "__visibility__", None)
    if stated not in (None, *VISIBILITIES):
        raise KitError(f"{function.__name__}: @visibility takes one of {', '.join(VISIBILITIES)}.")
    if file:
        name = file.relative_to(assignment.package).as_posix()
    else:
        name = function.__module__.rpartition(".")[2] + ".py"
    return visibility(stated, name, assignment.settings)


def blank_results(
    items: list[pytest.Function], assignment: Assignment
) -> list[tuple[pytest.Function, Result]]:
    """Each test with its title and points: visible ones first, so hidden ones can't sway them."""
    shown = {item: visibility_of(item.function, assignment, item.path) for item in items}
    cases: dict[Any, list[pytest.Function]] = {}
    for item in sorted(items, key=lambda item: shown[item] != "visible"):
        cases.setdefault((item.parent, item.originalname), []).append(item)
    results = []
    for position, siblings in enumerate(cases.values(), 1):
        function = siblings[0].function
        title = (inspect.getdoc(function) or siblings[0].originalname).split("\n")[0]
        number = getattr(function, "__number__", str(position))
        for index, item in enumerate(siblings):
            params = item.callspec.params if hasattr(item, "callspec") else {}
            transcript = params.get("transcript")
            result = Result(
                name=item.nodeid,
                number=f"{number}.{index + 1}" if params else number,
                title=_title(title, item, params, index),
                max_score=_points(item, index, len(siblings)),
                visibility=shown[item],
                tags=list(map(str, getattr(function, "__tags__", []))),
                case=transcript.name if isinstance(transcript, Transcript) else "",
                test_number=number,
                test_title=title,
            )
            results.append((item, result))
    return results


def forget_values(function: Any) -> None:
    """A score stays on the function, where the next case would inherit it."""
    for layer in _layers(function):
        for name in ("__score__", "__leaderboard_value__"):
            vars(layer).pop(name, None)


def partial_score(function: Any, result: Result) -> float | None:
    """What the test passed to set_score, scaled to this case's share of the points."""
    score = _value(function, "__score__")
    if score is None or not function.__weight__:
        return None
    fraction = score / function.__weight__ if math.isfinite(score) else 0
    return round(result.max_score * float(min(max(fraction, 0), 1)), 2)


def standing(function: Any) -> Standing | None:
    value = _value(function, "__leaderboard_value__")
    if value is None or not (isinstance(value, str) or math.isfinite(value)):
        return None
    value = value[:100] if isinstance(value, str) else round(value, 4)
    return Standing(function.__leaderboard_column__, value, function.__leaderboard_sort_order__)


def _title(title: str, item: pytest.Function, params: dict[str, Any], index: int) -> str:
    if isinstance(params.get("transcript"), Transcript):
        return f"{title}: {params['transcript'].title}"
    if not params:
        return title
    case = item.callspec.id
    if item.get_closest_marker("ordinary"):
        # pytest writes a list as `numbers0`, which says nothing.
        made_up = re.compile(rf"({'|'.join(params)})\d+")
        parts = [part for part in case.split("-") if not made_up.fullmatch(part)]
        case = "-".join(parts) or f"case {index + 1}"
    return f"{title}: {case}"


def _points(item: pytest.Function, index: int, count: int) -> float:
    """An ordinary test with no weight is a point, as pytest counts them. A leaderboard is none."""
    if item.get_closest_marker("ordinary") and not hasattr(item.function, "__weight__"):
        return 0.0 if hasattr(item.function, "__leaderboard_column__") else 1.0
    return _share(item.function, index, count)


def _share(function: Any, index: int, count: int) -> float:
    """The cases of a parametrized test share its weight, so adding one leaves the total alone."""
    weight = getattr(function, "__weight__", 1)
    if type(weight) not in (int, float) or not 0 <= weight < math.inf:
        raise KitError(f"{function.__name__}: @weight takes a number of 0 or more.")
    hundredths, extra = divmod(round(weight * 100), count)
    return float(hundredths + (index < extra)) / 100


def _layers(function: Any) -> Iterator[Any]:
    """Stacked decorators each keep their value on their own wrapper."""
    function = getattr(function, "__graded__", function)  # the method that a TestCase's test ran
    while function is not None:
        yield function
        function = getattr(function, "__wrapped__", None)


def _value(function: Any, name: str) -> Any:
    return next((vars(layer)[name] for layer in _layers(function) if name in vars(layer)), None)
