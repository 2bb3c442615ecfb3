"""A slip on the screen never hides or excuses a fault in behaviour."""

import ast
import random
import re

import pytest
from helpers import (
    assignment,
    edited,
    failures,
    grade_source,
    mostly_once,
    reference,
)
from hypothesis import given
from hypothesis import strategies as st

from autograder.course.transcripts import Dialogue
from autograder.results.sheet import Aspect
from autograder.results.views.words import causes_of
from autograder.student.compare_dialogues import first_difference
from autograder.student.slips import forgive

CORRECT = reference("checkpoint-b")


RULES = assignment("checkpoint-b").settings.output


GAMES = [t.dialogue for t in assignment("checkpoint-b").transcripts if not t.dialogue.refused]


PHRASES = [
    "The top discard card is ",
    "The card from the deck is ",
    "Do you want it? (yes or no): ",
    "Enter the number of the card you want to kick out: ",
    "Your new rack is: ",
    "Your current rack is: ",
    "Rack-O! You win with ",
]


SLIPS = [
    lambda text, _: text.swapcase(),
    lambda text, _: text.rstrip() + ": ",
    lambda text, _: "",
    lambda text, _: text + "--> ",
    lambda text, _: text.replace(" ", "", 1),
    lambda text, _: "Okay!\\n" + text,
    lambda text, at: text[:at] + text[at + 1 :] if text[at] != " " else text.upper(),
    lambda text, at: text[:at] + "x" + text[at:],
]


PRINTS = ["print('here')", "print({0})", "print('debug:', {0}, 7)", "print({0}, end=' ')"]


@pytest.mark.parametrize("seed", mostly_once(range(14), [0]))
def test_any_one_slip_of_wording_scores_85_to_99(seed):
    chance, phrase = random.Random(seed), PHRASES[seed % len(PHRASES)]
    slip = SLIPS[seed % len(SLIPS)](phrase, chance.randrange(len(phrase)))
    source = CORRECT.replace(f'"{phrase}', f'"{slip}')
    sheet = grade_source(["checkpoint-a", "checkpoint-b"][seed % 2], source)
    assert 85 <= sheet.score <= 99, failures(sheet)
    assert [cause.slipped for cause in causes_of(sheet.results)] == [True]


@pytest.mark.once
@pytest.mark.parametrize("seed", range(9))
def test_a_debugging_print_in_any_function_scores_80_to_99(seed):
    name, parameters = list(assignment("checkpoint-b").parameters.items())[(seed + 1) % 9]
    [function] = [node for node in ast.parse(CORRECT).body if getattr(node, "name", "") == name]
    lines = CORRECT.split("\n")
    lines.insert(function.body[0].end_lineno, "    " + PRINTS[seed % 4].format(parameters[0]))
    sheet = grade_source("checkpoint-b" if 2 < seed < 8 else "checkpoint-a", "\n".join(lines))
    assert 80 <= sheet.score <= 99, failures(sheet)


def slipped(dialogue, old, new):
    return Dialogue([piece.replace(old, new) for piece in dialogue.pieces], dialogue.typed)


def fault_in(expected, actual):
    return first_difference(expected, forgive(expected, actual, RULES).dialogue, RULES, actual)


@pytest.mark.once
@given(st.sampled_from(GAMES), st.sampled_from(PHRASES), st.sampled_from(SLIPS), st.data())
def test_a_slip_is_forgiven_and_a_wrong_or_missing_number_beside_it_is_not(
    game, phrase, slip, data
):
    actual = slipped(game, phrase, slip(phrase, data.draw(st.integers(0, 9))).replace("\\n", "\n"))
    assert fault_in(game, actual) is None
    read = data.draw(
        st.sampled_from([n for n, p in enumerate(actual.pieces) if re.search(r"\d", p)])
    )
    piece = actual.pieces[read]
    number = data.draw(st.sampled_from(list(re.finditer(r"\d+", piece))))
    wrong = data.draw(st.sampled_from(["", "None", "777", f"{number[0]}.0", f" -{number[0]}"]))
    actual.pieces[read] = piece[: number.start()] + wrong + piece[number.end() :]
    assert fault_in(game, actual).lines_read == read


@pytest.mark.parametrize(
    "actual",
    [
        "4\nCard is 7\nWant it? <no>\nBye\n",  # the right number, but on a line of its own
        "Card is 7\nCard is 4\nWant it? <no>\nBye\n",
        "Card is 4\nWant it? <no>\nSure? <no>\nBye\n",
        "Card is 4\nWant it? Bye\n",
        "Want it? <no>\nCard is 4\nBye\n",
        "Card is 4\n<no>\nWant it? Bye\n",
    ],
)
def test_other_behaviour_is_no_slip(actual):
    assert fault_in(Dialogue.parse("Card is 4\nWant it? <no>\nBye\n"), Dialogue.parse(actual))


def test_a_slip_and_a_real_fault_are_reported_together():
    source = edited(CORRECT, "    rack[slot] = new_card\n", "")
    only = ("7", "9", "11")
    alone = grade_source("checkpoint-a", source, only=only)
    both = grade_source(
        "checkpoint-a", edited(source, "card is {show", "card is: {show"), only=only
    )
    assert both.score == alone.score - 2
    fault, slip = causes_of(both.results)
    assert (fault.subject, slip.mistake) == ("find_and_replace", "Wording differs")


@pytest.mark.parametrize("highest", mostly_once([57, 59, 60, 99], [99]))
def test_refusing_high_cards_loses_points(highest):
    source = edited(CORRECT, "if card not in rack:", f"if card not in rack or card > {highest}:")
    assert not grade_source("checkpoint-a", source, only=("whatever the cards",)).passed


def test_a_breakpoint_left_in_costs_what_a_print_does():
    source = edited(CORRECT, "return pile[-1]", "breakpoint()\n    return pile[-1]")
    assert grade_source("checkpoint-a", source, only=("1", "2")).score == 3


@pytest.mark.once
@pytest.mark.parametrize(
    ("old", "new", "only", "line"),
    [
        ("return pile[-1]", "return pile.pop()", "1", "return pile.pop()"),
        ("for _ in range(rack_size):", "for _ in range(10):", "8", "for _ in range(10):"),
    ],
)
def test_the_search_needs_no_hint(old, new, only, line):
    sheet = grade_source("checkpoint-b", edited(CORRECT, old, new), only=(only,), search=True)
    assert sheet.results[0].places[0].code.strip() == line


def test_a_printing_function_has_its_result_checked():
    source = edited(CORRECT, "return pile[-1]", "print('here')\n    return pile[0]")
    [result] = grade_source("checkpoint-a", source, only=("1",)).results
    assert (result.score, result.mismatch.expected, result.mismatch.actual) == (0, "3", "8")
    assert [slip.mistake for slip in result.mentioned] == ["print() where none belongs"]


def test_a_wrong_turn_is_not_called_wording():
    source = edited(CORRECT, 'return answer == "yes"', "return False")
    failed = causes_of(grade_source("checkpoint-a", source, only=("9",)).results)[0]
    assert (failed.score, failed.mismatch.aspect, failed.slips) == (0, Aspect.SCREEN, [])
