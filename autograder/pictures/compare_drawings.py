"""Compare two turtle drawings by what can be seen on the page, however it was drawn.

Both are painted on one grid. They are alike if each patch of colour in one has that colour
nearby in the other. A mask is a whole grid of pixels in one int, row after row.
"""

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import product
from statistics import median_low

from autograder.pictures.inside.colours import rgb_of
from autograder.pictures.picture import Difference, Drawing, Fault, Line, Point, Text
from autograder.pictures.raster import Box, Grid, Rows, box_around, inked

MOST_PIXELS = 600  # along the expected drawing's longer side
MOST_SCALE = 1.5  # pixels to a step
REACH = 3  # pixels by which a colour may be out of place
MARGIN = 12  # pixels around the expected drawing
SPECK = 6  # so few wrong pixels don't count: a pen that only touches the page leaves that many
SHADE_STEP = 16  # of 256. Neighbouring shades count as one colour
THIN = 3  # the widest pen whose lines may cross in either order
MOST_CROSSED = 0.15  # the share of a colour that may lie under other thin lines in just one drawing
PEN_STEP = 2  # a pen size must be this far off to count
MORE_INK = 1.25  # and one of the drawings must show this many times as much of its colour
MOST_GAPS = 0.05  # the share of a thin line that may be missing from one that lies exactly on it
TEXT_REACH = 15  # steps
HALF_A_LETTER = 8  # steps, in a large font
SPARE_WORK = 500_000  # rows to paint, on top of ten times those of the expected drawing

Shade = tuple[int, ...]


class Page:
    """A drawing as a mask for each shade."""

    def __init__(self, drawing: Drawing, grid: Grid) -> None:
        self.grid = grid
        self.row_bytes = (grid.width + REACH) // 8 + 1  # with room to spread without wrapping
        self.stride = 8 * self.row_bytes
        self.background = _shade(drawing.background)
        self.names = {self.background: drawing.background}
        self.pens: dict[Shade, float] = {}  # the widest that drew a line in each shade
        visible, thin = self._paint(drawing)
        self.visible = {shade: self._mask(rows) for shade, rows in visible.items()}
        # Where thin lines cross, which is on top depends on the order and can hardly be seen.
        self.thin_lines = {shade: self._mask(rows) for shade, rows in thin.items()}

    def _paint(self, drawing: Drawing) -> tuple[dict[Shade, Rows], dict[Shade, Rows]]:
        """Return the pixels that show, and those of thin lines as if such lines were transparent.

        It paints from the top shape down, so each gets only the pixels that are still free.
        """
        visible: dict[Shade, Rows] = defaultdict(lambda: defaultdict(int))
        thin: dict[Shade, Rows] = defaultdict(lambda: defaultdict(int))
        free = [self.grid.whole_row] * self.grid.height
        free_but_for_thin_lines = list(free)
        for shape in reversed(drawing.shapes):
            if isinstance(shape, Text):
                continue
            shade = _shade(shape.colour)
            self.names.setdefault(shade, shape.colour)
            is_thin = False
            if isinstance(shape, Line) and len(set(shape.points)) > 1:
                self.pens[shade] = max(shape.width, self.pens.get(shade, 0))
                is_thin = shape.width <= THIN and shade != self.background
            for row, bits in self.grid.rows_of(shape).items():
                visible[shade][row] |= bits & free[row]
                free[row] &= ~bits
                if is_thin:
                    thin[shade][row] |= bits & free_but_for_thin_lines[row]
                else:
                    free_but_for_thin_lines[row] &= ~bits
        for row, bits in enumerate(free):
            visible[self.background][row] |= bits
        return visible, thin

    def _mask(self, rows: Rows) -> int:
        ordered = [rows.get(row, 0) for row in range(self.grid.height)]
        data = b"".join(bits.to_bytes(self.row_bytes, "little") for bits in ordered)
        return int.from_bytes(data, "little")

    def unmatched(self, shade: Shade, other: "Page") -> int:
        """Return the pixels of a shade that the other page has nowhere near, if they matter."""
        patches = self._blocks(self.visible[shade])
        not_showing = patches & ~self._spread(_near(shade, other.visible))
        not_drawn = not_showing & ~self._spread(_near(shade, other.thin_lines))
        if not_drawn.bit_count() > SPECK:
            return not_drawn
        if not_showing.bit_count() > max(SPECK, MOST_CROSSED * patches.bit_count()):
            return not_showing
        return self._gaps(shade, other)

    def _gaps(self, shade: Shade, other: "Page") -> int:
        """Return the pixels of thin lines where the other page's lie exactly, but have gaps.

        REACH would bridge the gaps of a dashed line, and only lines that are out of place need it.
        """
        if shade not in other.pens or other._beside(shade, self, reach=0).bit_count() > SPECK:
            return 0
        beside = self._beside(shade, other, reach=1)
        most = MOST_GAPS * self._blocks(self.thin_lines.get(shade, 0)).bit_count()
        return beside if beside.bit_count() > max(SPECK, most) else 0

    def _beside(self, shade: Shade, other: "Page", reach: int) -> int:
        """Return the pixels of thin lines that are out of reach of that shade on the other page."""
        lines = self._blocks(self.thin_lines.get(shade, 0) & self.visible.get(shade, 0))
        theirs = _near(shade, other.visible) | _near(shade, other.thin_lines)
        return lines & ~self._spread(theirs, reach)

    def _blocks(self, mask: int) -> int:
        """Return a mask less all but its blocks of two by two, since rounding leaves slivers."""
        mask &= mask >> 1
        return mask & (mask >> self.stride)

    def _spread(self, mask: int, reach: int = REACH) -> int:
        for shift in [1, self.stride] * reach:
            mask |= (mask << shift) | (mask >> shift)
        return mask

    def middle_pixel(self, mask: int) -> int:
        """Return the position of the middle pixel in the middle row of a mask."""
        pixels = [found.start() for found in re.finditer("1", format(mask, "b")[::-1])]
        row = median_low(pixels) // self.stride
        return median_low(pixel for pixel in pixels if pixel // self.stride == row)

    def shade_at(self, pixel: int) -> Shade:
        """Return the shade that shows at a position."""
        return next(shade for shade, mask in self.visible.items() if (mask >> pixel) & 1)

    def point_at(self, pixel: int) -> Point:
        """Return where a position is, in steps."""
        return self.grid.point_at(pixel % self.stride, pixel // self.stride)


def drawing_difference(expected: Drawing, actual: Drawing) -> Difference | None:
    """Return the first way in which a drawing looks wrong, or None."""
    if expected == actual:
        return None
    wanted = _expected_page(_hashable(expected))
    fault = _fault(expected, actual, wanted)
    if not fault:
        return None
    box, their_box = box_around(inked(expected)), box_around(inked(actual))
    gaps = [abs(one - other) for one, other in zip(_sides(box), _sides(their_box), strict=True)]
    if not actual.shapes:
        fault = Fault("draws nothing.", "Draws nothing")
    elif not expected.shapes:
        fault = Fault("should draw nothing, but it draws.", fault.mistake)
    elif max(gaps) * wanted.grid.scale > REACH:
        reach = f"Yours reaches {extent(their_box)}. It should reach {extent(box)}."
        fault = fault._replace(words=f"{fault.words}\n{reach}")
    return Difference(fault, expected, actual)


def extent(box: Box) -> str:
    """Return a box in words."""
    left, bottom, right, top = map(round, _sides(box))
    return f"from x = {left} to {right} and from y = {bottom} to {top}"


def _fault(expected: Drawing, actual: Drawing, wanted: Page) -> Fault | None:
    grid = wanted.grid
    if expected.shapes and not _are_alike(expected.background, actual.background):
        words = f"has a {actual.background} background, but it should be {expected.background}."
        return Fault(words, "Wrong background")
    if sum(map(grid.cost, actual.shapes)) > 10 * sum(map(grid.cost, expected.shapes)) + SPARE_WORK:
        return Fault("draws far more lines than the picture needs.", "Draws too much")
    drawn = Page(actual, grid)
    return (
        _wrong_pen(wanted, drawn)
        or _wrong_patch(wanted, drawn)
        or _stray_shape(actual, grid.box)
        or _wrong_text(expected, actual)
    )


def _wrong_patch(wanted: Page, drawn: Page) -> Fault | None:
    """Return a place where the colours differ: in the largest patch that is missing or extra."""
    missing = max((wanted.unmatched(shade, drawn) for shade in wanted.visible), key=int.bit_count)
    extra = max((drawn.unmatched(shade, wanted) for shade in drawn.visible), key=int.bit_count)
    # A stroke that is out of place is both, and where it belongs is the more useful to know.
    wrong = missing if 2 * missing.bit_count() >= extra.bit_count() else extra
    if not wrong:
        return None
    pixel = wanted.middle_pixel(wrong)
    spot = wanted.point_at(pixel)
    right_shade, their_shade = wanted.shade_at(pixel), drawn.shade_at(pixel)
    right, theirs = wanted.names[right_shade], drawn.names[their_shade]
    where = f"near {_place(spot)}"
    if their_shade == drawn.background:
        return Fault(f"draws nothing {where}, where it should be {right}.", "Wrong drawing", spot)
    if right_shade == wanted.background:
        return Fault(f"draws in {theirs} {where}, where nothing belongs.", "Wrong drawing", spot)
    return Fault(f"draws in {theirs} {where}, where it should be {right}.", "Wrong colour", spot)


def _stray_shape(actual: Drawing, box: Box) -> Fault | None:
    """Return a shape that reaches off the grid."""
    for shape in inked(actual):
        if isinstance(shape, Text) or box_around([shape]).size < 2:
            continue
        for point in shape.points:
            if not box.holds(point):
                words = f"draws in {shape.colour} at {_place(point)}, where nothing belongs."
                return Fault(words, "Wrong drawing", point)
    return None


def _wrong_pen(wanted: Page, drawn: Page) -> Fault | None:
    """Return lines that are plainly thicker or thinner."""
    for shade, width in wanted.pens.items():
        theirs = drawn.pens.get(shade, width)
        if abs(theirs - width) < PEN_STEP:
            continue
        less, more = sorted(page.visible.get(shade, 0).bit_count() for page in (wanted, drawn))
        if more > MORE_INK * less:
            words = f"draws {wanted.names[shade]} lines with a pen size of {theirs:g}"
            return Fault(f"{words}, but it should be {width:g}.", "Wrong pen size")
    return None


def _wrong_text(expected: Drawing, actual: Drawing) -> Fault | None:
    """Return written words that one drawing has, and the other hasn't in that place and colour."""
    wanted = [shape for shape in inked(expected) if isinstance(shape, Text)]
    written = [shape for shape in inked(actual) if isinstance(shape, Text)]
    for text in wanted:
        if not any(_is_same_text(text, other) for other in written):
            words = f"should write {text.words!r} in {text.colour} at {_place(text.points[0])}."
            for other in written:
                if other.words != text.words and _are_near(text, other):
                    words += f" It writes {other.words!r} there."
                    break
            return Fault(words, "Wrong text in the drawing", text.points[0])
    for text in written:
        if not any(_is_same_text(text, other) for other in wanted):
            words = f"writes {text.words!r} at {_place(text.points[0])}, but it shouldn't."
            return Fault(words, "Wrong text in the drawing", text.points[0])
    return None


def _is_same_text(one: Text, other: Text) -> bool:
    return (
        one.words == other.words and _are_near(one, other) and _are_alike(one.colour, other.colour)
    )


def _are_near(one: Text, other: Text) -> bool:
    (x, y), (other_x, other_y) = one.points[0], other.points[0]
    # Words may be centred by hand, and then the turtle stands to one side.
    sideways = HALF_A_LETTER * len(one.words) if one.align != other.align else 0
    return abs(x - other_x) <= TEXT_REACH + sideways and abs(y - other_y) <= TEXT_REACH


@lru_cache(maxsize=32)  # each planted bug, and each student of a class, meets the same few
def _expected_page(drawing: Drawing) -> Page:
    box = box_around(inked(drawing))
    scale = min(MOST_SCALE, MOST_PIXELS / max(box.size, 1))
    return Page(drawing, Grid(box.widened(MARGIN / scale), scale, thinnest=REACH))


def _hashable(drawing: Drawing) -> Drawing:
    shapes = [replace(shape, points=tuple(shape.points)) for shape in drawing.shapes]
    return Drawing(tuple(shapes), drawing.background)


def _shade(colour: str) -> Shade:
    return tuple(part // SHADE_STEP for part in rgb_of(colour))


def _are_alike(colour: str, other: str) -> bool:
    return all(abs(a - b) <= 1 for a, b in zip(_shade(colour), _shade(other), strict=True))


def _near(shade: Shade, masks: dict[Shade, int]) -> int:
    """Return the pixels that have a shade, or one of its neighbours."""
    mask = 0
    for neighbour in product(*[(part - 1, part, part + 1) for part in shade]):
        mask |= masks.get(neighbour, 0)
    return mask


def _sides(box: Box) -> tuple[float, float, float, float]:
    return box.left, box.bottom, box.right, box.top


def _place(point: Point) -> str:
    return f"({round(point[0])}, {round(point[1])})"
