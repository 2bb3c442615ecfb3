"""Question 3. A Game checks its own parts, so these tests only have to play it."""

from gradescope_utils.autograder_utils.decorators import number, weight

from autograder.api import Failure

from .answers import try_out


def lines_on_scorecard(student, plays):
    seen = try_out(student, "build_game", plays, what="build_game()")
    if "instead" in seen:
        why = "It should end with `return` and the Game itself, not what .play() gives back."
        message = f"build_game() returned {seen['instead']}, not one of gin.py's Games.\n{why}"
        raise Failure(message, "No Game returned")
    return seen["lines"]


@number("3.1")
@weight(4)
def test_returns_a_new_game(student):
    """Question 3: build_game returns a Game that hasn't been played"""
    if lines_on_scorecard(student, plays=0) != [0]:
        message = "The scorecard already has a hand on it. Return the Game without calling .play()."
        raise Failure(message, "Game already played")


@number("3.2")
@weight(8)
def test_can_be_played_twice(student):
    """Question 3: playing the game twice puts two hands on its scorecard"""
    before, *after = lines_on_scorecard(student, plays=2)
    if after != [before + 1, before + 2]:
        counts = f"went from {before} hands to {after[0]} and then {after[1]}"
        message = f"Each .play() should add one hand, but the scorecard {counts}."
        raise Failure(message, "Hands not scored")


@number("3.3")
@weight(3)
def test_games_are_separate(student):
    """Question 3: each call of build_game starts afresh"""
    first, second = lines_on_scorecard(student, plays=1), lines_on_scorecard(student, plays=0)
    if second[0] != first[0]:
        raise Failure(
            "A hand played in one game showed on the scorecard of the next. Make all the objects "
            "inside build_game, so that each call has its own.",
            "Games share a scorecard",
        )
