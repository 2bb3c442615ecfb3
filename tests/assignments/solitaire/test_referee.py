"""Correct programs get full marks, and a program that breaks one rule is told that rule."""

from math import comb
from unittest import mock

import pytest
from helpers import ROOT, assignment, edited, failures, grade_source, kit, reference

from autograder.assignments.solitaire import labels, near_misses, referee, reshuffle_check, steering
from autograder.course.toml_tables import read_toml
from autograder.grading.grade import grade_each
from autograder.grading.scope import Scope
from autograder.results.views.words import causes_of
from autograder.submission.submission import submission_of

FOLDER = ROOT / "tests/submissions/solitaire"
CORRECT = {path.stem: path.read_text("utf-8") for path in FOLDER.glob("*.py")}
CORRECT["reference"] = reference("solitaire")

BROKEN = read_toml(FOLDER / "broken.toml")
TESTED = [name for name, case in BROKEN.items() if case.get("quick")]
QUICKEST = ["label", "swap-off-by-one", "nine-cards", "face-up-card-unseen", "take-into-0"]


def broken(name):
    return edited(CORRECT["reference"], BROKEN[name]["old"], BROKEN[name]["new"])


@pytest.mark.parametrize("seed", [referee.SEED, pytest.param(2, marks=pytest.mark.once)])
def test_correct_programs_get_full_marks(seed):
    solitaire = assignment("solitaire")
    with mock.patch.object(referee, "SEED", seed):
        sheets = grade_each(solitaire, [submission_of(solitaire, s) for s in CORRECT.values()])
    for name, sheet in zip(CORRECT, sheets, strict=True):
        assert sheet.score == 100, f"{name}: {failures(sheet)}"


@pytest.mark.parametrize(
    "names",
    [QUICKEST, pytest.param(sorted(set(TESTED) - set(QUICKEST)), marks=pytest.mark.once)],
    ids=["some", "the rest"],
)
def test_the_broken_rule_is_named_first(names):
    solitaire = assignment("solitaire")
    submissions = [submission_of(solitaire, broken(name)) for name in names]
    sheets = grade_each(solitaire, submissions, Scope(search=False))
    for name, sheet in zip(names, sheets, strict=True):
        case, first = BROKEN[name], causes_of(sheet.results)[0]
        assert not sheet.faults, name
        assert (first.case, sheet.score) == (case["rule"], case["score"]), (name, failures(sheet))
        assert case["says"] in first.message, name


@pytest.mark.parametrize(
    ("name", "test", "code"),
    [
        ("label", "test_screen", "print(row)"),
        ("swap-off-by-one", "test_swap", "print(row)"),
        ("last-pair", "test_near_win", "if rack[position] > rack[position + 1]:"),
        ("counts-from-1", "test_turns", 'print("Turns:", turns)'),
        ("draw-into-11", "test_illegal_draw", "discard.append(rack[slot - 1])"),
        ("fixed-seed", "test_deal", "random.seed(3)"),
    ],
)
@pytest.mark.once
def test_a_failure_names_a_line(name, test, code):
    [result] = grade_source("solitaire", broken(name), only=(f"test_rules.py::{test}",)).results
    lines = [broken(name).split("\n")[place.line - 1].strip() for place in result.places]
    assert code in lines, result.message
    assert f"line {result.places[0].line}" in result.message


def test_every_rule_has_a_broken_program():
    assert {BROKEN[name]["rule"] for name in TESTED} == {rule.value for rule in referee.Rule}


@pytest.mark.parametrize(
    "check", ["while not in_order(rack)", "while not turns or not in_order(rack)"]
)
@pytest.mark.once
def test_a_rack_dealt_in_order_may_end_the_game_or_not(check):
    lucky = "    return sorted(rack) if random.random() < 0.2 else rack"
    source = edited(CORRECT["reference"], "    return rack", lucky)
    sheet = grade_source("solitaire", edited(source, "while not in_order(rack)", check))
    assert sheet.score == 100, failures(sheet)


def test_a_short_rack_that_is_only_printed_earns_just_the_deal():
    rack = "import random\nrack = random.sample(range(1, 41), 9)\n"
    sheet = grade_source("solitaire", rack + "while True:\n    input(f'Your rack: {rack}\\n? ')\n")
    assert sheet.score == 5, failures(sheet)
    assert "has 9 numbers" in failures(sheet)


def test_the_skeleton_and_the_worked_example_get_nothing():
    for name in ("racko.py", "guess.py"):
        sheet = grade_source("solitaire", assignment("solitaire").template_file(name))
        assert (sheet.score, len(causes_of(sheet.results))) == (0, 1)


def test_a_replay_shows_the_game_that_failed(tmp_path):
    path = tmp_path / "racko.py"
    path.write_text(broken("last-pair"), encoding="utf-8")
    [cause] = causes_of(grade_source("solitaire", broken("last-pair")).results)
    shown = kit("replay", "solitaire", path, cause.case)
    assert shown.returncode == 1
    assert cause.message.partition("The game up to there:\n")[2] in shown.stdout


@pytest.mark.parametrize(
    ("label", "screen", "numbers"),
    [
        ("Discard", "  DISCARD:[07]", [7]),
        ("Discard", "Discard: 3\nDiscard: 9\nDiscard: 1 takes it", [9]),
        ("Discard", "Discard: the 9 of nothing", [9]),
        ("Discard", "Discard: [3, 9]", None),
        ("Discard", "Discard:\n9", None),
        ("Drawn", "Card drawn: 9", None),
        ("Turns", "Turns: -4", [-4]),
        ("Turns", "Turns: -4-", [4]),
        ("Turns", "Turns: " + "9" * 5000, None),
        ("Rack", "rack: 9-8-7-6-5-4-3-2-1-40 (turn 3)", [9, 8, 7, 6, 5, 4, 3, 2, 1, 40]),
    ],
)
def test_reading_a_label(label, screen, numbers):
    assert (labels.read(label, screen) or [None])[0] == numbers


@pytest.mark.parametrize("card", [1, 2, 10, 17, 40])
@pytest.mark.parametrize(
    "table",
    [
        "Your rack is {rack}\nFace-up card: {card}",
        "Slots 1 2 3 4 5 6 7 8 9 10\nCards {rack}\nOn the table: {card}",
        "Rack:\n{rack}\nDiscard:\n{card}",
        "Turn 2. Hand={rack} top={card} deck=29",
        "You discarded the 33.\n{rack}\nCards in the discard pile: 1\nThe pile shows a {card}.",
        "rack {rack}\ndiscard_pile [{card}]",
    ],
)
@pytest.mark.parametrize(
    "menu",
    [
        "1 takes the face-up card, 2 draws, 0 quits: ",
        "1) Take the discard\n2) Draw from the top of the deck\n0) Quit\nChoice (0-2): ",
        "Take the face-up card: 1\nDraw: 2\nQuit: 0\n",
        "Discard pile (1), draw pile (2) or stop (0)? ",
    ],
)
def test_a_near_miss_is_read_whatever_the_menu_and_the_card(table, menu, card):
    rack = [25, 27, 3, 18, 33, 32, 26, 20, 31, 12]
    screen = table.format(rack=rack, card=card) + "\n" + menu
    assert near_misses.read("Rack", screen).numbers == rack
    assert near_misses.read("Discard", screen).numbers == [card]


@pytest.mark.once
@pytest.mark.timeout(900)
def test_beginners_get_the_score_and_the_words_on_their_first_line(unexpected):
    paths = sorted((FOLDER / "beginners").glob("*.py"))
    assert unexpected("solitaire", paths) == {}


def test_bad_luck_is_as_rare_as_the_docs_say():
    def chance(tries, each, counts):
        return sum(comb(tries, k) * each**k * (1 - each) ** (tries - k) for k in counts)

    too_often = chance(
        reshuffle_check.SAMPLE, 1 / 30, range(reshuffle_check.TOO_OFTEN, reshuffle_check.SAMPLE + 1)
    )
    stalled = chance(steering.MOST_TURNS, 1 / 15, range(10))
    same_deal = 2 * (1 / 3_628_800) ** (referee.DEALS - 1)
    waits = (len(reshuffle_check.ROUTES) + 40 + 1) * reshuffle_check.UNLUCKY
    always = 12 * reshuffle_check.UNLUCKY + (1 / 30) ** referee.ALWAYS
    assert 5 * too_often + 12 * stalled + same_deal + waits + always < 1e-10
