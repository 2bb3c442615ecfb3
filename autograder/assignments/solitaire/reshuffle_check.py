"""Tell a true reshuffle from a false one by the cards that come up.

After a true one, each of the 30 cards outside the rack is the next face-up card 1 time in 30.
So the referee waits for certain things to happen, and gives up on one only when a correct program
would have had less than one chance in 10**12 of keeping it waiting so long.
"""

from collections import Counter
from math import comb

from .findings import CARDS, SLOTS, UNSEEN, Fault, Route, Rule
from .table import Table

UNLUCKY = 1e-12
OUTSIDE = 30  # cards that are not in the rack
SAMPLE = 50
TOO_OFTEN = 17  # 17 or more of 50, at 1 in 30 each, is below UNLUCKY too
# A first turn discards two cards. This is the chance that the second turn shows neither.
NEITHER = (OUTSIDE - 2) / OUTSIDE * (OUTSIDE - 3) / (OUTSIDE - 1)
SETTLING_TURNS = 120  # cards that leak away have this long to do so before all are awaited

EVEN_TURN: Route = (Rule.RESHUFFLE, "even")
ROUTES: dict[Route, str] = {
    (Rule.TAKE, "replaced"): "the card that the face-up card replaced",
    (Rule.SWAP, "replaced"): "the card that a drawn card replaced",
    (Rule.SWAP, "face-up"): "the face-up card left over after a draw and a swap",
    (Rule.DISCARD, "drawn"): "the card that was drawn and discarded",
    (Rule.DISCARD, "face-up"): "the face-up card left over after a draw and a discard",
    EVEN_TURN: "a card discarded in turn 2, 4, 6 and so on",
}
HOW = (
    "After every turn, put the whole discard pile back in the deck, then shuffle the whole deck, "
    "and only then turn up a card."
)


def is_too_often(times: int, games: int) -> bool:
    """Return whether shuffled games could hardly put one card in one place so many times."""
    return bool(comb(games, times) / len(CARDS) ** (times - 1) < UNLUCKY)


class ReshuffleCheck:
    """Follows the long game, waiting for each card and each kind of discard to come up.

    `routes` and `cards` hold those still awaited, each with the chance that it would be this late.
    """

    def __init__(self, table: Table) -> None:
        self.table = table  # a new game may take over, if this one breaks off
        kinds = [*table.findings.moves, Rule.RESHUFFLE]
        self.routes = {route: 1.0 for route in ROUTES if route[0] in kinds}
        self.cards = dict.fromkeys(CARDS, 1.0)
        self.tries: Counter[Route] = Counter()
        self.hits: Counter[Route] = Counter()

    @property
    def awaited(self) -> list[Rule]:
        """The moves that are still worth making."""
        moves = self.table.findings.moves
        if Rule.RESHUFFLE in self.table.findings.failed:
            return []
        if self._absent() or EVEN_TURN in self.routes:
            return moves
        return [move for move in moves if any(route[0] is move for route in self.routes)]

    def after_turn(self) -> None:
        """Take in the new face-up card, and record a fault if something is overdue."""
        table = self.table
        if table.face_up is None:
            table.findings.blocked.setdefault(Rule.RESHUFFLE, table.findings.slips[UNSEEN])
            return
        for route, card in table.pile.items():
            self._count(route, card == table.face_up, 1)
        if table.turns % 2 == 0:
            self._count(EVEN_TURN, table.face_up in table.pile.values(), len(table.pile))
        if table.turns > SETTLING_TURNS:
            self.cards.pop(table.face_up, None)
            self.cards.pop(table.held, None)
            for card in self._absent():
                self.cards[card] *= 1 - 1 / OUTSIDE
                if self.cards[card] < UNLUCKY:
                    self._report_missing(card)

    def _absent(self) -> list[int]:
        """Return the cards that have yet to come up."""
        absent = sorted(set(self.cards) - set(self.table.rack))
        out_of_sight = len(SLOTS) - len(self.table.slots)  # in a rack that is shown short
        if len(absent) <= out_of_sight:
            return []
        return absent

    def _count(self, route: Route, back: bool, cards: int) -> None:
        """Count a turn that discarded so many `cards` by this route, and whether one came back."""
        self.tries[route] += 1
        if back:
            self.hits[route] += 1
        if route != EVEN_TURN and self.tries[route] <= SAMPLE and self.hits[route] >= TOO_OFTEN:
            self._report(route)
        if back:
            self.routes.pop(route, None)
        elif route in self.routes:
            self.routes[route] *= 1 - cards / OUTSIDE
            if self.routes[route] < UNLUCKY:
                self._report(route)

    def _report(self, route: Route) -> None:
        how_often = f"{self.hits[route]} times out of {self.tries[route]}"
        fact = f"{ROUTES[route].capitalize()} was the next face-up card {how_often}."
        fair = "With a true shuffle, a discarded card comes straight back about 1 time in 30."
        message = f"{fact} {fair}\n{HOW}"
        self.table.blame.record(Fault(Rule.RESHUFFLE, "Discards not shuffled in", message))

    def _report_missing(self, card: int) -> None:
        del self.cards[card]
        table = self.table
        if card in table.findings.cards:
            message = f"The {card} has gone missing: it has not come up for hundreds of turns."
            table.blame.record(Fault(Rule.RESHUFFLE, "Card lost", f"{message}\n{HOW}"))
        else:
            where = f"in any game or in {table.turns} turns of this one"
            message = f"The {card} never came up, {where}. The cards are 1 to 40."
            table.blame.record(Fault(Rule.RANGE, "Card left out", message))
