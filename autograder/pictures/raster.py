"""Turn shapes into pixels. A row of pixels is an int, whose lowest bit is the one on the left."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from autograder.pictures import font
from autograder.pictures.inside.colours import rgb_of
from autograder.pictures.picture import Drawing, Fill, Line, Point, Shape, Text

Rows = dict[int, int]  # by their number, from the top


@dataclass(frozen=True)
class Box:
    """A rectangle, in a turtle's steps."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def size(self) -> float:
        """Return the length of the longer side."""
        return max(self.right - self.left, self.top - self.bottom)

    def widened(self, margin: float) -> "Box":
        """Return the box with a margin all round."""
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)

    def holds(self, point: Point) -> bool:
        """Return whether a point is inside."""
        return self.left <= point[0] <= self.right and self.bottom <= point[1] <= self.top


def inked(drawing: Drawing) -> list[Shape]:
    """Return the shapes that aren't in the background's colour."""
    background = rgb_of(drawing.background)
    return [shape for shape in drawing.shapes if rgb_of(shape.colour) != background]


def box_around(shapes: Iterable[Shape]) -> Box:
    """Return the smallest box that holds the shapes, or home if there is none."""
    xs: list[float] = []
    ys: list[float] = []
    for shape in shapes:
        radius = shape.width // 2 if isinstance(shape, Line) else 0
        for x, y in shape.points:
            xs += [x - radius, x + radius]
            ys += [y - radius, y + radius]
    if not xs:
        return Box(0, 0, 0, 0)
    return Box(min(xs), min(ys), max(xs), max(ys))


class Grid:
    """Pixels laid over a box, `scale` to a step. No line is thinner than `thinnest` pixels."""

    def __init__(self, box: Box, scale: float, thinnest: float) -> None:
        self.box = box
        self.scale = scale
        self.thinnest = thinnest
        self.width = math.ceil((box.right - box.left) * scale)
        self.height = math.ceil((box.top - box.bottom) * scale)
        self.whole_row = (1 << self.width) - 1

    def point_at(self, column: int, row: int) -> Point:
        """Return where a pixel is, in steps."""
        return self.box.left + column / self.scale, self.box.top - row / self.scale

    def cost(self, shape: Shape) -> float:
        """Return about how many rows `rows_of` works through for a shape."""
        pen = shape.width if isinstance(shape, Line) else 0
        points = [*shape.points, shape.points[0]]
        heights = [(abs(start[1] - end[1]) + pen) * self.scale for start, end in pairwise(points)]
        return sum(min(height, self.height) + self.thinnest for height in heights)

    def rows_of(self, shape: Shape) -> Rows:
        """Return the pixels that a shape covers."""
        left, top = self.box.left, self.box.top
        points = [((x - left) * self.scale, (top - y) * self.scale) for x, y in shape.points]
        if isinstance(shape, Fill):
            return self._polygon(points)
        if isinstance(shape, Text):
            return self._text(points[0], shape)
        radius = max(shape.width * self.scale, self.thinnest) / 2
        rows: Rows = defaultdict(int)
        for part in self._stroke(points, radius):
            for row, bits in part.items():
                rows[row] |= bits
        return rows

    def _stroke(self, points: list[Point], radius: float) -> Iterator[Rows]:
        """Yield a disc for each point, and a rectangle between each two."""
        for point in points:
            yield self._disc(point, radius)
        for (x0, y0), (x1, y1) in pairwise(points):
            length = math.hypot(x1 - x0, y1 - y0)
            if length:
                dx = (y1 - y0) * radius / length
                dy = (x0 - x1) * radius / length
                one_side = [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy)]
                yield self._polygon([*one_side, (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)])

    def _disc(self, centre: Point, radius: float) -> Rows:
        x, y = centre
        rows = {}
        for row in self._rows_between(y - radius, y + radius):
            reach = math.sqrt(max(radius**2 - (row + 0.5 - y) ** 2, 0))
            rows[row] = self._left_of(x + reach) ^ self._left_of(x - reach)
        return rows

    def _polygon(self, corners: Sequence[Point]) -> Rows:
        """Return the pixels with an odd number of edges to their right, as Tk fills a polygon."""
        rows: Rows = defaultdict(int)
        for (x0, y0), (x1, y1) in pairwise([*corners, corners[0]]):
            for row in self._rows_between(min(y0, y1), max(y0, y1)):
                rows[row] ^= self._left_of(x0 + (row + 0.5 - y0) * (x1 - x0) / (y1 - y0))
        return rows

    def _text(self, point: Point, text: Text) -> Rows:
        width = font.WIDTH * len(text.words)
        left = round(point[0] - {"center": width / 2, "right": width}.get(text.align, 0))
        rows = {}
        for row, bits in enumerate(font.text_rows(text.words), round(point[1]) - font.HEIGHT):
            if 0 <= row < self.height and left < self.width:
                rows[row] = (bits << left if left > 0 else bits >> -left) & self.whole_row
        return rows

    def _rows_between(self, top: float, bottom: float) -> range:
        """Return the rows whose centres lie between two heights."""
        return range(max(math.ceil(top - 0.5), 0), min(math.ceil(bottom - 0.5), self.height))

    def _left_of(self, x: float) -> int:
        """Return the pixels of a row whose centres are to the left of x."""
        if x >= self.width:
            return self.whole_row
        return (1 << math.ceil(x - 0.5)) - 1 if x > 0 else 0
