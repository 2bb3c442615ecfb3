"""Win rates on the practice deals. Only the handout's check.py runs these, and for no points."""

from gradescope_utils.autograder_utils.decorators import weight

from autograder.api import StudentSeat

from .ladder import (
    ALONE,
    CASE_NAMES,
    PRACTICE,
    RANDOM,
    SLOT_RULE,
    YOURS,
    expect_no_forfeit,
    match,
    summary,
)

SAFE_SECONDS = 0.05


def practise(student, opponent, count):
    """Play the practice deals against an opponent, and say how it went."""
    seat = StudentSeat(YOURS, student)
    tally = match(seat, opponent, PRACTICE, count)
    expect_no_forfeit(student, tally, opponent, replayable=True)
    student.say(summary(tally, opponent))
    if tally.lost_game:
        student.say(f"To watch a loss: python check.py {CASE_NAMES[opponent]}-{tally.lost_game}")
    if seat.cpu_used / tally.games > SAFE_SECONDS:
        student.note("Your strategy needs over a twentieth of a second per game. Make it faster.")


@weight(0)
def test_random(student):
    """Practice against random play"""
    practise(student, RANDOM, 10)


@weight(0)
def test_slot_rule(student):
    """Practice against the slot rule"""
    practise(student, SLOT_RULE, 100)


@weight(0)
def test_alone(student):
    """Practice alone"""
    practise(student, ALONE, 40)
