"""Read a matplotlib Axes as plain data, which is the same whether pyplot or pandas drew on it."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

Point = list[Any]  # x, as a number or a name, and y

BARS = ("bar", "horizontal bar")
VIEW_MARGIN = 0.02  # of an axis's range: a point this far beyond its limit is not yet hidden
BOX_POINTS = "racko_box_points"  # figures.py sets this on each artist of a box plot


class Found(NamedTuple):
    """What one of matplotlib's artists shows."""

    kind: str
    artist: Any
    points: list[Point]


class Series(NamedTuple):
    """One line, or all the bars, dots or slices with one label in the legend."""

    kind: str
    label: str
    points: list[Point]


def plot_of(axes: Any) -> dict[str, Any] | None:
    """Return the series, title and labels of an Axes, or None if it shows no data."""
    if axes.get_label() == "<colorbar>" or not axes.get_visible():
        return None
    found = [each for each in _all_on(axes) if each.points]
    if not found:
        return None
    hides_data = any(_is_cut_off(each, axes) for each in found)
    is_grouped = _centre_groups([each.points for each in found if each.kind in BARS])
    series = _without_markers(_series_of(found, _legend_labels(axes, found)))
    value_axis = axes.xaxis if found[-1].kind == "horizontal bar" else axes.yaxis
    titles = [axes.get_title(side) for side in ("center", "left", "right")]
    return {
        "series": [each._replace(points=_with_names(each, axes)) for each in series],
        "title": _one_line(" ".join(titles)) or _one_line(axes.figure.get_suptitle()),
        "x_label": _one_line(axes.get_xlabel()),
        "y_label": _one_line(axes.get_ylabel()),
        "x_scale": axes.get_xscale(),
        "y_scale": axes.get_yscale(),
        "is_grouped": is_grouped,
        "hides_data": hides_data,
        "has_text_values": _is_a(value_axis.get_major_formatter(), "StrCategoryFormatter"),
    }


def _all_on(axes: Any) -> Iterator[Found]:
    """Yield all that is drawn, in the order in which a legend would list it."""
    for line in axes.lines:
        yield _line(line, axes)
    containers = [each for each in axes.containers if _is_a(each, "BarContainer")]
    bars = {bar for container in containers for bar in container}
    for patch in axes.patches:
        if _is_a(patch, "Wedge"):
            share = _number((patch.theta2 - patch.theta1) / 3.6)
            yield Found("pie", patch, [[_one_line(patch.get_label()), share]])
        elif not (patch in bars or _is_a(patch, "Shadow") or hasattr(patch, BOX_POINTS)):
            corners = patch.get_patch_transform().transform(patch.get_path().vertices)
            yield Found("area", patch, _finite(corners))
    for artist in [*axes.collections, *axes.images]:
        if _is_a(artist, "PathCollection"):
            yield Found("scatter", artist, _finite(artist.get_offsets().tolist()))
        elif _is_a(artist, "QuadMesh") or _is_a(artist, "AxesImage"):
            cells = [cell for row in artist.get_array() for cell in enumerate(row.ravel().tolist())]
            yield Found("image", artist, _finite(cells))
        else:
            corners = [corner for path in artist.get_paths() for corner in path.vertices]
            yield Found("area", artist, _finite(corners))
    for container in containers:
        boxes = [bar.get_bbox() for bar in container if bar.axes is axes]
        if container.orientation == "horizontal":
            ends = [((box.y0 + box.y1) / 2, box.x1) for box in boxes]
            yield Found("horizontal bar", container, _finite(ends))
        else:
            tops = [((box.x0 + box.x1) / 2, box.y1) for box in boxes]
            yield Found("bar", container, _finite(tops))


def _line(line: Any, axes: Any) -> Found:
    if hasattr(line, BOX_POINTS):
        return Found("box", line, _finite(getattr(line, BOX_POINTS)))
    points = _finite(line.get_xydata())
    if line.get_transform() is axes.get_yaxis_transform():  # from axhline
        return Found("guide", line, [["y", y] for _, y in points[:1]])
    if line.get_transform() is axes.get_xaxis_transform():  # from axvline
        return Found("guide", line, [["x", x] for x, _ in points[:1]])
    return Found("scatter" if line.get_linestyle() == "None" else "line", line, points)


def _is_cut_off(found: Found, axes: Any) -> bool:
    """Return whether limits that the program set leave a point, or the end of a bar, off view."""
    if found.kind not in ("line", "scatter", *BARS):
        return False
    along = (axes.yaxis, axes.xaxis) if found.kind == "horizontal bar" else (axes.xaxis, axes.yaxis)
    for axis, values in zip(along, zip(*found.points, strict=True), strict=True):
        is_automatic = axes.get_autoscalex_on() if axis is axes.xaxis else axes.get_autoscaley_on()
        low, high = sorted(axis.get_view_interval())
        margin = (high - low) * VIEW_MARGIN
        if not is_automatic and (min(values) < low - margin or max(values) > high + margin):
            return True
    return False


def _centre_groups(bar_sets: list[list[Point]]) -> bool:
    """Return whether sets of bars stand side by side. If so, move each to its group's middle."""
    if len(bar_sets) < 2 or len(set(map(len, bar_sets))) > 1:
        return False
    firsts = [bars[0][0] for bars in bar_sets]
    gaps = [abs(right[0] - left[0]) for left, right in pairwise(bar_sets[0])]
    if not 0 < max(firsts) - min(firsts) < min(gaps, default=1):
        return False
    for group in zip(*bar_sets, strict=True):
        middle = round(sum(x for x, _ in group) / len(group), 9)
        for bar in group:
            bar[0] = middle
    return True


def _series_of(found: list[Found], labels: list[str]) -> list[Series]:
    """Return one series for each kind and label, since bars or dots may be drawn one at a time."""
    series: list[Series] = []
    for (kind, _, points), label in zip(found, labels, strict=True):
        if kind == "pie":  # a slice's name may be beside it or in the legend
            [(name, share)] = points
            points, label = [[name or label, share]], ""
        alike = [each for each in series if each.kind == kind and each.label == label]
        if alike and kind != "line":
            alike[0].points.extend(points)
        else:
            series.append(Series(kind, label, points))
    return series


def _without_markers(series: list[Series]) -> list[Series]:
    """Return the series less the dots that only mark every point of a line."""
    lines = [set(map(tuple, each.points)) for each in series if each.kind == "line"]
    kept = []
    for each in series:
        if each.kind == "scatter" and not each.label:
            dots = set(map(tuple, each.points))
            markers = {point for line in lines if line <= dots for point in line}
            each.points[:] = [point for point in each.points if tuple(point) not in markers]
        if each.points:
            kept.append(each)
    return kept


def _legend_labels(axes: Any, found: list[Found]) -> list[str]:
    """Return what the legend calls each series, or "" where it doesn't list one."""
    listed = []
    renamed = {}  # legend(["Rain"]) gives a line other words, but its sample keeps the old label
    for legend in filter(None, [axes.get_legend(), *axes.figure.legends]):
        for sample, text in zip(legend.legend_handles, legend.get_texts(), strict=False):
            listed.append(text.get_text())
            if _is_a(sample, "Line2D"):
                renamed[sample.get_label()] = text.get_text()
    own_labels = [each.artist.get_label() for each in found]
    if any(label in listed for label in own_labels):
        labels = [renamed.get(label, label if label in listed else "") for label in own_labels]
    else:  # the legend was given its words in order
        labels = (listed + [""] * len(found))[: len(found)]
    return [_one_line(label) for label in labels]


def _with_names(series: Series, axes: Any) -> list[Point]:
    """Return points with the name on the axis in place of each position, if the axis has names."""
    kind, _, points = series
    if kind not in ("line", "scatter", "box", *BARS):
        return points
    if kind in BARS:
        points = sorted(points)
    names = _names_on(axes.yaxis if kind == "horizontal bar" else axes.xaxis, points)
    if not names:
        return points
    if kind in BARS and len(names) > 1:  # a name may stand a little to one side of its bars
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
    names = zip(positions, map(_one_line, formatter.format_ticks(positions)), strict=True)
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


def _finite(pairs: Iterable[Any]) -> list[Point]:
    """Return pairs of numbers as points, less those with a gap in the data."""
    points = []
    for x, y in pairs:
        if x is not None and y is not None and math.isfinite(x) and math.isfinite(y):
            points.append([_number(x), _number(y)])
    return points


def _number(value: float) -> float:
    return float(f"{value:.10g}") + 0.0  # adding makes 0.0 of -0.0


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


def _is_a(thing: object, name: str) -> bool:
    """Return whether an object is of a class of matplotlib's, which this module can't import."""
    return any(base.__name__ == name for base in type(thing).__mro__)
