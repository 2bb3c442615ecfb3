"""Pictures are compared by what can be seen."""

import json
import random

import pytest

from autograder.pictures.compare import difference
from autograder.pictures.images import MOST_CHARACTERS, image_pair
from autograder.pictures.picture import (
    Drawing,
    Fill,
    Line,
    Picture,
    Plot,
    Series,
    Text,
    read_picture,
)

SQUARE = [(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)]


def drawn(*shapes):
    return Picture(Drawing(shapes))


def mistake(expected, actual):
    found = difference(expected, actual)
    return found and found.fault.mistake


@pytest.mark.parametrize("seed", range(8))
def test_order_direction_and_splitting_are_free_but_a_further_stroke_is_not(seed):
    chance = random.Random(seed)
    size = chance.choice([60, 300, 2000])
    strokes = []
    for _ in range(8):
        ends = [(chance.uniform(0, size), chance.uniform(0, size)) for _ in range(2)]
        strokes.append(Line(ends, chance.choice(["red", "blue", "black"])))
    halves = []
    for stroke in strokes:
        (x0, y0), (x1, y1) = stroke.points
        middle = ((x0 + x1) / 2 + 0.3, (y0 + y1) / 2 - 0.3)
        halves += [Line([end, middle], stroke.colour) for end in stroke.points]
    chance.shuffle(halves)
    assert not mistake(drawn(*strokes), drawn(*halves))
    further = Line([(0, size / 2), (size, size / 2)], "green")
    assert mistake(drawn(*strokes), drawn(*halves, further))
    assert mistake(drawn(*strokes, further), drawn(*halves))


def test_only_what_shows_counts():
    square = Line(SQUARE, "brown")
    stray = [(20, 20), (80, 60)]
    assert not mistake(drawn(square), drawn(square, Line(stray), Line(stray, "white", 4)))
    assert mistake(drawn(square), drawn(square, Line(SQUARE, "green"))) == "Wrong colour"
    assert mistake(drawn(square), drawn(Fill(SQUARE, "brown"))) == "Wrong drawing"


def test_a_dashed_line_is_not_a_solid_one():
    dashes = [Line([(x, 0), (x + 10, 0)]) for x in range(0, 90, 15)]
    assert mistake(drawn(*dashes), drawn(Line([(0, 0), (85, 0)]))) == "Wrong drawing"
    nudged = [Line([(x + 1, 1), (x + 11, 1)]) for x in range(0, 90, 15)]
    assert not mistake(drawn(*dashes), drawn(*nudged))


def test_words_may_be_centred_by_hand():
    centred = drawn(Text([(0, 9)], "black", "Frosty", "center"))
    assert not mistake(centred, drawn(Text([(-40, 9)], "black", "Frosty")))
    assert mistake(centred, drawn(Text([(-40, 9)], "black", "Frosty", "center")))


def test_a_vast_invisible_stroke_does_not_loosen_the_check():
    vast = Line([(-1e8, -50), (1e8, -50)], "white")
    assert mistake(drawn(Line(SQUARE)), drawn(vast, Line(SQUARE[:-1]))) == "Wrong drawing"


def test_a_scribble_is_refused_unpainted_and_its_images_are_small():
    chance = random.Random(0)
    points = [(chance.uniform(0, 100), chance.uniform(0, 100)) for _ in range(12_000)]
    found = difference(drawn(Line(SQUARE)), drawn(Line(points)))
    assert found.fault.mistake == "Draws too much"
    assert sum(map(len, image_pair(found))) < MOST_CHARACTERS


@pytest.mark.parametrize("kind", ["line", "scatter", "bar", "horizontal bar", "pie", "guide"])
@pytest.mark.parametrize("data", [[(0, 0)], [("a", -3), ("", 1e299)], [(1, 1e-310), (1, 0)]])
def test_any_plot_can_be_shown(kind, data):
    expected = Picture(plots=[Plot([Series("area", "", [(1, 2), (3, 4)])])])
    found = difference(expected, Picture(plots=[Plot([Series(kind, "é <b>", data)], "中")]))
    assert all(uri.startswith("data:image/png;base64,iVBOR") for uri in image_pair(found))


@pytest.mark.parametrize(
    "forged",
    [
        [],
        {"shapes": [["line", [], "red", 1]]},
        {"shapes": [["fill", [[0, 0]], "<b>"]]},
        {"plots": 3},
    ],
)
def test_nonsense_from_the_sandbox_is_a_blank_picture(forged):
    assert read_picture(json.dumps(forged)) == Picture()
