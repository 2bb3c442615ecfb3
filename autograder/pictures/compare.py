"""Compare two pictures, and say in a line what one shows."""

from autograder.pictures.compare_drawings import drawing_difference, extent
from autograder.pictures.compare_plots import plots_difference
from autograder.pictures.picture import Difference, Drawing, Fault, Fill, Line, Picture, Plot, Text
from autograder.pictures.raster import box_around, inked

MOST_COLOURS = 5  # in a description
UNREADABLE = (
    "makes a picture that is too large or too unusual to check.\n"
    "Look for a loop that draws too much. If your picture is right, tell the course staff."
)


def difference(expected: Picture, actual: Picture) -> Difference | None:
    """Return the first way in which a picture is wrong, or None."""
    if actual.is_unreadable:
        wanted = expected.plots[0] if expected.plots else expected.drawing
        return Difference(Fault(UNREADABLE, "Draws too much"), wanted, Drawing())
    in_plots = plots_difference(expected.plots, actual.plots)
    return in_plots or drawing_difference(expected.drawing, actual.drawing)


def described(picture: Picture) -> str:
    """Return a line such as "a bar chart of 3 values, titled 'Rain'"."""
    parts = [described_part(plot) for plot in picture.plots]
    if picture.drawing.shapes or not parts:
        parts.append(described_part(picture.drawing))
    return "; ".join(parts)


def described_part(part: Drawing | Plot) -> str:
    """Return a line about one drawing or one plot."""
    if isinstance(part, Plot):
        return _described_plot(part) if part.series else "nothing"
    return _described_drawing(part) if part.shapes else "nothing"


def _described_drawing(drawing: Drawing) -> str:
    phrases = []
    for kind, noun in ((Line, "lines"), (Fill, "fills")):
        colours = list(dict.fromkeys(s.colour for s in drawing.shapes if isinstance(s, kind)))
        if len(colours) > MOST_COLOURS:
            phrases.append(f"{noun} in {len(colours)} colours")
        elif colours:
            phrases.append(f"{noun} in {' and '.join(colours)}")
    texts = [repr(shape.words) for shape in drawing.shapes if isinstance(shape, Text)]
    if texts:
        phrases.append(f"the text {' and '.join(texts[:3])}")
    if drawing.background != "white":
        phrases.append(f"on {drawing.background}")
    return ", ".join([*phrases, extent(box_around(inked(drawing)))])


def _described_plot(plot: Plot) -> str:
    count = sum(len(series.data) for series in plot.series)
    phrases = [f"{plot.kind} of {count} value{'' if count == 1 else 's'}"]
    for words, text in (("titled", plot.title), ("x", plot.x_label), ("y", plot.y_label)):
        if text:
            phrases.append(f"{words} {text!r}")
    if plot.labels:
        phrases.append(f"legend {' and '.join(map(repr, plot.labels))}")
    if plot.files:
        phrases.append(f"saved as {' and '.join(plot.files)}")
    return ", ".join(phrases)
