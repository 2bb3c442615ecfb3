"""Compare plots by their kind, data, title and labels. Colours and other styling are free."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from autograder.pictures.picture import CAPTIONS, Datum, Difference, Fault, Plot, Series

TOLERANCE = 0.001  # of the range of the expected values along an axis
LOG_TOLERANCE = 0.01  # of a y value itself, on a log scale, where small values show
PARTS = {"bar": "bar", "horizontal bar": "bar", "pie": "slice", "image": "cell", "guide": "line"}
TEXT_VALUES = "\nIt plots text, such as '12', as if that were a name. Use float() to get a number."

Item = TypeVar("Item")


def plots_difference(expected: Sequence[Plot], actual: Sequence[Plot]) -> Difference | None:
    """Return the first way in which some plots are wrong, or None. Their order is free."""
    missing, extra = _unpaired(expected, actual, lambda plot, other: not _fault(plot, other))
    if not missing and not extra:
        return None
    wanted = missing[0] if missing else Plot([])
    made = extra[0] if extra else Plot([])
    fault: Fault | None
    if not actual:
        fault = Fault(f"plots nothing, but it should make {wanted.kind}.", "Plots nothing")
    elif len(actual) != len(expected):
        words = f"makes {_counted(len(actual), 'plot')}, but it should make {len(expected)}."
        fault = Fault(words, "Wrong number of plots")
    else:
        fault = _fault(wanted, made)
    assert fault
    return Difference(fault, wanted, made)


def _unpaired(
    expected: Sequence[Item], actual: Sequence[Item], matches: Callable[[Item, Item], bool]
) -> tuple[list[Item], list[Item]]:
    """Pair the items that match, and return those that are left over on each side."""
    missing = []
    extra = list(actual)
    for item in expected:
        match = next((other for other in extra if matches(item, other)), None)
        if match:
            extra.remove(match)
        else:
            missing.append(item)
    return missing, extra


def _fault(expected: Plot, actual: Plot) -> Fault | None:
    if not any(series.kind == "guide" for series in expected.series):
        data = [series for series in actual.series if series.kind != "guide"]
        actual = replace(actual, series=data or actual.series)
    if expected.kind != actual.kind:
        words = f"makes {actual.kind}, but it should make {expected.kind}."
        return Fault(words, "Wrong kind of plot")
    if words := _wrong_data(expected.series, actual.series):
        if actual.has_text_values and not expected.has_text_values:
            return Fault(words + TEXT_VALUES, "Plots text for numbers")
        return Fault(_wrong_labelled_data(expected, actual) or words, "Wrong data plotted")
    if expected.is_grouped and not actual.is_grouped:
        return Fault("should put its sets of bars side by side.", "Bars overlap")
    if actual.hides_data and not expected.hides_data:
        return Fault(
            "sets limits that cut some of its data off. Check xlim and ylim.", "Data hidden"
        )
    for name, caption in CAPTIONS.items():
        wanted, theirs = getattr(expected, name), getattr(actual, name)
        if wanted and not theirs:
            words = f"gives its plot no {caption}. That should be {wanted!r}."
            return Fault(words, f"No {caption}")
        if wanted and wanted != theirs:
            words = f"gives its plot the {caption} {theirs!r}, but it should be {wanted!r}."
            return Fault(words, f"Wrong {caption}")
    for label in expected.labels:  # a plot that needs no legend may have one
        if label not in actual.labels:
            return Fault(f"should show a legend with {label!r} in it.", "Wrong legend")
    if words := _wrong_labelled_data(expected, actual):
        return Fault(f"{words}\nCheck which name in the legend goes with which.", "Wrong legend")
    for file in expected.files:
        if file not in actual.files:
            return Fault(f"should save its plot as {file}, before any show().", "Plot not saved")
    return None


def _merged(series: Sequence[Series]) -> list[Series]:
    """Return the lines, and then all the bars, dots or slices of a kind as one series."""
    merged = [each for each in series if each.kind == "line"]
    for kind in sorted({each.kind for each in series} - {"line"}):
        parts = [each for each in series if each.kind == kind]
        data = [datum for part in parts for datum in part.data]
        if kind in ("scatter", "area", "guide"):
            data = sorted(set(data), key=_order)
        elif kind == "pie":
            data.sort(key=lambda datum: (datum[1], str(datum[0])))
        elif len(parts) > 1:
            data.sort(key=_order)
        merged.append(replace(parts[0], data=data))
    return merged


def _order(datum: Datum) -> tuple[str, float, float]:
    x, y = datum
    return (x, 0, y) if isinstance(x, str) else ("", x, y)


def _wrong_data(expected: Sequence[Series], actual: Sequence[Series]) -> str:
    """Return what is wrong with the first series that has no match, or ""."""
    expected, actual = _merged(expected), _merged(actual)
    if len(expected) != len(actual):
        lines = [sum(each.kind == "line" for each in side) for side in (expected, actual)]
        return f"plots {_counted(lines[1], 'line')}, but it should plot {lines[0]}."
    missing, extra = _unpaired(expected, actual, _matches)
    if not missing:
        return ""
    other = next((each for each in extra if each.kind == missing[0].kind), extra[0])
    return _wrong_datum(missing[0], other.data) or f"should make a {missing[0].kind} of that."


def _matches(expected: Series, actual: Series) -> bool:
    if expected.kind != actual.kind:
        return False
    is_numeric_line = expected.kind == "line" and not isinstance(expected.data[0][0], str)
    if is_numeric_line and not _wrong_datum(expected, actual.data[::-1]):
        return True
    return not _wrong_datum(expected, actual.data)


def _wrong_datum(expected: Series, actual: Sequence[Datum]) -> str:
    """Return the first value that is wrong, in words, or ""."""
    part = PARTS.get(expected.kind, "point")
    if len(expected.data) != len(actual):
        return f"plots {_counted(len(actual), part)}, but it should plot {len(expected.data)}."
    x_within = _within([x for x, _ in expected.data if not isinstance(x, str)])
    y_within = _within([y for _, y in expected.data])
    for wanted, theirs in zip(expected.data, actual, strict=True):
        is_same_x = _is_same_x(wanted[0], theirs[0], x_within, expected.kind)
        within = y_within
        if expected.is_log and wanted[1]:
            within = min(within, LOG_TOLERANCE * abs(wanted[1]))
        if not is_same_x or abs(wanted[1] - theirs[1]) > within:
            wrong, right = _shown(theirs, expected.kind), _shown(wanted, expected.kind)
            return f"plots the {part} {wrong} where it should plot {right}."
    return ""


def _is_same_x(expected: float | str, actual: float | str, within: float, kind: str) -> bool:
    if isinstance(expected, str) and isinstance(actual, str):
        is_skipped = not expected or (not actual and kind != "pie")
        return is_skipped or expected == actual
    if isinstance(expected, str) or isinstance(actual, str):
        return False
    return abs(expected - actual) <= within


def _within(values: list[float]) -> float:
    """Return how far off a value among these may be."""
    if not values:
        return 0
    return TOLERANCE * (max(values) - min(values) or min(abs(values[0]), 1) or 1e-6)


def _wrong_labelled_data(expected: Plot, actual: Plot) -> str:
    """Return what is wrong with the data under a name that both legends have, or ""."""
    for label in expected.labels:
        wanted = [series for series in expected.series if series.label == label]
        theirs = [series for series in actual.series if series.label == label]
        if theirs and (words := _wrong_data(wanted, theirs)):
            return f"{words.removesuffix('.')}, for {label!r}."
    return ""


def _shown(datum: Datum, kind: str) -> str:
    x, y = datum
    if kind == "guide":
        return f"{x} = {y:g}"
    name = repr(x) if isinstance(x, str) else f"{x:g}"
    return f"{name} at {y:.4g}%" if kind == "pie" else f"({name}, {y:g})"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
