"""Read a matplotlib Axes as plain data, which is the same whether pyplot or pandas drew on it."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

Point = list[Any]  # x, as a number or a name, and y
Found = tuple[str, Any, list[Point]]  # a kind of series, the artist with its label, and its points

BARS = ("bar", "horizontal bar")


def plot_of(axes: Any) -> dict[str, Any] | None:
    """Return the series, title and labels of an Axes, or None if it shows no data."""
    if axes.get_label() == "<colorbar>" or not axes.get_visible():
        return None
    found = [each for each in _series_in(axes) if each[2]]
    if not found:
        return None
    series: list[list[Any]] = []
    for (kind, _, points), label in zip(found, _legend_labels(axes, found), strict=True):
        if kind == "pie":  # a slice's name may be beside it or in the legend
            points[0][0] = points[0][0] or label
            label = ""
        alike = [each for each in series if each[:2] == [kind, label]]
        if alike and kind != "line":  # drawing bars or dots one at a time changes nothing
            alike[0][2] += points
        else:
            series.append([kind, label, points])
    series = [each for each in series if not _marks_a_line(each, series)]
    for each in series:
        each[2] = _with_names(each[0], each[2], axes)
    titles = [axes.get_title(side) for side in ("center", "left", "right")]
    return {
        "series": series,
        "title": _words(" ".join(titles)) or _words(axes.figure.get_suptitle()),
        "x_label": _words(axes.get_xlabel()),
        "y_label": _words(axes.get_ylabel()),
        "x_scale": axes.get_xscale(),
        "y_scale": axes.get_yscale(),
    }


def _marks_a_line(dots: list[Any], series: list[list[Any]]) -> bool:
    """Return whether a series is only dots on a line's own points, which are its markers."""
    lines = [points for kind, _, points in series if kind == "line"]
    return dots[:2] == ["scatter", ""] and dots[2] in lines


def _series_in(axes: Any) -> Iterator[Found]:
    """Yield all that is drawn, in the order in which a legend would list it."""
    for line in axes.lines:
        is_joined = line.get_linestyle() != "None"
        yield "line" if is_joined else "scatter", line, _finite(line.get_xydata())
    containers = [each for each in axes.containers if _is_a(each, "BarContainer")]
    bars = {bar for container in containers for bar in container}
    for patch in axes.patches:
        if _is_a(patch, "Wedge"):
            share = _number((patch.theta2 - patch.theta1) / 3.6)
            yield "pie", patch, [[_words(patch.get_label()), share]]
        elif patch not in bars and not _is_a(patch, "Shadow"):
            corners = patch.get_patch_transform().transform(patch.get_path().vertices)
            yield "area", patch, _finite(corners)
    for collection in axes.collections:
        if _is_a(collection, "PathCollection"):
            yield "scatter", collection, _finite(collection.get_offsets().tolist())
        elif _is_a(collection, "QuadMesh"):
            yield "image", collection, _cells(collection)
        else:
            corners = [corner for path in collection.get_paths() for corner in path.vertices]
            yield "area", collection, _finite(corners)
    for image in axes.images:
        yield "image", image, _cells(image)
    for container in containers:
        boxes = [bar.get_bbox() for bar in container if bar.axes is axes]
        if container.orientation == "horizontal":
            ends = [((box.y0 + box.y1) / 2, box.x1) for box in boxes]
            yield "horizontal bar", container, _finite(ends)
        else:
            yield "bar", container, _finite(((box.x0 + box.x1) / 2, box.y1) for box in boxes)


def _legend_labels(axes: Any, found: list[Found]) -> list[str]:
    """Return what the legend calls each series, or "" where it doesn't list one."""
    listed = []
    by_own_label = {}  # a legend's sample of a line keeps the line's label, whatever stands by it
    for legend in filter(None, [axes.get_legend(), *axes.figure.legends]):
        for sample, text in zip(legend.legend_handles, legend.get_texts(), strict=False):
            listed.append(text.get_text())
            if _is_a(sample, "Line2D"):
                by_own_label[sample.get_label()] = text.get_text()
    by_own_label = {label: label for label in listed} | by_own_label
    labels = [by_own_label.get(artist.get_label(), "") for _, artist, _ in found]
    if not any(artist.get_label() in listed for _, artist, _ in found):
        labels = (listed + [""] * len(found))[: len(found)]  # as from legend(["Rain", "Sun"])
    return [_words(label) for label in labels]


def _with_names(kind: str, points: list[Point], axes: Any) -> list[Point]:
    """Return points with the name on the axis in place of each position, if the axis has names."""
    if kind not in ("line", "scatter", *BARS):
        return points
    if kind in BARS:
        points = sorted(points)
    names = _names_on(axes.yaxis if kind == "horizontal bar" else axes.xaxis, points)
    if not names:
        return points
    if kind in BARS and len(names) > 1:  # those of a group stand on either side of their name
        points = [[_nearest(x, names), y] for x, y in points]
    if all(x in names for x, _ in points):
        return [[_as_number(names[x]), y] for x, y in points]
    is_counted = [x for x, _ in points] == list(range(len(points)))
    if is_counted and not all(isinstance(_as_number(name), float) for name in names.values()):
        return [[names.get(x, ""), y] for x, y in points]  # pandas names only some of a line's
    return points


def _names_on(axis: Any, points: list[Point]) -> dict[float, str]:
    """Return an axis's names by their positions, or {} if it is an ordinary scale."""
    formatter = axis.get_major_formatter()
    if _is_a(formatter, "StrCategoryFormatter"):
        positions = sorted({round(x) for x, _ in points})
    elif _is_a(axis.get_major_locator(), "FixedLocator") or _is_a(formatter, "FixedFormatter"):
        positions = list(axis.get_majorticklocs())
    else:
        return {}
    if _is_a(formatter, "ScalarFormatter"):
        return {}
    names = zip(positions, map(_words, formatter.format_ticks(positions)), strict=True)
    return {_number(position): name for position, name in names if name}


def _nearest(position: float, names: dict[float, str]) -> float:
    nearest = min(names, key=lambda named: abs(named - position))
    return nearest if abs(nearest - position) < 0.5 else position


def _as_number(name: str) -> float | str:
    """Return a name such as "2024" as a number, since pandas makes names of a bar chart's."""
    try:
        number = float(name)
    except ValueError:
        return name
    return number if math.isfinite(number) else name


def _cells(image: Any) -> list[Point]:
    return _finite(enumerate(image.get_array().ravel().tolist()))


def _finite(pairs: Iterable[Any]) -> list[Point]:
    """Return pairs of numbers as points, less those with a gap in the data."""
    points = []
    for x, y in pairs:
        if x is not None and y is not None and math.isfinite(x) and math.isfinite(y):
            points.append([_number(x), _number(y)])
    return points


def _number(value: float) -> float:
    return float(f"{value:.10g}") + 0.0  # adding makes 0.0 of -0.0


def _words(text: object) -> str:
    return " ".join(str(text).split())


def _is_a(thing: object, name: str) -> bool:
    """Return whether an object is of a class of matplotlib's, which this module can't import."""
    return any(base.__name__ == name for base in type(thing).__mro__)
