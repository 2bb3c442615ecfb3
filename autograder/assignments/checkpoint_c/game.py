"""The Rack-O referee. It moves every card itself; a strategy only answers two questions."""

import random
from collections.abc import Callable, Sequence
from typing import Any, Final

from autograder.api import Forfeit, GameResult, Seat, Step, shown

RANK_BY: Final = "wins"
FORFEIT_POINTS = 1
MAX_TURNS = 200
CARDS = 60
RACK_SIZE = 10
REFILLED = "The deck is empty. The discards are shuffled into a new one."


class Table:
    """The cards of one game, shuffled and dealt."""

    def __init__(self, seats: Sequence[Seat], chance: random.Random) -> None:
        self.chance = chance
        self.deck = list(range(1, CARDS + 1))
        chance.shuffle(self.deck)
        self.racks: dict[Seat, list[int]] = {seat: [] for seat in seats}
        for _ in range(RACK_SIZE):
            for seat in reversed(seats):
                self.racks[seat].append(self.deck.pop())
        self.discard = [self.deck.pop()]

    def refill(self) -> None:
        """Shuffle the discards into a new deck, and turn one up."""
        self.deck = sorted(self.discard)
        self.discard = []
        self.chance.shuffle(self.deck)
        self.discard.append(self.deck.pop())

    def turn(self, seat: Seat) -> tuple[bool, int, int | None]:
        """Play a turn. Return whether it took the discard, the card got and the card given up."""
        rack = self.racks[seat]
        taken = ask_to_take(seat, self.discard[-1], rack, self.discard)
        card = self.discard.pop() if taken else self.deck.pop()
        old = ask_to_replace(seat, card, rack, self.discard, taken)
        if old is None:
            self.discard.append(card)
        else:
            rack[rack.index(old)] = card
            self.discard.append(old)
        return taken, card, old

    def step(self, text: str, moved: int | None = None) -> Step:
        """Return the table as it stands, for whoever watches the game."""
        rows = {}
        for seat in sorted(self.racks, key=lambda seat: seat.name):
            rows[seat.name] = [str(card) for card in self.racks[seat]]
        rows["Top discard"] = [str(card) for card in self.discard[-1:]]
        return Step(text, rows, str(moved))


def play(
    seats: Sequence[Seat], chance: random.Random, watch: Callable[[Step], None] | None
) -> GameResult:
    """Play one game. One seat plays alone, and of two the first moves first."""
    table = Table(seats, chance)
    if watch:
        watch(table.step(f"The cards are dealt. First to move: {seats[0].name}."))
    for seat, rack in table.racks.items():
        if rack == sorted(rack):
            return GameResult(seat)
    for turn in range(1, MAX_TURNS + 1):
        for seat, rack in table.racks.items():
            if not table.deck:
                table.refill()
                if watch:
                    watch(table.step(REFILLED))
            taken, card, old = table.turn(seat)
            if watch:
                got = f"takes the discard {card}" if taken else f"draws {card}"
                then = "discards it" if old is None else f"gives up {old}"
                watch(table.step(f"Turn {turn}: {seat.name} {got} and {then}.", card))
            if rack == sorted(rack):
                return GameResult(seat, turns=turn)
    return GameResult(None, turns=MAX_TURNS)


def ask_to_take(seat: Seat, card: int, rack: list[int], discard: list[int]) -> bool:
    """Ask whether the seat takes the top discard. An illegal answer forfeits."""
    answer = seat.ask("take_discard", card, rack, discard)
    if type(answer) is not bool:
        rule = "It must return True or False."
        raise illegal(seat, "take_discard", (card, rack, discard), answer, rule)
    return answer


def ask_to_replace(
    seat: Seat, card: int, rack: list[int], discard: list[int], taken: bool
) -> int | None:
    """Ask which card the seat gives up, if any. An illegal answer forfeits."""
    answer = seat.ask("choose_card_to_replace", card, rack, discard)
    if (type(answer) is int and answer in rack) or (answer is None and not taken):
        return answer
    rule = "It must return one of the cards in the rack (the card, not its position), or None."
    if type(answer) is int and answer == card:
        rule = (
            "That is the card in your hand. To discard it, return None. If you try swaps out on "
            "the rack, use a copy: `trial = rack` gives the same list a second name."
        )
    if answer is None:
        rule = f"take_discard had just taken the {card}, and a taken card must go in the rack."
    raise illegal(seat, "choose_card_to_replace", (card, rack, discard), answer, rule)


def illegal(seat: Seat, function: str, args: tuple[Any, ...], answer: Any, rule: str) -> Forfeit:
    """Return the forfeit for an answer that breaks `rule`."""
    call = f"{function}({', '.join(map(shown, args))})"
    return Forfeit(seat, f"{call} returned {shown(answer)}.\n{rule}", "Illegal answer")
