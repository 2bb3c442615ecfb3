"""The handout on a Python without pandas, and a tournament."""

import csv
import sys

import pytest
from helpers import DATA, assignment, edited, kit, reference, run, student_of, unpack_handout

from autograder.grading.grade import list_tests

GIN = DATA / "gin"


@pytest.fixture
def handout(tmp_path):
    return unpack_handout(assignment("gin"), tmp_path)


def check(handout, source, *cases):
    """-S hides every installed package. The student's own gin.py must not matter."""
    (handout / "my_gin.py").write_text(source, encoding="utf-8")
    (handout / "gin.py").write_text("raise SystemExit(9)", encoding="utf-8")
    done = run(sys.executable, "-S", "check.py", *cases, cwd=handout)
    return done.returncode, " ".join(done.stdout.split())


def test_the_handout_holds_no_answers(handout):
    for path in handout.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        assert "HAS_A" not in text
        assert "Scorecard(" not in text
        assert text.count("composition") == text.count("inheritance"), path


@pytest.mark.once
def test_check_says_when_the_students_code_needs_pandas(handout):
    through_score = (GIN / "matches" / "with_pandas.py").read_text(encoding="utf-8")
    for source in (through_score, "import pandas as pd\n" + reference("gin")):
        status, said = check(handout, source, "4.1")
        assert status == 1
        assert "pip install pandas" in said


@pytest.mark.once
def test_check_replays_hands_without_pandas(handout):
    status, said = check(handout, reference("gin"), "hand-2", "sample", "3")
    assert status == 0
    assert "Turn 1: MyStrategy" in said
    assert said.count("Final score") == 2
    status, said = check(handout, edited(reference("gin"), 'return "deck"', "pass"), "wild-1")
    assert status == 1
    assert "draw() returned None" in said


def test_a_practice_hand_is_replayed_turn_by_turn():
    list_tests(assignment("gin"))  # which must leave no module behind that points into its folder
    with student_of(reference("gin"), "gin") as student:
        lines = list(assignment("gin").module("replays").replay(student, "hand-2"))
    assert lines[0] == "The cards are dealt."
    assert any(line.startswith("Turn 1: MyStrategy") for line in lines)


@pytest.mark.once
def test_pandas_loads_under_the_seal_without_fork(tmp_path):
    path = tmp_path / "my_gin.py"
    path.write_bytes((GIN / "matches" / "with_pandas.py").read_bytes())
    code = "import helpers, sys; print(helpers.grade_source('gin', open(sys.argv[1]).read(), "
    code += "only=('4.6',)).score)"
    env = {"RACKO_KIT_PORTABLE": "1", "PYTHONPATH": str(DATA.parent)}
    assert run(sys.executable, "-c", code, path, env=env).stdout == "1.0\n"


@pytest.mark.once
def test_a_tournament_ranks_by_points_and_shows_a_hand(tmp_path):
    entries = {
        "strong": reference("gin"),
        "modest": (GIN / "suggestions" / "knock_at_five.py").read_text(encoding="utf-8"),
        "illegal": edited(reference("gin"), 'return "deck"', 'return "floor"'),
    }
    for name, source in entries.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "my_gin.py").write_text(source, encoding="utf-8")
    out = tmp_path / "out"
    done = kit("tournament", "gin", tmp_path / "class", "--out", out, "--deals", 4, "--jobs", 1)
    assert done.returncode == 0, done.stderr
    with open(out / "standings.csv", encoding="utf-8-sig") as file:
        assert [row["Name"] for row in csv.DictReader(file)] == list(entries)
    report = (out / "report.html").read_text(encoding="utf-8")
    assert "and discards" in report
    assert "floor" in report
