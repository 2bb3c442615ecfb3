"""What a call or a run has drawn and plotted, as read from the JSON that the sandbox sends."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.pictures.inside import recorder
from autograder.pictures.inside.colours import rgb_of

Point = tuple[float, float]
Datum = tuple[float | str, float]  # x is a name where the axis has names, and "" if it skips this

FARTHEST = 1e9  # steps from home
MOST_CHARACTERS = 200  # of a title, a label or a written text
KINDS = {
    "line": "a line plot",
    "scatter": "a scatter plot",
    "bar": "a bar chart",
    "horizontal bar": "a horizontal bar chart",
    "pie": "a pie chart",
    "box": "a box plot",
    "area": "an area plot",
    "image": "a heat map",
    "guide": "a line across the plot",  # its x is "x" or "y", the axis that its value is on
}
# A plot's texts, each with the words for it. One that is empty where expected may be anything.
CAPTIONS = {
    "title": "title",
    "x_label": "x-axis label",
    "y_label": "y-axis label",
    "x_scale": "x-axis scale",
    "y_scale": "y-axis scale",
}


class NewTurtle(str):
    """An argument that the student's function gets as a fresh turtle.

    Example:
        student.call("square", NewTurtle(), 100)
    """

    def __new__(cls, *ignored: object) -> "NewTurtle":
        return super().__new__(cls, recorder.NEW_TURTLE)

    def __repr__(self) -> str:
        return "Turtle()"


@dataclass(frozen=True)
class Line:
    """A stroke of the pen through some points. With only one, it is a dot as wide as the pen.

    Example:
        Line([(0, 0), (100, 0), (100, 50)], "red", width=3)
    """

    points: Sequence[Point]
    colour: str = "black"
    width: float = 1


@dataclass(frozen=True)
class Fill:
    """A filled polygon, without its outline.

    Example:
        Fill([(0, 0), (100, 0), (50, 80)], "gold")
    """

    points: Sequence[Point]
    colour: str = "black"


@dataclass(frozen=True)
class Text:
    """Words that stand on one point."""

    points: Sequence[Point]
    colour: str
    words: str
    align: str = "left"


Shape = Line | Fill | Text


@dataclass(frozen=True)
class Drawing:
    """A turtle's page, with the lowest shape first."""

    shapes: Sequence[Shape] = ()
    background: str = "white"


@dataclass(frozen=True)
class Series:
    """One line, or all the bars, dots or slices with one label. A slice's y is its percentage."""

    kind: str
    label: str  # in the legend
    data: Sequence[Datum]
    is_log: bool = False  # whether the axis of its y values is


@dataclass(frozen=True)
class Plot:
    """One pair of axes, and what is on it."""

    series: Sequence[Series]
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_scale: str = ""
    y_scale: str = ""
    is_grouped: bool = False  # sets of bars stand side by side, and have their group's x
    hides_data: bool = False  # the limits of an axis cut some of it off
    has_text_values: bool = False  # such as "12", which matplotlib takes for a name
    files: Sequence[str] = ()  # that it was saved as

    @property
    def labels(self) -> list[str]:
        """Return the names in its legend."""
        return list(dict.fromkeys(series.label for series in self.series if series.label))

    @property
    def kind(self) -> str:
        """Return words such as "a bar chart", or "a bar chart and a line plot"."""
        return " and ".join(sorted({KINDS[series.kind] for series in self.series}))


@dataclass(frozen=True)
class Picture:
    """All that was drawn and plotted."""

    drawing: Drawing = field(default_factory=Drawing)
    plots: Sequence[Plot] = ()
    is_unreadable: bool = False  # too large or too unusual, so none of it was sent


class Fault(NamedTuple):
    """One way in which a picture is wrong."""

    words: str  # these go on from the call's name, as in "draws nothing."
    mistake: str
    spot: Point | None = None  # of a drawing


@dataclass(frozen=True)
class Difference:
    """How a picture is wrong, and which part of it to show."""

    fault: Fault
    expected: Drawing | Plot
    actual: Drawing | Plot


def read_picture(text: str) -> Picture:
    """Return the picture in the sandbox's JSON. Student code can forge that: nonsense is blank."""
    try:
        data = json.loads(text)
        drawing = Drawing(
            [_shape(*shape) for shape in data.get("shapes", [])],
            _colour(data.get("background", "white")),
        )
        plots = [_plot(plot) for plot in data.get("plots", [])]
        return Picture(drawing, plots, "unreadable" in data)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        return Picture()


def _shape(kind: str, pairs: list[Any], colour: str, *more: Any) -> Shape:
    points = [(_steps(x), _steps(y)) for x, y in pairs]
    if not points:
        raise ValueError("a shape has no points")
    if kind == "line":
        return Line(points, _colour(colour), _steps(more[0]))
    if kind == "fill":
        return Fill(points, _colour(colour))
    return Text(points, _colour(colour), _cut_short(more[0]), _cut_short(more[1]))


def _plot(data: dict[str, Any]) -> Plot:
    is_log = data["y_scale"] == "log"
    series = []
    for kind, label, pairs in data["series"]:
        if kind not in KINDS or not pairs:
            raise ValueError("not a series")
        series.append(Series(kind, _cut_short(label), [_datum(*pair) for pair in pairs], is_log))
    return Plot(
        series,
        **{name: _cut_short(data[name]) for name in CAPTIONS},
        is_grouped=bool(data["is_grouped"]),
        hides_data=bool(data["hides_data"]),
        has_text_values=bool(data["has_text_values"]),
        files=[_cut_short(file) for file in data["files"]],
    )


def _datum(x: float | str, y: float) -> Datum:
    return _cut_short(x) if isinstance(x, str) else _finite(x), _finite(y)


def _colour(name: str) -> str:
    rgb_of(name)  # which raises if there is no such colour
    return name[:MOST_CHARACTERS]


def _cut_short(text: object) -> str:
    return str(text)[:MOST_CHARACTERS]


def _finite(number: float) -> float:
    if not abs(number) < 1e300:  # so that a difference of two is finite too
        raise ValueError(number)
    return float(number)


def _steps(number: float) -> float:
    if math.isnan(number):
        return 0
    return float(max(-FARTHEST, min(number, FARTHEST)))
