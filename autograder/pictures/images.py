"""Make the two PNG images that go with a difference. PNG, since Gradescope may strip SVG."""

import base64
import math
import re
import struct
import zlib
from dataclasses import replace

from autograder.pictures import chart, font
from autograder.pictures.inside.colours import RGB, rgb_of
from autograder.pictures.picture import Difference, Drawing, Line, Plot, Point, Text
from autograder.pictures.raster import Box, Grid, box_around, inked

SIZES = (380, 260, 160, 90)  # pixels along a drawing's longer side, tried in turn
MOST_CHARACTERS = 20_000  # in both images
MOST_WORK = 500_000  # rows to paint. Shapes past that are left out
MOST_SCALE = 8
MARGIN = 20  # pixels
RING_RADIUS = 14
RING_COLOUR = "magenta"


def image_pair(difference: Difference) -> tuple[str, str]:
    """Return the actual and the expected picture as data URIs. Drawings share one scale."""
    parts = [difference.actual, difference.expected]
    drawings = [chart.chart_of(part) if isinstance(part, Plot) else part for part in parts]
    if isinstance(difference.expected, Plot):
        grid = Grid(chart.PAGE, scale=1, thinnest=1)
        return _uri(drawings[0], grid), _uri(drawings[1], grid)
    spot = difference.fault.spot
    for size in SIZES:
        grid = _grid_for(drawings, size)
        actual, expected = (_uri(_ringed(each, spot, grid), grid) for each in drawings)
        if len(actual) + len(expected) <= MOST_CHARACTERS:
            break
    return actual, expected


def _grid_for(drawings: list[Drawing], size: int) -> Grid:
    shapes = [shape for drawing in drawings for shape in inked(drawing)]
    box = box_around(shapes)
    scale = min((size - 2 * MARGIN) / max(box.size, 1), MOST_SCALE)
    box = box.widened(MARGIN / scale)
    words = [len(shape.words) for shape in shapes if isinstance(shape, Text)]
    if words:  # they reach past their points, so use the full width
        room = min(max(words) * font.WIDTH, (420 - (box.right - box.left) * scale) / 2) / scale
        box = Box(box.left - room, box.bottom, box.right + room, box.top)
    return Grid(box, scale, thinnest=1.2)


def _ringed(drawing: Drawing, spot: Point | None, grid: Grid) -> Drawing:
    """Return a drawing with a dotted ring around a spot."""
    if spot is None:
        return drawing
    radius = RING_RADIUS / grid.scale
    angles = [math.tau * step / 16 for step in range(16)]
    points = [(spot[0] + radius * math.cos(a), spot[1] + radius * math.sin(a)) for a in angles]
    dots = [Line([point], RING_COLOUR, 3 / grid.scale) for point in points]
    return replace(drawing, shapes=[*drawing.shapes, *dots])


def _uri(drawing: Drawing, grid: Grid) -> str:
    """Paint a drawing, and return it as a data URI."""
    palette = {rgb_of(drawing.background): 0}
    pixels = [bytearray(grid.width) for _ in range(grid.height)]
    work = 0.0
    for shape in drawing.shapes:
        work += grid.cost(shape)
        if work > MOST_WORK:
            break
        colour = bytes([_index_in(palette, rgb_of(shape.colour))])
        for row, bits in grid.rows_of(shape).items():
            for run in re.finditer("1+", format(bits, "b")[::-1]):
                pixels[row][run.start() : run.end()] = colour * len(run[0])
    png = _png(pixels, list(palette))
    return "data:image/png;base64," + base64.b64encode(png).decode()


def _index_in(palette: dict[RGB, int], colour: RGB) -> int:
    """Return a colour's place in the palette. Once that is full, the nearest one stands in."""
    if colour in palette or len(palette) < 256:
        return palette.setdefault(colour, len(palette))
    return palette[min(palette, key=lambda other: math.dist(colour, other))]


def _png(pixels: list[bytearray], palette: list[RGB]) -> bytes:
    bits_per_pixel, indexed_colour, no_filter = 8, 3, b"\0"
    size = len(pixels[0]), len(pixels)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", *size, bits_per_pixel, indexed_colour, 0, 0, 0),
        b"PLTE": b"".join(map(bytes, palette)),
        b"IDAT": zlib.compress(b"".join(no_filter + row for row in pixels), 9),
        b"IEND": b"",
    }
    png = b"\x89PNG\r\n\x1a\n"
    for kind, data in chunks.items():
        png += struct.pack(">I", len(data)) + kind + data
        png += struct.pack(">I", zlib.crc32(kind + data))
    return png
