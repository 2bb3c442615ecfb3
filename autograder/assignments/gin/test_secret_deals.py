"""Question 5 on deals that students never get, and the leaderboard."""

from gradescope_utils.autograder_utils.decorators import leaderboard, number, weight

from autograder.api import Failure, play_deals

from . import game
from .for_staff import EXTRA_CREDIT
from .hands import opponent, strength
from .seats import LastingSeat
from .test_my_strategy import expect_legal_practice

DEALS = 250
FAIR_MARK = 4  # points a hand


class SparingSeat(LastingSeat):
    """A seat that stops early, to leave time for the hidden tests that come last."""

    def has_time(self):
        spare = self.student.limits.total_seconds / 10
        return super().has_time() and self.student.seconds_left > spare


def secret_tally(student):
    """Play the secret deals against the default."""
    expect_legal_practice(student)  # a fault that can be replayed is the better one to report
    student.restart()
    seats = [SparingSeat(student, student.another()), opponent("hand")]
    return play_deals(game, seats, student.assignment.secret, DEALS, budgeted=True)[0]


@number("5.5")
@weight(3)
def test_legal_on_secret_deals(student):
    """Question 5: MyStrategy keeps to the rules on secret deals"""
    tally = student.once(secret_tally)
    if tally.forfeits:
        message = f"It forfeited {tally.forfeits} of {tally.games} hands. The first time:"
        raise Failure(f"{message}\n{tally.reason}", tally.mistake, f"MyStrategy: {tally.mistake}")


@number("5.6")
@weight(0)
@leaderboard("Points a hand")
def test_strength(student, set_leaderboard_value=None):
    """For the leaderboard and extra credit: strength against the default"""
    tally = student.once(secret_tally)
    set_leaderboard_value(round(tally.mean_points, 2))
    text = strength(tally)
    if tally.unplayed:
        text += f" Time ran out, so {tally.unplayed} hands count as forfeits. Make it faster."
    student.say(text)
    verdict = "Reaches" if tally.mean_points >= FAIR_MARK else "Short of"
    student.show_staff(EXTRA_CREDIT, f"{verdict} +{FAIR_MARK}: {text}")
