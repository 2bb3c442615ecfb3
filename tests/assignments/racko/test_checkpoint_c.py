"""The referee, the ladder and the champion."""

import json
import random
import sys
from contextlib import ExitStack
from functools import cache

import pytest
from helpers import DATA, assignment, failures, grade_source, once, run, unpack_handout

from autograder.assignments.checkpoint_c import game, ladder
from autograder.grading.grade import grade
from autograder.results.views.gradescope import results_json
from autograder.student.match.games import play_deals
from autograder.student.match.seats import HouseSeat, StudentSeat
from autograder.student.match.tally import Tally
from autograder.student.session import Session
from autograder.submission.submission import submission_of

C = assignment("checkpoint-c")
SLOT_RULE = (C.package / "slot_rule.py").read_text()
PASSER = "def take_discard(*_): return False\ndef choose_card_to_replace(*_): return None\n"


def slot_rule_that(does, before=""):
    """The slot rule, doing something more at the start of each turn."""
    extra = "honest = take_discard\ndef take_discard(card, rack, discard):\n"
    extra += f"    answer = honest(card, rack, discard)\n    {does}\n    return answer\n"
    return f"{before}\n{SLOT_RULE.replace('if take_discard', 'if honest')}\n{extra}"


@cache
def match(*sources, deals=4, **options):
    with ExitStack() as stack:
        sessions = [stack.enter_context(Session(C, submission_of(C, s))) for s in sources]
        assert all(session.load() for session in sessions)
        seats = [StudentSeat(str(n), session) for n, session in enumerate(sessions)]
        return play_deals(game, seats, "test", deals, **options)


def house(path):
    return HouseSeat(path.stem, path)


def test_equal_strategies_split_every_deal():
    one, other = match(SLOT_RULE, SLOT_RULE)
    assert (one.wins, other.wins, one.squares) == (4, 4, 0)


@pytest.mark.parametrize(
    "cheat",
    [
        slot_rule_that("rack.sort(); discard.clear(); rack.append(card)"),
        slot_rule_that("print('thinking', rack)"),
        slot_rule_that("assert len(turns) <= 60; turns.append(1)", before="turns = []"),
        slot_rule_that("random.seed(1); random.shuffle = None", before="import random"),
    ],
    ids=["moves cards", "prints", "keeps state", "meddles with random"],
)
def test_meddling_changes_nothing(cheat):
    assert match(cheat, SLOT_RULE) == match(SLOT_RULE, SLOT_RULE)


def test_the_deck_is_nowhere_in_a_strategys_process():
    search = """
import gc
def peek(*mine):
    lists = [x for x in gc.get_objects() if type(x) is list and len(x) >= 10]
    cards = [x for x in lists if all(type(c) is int and 0 < c < 61 for c in x)]
    assert all(set(x) <= seen for x in cards if len(set(x)) == len(x))
    assert cards
seen = set()
"""
    spy, _ = match(slot_rule_that("seen.update(rack, discard); peek()", search), SLOT_RULE, deals=1)
    assert (spy.forfeits, spy.reason) == (0, "")


@pytest.mark.parametrize(
    ("source", "told"),
    [
        (PASSER.replace("False", "True"), "a taken card must go in the rack"),
        (PASSER.replace("None", "0"), "returned 0.\nIt must return one of the cards in the rack"),
        (PASSER.replace("None", "_[0]"), "That is the card in your hand"),
        (PASSER.replace("None", "float(_[1][0])"), "one of the cards in the rack"),
        (PASSER.replace("False", "'no'"), "It must return True or False"),
        (PASSER.replace("False", "1 / 0"), "ZeroDivisionError"),
        (PASSER.replace("False", "input()"), "without input()"),
        (PASSER.replace("False", "exit()"), "ended the program"),
        (PASSER.replace("False", "open('memory.txt', 'w')"), "no writing of files"),
        once(PASSER.replace("False", "sum(range(3_000_000)) < 0"), "time limit (0.5 s)"),
        (PASSER.replace("take_discard", "take_discards"), "spelt exactly take_discard"),
    ],
)
def test_a_fault_forfeits_with_the_position_and_spares_the_rival(source, told):
    culprit, rival = match(source, PASSER, deals=1)
    assert (culprit.forfeits, culprit.wins, rival.wins, rival.forfeits) == (2, 0, 2, 0)
    assert told in culprit.reason


def test_a_game_that_never_finishes_is_a_draw():
    one, _ = match(PASSER, PASSER, deals=1)
    assert (one.draws, one.mean_turns) == (2, 200)


def test_games_past_the_deadline_count_as_lost():
    late, _ = match(SLOT_RULE, SLOT_RULE, deadline=0)
    assert (late.games, late.unplayed, late.wins) == (8, 8, 0)


@pytest.mark.parametrize("seed", range(5))
def test_the_referee_never_loses_or_doubles_a_card(seed):
    seats = [house(C.package / "random_player.py") for _ in range(2)]
    table = game.Table(seats, random.Random(seed))
    for seat in seats:
        seat.begin(seed)
    for seat in seats * 150:
        if not table.deck:
            table.refill()
        table.turn(seat)
        held = [card for rack in table.racks.values() for card in rack]
        assert sorted(table.deck + table.discard + held) == list(range(1, 61))


def test_wilsons_interval_has_its_textbook_value():
    assert Tally(games=100, wins=50).win_interval == pytest.approx((0.4038, 0.5962), abs=1e-4)


@pytest.mark.once
def test_the_champion_is_strong():
    [alone] = play_deals(game, [house(C.reference)], "test", 150)
    ours, _ = play_deals(
        game, [house(C.reference), *ladder.house(C, ladder.SLOT_RULE)], "test", 100
    )
    assert alone.mean_turns < 10.65
    assert ours.win_rate > 0.82


@pytest.mark.once
@pytest.mark.parametrize(
    ("path", "score"),
    [(C.reference, 100), (DATA / "racko/ladder/long_chain.py", 65)],
    ids=["champion", "beginner"],
)
def test_the_ladder(path, score):
    sheet = grade(C, path)
    assert sheet.score == score, failures(sheet)
    columns = json.loads(results_json(sheet))["leaderboard"]
    assert [column["order"] for column in columns] == ["desc", "desc", "asc"]


def test_the_template_gets_0():
    assert grade(C, C.template).score == 0


@pytest.mark.once
def test_a_very_slow_strategy_gets_a_result_that_says_so():
    sheet = grade_source(
        "checkpoint-c", PASSER.replace("return False", "\n    while True: pass"), only=("1", "4")
    )
    assert sheet.score == 0
    assert "the limit is for a whole game" in failures(sheet)


@pytest.fixture
def check(tmp_path):
    unpack_handout(C, tmp_path)
    (tmp_path / "strategy.py").write_text(SLOT_RULE)

    def check(*args, typed=""):
        done = run(sys.executable, "-S", "check.py", *args, cwd=tmp_path, typed=typed)
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        return done.stdout

    return check


@pytest.mark.once
def test_the_handout_practises(check):
    assert "It won 100 of 200 games: 50.0%" in check()


@pytest.mark.once
def test_the_handout_shows_a_game_and_plays_one(check):
    assert "Turn 1: your strategy " in check("game-7")
    played = check("play", typed="maybe\nno\n99\nnone\nquit\n")
    assert played.count("Type one of") == 2
    assert "Turn 1: your strategy " in played
