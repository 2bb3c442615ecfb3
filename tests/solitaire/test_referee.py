"""Correct programs get full marks, and a program that breaks one rule is told that rule."""

from math import comb
from unittest import mock

import pytest
from helpers import ROOT, assignment, edited, failures, grade_source, kit, reference

from autograder.assignments.solitaire import labels, luck, referee, steering
from autograder.course.tables import read_toml
from autograder.find.submission import submission_of
from autograder.harness.grade import grade_each
from autograder.show.words import causes_of

FOLDER = ROOT / "tests/submissions/solitaire"
CORRECT = {path.stem: path.read_text("utf-8") for path in FOLDER.glob("*.py")}
CORRECT["reference"] = reference("solitaire")

BROKEN = read_toml(FOLDER / "broken.toml")
QUICK = [name for name, case in BROKEN.items() if case.get("quick")]


def broken(name):
    return edited(CORRECT["reference"], BROKEN[name]["old"], BROKEN[name]["new"])


@pytest.mark.parametrize("seed", [referee.SEED, 2])
def test_correct_programs_get_full_marks(seed):
    solitaire = assignment("solitaire")
    with mock.patch.object(referee, "SEED", seed):
        sheets = grade_each(solitaire, [submission_of(solitaire, s) for s in CORRECT.values()])
    for name, sheet in zip(CORRECT, sheets, strict=True):
        assert sheet.score == 100, f"{name}: {failures(sheet)}"


@pytest.mark.parametrize("name", QUICK)
def test_the_broken_rule_is_named_first(name):
    case = BROKEN[name]
    sheet = grade_source("solitaire", broken(name))
    assert not sheet.faults
    first = causes_of(sheet.results)[0]
    assert (first.case, sheet.score) == (case["rule"], case["score"]), failures(sheet)
    assert case["says"] in first.message


def test_every_rule_has_a_broken_program():
    assert {BROKEN[name]["rule"] for name in QUICK} == {rule.value for rule in referee.Rule}


@pytest.mark.parametrize(
    "check", ["while not in_order(rack)", "while not turns or not in_order(rack)"]
)
def test_a_rack_dealt_in_order_may_end_the_game_or_not(check):
    lucky = "    return sorted(rack) if random.random() < 0.2 else rack"
    source = edited(CORRECT["reference"], "    return rack", lucky)
    sheet = grade_source("solitaire", edited(source, "while not in_order(rack)", check))
    assert sheet.score == 100, failures(sheet)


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
    assert labels.read(label, screen) == numbers


def test_bad_luck_is_as_rare_as_the_docs_say():
    def chance(tries, each, counts):
        return sum(comb(tries, k) * each**k * (1 - each) ** (tries - k) for k in counts)

    too_often = chance(luck.SAMPLE, 1 / 30, range(luck.TOO_OFTEN, luck.SAMPLE + 1))
    stalled = chance(steering.MOST_TURNS, 1 / 15, range(10))
    same_deal = 2 * (1 / 3_628_800) ** (referee.DEALS - 1)
    waits = (len(luck.WAYS) + 40 + 1) * luck.UNLUCKY
    assert 5 * too_often + 12 * stalled + same_deal + waits < 1e-10
