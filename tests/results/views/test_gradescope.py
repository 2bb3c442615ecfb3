"""A score sheet as Gradescope's results.json."""

import json
from dataclasses import replace

import pytest
from helpers import kit

from autograder import __version__
from autograder.results.explanation import Explanation
from autograder.results.sheet import Result, ScoreSheet
from autograder.results.views.gradescope import results_json


@pytest.mark.parametrize("count", [300, 450, 3000])
def test_results_for_many_cases_keep_the_first_cause_whole(count):
    results = [
        Result(f"t[{n}]", str(n), f"case {n}", 1, explanation=Explanation("x" * 900))
        for n in range(count)
    ]
    results = [results[0], *(replace(result, follows="t[0]") for result in results[1:])]
    text = results_json(ScoreSheet("a", "A", results))
    assert "x" * 900 in json.loads(text)["tests"][0]["output"]
    assert len(text) < max(100_000, 150 * count)


def test_the_version_is_printed_and_recorded(course):
    assert kit("--version").stdout == f"racko-kit {__version__}\n"
    assert course.grade()[1]["extra_data"]["racko_kit"]["kit"] == __version__


def test_notes_for_staff_make_no_hidden_test_so_students_see_their_total():
    sheet = ScoreSheet("a", "A", [Result("t", "1", "T", 1, score=1, passed=True)])
    sheet.warnings = ["An open door"]
    sheet.answers = {"Why": "My reasons"}
    results = json.loads(results_json(sheet))
    assert [test["visibility"] for test in results["tests"]] == ["visible"]
    notes = results.pop("extra_data")["for_staff"]
    assert notes == {"About the grader": "An open door", "Why": "My reasons"}
    assert not any(text in json.dumps(results) for text in notes.values())
    assert results["stdout_visibility"] == "hidden"


def test_a_held_score_tells_only_staff_what_was_refused():
    sheet = ScoreSheet("a", "A", [Result("t", "1", "T", 1)], held=["It refused `zebra`."])
    results = json.loads(results_json(sheet))
    assert "zebra" in results.pop("extra_data")["for_staff"]["About the grader"]
    assert ("tests" in results, "zebra" in json.dumps(results)) == (False, False)
