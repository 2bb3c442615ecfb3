"""The step at which the trace page opens."""

import pytest
from examples import example
from helpers import assignment, edited, failure_of, reference, student_of

from autograder.results.sheet import Place
from autograder.tracing.annotate import add_evidence
from autograder.tracing.trace_window import record_window

COUNTS = """\
def check_racko(rack):
    count = 0
    for card in rack:
        if card > 100:
            count += 1
        last = max(
            card, 0)
    return count
def unused():
    return 1
"""


def opening(source, check, *places, name="checkpoint-a"):
    """The failure, the window, and the snapshot that the page opens at."""
    with student_of(source, name) as student:
        failure = failure_of(check, student)
        add_evidence(failure)
        window = record_window(failure.attempt, failure, [*places, *failure.places])
    return failure, window, window.trace.snapshots[window.wrong_index]


def variables(window, snapshot):
    *_, names, values = window.trace.nodes[snapshot.frames[-1]]
    return {name: window.trace.nodes[value][1] for name, value in zip(names, values, strict=True)}


def returns_true(student):
    student.call("check_racko", [5, 1, 7]).expect_returned(True)


def full_game(student):
    [game] = [each for each in assignment("checkpoint-a").transcripts if each.name == "full-game"]
    student.replay(game)


@pytest.mark.parametrize(
    ("proven", "opens", "says"),
    [
        (2, 2, "Check this."),
        (5, 4, "Look at line 5."),  # which never runs, so it opens at the `if`
        (10, 8, "It returned here."),  # in a function that is never called
    ],
)
def test_it_opens_on_the_proven_line_or_as_near_as_the_call_gets(proven, opens, says):
    place = Place("racko.py", proven, "Check this.", proven=True)
    _, window, snapshot = opening(COUNTS, returns_true, place)
    assert snapshot.line == opens
    assert window.wrong_sentence.startswith(says)


def test_it_opens_at_the_last_run_of_a_statement_and_shows_its_effect():
    _, window, snapshot = opening(COUNTS, returns_true, Place("racko.py", 7, proven=True))
    assert (snapshot.line, snapshot.event) == (6, "ran")
    assert variables(window, snapshot)["last"] == "7"


def test_a_game_opens_in_the_turn_that_left_something_undone():
    source = edited(reference("checkpoint-a"), "add_card_to_discard(card, discard)", "pass")
    failure, window, snapshot = opening(source, full_game)
    assert failure.mismatch.expected == "Discard pile: [42, 51, 45, 52]"
    assert (snapshot.event, variables(window, snapshot)["card"]) == ("return", "52")
    assert snapshot.step < window.print_step
    assert failure.places == []  # the last change to `discard` was right, a turn earlier


def test_a_game_opens_on_the_proven_line_in_that_same_turn():
    source = edited(reference("checkpoint-a"), "add_card_to_discard(card, discard)", "pass")
    line = source.split("\n").index('        print(f"The card from the deck is {card}")') + 1
    _, window, snapshot = opening(source, full_game, Place("racko.py", line, proven=True))
    assert (snapshot.line, variables(window, snapshot)["card"]) == (line, "52")


def test_an_endless_loop_opens_where_it_begins():
    source = example("endless_loop")[2]
    _, window, snapshot = opening(source, lambda s: s.call("check_racko", [1, 2]).returned)
    assert source.split("\n")[snapshot.line - 1].lstrip().startswith("while")
    assert "had to be stopped" in window.notes[0]


def test_a_run_too_long_to_follow_opens_at_its_end():
    source = "def check_racko(rack):\n    for n in range(40_000):\n        pass\n    return n\n"
    _, window, snapshot = opening(source, returns_true)
    assert (snapshot.line, variables(window, snapshot)["n"]) == (4, "39999")


@pytest.mark.once
def test_the_fault_is_on_the_page_however_large_the_values():
    source = """\
def check_racko(rack):
    for turn in range(900):
        grid = [[f"{turn} {row} {n}" for n in range(20)] for row in range(1)] * 1
        wide = list(map(str, range(turn * 60, turn * 60 + 60)))
    return rack[turn]
"""
    _, window, snapshot = opening(source, returns_true)
    assert (snapshot.event, variables(window, snapshot)["turn"]) == ("exception", "899")
