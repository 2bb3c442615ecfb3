"""The ladder. Students see these results, but never the deals."""

from gradescope_utils.autograder_utils.decorators import leaderboard, weight

from autograder.api import Failure, StudentSeat

from .ladder import ALONE, CHAMPION, RANDOM, SLOT_RULE, YOURS, expect_no_forfeit, match, summary

DEALS = {RANDOM: 20, SLOT_RULE: 200, CHAMPION: 300, ALONE: 150}


def play(student, opponent):
    """Play the secret deals against an opponent."""
    seat = StudentSeat(YOURS, student)
    return match(seat, opponent, student.assignment.secret, DEALS[opponent])


def tally_against(student, opponent):
    """Return the tally against an opponent. All the tests share one match."""
    return student.once(play, opponent)


def climb(student, opponent, percent, show=None):
    """Check that the strategy wins `percent` of its games. `show` gets the rate."""
    tally = tally_against(student, opponent)
    if show:
        show(round(100 * tally.win_rate, 1))
    student.say(summary(tally, opponent))
    if 100 * tally.wins < percent * tally.games:
        # Blame the forfeits only if this step might have been reached without them.
        if 100 * (tally.wins + tally.forfeits + tally.unplayed) >= percent * tally.games:
            expect_no_forfeit(student, tally, opponent, replayable=False)
        raise Failure(f"This step needs {percent}%.", symptom="short of a step")


@weight(10)
def test_no_forfeits(student):
    """Plays every game to the end without a forfeit"""
    for opponent in DEALS:
        expect_no_forfeit(student, tally_against(student, opponent), opponent, replayable=False)


@weight(15)
def test_beats_random(student):
    """Step 1: wins 90% against random play"""
    climb(student, RANDOM, 90)


@weight(15)
@leaderboard("Wins against the slot rule (%)")
def test_matches_slot_rule(student, set_leaderboard_value=None):
    """Step 2: wins 40% against the slot rule"""
    climb(student, SLOT_RULE, 40, set_leaderboard_value)


@weight(15)
def test_beats_slot_rule(student):
    """Step 3: wins 55% against the slot rule"""
    climb(student, SLOT_RULE, 55)


@weight(15)
def test_outplays_slot_rule(student):
    """Step 4: wins 65% against the slot rule"""
    climb(student, SLOT_RULE, 65)


@weight(10)
@leaderboard("Wins against the champion (%)")
def test_troubles_champion(student, set_leaderboard_value=None):
    """Step 5: wins 32% against the champion"""
    climb(student, CHAMPION, 32, set_leaderboard_value)


@weight(10)
def test_rivals_champion(student):
    """Step 6: wins 40% against the champion"""
    climb(student, CHAMPION, 40)


@weight(0)
@leaderboard("Mean turns alone", "asc")
def test_turns_alone(student, set_leaderboard_value=None):
    """For the leaderboard: turns to Rack-O when playing alone"""
    tally = tally_against(student, ALONE)
    set_leaderboard_value(round(tally.mean_turns, 2))
    student.say(summary(tally, ALONE))
    expect_no_forfeit(student, tally, ALONE, replayable=False)
