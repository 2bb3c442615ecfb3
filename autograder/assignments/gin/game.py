"""The Gin Rummy referee, for match play. One game here is one hand, played by gin.py's rules."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Final

from autograder.api import Forfeit, GameResult, Seat, Step

from .provided import gin
from .seats import SeatStrategy

RANK_BY: Final = "points"
FORFEIT_POINTS = 125  # more than any hand can cost, so that a forfeit never pays
MAX_TURNS = gin.MAX_TURNS // 2


class Table(gin.Game):
    """Plays one hand, and tells a watcher of each turn. The tallies keep the score."""

    def __init__(
        self, seats: Sequence[Seat], chance: random.Random, watch: Callable[[Step], None] | None
    ) -> None:
        self.seats = {gin.Player(seat.name, SeatStrategy(seat)): seat for seat in seats}
        self.player1, self.player2 = self.seats
        self.deck = gin.Deck(chance)
        self.ruleset = gin.Ruleset(chance)
        self.watch = watch
        self.turns = 0
        self.deals = 0

    def play_out(self) -> GameResult:
        """Play the hand, and return its result."""
        with self._refereed():
            win = self._play_hand()
        if win is None:
            self._show(f"After {self.deals} void deals, nobody scores.")
            return GameResult(None, 0, self.turns)
        return GameResult(self.seats[win.winner], win.points, self.turns)

    def first_turn(self, hand: str, pile: str, top_of_deck: str) -> None:
        """Have the first seat take one turn from a set position."""
        self.player1.hand = gin.parse_cards(hand)
        self.discard_pile = gin.parse_cards(pile)
        top = gin.parse_cards(top_of_deck)
        rest = gin.without(gin.ALL_CARDS, self.player1.hand + self.discard_pile + top)
        self.deck.cards = [*rest[gin.HAND_SIZE :], *top]
        self._seen_taking = {player: [] for player in self.seats}
        with self._refereed():
            self._take_turn(self.player1, turn=1)

    @contextmanager
    def _refereed(self) -> Iterator[None]:
        """Turn an illegal choice into a forfeit."""
        try:
            yield
        except gin.IllegalChoice as choice:
            raise Forfeit(self.seats[choice.player], str(choice), "Illegal choice") from None

    def _play_deal(self) -> gin.Win | None:
        self.deals += 1
        if self.deals == 1:
            self._show("The cards are dealt.")
        else:
            self._show("The hand is void, and dealt again.")
        return super()._play_deal()

    def _take_turn(self, player: gin.Player, turn: int) -> bool:
        self.turns = turn
        if not self.watch:
            return super()._take_turn(player, turn)
        pile_before = list(self.discard_pile)
        deck_before = list(self.deck.cards)
        ends = super()._take_turn(player, turn)
        if len(self.deck) < len(deck_before):
            card = deck_before[-1]
            got = f"draws {card}"
        else:
            card = pile_before[-1]
            got = f"takes the discard {card}"
        self._show(f"Turn {turn}: {player.name} {got} and discards {self.discard_pile[-1]}.", card)
        if ends:
            self._show(self._outcome_in_words(player, self._opponent_of(player)))
        return ends

    def _outcome_in_words(self, knocker: gin.Player, defender: gin.Player) -> str:
        result = gin.score_hand(knocker.hand, defender.hand)
        knocks = f"{knocker.name} knocks with {gin.min_deadwood(knocker.hand)} deadwood"
        return {
            "gin": f"{knocker.name} has gin, and scores {result.points}.",
            "knock": f"{knocks}, and scores {result.points}.",
            "undercut": f"{knocks}, but {defender.name} undercuts and scores {result.points}.",
        }[result.kind]

    def _show(self, text: str, moved: gin.Card | None = None) -> None:
        """Tell the watcher, if there is one, with both hands as they stand."""
        if self.watch:
            players = sorted(self.seats, key=attrgetter("name"))
            rows = {player.name: melds_first(player.hand) for player in players}
            rows["Top discard"] = [str(card) for card in self.discard_pile[-1:]]
            self.watch(Step(text, rows, str(moved or "")))


def melds_first(hand: list[gin.Card]) -> list[str]:
    """Return a hand as text, with its melds before its deadwood."""
    melds, deadwood, _ = gin.best_arrangement(hand)
    groups = [*melds, sorted(deadwood, key=attrgetter("rank"))]
    return [str(card) for group in groups for card in group]


def play(
    seats: Sequence[Seat], chance: random.Random, watch: Callable[[Step], None] | None
) -> GameResult:
    """Play one hand. `chance` decides the deal and which place starts."""
    return Table(seats, chance, watch).play_out()
