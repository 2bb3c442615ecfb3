"""From a solution alone: programs that draw the same get full marks, and others lose points."""

import json
import sys
from functools import cache

import pytest
from drafting import new_lab, unzipped
from helpers import ROOT, edited, failure_of, kit_here, mostly_once, run, unpack_handout

from autograder.authoring.zips import gradescope_zip, handout_zip
from autograder.course.generated import read_generated
from autograder.course.toml_tables import read_toml
from autograder.grading.grade import grade, list_tests
from autograder.grading.scope import Scope
from autograder.pictures.picture import read_picture
from autograder.results.views.gradescope import results_json
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of

PROGRAMS = ROOT / "tests/submissions/pictures"
LABS = read_toml(PROGRAMS / "drawings.toml") | read_toml(PROGRAMS / "plots.toml")
# Each grading of a plot imports matplotlib afresh, so these share one sandbox instead.
SHARING = ["votes", "growth", "marks", "budget"]
WHOLE_LABS = [name for name in LABS if name not in SHARING]
RUNNER = """\
import matplotlib.pyplot
import pandas
exec(open("given.py").read(), {})
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A function that returns a lab, as `new` makes it."""

    @cache
    def lab(name):
        files = {"lab.py": LABS[name]["solution"]}
        for key, file in (("examples", "calls.txt"), ("typed", "sample.in")):
            if key in LABS[name]:
                files[file] = LABS[name][key]
        examples = "".join(f" --examples {file}" for file in list(files)[1:])
        return new_lab(tmp_path_factory.mktemp(name), files, f"--solution lab.py{examples}")

    return lab


def sheet_of(lab, source, **scope):
    return grade(lab, submission_of(lab, source), Scope(**scope))


def wrong_program(name, index=0):
    old, new, _ = LABS[name]["wrong"][index]
    return edited(LABS[name]["solution"], old, new)


def assert_fair(lab, right, wrong, solution):
    for source in right:
        sheet = sheet_of(lab, source, until_failure=True, search=False)
        assert sheet.score == 100, (source, sheet.problem, sheet.results[-1].message)
    for old, new, told in wrong:
        source = edited(solution, old, new)
        last = sheet_of(lab, source, until_failure=True, explain=False).results[-1]
        assert last.score == 0, new
        assert told in last.message
        assert [image.heading for image in last.explanation.images] == ["Yours", "Expected"]


@pytest.mark.parametrize("name", mostly_once(WHOLE_LABS, quick=["flower"]))
def test_right_programs_get_full_marks_and_wrong_ones_lose_points(name, made):
    lab = LABS[name]
    assert_fair(made(name), lab["right"], lab["wrong"], lab["solution"])
    assert made(name).settings.template_points == 0


@pytest.mark.once
def test_further_plots_are_told_apart_from_wrong_ones(made):
    assignment = made("votes")
    with Session(assignment, submission_of(assignment, RUNNER)) as session:
        assert session.load()
        student = Student(session)

        def run_of(source):
            student.give({"given.py": source})
            return student.run()

        for lab in map(LABS.get, SHARING):
            expected = read_picture(run_of(lab["solution"]).outcome.picture)
            for source in lab["right"]:
                run_of(source).expect_picture(expected)
            for old, new, told in lab["wrong"]:
                wrong = run_of(edited(lab["solution"], old, new))
                assert told in failure_of(wrong.expect_picture, expected).message


@pytest.mark.once
@pytest.mark.parametrize("name", ["house", "votes"])
def test_the_same_without_fork(name, made, monkeypatch):
    lab, assignment = LABS[name], made(name)
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    assert_fair(assignment, lab["right"][-1:], lab["wrong"][:1], lab["solution"])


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
