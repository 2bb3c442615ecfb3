"""Each diagnosis names the line that causes a failure."""

import pytest
from helpers import failure_of, student_of

from autograder.student.diagnoses import Diagnoser


def top_card(student):
    student.call("show_top_card", [8, 3]).expect_returned(3)


def discard(student):
    student.call("add_card_to_discard", 5, [8]).expect_after(discard=[8, 5])


TOP = "def show_top_card(pile):\n"
ADD = "def add_card_to_discard(card, discard):\n"
CASES = {
    "defined twice": (top_card, f"{TOP}    return pile[-1]\n{TOP}    return 0\n", 3),
    "returns a None": (top_card, f"{TOP}    return print(end='')\n", 2),
    "rebinds the list": (discard, f"{ADD}    discard = discard + [card]\n", 2),
    "loop variable": (discard, f"{ADD}    for each in discard:\n        each = card\n", 3),
    "renamed": (discard, "def add_card_to_discard(pile, c):\n    pile.append(c)\n", 1),
    "idle line": (discard, f"{ADD}    discard + [card]\n", 2),
}


@pytest.mark.parametrize("name", CASES)
def test_a_diagnosis(name, snapshot):
    test, source, line = CASES[name]
    with student_of(source) as student:
        failure = failure_of(test, student)
        Diagnoser(student.assignment, student.session.submission).diagnose(failure, failure.attempt)
    assert failure.places[-1].line == line
    assert (failure.mistake, failure.advice) == snapshot
