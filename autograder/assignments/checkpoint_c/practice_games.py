"""Win rates on the practice deals. Only the handout's check.py runs these, and for no points."""

from gradescope_utils.autograder_utils.decorators import weight

from .ladder import ALONE, PRACTICE, RANDOM, SLOT_RULE, expect_no_forfeit, match, summary


def practise(student, opponent, count):
    tally = match(student, opponent, PRACTICE, count)
    expect_no_forfeit(student, tally, opponent, replayable=True)
    student.say(summary(tally, opponent))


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
