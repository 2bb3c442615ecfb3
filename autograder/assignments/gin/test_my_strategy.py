"""Question 5, on practice hands that a student can replay."""

import random

from gradescope_utils.autograder_utils.decorators import number, weight

from autograder.api import Failure, Forfeit

from .game import Table
from .hands import failure_for, is_a_real_change, opponent, practice_hands
from .seats import DRIVER, LastingSeat

HANDS, WILD_HANDS, CHANGED_HANDS = 100, 20, 5
# (hand, discard pile, top of the deck) for turns that chance seldom brings
POSITIONS = {
    "the discard pile is empty": ("AS 3D 5C 7H 9S JD KC 2H 4S 8D", "", "QH"),
    "no two cards go together": ("AS 2D 3C 4H 5S 6D 7C 8H 9S 10D", "QH", "JC"),
    "every card has a partner": ("2S 2D 5C 5H 8S 8D JC JH KS KD", "QS", "3S"),
    "all eleven cards meld": ("2S 3S 4S 7C 7D 7H 9D 10D JD QD", "KD", "5S"),
    "the discard is the only deadwood": ("2S 3S 4S 7C 7D 7H 9D 10D JD QD", "AC", "KH"),
    "the discard is the highest deadwood": ("AS 2S 3S 4C 4D 4H 2D 3H 9C KC", "KH", "6D"),
}


def expect_own_methods(student):
    """Check that MyStrategy has a choice of its own. To inherit all three is no answer."""
    seat = LastingSeat(student)
    try:
        seat.begin(seed=0)
        Table([seat, opponent("hand")], random.Random(0), None)
        own = seat.ask("own_methods", driver=DRIVER)
    except Forfeit as forfeit:
        raise failure_for(forfeit) from None
    if not own:
        raise Failure(
            "MyStrategy has no draw, discard or should_end_game of its own, so it is just the "
            "default. Write at least one, spelt exactly so and indented inside the class.",
            "Same as the default",
        )


def legal_hands(student, series, count):
    """Return the student's choices in each hand of a series. Fail at the first forfeit."""
    student.once(expect_own_methods)
    hands = []
    for ending, choices in practice_hands(student, series, count):
        hands.append(choices)
        if ending.forfeit:
            raise failure_for(ending.forfeit, f"{series}-{len(hands)}")
    return hands


def expect_legal_practice(student):
    """Check that MyStrategy forfeits no hand of either practice series."""
    student.once(legal_hands, "hand", HANDS)
    student.once(legal_hands, "wild", WILD_HANDS)


@number("5.2")
@weight(6)
def test_legal_in_play(student):
    """Question 5: MyStrategy keeps to the rules in the practice hands"""
    expect_legal_practice(student)


@number("5.3")
@weight(3)
def test_legal_in_rare_positions(student):
    """Question 5: MyStrategy keeps to the rules in rare positions"""
    student.once(legal_hands, "hand", HANDS)
    seat = LastingSeat(student)
    for situation, position in POSITIONS.items():
        try:
            seat.begin(seed=0)
            Table([seat, opponent("hand")], random.Random(0), None).first_turn(*position)
        except Forfeit as forfeit:
            raise failure_for(forfeit, preface=f"In a turn where {situation}:\n") from None


@number("5.4")
@weight(15)
def test_really_different(student):
    """Question 5: MyStrategy really differs from the default"""
    hands = student.once(legal_hands, "hand", HANDS)
    changed = sum(any(map(is_a_real_change, choices)) for choices in hands)
    if changed < CHANGED_HANDS:  # its idea may need an opponent who takes discards
        hands = hands + student.once(legal_hands, "wild", WILD_HANDS)
        changed = sum(any(map(is_a_real_change, choices)) for choices in hands)
    if changed < CHANGED_HANDS:
        raise Failure(
            f"MyStrategy made a choice of its own in {changed} of {len(hands)} practice hands, "
            f"and it needs to in at least {CHANGED_HANDS}.\nThese count: taking from the discard "
            "pile, discarding something other than the highest deadwood, and playing on when it "
            "could knock. Choosing among deadwood cards of equal value doesn't.",
            "Same as the default",
            case="hand-1",
        )
