"""A crash or a time-out is put on the student's own line."""

import re

import pytest
from helpers import assignment, edited, grade_source, reference, student_of

from autograder.feedback.endings import explain_ending
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission, submission_of

PROGRAM = re.sub(r" *# (BEGIN|END) SOLUTION\n", "", reference("checkpoint-a"))


def test_a_crash_names_the_students_innermost_line_first():
    source = edited(PROGRAM, "    shuffle(deck)\n    add", "    mix()\n    add")
    source += "def mix():\n    shuffle(7)\n"
    with student_of(source, "checkpoint-b") as student:
        failure = student.call("refill_deck", [], [1]).accident("It")
    assert re.findall(r", in (\w+)", failure.message) == ["mix", "shuffle", "refill_deck"]
    assert [place.code for place in failure.places] == ["shuffle(7)", "mix()"]


def ending_of(source, outcome):
    subject = assignment("checkpoint-a")
    submission = submission_of(subject, source)
    return explain_ending("It", outcome, submission, subject.settings.limits, subject)


@pytest.mark.parametrize(("loops", "lines"), [(1, [2]), (2, [])])
def test_a_time_out_between_lines_never_says_line_0(loops, lines):
    source = "def spin(x):\n" + "    while x:\n        pass\n" * loops
    failure = ending_of(source, Outcome(Ending.TIMEOUT, frames=[Frame("racko.py", 0, "spin")]))
    assert [place.line for place in failure.places] == lines
    assert "line 0" not in failure.message


LOOPS = """\
def check(rack):
    slot = 0
    while slot < len(rack):
        tries = 3
        while tries:
            tries -= total(rack)
def total(rack):
    for card in rack:
        pass
"""


@pytest.mark.parametrize("stack", [[(6, "check"), (9, "total")], [(6, "check")], [(4, "check")]])
def test_the_same_loop_is_named_wherever_in_it_the_time_runs_out(stack):
    frames = [Frame("racko.py", *each) for each in stack]
    failure = ending_of(LOOPS, Outcome(Ending.TIMEOUT, frames=frames))
    assert (failure.mistake, failure.places[0].line) == ("Endless loop", 3)


@pytest.mark.parametrize(
    ("line", "error", "detail"),
    [
        ("x = (1,) + [2]", "TypeError", 'can only concatenate tuple (not "list") to tuple'),
        ("x = b'' + 1", "TypeError", "can't concat int to bytes"),
        ("raise IndexError('index out of range')", "IndexError", "index out of range"),
        ("x = random.choice([])", "IndexError", "Cannot choose from an empty sequence"),
    ],
)
def test_nothing_is_added_to_an_error_that_is_not_understood(line, error, detail):
    frames = [Frame("racko.py", 1, "<module>")]
    outcome = Outcome(Ending.CRASHED, error=error, detail=detail, frames=frames)
    assert ending_of(line, outcome).message.endswith(detail)


def test_the_cause_of_a_none_is_given_once():
    source = "def show_top_card(pile):\n    pile = pile.sort()\n    return pile[-1]\n"
    result = grade_source("checkpoint-a", source, only=("1",)).results[0]
    assert (result.mistake, result.places[0].line) == ("Crash with TypeError", 3)
    assert result.message.count("Line 2") == 1


def test_a_loop_in_a_further_file_is_found_too():
    subject = assignment("checkpoint-a")
    submission = Submission("racko.py", {"racko.py": b"", "cards.py": LOOPS.encode()})
    outcome = Outcome(Ending.TIMEOUT, frames=[Frame("cards.py", 4, "check")])
    [place] = explain_ending("It", outcome, submission, subject.settings.limits).places
    assert (place.file, place.line) == ("cards.py", 3)


@pytest.mark.parametrize(("line", "is_input"), [("input('Bye')", True), ("next(cards)", False)])
def test_a_mock_of_input_that_runs_out_is_explained(line, is_input):
    frames = [Frame("racko.py", 1, "<module>")]
    outcome = Outcome(Ending.CRASHED, error="StopIteration", frames=frames)
    assert ("more input" in ending_of(line, outcome).message) == is_input
