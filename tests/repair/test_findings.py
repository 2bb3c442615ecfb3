"""What a student is told of a fix: where it is, once, and never what it is."""

import pytest
from helpers import edited
from repair.labs import (
    MINUS,
    RACKO,
    SOLUTION,
    course_in,
    graded,
    proven,
    searched,
)

from autograder.repair.advice import Advice
from autograder.results.views.words import causes_of


def test_the_line_comes_first_and_the_change_is_never_shown(lab, snapshot):
    sheet = graded(lab, MINUS)
    assert proven(sheet) == [7]
    assert sheet.results[0].leads == snapshot
    assert "+=" not in repr(sheet)
    assert [r.score for r in sheet.results] == [0, 1]


@pytest.mark.once
def test_a_mend_that_only_moves_the_charge_for_a_slip_is_not_claimed(tmp_path):
    lab = course_in(tmp_path, settings="[output]\nprint_points = 0.5")
    source = edited(SOLUTION, "    return result", "    print(result)\n    return result")
    too_many = "    print(1)\n    print(2)\n    print(3)\n"  # for two edits
    sheet = graded(lab, edited(source, "    steps = []", f"{too_many}    steps = []"))
    assert [result.passed for result in sheet.results] == [False, True]
    assert proven(sheet) == []


def test_causes_with_one_line_are_one(tmp_path):
    tests = "def test_a(student):\n    student.call('total', []).expect_returned(0)\n"
    tests += "def test_b(student):\n    student.call('total', [1, 2]).expect_returned(3)\n"
    source = edited(SOLUTION, "    return result", "        return result")
    assert len(causes_of(graded(course_in(tmp_path, tests), source).results)) == 1


def test_two_edits_of_a_line_name_it_once(lab, snapshot):
    source = edited(SOLUTION, "result += number", "result -= number + 1")
    sheet = graded(lab, source)
    assert set(proven(sheet)) == {7}
    assert sheet.results[0].leads == snapshot


def test_every_debugging_print_is_listed_for_removal(snapshot):
    source = edited(RACKO, "    return pile[-1]", "    print(pile)\n    return pile[-1]")
    source = edited(source, "    return pile.pop()", "    print(pile)\n    return pile.pop()")
    [cause] = causes_of(searched(source, "1", "2").results)
    assert [place.says for place in cause.places if place.proven] == [Advice.STRAY] * 2
    assert cause.leads[-1] == snapshot
