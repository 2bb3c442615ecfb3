"""Draw a plot again from its data, plainly, since a reference's own figure isn't kept."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from autograder.pictures import font
from autograder.pictures.picture import Drawing, Fill, Line, Plot, Point, Series, Shape, Text
from autograder.pictures.raster import Box

PAGE = Box(0, 0, 420, 300)
AREA = Box(70, 44, 405, 250)  # inside the axes
COLOURS = ["#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#7f7f7f"]
MOST_NAME = 9  # characters beside an axis
MOST_MARKS = 2000  # of a series
INK = "black"


@dataclass
class Axis:
    """Maps values to pixels. Names stand at 0, 1, 2 and so on."""

    low: float
    high: float
    start: float
    end: float
    names: dict[float, str]

    def pixel(self, value: float) -> float:
        """Return where a value lies on the page."""
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self) -> list[tuple[float, str]]:
        """Return a few places on the page, each with the text that goes there."""
        if self.names:
            longest = min(max(map(len, self.names.values())), MOST_NAME) + 1
            most = abs(self.end - self.start) // (font.WIDTH * longest)
            named = sorted(self.names.items())[:: math.ceil(len(self.names) / most)]
            return [(self.pixel(value), name[:MOST_NAME]) for value, name in named]
        unit = 10 ** math.floor(math.log10((self.high - self.low) / 5))
        step = next(unit * n for n in (1, 2, 5, 10, 20) if (self.high - self.low) / (unit * n) <= 6)
        numbers = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.pixel(number * step), f"{number * step:g}") for number in numbers]


def chart_of(plot: Plot) -> Drawing:
    """Return a plot as shapes on PAGE, where a step is a pixel."""
    if not plot.series:
        return Drawing()
    shapes: list[Shape] = [Text([(PAGE.right / 2, 280)], INK, plot.title, "center")]
    if plot.series[0].kind == "pie":
        return Drawing([*shapes, *_pie(plot)])
    shapes += _marks_and_axes(plot)
    shapes.append(Text([((AREA.left + AREA.right) / 2, 6)], INK, plot.x_label, "center"))
    shapes.append(Text([(6, AREA.top + 8)], INK, plot.y_label))
    right = AREA.right  # the legend runs leftwards from here, above the axes
    for number, series in reversed(list(enumerate(plot.series))):
        if series.label:
            shapes.append(Text([(right, AREA.top + 8)], _colour(number), series.label, "right"))
            right -= font.WIDTH * (len(series.label) + 2)
    return Drawing(shapes)


def _marks_and_axes(plot: Plot) -> Iterator[Shape]:
    names: dict[float, str] = {}
    placed = [_placed(series, names) for series in plot.series]
    guides = [datum for series in plot.series if series.kind == "guide" for datum in series.data]
    xs = [x for points in placed for x, _ in points] or [0]
    ys = [y for points in placed for _, y in points] or [0]
    bars: dict[float, list[tuple[float, str]]] = defaultdict(list)  # by x: heights and colours
    for number, (series, points) in enumerate(zip(plot.series, placed, strict=True)):
        if "bar" in series.kind:
            for x, y in points:
                bars[x].append((y, _colour(number)))
    distinct = sorted(set(xs))
    gap = min((b - a for a, b in pairwise(distinct)), default=1)
    if bars:
        xs += [distinct[0] - gap / 2, distinct[-1] + gap / 2]
        ys.append(0)
    is_sideways = plot.series[-1].kind == "horizontal bar"
    for axis, value in guides:
        (xs if (axis == "x") != is_sideways else ys).append(value)
    if is_sideways:
        bottom = y_axis = _axis(ys, AREA.left, AREA.right, {})
        side = x_axis = _axis(xs, AREA.bottom, AREA.top, names)
    else:
        bottom = x_axis = _axis(xs, AREA.left, AREA.right, names)
        side = y_axis = _axis(ys, AREA.bottom, AREA.top, {})

    def at(x: float, y: float) -> Point:
        along, across = x_axis.pixel(x), y_axis.pixel(y)
        return (across, along) if is_sideways else (along, across)

    for x, group in bars.items():
        width = 0.8 * gap / len(group) if plot.is_grouped else 0.8 * gap
        left = x - 0.4 * gap
        for y, colour in group if plot.is_grouped else sorted(group, reverse=True):
            yield Fill([at(left, 0), at(left, y), at(left + width, y), at(left + width, 0)], colour)
            if plot.is_grouped:
                left += width
    for number, (series, points) in enumerate(zip(plot.series, placed, strict=True)):
        if series.kind in ("line", "area") and len(points) > 1:
            yield Line([at(x, y) for x, y in points], _colour(number), 2)
        elif "bar" not in series.kind:
            yield from (Line([at(x, y)], _colour(number), 6) for x, y in points)
    for axis, value in guides:
        if axis == "x":
            yield Line([(bottom.pixel(value), y) for y in (AREA.bottom, AREA.top)], "gray")
        else:
            yield Line([(x, side.pixel(value)) for x in (AREA.left, AREA.right)], "gray")

    yield Line([(AREA.left, AREA.top), (AREA.left, AREA.bottom), (AREA.right, AREA.bottom)], INK)
    for pixel, text in bottom.ticks():
        yield Line([(pixel, AREA.bottom), (pixel, AREA.bottom - 3)], INK)
        yield Text([(pixel, AREA.bottom - 18)], INK, text, "center")
    for pixel, text in side.ticks():
        yield Line([(AREA.left, pixel), (AREA.left - 3, pixel)], INK)
        yield Text([(AREA.left - 6, pixel - 7)], INK, text, "right")


def _placed(series: Series, names: dict[float, str]) -> list[Point]:
    """Return a series with a position for each name, and add the new ones to `names`."""
    points: list[Point] = []
    if series.kind == "guide":
        return points
    for index, (x, y) in enumerate(series.data[:MOST_MARKS]):
        if isinstance(x, str):
            known = [position for position, name in names.items() if name == x]
            position = known[0] if known else max(index, max(names, default=-1) + 1)
            if x:
                names[position] = x
            x = position
        points.append((x, y))
    return points


def _axis(values: list[float], start: float, end: float, names: dict[float, str]) -> Axis:
    low, high = min(values), max(values)
    margin = max((high - low) / 20, abs(high) / 1e9) if high - low > 1e-300 else 1 + abs(high) / 20
    return Axis(low - margin if low else 0, high + margin, start, end, names)


def _pie(plot: Plot) -> Iterator[Shape]:
    slices = [(name or each.label, share) for each in plot.series for name, share in each.data]
    centre = (120, 140)
    done = 0.0
    for number, (name, share) in enumerate(slices[:MOST_MARKS]):
        angles = [math.tau * (done + share * step / 40) / 100 for step in range(41)]
        arc = [(centre[0] + 100 * math.cos(a), centre[1] + 100 * math.sin(a)) for a in angles]
        yield Fill([centre, *arc], _colour(number))
        yield Text([(240, 230 - 16 * number)], _colour(number), f"{share:4.1f}% {name}")
        done += share


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]
