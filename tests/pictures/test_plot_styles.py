"""Plots that say the same thing are alike, and those that don't are told apart."""

import json
import subprocess
import sys

import pytest
from helpers import ROOT, edited
from picture_labs import LABS

from autograder.pictures.compare import difference
from autograder.pictures.images import image_pair
from autograder.pictures.picture import read_picture

pytestmark = pytest.mark.once

# One process records them all, since matplotlib is slow to import.
RECORD = """
import json, sys
from autograder.pictures.inside.recorder import Recorder
recorder = Recorder()
recorder.install()
recorder.figures.writes_files = False
pictures = {}
for code in json.load(sys.stdin):
    recorder.start()
    exec("from matplotlib.pyplot import *\\n" + code, {})
    pictures[code] = recorder.stop()
    recorder.reset()
json.dump(pictures, sys.stdout)
"""
LINE = "plot([1, 2], [5, 7], label='a')"
TWO = f"{LINE}; plot([1, 2], [0, 1])"
GROUPED = "bar([-0.2, 0.8], [1, 2], 0.4); bar([0.2, 1.2], [4, 3], 0.4)"
BOX = "boxplot([1, 4, 5, 6, 9, 30]"
# The solution, a student's program, and what they are told, or None if that is right.
PAIRS = [
    (LINE, f"{LINE}; axhline(0); axvline(1.5)", None),
    (f"{LINE}; axhline(6)", f"axhline(6.0, ls=':'); {LINE}", None),
    (f"{LINE}; axhline(6)", f"{LINE}; axhline(5)", "the line y = 5 where it should plot y = 6"),
    (f"{LINE}; axvline(1)", LINE, "should make a line across the plot and a line plot"),
    (TWO, f"{TWO}; scatter([1, 2], [5, 7]); scatter([1, 2], [0, 1])", None),
    (f"{LINE}; scatter(2, 7)", LINE, "should make a line plot and a scatter plot"),
    (LINE, f"{LINE}; ylim(7, 0); xlim(1, 2)", None),
    (LINE, f"{LINE}; ylim(0, 6)", "cut some of its data off"),
    (f"{LINE}; ylim(0, 6)", LINE, None),
    ("barh(['a', 'b'], [50, 70])", "barh(['a', 'b'], [50, 70]); xlim(40, 80)", None),
    ("barh(['a', 'b'], [50, 70])", "barh(['a', 'b'], [50, 70]); xlim(0, 60)", "cut some"),
    (LINE, "plot([1, 2], ['5', '7'])", "Use float()"),
    (GROUPED, "bar([-0.15, 0.85], [1, 2], 0.3); bar([0.15, 1.15], [4, 3], 0.3)", None),
    (GROUPED, "bar([0, 1], [1, 2]); bar([0, 1], [4, 3])", "side by side"),
    (f"{BOX})", f"{BOX}, patch_artist=True, widths=0.9)", None),
    (f"{BOX})", f"{BOX}[1:])", "where it should plot"),
    ("semilogy([1, 1e6])", "semilogy([50, 1e6])", "where it should plot (0, 1)"),
    ("imshow([[1, 2, 3], [4, 5, 6]])", "matshow([[1, 2, 3], [4, 5, 6]]); colorbar()", None),
    ("imshow([[1, 2, 3], [4, 5, 6]])", "imshow([[1, 2], [3, 4], [5, 6]])", "plots the cell"),
    (f"{LINE}; savefig('a')", f"{LINE}; savefig('a'); legend(); savefig('a.pdf'); show()", None),
    (f"{LINE}; savefig('a')", f"{LINE}; savefig('b')", "should save its plot as a.png"),
    (
        "bar(1, 2); savefig('a'); cla(); bar(3, 4); savefig('b')",
        "bar(1, 2); savefig('a'); bar(3, 4); savefig('b')",
        "plots 2 bars, but it should plot 1",
    ),
    (LINE, f"{LINE}[0].get_xydata = None", "too large or too unusual"),
]
for lab in map(LABS.get, ["votes", "growth", "marks", "budget"]):
    solution = lab["solution"]
    PAIRS += [(solution, source, None) for source in lab["right"]]
    PAIRS += [(solution, edited(solution, old, new), told) for old, new, told in lab["wrong"]]


@pytest.fixture(scope="module")
def pictures():
    codes = json.dumps([code for pair in PAIRS for code in pair[:2]])
    printed = subprocess.check_output(
        [sys.executable, "-c", RECORD], input=codes.encode(), cwd=ROOT
    )
    return {code: read_picture(text) for code, text in json.loads(printed).items()}


@pytest.mark.parametrize(("solution", "theirs", "told"), PAIRS)
def test_a_plot_is_compared_by_what_it_says(solution, theirs, told, pictures):
    assert pictures[solution].plots
    found = difference(pictures[solution], pictures[theirs])
    if told is None:
        assert not found
    else:
        assert told in found.fault.words
        yours, expected = image_pair(found)
        is_undrawn = any(word in solution + theirs for word in ("savefig", "log", "imshow", "lim("))
        assert yours != expected or is_undrawn
