"""My answers for the Gin Rummy project. The questions are in README.md."""

import argparse
import random

import gin  # noqa: F401 (for helpers such as gin.best_arrangement)
from gin import Card, Deck, Game, Player, Ruleset, Scorecard, Strategy, View  # noqa: F401

# Question 1. Does Player use "composition" or "inheritance"? How can you tell?
QUESTION_1_CHOICE = ""
QUESTION_1_REASON = ""

# Question 2. Three "has a" pairs. Each line is (owner, part, sentence), like this one,
# which doesn't count: ("Game", "Deck", "A game has a deck to draw cards from.")
QUESTION_2_PAIRS = [
    ("", "", ""),
    ("", "", ""),
    ("", "", ""),
]


def build_game() -> Game:
    """Question 3. Return a Game that is ready to play, with two players of your choice."""
    raise NotImplementedError("Write build_game, then delete this line.")


def play_match(player1: Player, player2: Player, set_points: int = 3) -> dict[str, int]:
    """Question 4. Play sets to 100 until a player has won set_points of them.

    Print the scorecard after each set, and the final score. Return each name's set points.
    """
    raise NotImplementedError("Write play_match, then delete this line.")


# Question 5. What does your strategy do that the default doesn't?
QUESTION_5_CHANGES = ""


class MyStrategy(Strategy):
    """Question 5. To keep one of the default's choices, delete that whole method."""

    def draw(self, view: View) -> str:
        """Return "deck" or "discard"."""
        raise NotImplementedError("Write draw, then delete this line.")

    def discard(self, view: View) -> Card:
        """Return a card from view.hand."""
        raise NotImplementedError("Write discard, then delete this line.")

    def should_end_game(self, view: View) -> bool:
        """Return True to end the hand, or False to play on."""
        raise NotImplementedError("Write should_end_game, then delete this line.")


def main() -> None:
    """Play a sample match. With --seed, it is the same match every time."""
    parser = argparse.ArgumentParser(description="Play MyStrategy against the default strategy.")
    parser.add_argument("--seed", type=int, help="any whole number, to repeat a match")
    random.seed(parser.parse_args().seed)
    play_match(Player("Mine", MyStrategy()), Player("Default", Strategy()))


if __name__ == "__main__":
    main()
