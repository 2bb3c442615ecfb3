"""The search finds each fault's line, and claims only what the real tests confirm."""

import pytest
from helpers import edited, grade_source, once, reference
from repair.labs import (
    MINUS,
    RACKO,
    SOLUTION,
    TEMPLATE,
    TESTS,
    course_in,
    graded,
    lines_for,
    proven,
    repair_of,
    searched,
)

from autograder.repair import search
from autograder.repair.advice import Advice
from autograder.repair.prefilter import Prefilter
from autograder.results.views.words import causes_of


def test_slips_of_each_kind(lab):
    slips = [
        ("    return result", "    print(result)", [8]),
        ("    return result", "        return result", [8]),
        ("    return steps\n", "", [15]),
        ("steps.append(start)", "steps = steps.append(start)", [14]),
        ("start -= 1", "start == start - 1", [15]),
        ("0\n    for number in numbers", "1\n    for number in numbers[1:]", [5, 6]),
    ]
    sources = [edited(SOLUTION, old, new) for old, new, _ in slips]
    backwards = edited(sources[2], "append(start)", "insert(0, start)")  # and never returned
    assert lines_for(lab, *sources, backwards) == [*(lines for _, _, lines in slips), [15]]


def test_each_fault_gets_its_line_even_beside_an_unwritten_function(lab):
    two = edited(MINUS, "start > 0", "start > 1")
    unwritten = edited(TEMPLATE, "raise NotImplementedError", "return sum(numbers) + 1")
    assert lines_for(lab, two, unwritten) == [[7, 13], [5]]


def test_nothing_runs_for_a_function_that_is_unwritten(lab, monkeypatch):
    monkeypatch.setattr(Prefilter, "calibrate", lambda *_: 1 / 0)
    stub = SOLUTION[: SOLUTION.index("    steps = []")] + '    """To do."""\n'
    assert lines_for(lab, TEMPLATE, stub) == [[], []]


def test_nothing_is_claimed_that_the_real_tests_refuse(tmp_path):
    picky = TESTS + "\ndef test_text(student):\n    assert '-= number' in student.source\n"
    sheet = graded(course_in(tmp_path, picky), MINUS)
    assert 7 not in proven(sheet)


@pytest.mark.parametrize(
    ("old", "new"), [("Your new rack", "Your New rack"), once("card not in rack", "card in rack")]
)
def test_a_turn_of_racko(old, new):
    source = reference("checkpoint-a").replace(old, new)
    line = source[: source.rindex(new)].count("\n") + 1
    sheet = grade_source("checkpoint-a", source, only=("9", "10", "11"), search=True)
    assert set(proven(sheet)) == {line}


def test_a_fault_that_refuses_every_answer_is_found():
    sheet = searched(edited(RACKO, ".lower()", ".lower"), "9", "13")
    assert causes_of(sheet.results)[0].places[0].says == Advice.BRACKETS.value


def test_no_edit_is_offered_for_a_file_that_is_out_of_reach():
    source = edited(
        RACKO, "    return pile[-1]", '    print(open("/my/note.txt"))\n    return pile[-1]'
    )
    assert proven(searched(source, "1")) == []


@pytest.mark.parametrize(
    ("tests", "source", "reason"),
    [
        (TESTS, TEMPLATE, search.UNWRITTEN),
        (
            "def test_it(student):\n    assert 'for' not in student.source\n",
            MINUS,
            search.NOT_REPLAYABLE,
        ),
        (
            "def test_it(student):\n    student.call('total', [0] * 40_000).expect_returned(1)\n",
            MINUS,
            search.NOT_REPLAYABLE,
        ),
        (
            "def test_it(student):\n    student.call('provided').expect_returned(2)\n",
            MINUS,
            search.NO_OWN_CODE,
        ),
    ],
    ids=["unwritten", "nothing ran", "too long", "provided"],
)
def test_it_says_when_it_did_not_look(tmp_path, tests, source, reason):
    assert repair_of(course_in(tmp_path, tests), source) == search.Repair(why_not_searched=reason)


def test_a_crash_that_hides_two_more_mistakes(lab):
    source = edited(SOLUTION, "in numbers", "in nubmers")
    source = edited(edited(source, "+= number", "+= numbr"), "return result", "return reslt")
    assert lines_for(lab, source) == [[6, 7, 8]]
