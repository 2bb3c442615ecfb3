"""My answers for the Gin Rummy project. The questions are in README.md."""

import argparse
import random

import gin  # noqa: F401 (for helpers such as gin.best_arrangement)
from gin import Card, Deck, Game, Player, Ruleset, Scorecard, Strategy, View  # noqa: F401

# Question 1. Does Player use "composition" or "inheritance"? How can you tell?
# BEGIN SOLUTION
# TEMPLATE: QUESTION_1_CHOICE = ""
# TEMPLATE: QUESTION_1_REASON = ""
QUESTION_1_CHOICE = "composition"
QUESTION_1_REASON = (
    "Player has no parent class of its own. It keeps a Strategy in an attribute, so the same "
    "player can be given another way to play without a new kind of Player."
)
# END SOLUTION

# Question 2. Three "has a" pairs. Each line is (owner, part, sentence), like this one,
# which doesn't count: ("Game", "Deck", "A game has a deck to draw cards from.")
# BEGIN SOLUTION
# TEMPLATE: QUESTION_2_PAIRS = [
# TEMPLATE:     ("", "", ""),
# TEMPLATE:     ("", "", ""),
# TEMPLATE:     ("", "", ""),
# TEMPLATE: ]
QUESTION_2_PAIRS = [
    ("Player", "Strategy", "A player has a strategy, which makes the three choices."),
    ("Game", "Scorecard", "A game has a scorecard, on which it writes each win."),
    ("Deck", "Card", "A deck has cards, and hands them out from the top."),
]
# END SOLUTION


def build_game() -> Game:
    """Question 3. Return a Game that is ready to play, with two players of your choice."""
    # BEGIN SOLUTION
    north = Player("North", Strategy())
    south = Player("South", Strategy())
    return Game(Scorecard(north, south), Deck(), Ruleset(), north, south)
    # END SOLUTION


def play_match(player1: Player, player2: Player, set_points: int = 3) -> dict[str, int]:
    """Question 4. Play sets to 100 until a player has won set_points of them.

    Print the scorecard after each set, and the final score. Return each name's set points.
    """
    # BEGIN SOLUTION
    scorecard = Scorecard(player1, player2)
    game = Game(scorecard, Deck(), Ruleset(), player1, player2)
    sets_won = dict.fromkeys(scorecard.totals(), 0)
    while max(sets_won.values()) < set_points:
        winner = play_set(game)
        sets_won[winner] += 1
        print(f"Set {sum(sets_won.values())} goes to {winner}")
        print(scorecard)
        print()
        scorecard.reset()
    print("Final score, in set points")
    for name, points in sets_won.items():
        print(f"{name}: {points}")
    return sets_won
    # END SOLUTION


# BEGIN SOLUTION
def play_set(game: Game) -> str:
    """Play hands until someone has 100 points, and return that name."""
    while True:
        game.play()
        for name, points in game.scorecard.totals().items():
            if points >= 100:
                return name


# END SOLUTION
# Question 5. What does your strategy do that the default doesn't?
# BEGIN SOLUTION
# TEMPLATE: QUESTION_5_CHANGES = ""
QUESTION_5_CHANGES = (
    "It takes a discard that melds. It chooses its own discard by looking one draw ahead, over "
    "the cards that it hasn't seen. It ends only on gin, and often undercuts an early knock."
)
# END SOLUTION


class MyStrategy(Strategy):
    """Question 5. To keep one of the default's choices, delete that whole method."""

    def draw(self, view: View) -> str:
        """Return "deck" or "discard"."""
        # BEGIN SOLUTION
        top = view.top_discard
        if top is not None and top not in deadwood_of((*view.hand, top)):
            return "discard"
        return "deck"
        # END SOLUTION

    def discard(self, view: View) -> Card:
        """Return a card from view.hand."""
        # BEGIN SOLUTION
        choices = [card for card in deadwood_of(view.hand) if view.may_discard(card)]
        if not choices:
            return super().discard(view)
        unseen = unseen_cards(view)
        return min(choices, key=lambda card: outlook(gin.without(view.hand, [card]), unseen))
        # END SOLUTION

    def should_end_game(self, view: View) -> bool:
        """Return True to end the hand, or False to play on."""
        # BEGIN SOLUTION
        return gin.min_deadwood(view.hand) == 0
        # END SOLUTION


# BEGIN SOLUTION
def deadwood_of(hand: tuple[Card, ...]) -> tuple[Card, ...]:
    """The cards that are left out of the best melds."""
    return gin.best_arrangement(hand).deadwood


def unseen_cards(view: View) -> list[Card]:
    """The cards that could still be in the deck."""
    seen = {*view.hand, *view.discard_pile, *view.opponent_took}
    return [card for card in gin.ALL_CARDS if card not in seen]


def burden(deadwood: list[int]) -> int:
    """How much unmelded cards of these values hold back someone who plays for gin."""
    points = sum(deadwood)
    cost = points + 15 * len(deadwood)  # even an ace is in the way of gin
    if points <= 7:
        return cost - 10  # low enough to undercut most knocks
    return cost


def deadwood_values(hand: tuple[Card, ...]) -> list[int]:
    """The values of the unmelded cards, lowest first."""
    return sorted([card.value for card in deadwood_of(hand)])


def melding_cards(hand: tuple[Card, ...], unseen: list[Card]) -> list[Card]:
    """The unseen cards that would make a set or a run with two cards of the hand."""
    ranks = [card.rank for card in hand]
    codes = {card.code for card in hand}
    ends = {code + step for code in codes if code + 1 in codes for step in (-1, 2)}
    gaps = {code + 1 for code in codes if code + 2 in codes}
    in_runs = ends | gaps
    return [card for card in unseen if ranks.count(card.rank) >= 2 or card.code in in_runs]


def outlook(hand: tuple[Card, ...], unseen: list[Card]) -> float:
    """The burden that the hand can expect to carry after one more turn. Lower is better."""
    values = deadwood_values(hand)
    if not values:
        return float("-inf")  # gin
    now = burden(values)
    relief = 0.0
    for card in unseen:  # any card can take the place of a higher one
        if card.value < values[-1]:
            relief += (values[-1] - card.value) / 2
    for card in melding_cards(hand, unseen):
        after_discard = deadwood_values((*hand, card))[:-1]
        # Opponents keep low cards and throw high ones, so a high card is likelier to reach us.
        relief += (now - burden(after_discard)) * (card.rank + 4) / 6
    return now - relief / max(len(unseen), 1)


# END SOLUTION
def main() -> None:
    """Play a sample match. With --seed, it is the same match every time."""
    parser = argparse.ArgumentParser(description="Play MyStrategy against the default strategy.")
    parser.add_argument("--seed", type=int, help="any whole number, to repeat a match")
    random.seed(parser.parse_args().seed)
    play_match(Player("Mine", MyStrategy()), Player("Default", Strategy()))


if __name__ == "__main__":
    main()
