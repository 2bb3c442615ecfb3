"""Strength on the practice deals. Only the handout's check.py runs this, and for no points."""

from gradescope_utils.autograder_utils.decorators import number, weight

from autograder.api import Failure, play_deals

from . import game
from .hands import PRACTICE, opponent, strength
from .seats import LastingSeat
from .test_my_strategy import expect_legal_practice

DEALS = 100


@number("5.7")
@weight(0)
def test_practice_strength(student):
    """For practice: strength against the default"""
    expect_legal_practice(student)
    student.restart()
    seats = [LastingSeat(student), opponent("hand")]
    tally = play_deals(game, seats, f"{PRACTICE}/hand", DEALS, budgeted=True)[0]
    if tally.forfeits:
        symptom = f"MyStrategy: {tally.mistake}"
        case = f"hand-{tally.forfeited_game}"
        raise Failure(tally.reason, tally.mistake, symptom, case)
    if tally.unplayed:
        student.check_budget()
    student.say(strength(tally))
