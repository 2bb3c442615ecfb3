"""Legal answers in set positions. These run on Gradescope and in the handout."""

import pytest
from gradescope_utils.autograder_utils.decorators import weight

from autograder.api import Failure, Forfeit, StudentSeat

from .game import ask_to_replace, ask_to_take
from .ladder import YOURS

# (rack, discard pile, the card that a draw would bring)
POSITIONS = [
    ([31, 12, 55, 20, 47, 18, 39, 60, 25, 44], [33], 15),
    ([3, 9, 15, 21, 27, 33, 39, 45, 51, 2], [17, 58], 28),
    ([3, 9, 15, 21, 27, 33, 39, 45, 51, 2], [58, 16], 28),
    ([59, 10, 16, 22, 28, 34, 40, 46, 52, 58], [1, 35], 47),
    ([60, 54, 48, 42, 36, 30, 24, 18, 12, 6], [20, 40, 1], 59),
    ([2, 3, 4, 5, 6, 7, 8, 9, 10, 1], [60], 11),
    ([52, 51, 53, 54, 55, 56, 57, 58, 59, 60], list(range(2, 41)), 1),
]


@pytest.fixture
def seat(student):
    return StudentSeat(YOURS, student)


def expect_legal(seat, turn):
    """Call `turn` in each position, and fail at the first forfeit."""
    for rack, discard, drawn in POSITIONS:
        seat.student.check_budget()
        seat.begin(seed=0)
        try:
            turn(rack, discard, drawn)
        except Forfeit as forfeit:
            raise Failure(forfeit.message, forfeit.mistake) from None


@weight(5)
def test_take_discard(seat):
    """take_discard answers True or False"""
    expect_legal(seat, lambda rack, discard, _: ask_to_take(seat, discard[-1], rack, discard))


@weight(5)
def test_choose_card_to_replace(seat):
    """choose_card_to_replace gives a legal answer after take_discard"""

    def turn(rack, discard, drawn):
        if ask_to_take(seat, discard[-1], rack, discard):
            ask_to_replace(seat, discard[-1], rack, discard[:-1], taken=True)
        else:
            ask_to_replace(seat, drawn, rack, discard, taken=False)

    expect_legal(seat, turn)
