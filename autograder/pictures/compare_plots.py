"""Compare plots by their kind, data, title and labels. Colours and other styling are free."""

from collections.abc import Sequence

from autograder.pictures.picture import CAPTIONS, Datum, Difference, Plot, Series

TOLERANCE = 0.001  # of the range of the expected values along an axis
PARTS = {"bar": "bar", "horizontal bar": "bar", "pie": "slice", "image": "cell"}

Fault = tuple[str, str]  # as in a Difference: the words and the mistake


def plots_difference(expected: Sequence[Plot], actual: Sequence[Plot]) -> Difference | None:
    """Return the first way in which some plots are wrong, or None. Their order is free."""
    extra = list(actual)
    missing = []
    for plot in expected:
        twin = next((other for other in extra if not _fault(plot, other)), None)
        if twin:
            extra.remove(twin)
        else:
            missing.append(plot)
    if not missing and not extra:
        return None
    wanted = missing[0] if missing else Plot([])
    made = extra[0] if extra else Plot([])
    if not actual:
        words = f"plots nothing, but it should make a {wanted.kind}."
        return Difference(words, "Plots nothing", wanted, made)
    if len(actual) != len(expected):
        words = f"makes {_counted(len(actual), 'plot')}, but it should make {len(expected)}."
        return Difference(words, "Wrong number of plots", wanted, made)
    fault = _fault(wanted, made)
    assert fault
    return Difference(*fault, wanted, made)


def _fault(expected: Plot, actual: Plot) -> Fault | None:
    if expected.kind != actual.kind:
        return f"makes a {actual.kind}, but it should make a {expected.kind}.", "Wrong kind of plot"
    if words := _wrong_data(_merged(expected.series), _merged(actual.series)):
        return words, "Wrong data plotted"
    for name, caption in CAPTIONS.items():
        wanted, theirs = getattr(expected, name), getattr(actual, name)
        if wanted and not theirs:
            return f"gives its plot no {caption}. That should be {wanted!r}.", f"No {caption}"
        if wanted and wanted != theirs:
            words = f"gives its plot the {caption} {theirs!r}, but it should be {wanted!r}."
            return words, f"Wrong {caption}"
    if words := _wrong_legend(expected, actual):
        return words, "Wrong legend"
    if expected.file and expected.file != actual.file:
        return f"should save its plot as {expected.file}, before any show().", "Plot not saved"
    return None


def _merged(series: Sequence[Series]) -> list[Series]:
    """Return series without labels, and with all the bars, dots or slices of a kind as one."""
    merged = [Series("line", "", each.data) for each in series if each.kind == "line"]
    for kind in sorted({each.kind for each in series} - {"line"}):
        parts = [each.data for each in series if each.kind == kind]
        data = [datum for part in parts for datum in part]
        if kind in ("scatter", "area"):
            data = sorted(set(data), key=_order)
        elif kind == "pie":
            data.sort(key=lambda datum: (datum[1], str(datum[0])))
        elif len(parts) > 1:
            data.sort(key=_order)
        merged.append(Series(kind, "", data))
    return merged


def _order(datum: Datum) -> tuple[str, float, float]:
    x, y = datum
    return (x, 0, y) if isinstance(x, str) else ("", x, y)


def _wrong_data(expected: list[Series], actual: list[Series]) -> str:
    """Return what is wrong with the first series that has no twin, or ""."""
    if len(expected) != len(actual):
        lines = [sum(each.kind == "line" for each in side) for side in (expected, actual)]
        return f"plots {_counted(lines[1], 'line')}, but it should plot {lines[0]}."
    left = list(actual)
    missing = []
    for series in expected:
        twin = next((other for other in left if _is_twin(series, other)), None)
        if twin:
            left.remove(twin)
        else:
            missing.append(series)
    if not missing:
        return ""
    other = next((each for each in left if each.kind == missing[0].kind), left[0])
    return _wrong_datum(missing[0], other.data) or f"should make a {missing[0].kind} of that."


def _is_twin(expected: Series, actual: Series) -> bool:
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
        if not is_same_x or abs(wanted[1] - theirs[1]) > y_within:
            mine, right = _shown(theirs, expected.kind), _shown(wanted, expected.kind)
            return f"plots the {part} {mine} where it should plot {right}."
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


def _wrong_legend(expected: Plot, actual: Plot) -> str:
    """Return what is wrong with the legend, or "". A plot that needs none may have one."""
    for label in dict.fromkeys(series.label for series in expected.series if series.label):
        wanted = [series for series in expected.series if series.label == label]
        theirs = [series for series in actual.series if series.label == label]
        if not theirs:
            return f"should show a legend with {label!r} in it."
        if _wrong_data(_merged(wanted), _merged(theirs)):
            return f"has a legend in which {label!r} stands for the wrong data."
    return ""


def _shown(datum: Datum, kind: str) -> str:
    x, y = datum
    name = repr(x) if isinstance(x, str) else f"{x:g}"
    return f"{name} at {y:.4g}%" if kind == "pie" else f"({name}, {y:g})"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
