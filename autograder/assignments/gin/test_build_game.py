"""Question 3. A Game checks its own parts, so these tests only have to play it."""

import gin
import my_gin
from gradescope_utils.autograder_utils.decorators import number, weight

from autograder.api import Failure

PARTS = ("scorecard", "deck", "ruleset", "player1", "player2")


def new_game():
    """Call build_game, and check that it returns a Game."""
    game = my_gin.build_game()
    assert game is not None, "End with `return` and the Game."
    if not isinstance(game, gin.Game):
        kind = "class" if isinstance(game, type) else type(game).__name__
        message = f"build_game() returned a {kind}, not one of gin.py's Games."
        if kind == "Win":
            message += " That is what .play() gives back. Return the Game itself."
        raise Failure(message, "No Game returned")
    return game


@number("3.1")
@weight(4)
def test_returns_a_new_game():
    """Question 3: build_game returns a Game that hasn't been played"""
    assert new_game().scorecard.wins == [], "Return the Game without calling .play()."


@number("3.2")
@weight(8)
def test_can_be_played_twice():
    """Question 3: playing the game twice puts two hands on its scorecard"""
    game = new_game()
    # A fault in MyStrategy belongs to question 5.
    game.player1.strategy = game.player2.strategy = gin.Strategy()
    before = len(game.scorecard.wins)
    game.play()
    game.play()
    assert len(game.scorecard.wins) == before + 2, "Each .play() should add one hand."


@number("3.3")
@weight(3)
def test_games_are_separate():
    """Question 3: each call of build_game starts afresh"""
    first, second = new_game(), new_game()
    shared = [part for part in PARTS if getattr(first, part) is getattr(second, part)]
    if shared:
        raise Failure(
            f"Two calls of build_game() gave games with the very same {' and '.join(shared)}. "
            "Make all the objects inside build_game, so that each call has its own.",
            "Games share objects",
        )
