"""When the search runs, and which tests have a say in it."""

import pytest
from helpers import edited
from repair.labs import (
    MINUS,
    SOLUTION,
    TESTS,
    course_in,
    graded,
    lines_for,
    proven,
    repair_of,
)

from autograder.grading import faulty_line
from autograder.grading.grade import grade
from autograder.repair import search
from autograder.submission.submission import submission_of


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return course_in(tmp_path_factory.mktemp("course"))


def test_it_runs_only_where_a_student_could_use_it(lab, tmp_path, monkeypatch):
    searches = []
    monkeypatch.setattr(search.Search, "run", lambda *_: searches.append(1) or search.Repair())
    for scope in ("explain", "search"):
        graded(lab, MINUS, **{scope: False})
    graded(lab, MINUS, until_failure=True)
    graded(course_in(tmp_path, settings="find_faulty_line = false"), MINUS)
    assert not searches
    lines_for(lab, SOLUTION, MINUS)
    assert searches == [1]


def test_a_fault_in_the_search_costs_nobody_a_score(lab, monkeypatch):
    monkeypatch.setattr(search.Search, "run", lambda *_: 1 / 0)
    sheet = grade(lab, submission_of(lab, MINUS))
    assert (sheet.score, sheet.faults) == (1, [])
    assert "ZeroDivisionError" in sheet.warnings[-1]


@pytest.mark.parametrize("secrecy", ['@visibility("hidden")', '@hide_errors("No.")'])
def test_secret_tests_have_no_say(tmp_path, secrecy):
    secret = edited(TESTS, "def test_total", f"{secrecy}\ndef test_total")
    assert proven(graded(course_in(tmp_path, secret), edited(MINUS, "> 0", "> 1"))) == [13]


def test_a_large_submission_is_not_searched(lab, monkeypatch):
    monkeypatch.setattr(faulty_line, "MOST_BYTES", 100)
    assert repair_of(lab, MINUS) == search.Repair(why_not_searched=faulty_line.TOO_LARGE)
