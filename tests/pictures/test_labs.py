"""From a solution alone: programs that draw the same get full marks, and others lose points.

RACKO_KIT_ALL_PICTURES=1 tries every lab and every program, with fork and without.
"""

import json
import os
import sys
from functools import cache

import pytest
from drafting import new_lab, unzipped
from helpers import edited, kit_here, mostly_once, run, unpack_handout
from picture_labs import LABS, assert_fair, make_lab, sheet_of

from autograder.authoring.zips import gradescope_zip, handout_zip
from autograder.course.generated import read_generated
from autograder.grading.grade import list_tests
from autograder.results.views.gradescope import results_json

TRIES_ALL = bool(os.environ.get("RACKO_KIT_ALL_PICTURES"))
# Each grading of a plot imports matplotlib afresh, so test_plot_styles.py has the other four.
SOME = ["polygon", "tree", "house", "flower", "stairs", "rain"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A function that returns a lab, as `new` makes it."""
    return cache(lambda name: make_lab(name, tmp_path_factory.mktemp(name)))


def wrong_program(name):
    old, new, _ = LABS[name]["wrong"][0]
    return edited(LABS[name]["solution"], old, new)


@pytest.mark.parametrize("name", mostly_once(LABS if TRIES_ALL else SOME, quick=["flower"]))
def test_right_programs_get_full_marks_and_wrong_ones_lose_points(name, made):
    assert_fair(made(name), name)
    assert made(name).settings.template_points == 0


@pytest.mark.once
@pytest.mark.parametrize("name", LABS if TRIES_ALL else ["house", "votes"])
def test_the_same_without_fork(name, made, monkeypatch):
    lab = made(name)
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    assert_fair(lab, name, most=None if TRIES_ALL else 1)


@pytest.mark.once
def test_the_cases_can_be_read_and_were_chosen_by_their_pictures(made):
    text = (made("polygon").sample_io / "generated.toml").read_text(encoding="utf-8")
    assert "polygon(turtle.Turtle(), 3, 40, 'blue')" in text
    assert 'draws = "lines in blue, from x = 0 to 40 and from y = 0 to 35"' in text
    assert max(map(len, text.split("\n"))) < 140
    said = kit_here("cases", "lab", cwd=made("polygon").course.root).stdout
    assert "They catch" in said
    assert "`t.forward(length)` -> `pass`" not in said
    assert "`360 / sides` -> `360`" not in said


@pytest.mark.once
def test_a_hidden_picture_is_in_no_handout_and_no_visible_result(made):
    lab = made("tree")
    cases = read_generated(lab.sample_io).case
    files = unzipped(handout_zip(lab, list_tests(lab)))
    shipped = json.loads(files["sample_io/lab/pictures.json"])["pictures"]
    graded = json.loads(unzipped(gradescope_zip(lab))["sample_io/lab/pictures.json"])["pictures"]
    assert set(graded) == {case.name for case in cases}
    assert set(shipped) == {case.name for case in cases if case.visible} != {c.name for c in cases}

    not_an_example = "depth == 0 or (length not in (60, 90) and not t.distance(0, 0))"
    wrong = edited(LABS["tree"]["solution"], "depth == 0", not_an_example)
    sheet = sheet_of(lab, wrong, explain=False)
    assert any(result.explanation.images for result in sheet.results)
    results = json.loads(results_json(sheet))
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert "data:image" not in json.dumps([results["output"], shown])


@pytest.mark.once
def test_gradescope_gets_both_images_within_its_limit_and_text_stays_text(made):
    markup = "<script>alert(1)</script>"
    source = edited(LABS["stairs"]["solution"], "turtle.exitonclick()", f"turtle.write({markup!r})")
    text = results_json(sheet_of(made("stairs"), source))
    first = json.loads(text)["tests"][0]
    assert first["output_format"] == "html"
    assert first["output"].count('<img src="data:image/png;base64,') == 2
    assert "<script>" not in first["output"]
    assert "&lt;script&gt;" in first["output"]
    assert len(text) < 100_000


@pytest.mark.once
def test_record_follows_a_change_of_the_reference(tmp_path):
    solution = LABS["flower"]["solution"]
    lab = new_lab(tmp_path, {"lab.py": solution}, "--solution lab.py")
    smaller = wrong_program("flower")
    lab.reference.write_text(smaller, encoding="utf-8")
    (lab.sample_io / "pictures.json").write_text("<<<<<<< a merge")
    assert kit_here("record", "lab", cwd=tmp_path).returncode == 0
    lab = lab.course.assignment("lab")
    assert [sheet_of(lab, source).score for source in (smaller, solution)] == [100, 0]


@pytest.mark.once
def test_the_trace_page_and_the_class_report_show_both(made, tmp_path):
    lab = made("house")
    handout = unpack_handout(lab, tmp_path / "handout")
    (handout / "lab.py").write_text(wrong_program("house"), encoding="utf-8")
    run(sys.executable, "-S", "check.py", "1.1", "--trace", cwd=handout)
    [trace] = handout.glob("*.html")

    (tmp_path / "class").mkdir()
    (tmp_path / "class/ada.py").write_text(wrong_program("house"), encoding="utf-8")
    done = kit_here("class", "lab", tmp_path / "class", "--out", tmp_path, cwd=lab.course.root)
    assert done.returncode == 0, done.stderr
    for page in (trace, tmp_path / "report.html"):
        assert page.read_text(encoding="utf-8").count("data:image/png;base64,") == 2
