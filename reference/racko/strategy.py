"""Your Rack-O strategy for the class competition.

The cards are 1 to 60 and a rack holds 10. The first player whose rack ascends wins.
You make the decisions and the referee moves the cards. Every list you get is a copy,
and the top of a pile is its last item.
"""

# BEGIN SOLUTION
# The champion's idea: keep as many good ways of winning open as possible.
#
# A plan is one way to finish: keep some cards that already ascend, and fill the other slots
# with cards that fit between them. Keeping the 20 and the 25 of [..., 20, 57, 3, 25, ...]
# leaves two slots to fill from 21, 22, 23 and 24, which can be done in 6 ways, or in 3 if the
# 22 is buried in the discard pile. A rack's promise adds up all its plans, and those that keep
# more cards count for much more. Then:
#
# 1. Take the discard if it leaves more promise than the average draw would.
# 2. Make the swap that leaves the most promise.
# 3. In a close call, throw a card near one thrown before. The opponent either passed that one
#    up or filled a slot with it, so is unlikely to need its neighbor.
#
# There are billions of plans, but they needn't be listed. The plans that keep a card are any
# way to fill the slots before it joined to any way to fill those after it, so two totals
# multiply. Each total is built from the totals of the cards nearer that end of the rack.
from math import comb

CARDS = 60
SLOTS = 10
KEEP_WEIGHT = 36  # A plan counts this many times more for each card that it keeps.
ROOM_POWER = 1.3  # Above 1, so that a roomy gap is worth a little more than its count of ways.
SAFE_BONUS = 0.2  # The share of promise worth giving up for the safest throw.
SAFE_REACH = 5  # A card this far from every earlier throw gets no bonus.

# GAP_WORTH[slots][cards] is the worth of a gap of that many slots, with that many cards to fit it.
GAP_WORTH: list[list[float]] = [
    [comb(cards, slots) ** ROOM_POWER for cards in range(CARDS + 1)] for slots in range(SLOTS + 1)
]

thrown: set[int] = set()  # The cards we have discarded in this game.


class Plans:
    """All the ways to finish one rack without using a buried card."""

    def __init__(self, rack: list[int], buried: list[int]) -> None:
        # Two imaginary cards stand at the ends, so the real slots are 1 to 10.
        self.cards = [0, *rack, CARDS + 1]
        # live[n] counts the unburied cards from 1 to n. Ours count too: a swap can free them.
        self.live = [0]
        for card in range(1, CARDS + 1):
            self.live.append(self.live[-1] + (card not in buried))
        # The worth of keeping each slot's card, with all that can stand to its left or right.
        self.left = [1.0] * (SLOTS + 2)
        self.right = [1.0] * (SLOTS + 2)
        for slot in range(1, SLOTS + 1):
            self.left[slot] = KEEP_WEIGHT * self.before(self.cards[slot], slot)
        for slot in range(SLOTS, 0, -1):
            self.right[slot] = KEEP_WEIGHT * self.after(self.cards[slot], slot)
        self.promise = self.before(CARDS + 1, SLOTS + 1)

    def before(self, card: int, slot: int) -> float:
        """Add up the ways to fill the slots before `slot`, if `card` stands there."""
        total = 0.0
        for kept in range(slot):  # The nearest slot whose card stays.
            if self.cards[kept] < card:
                room = self.live[card - 1] - self.live[self.cards[kept]]
                total += self.left[kept] * GAP_WORTH[slot - kept - 1][room]
        return total

    def after(self, card: int, slot: int) -> float:
        """Add up the ways to fill the slots after `slot`, if `card` stands there."""
        total = 0.0
        for kept in range(slot + 1, SLOTS + 2):
            if self.cards[kept] > card:
                room = self.live[self.cards[kept] - 1] - self.live[card]
                total += self.right[kept] * GAP_WORTH[kept - slot - 1][room]
        return total

    def swaps(self, card: int) -> dict[int, float]:
        """For each card of the rack, give the promise left by putting `card` in its place."""
        promises = {}
        for slot in range(1, SLOTS + 1):
            lost = self.left[slot] * self.right[slot] / KEEP_WEIGHT  # Both sides weighted it.
            gained = self.before(card, slot) * KEEP_WEIGHT * self.after(card, slot)
            promises[self.cards[slot]] = self.promise - lost + gained
        return promises

    def best_with(self, card: int) -> float:
        """Give the promise left by the best use of `card`, which may be to throw it away."""
        return max(self.promise, *self.swaps(card).values())


def winning_swap(card: int, rack: list[int]) -> int | None:
    """Find a card of the rack that `card` can replace to win at once."""
    for old in rack:
        swapped = [card if held == old else held for held in rack]
        if swapped == sorted(swapped):
            return old
    return None


def safety(card: int) -> float:
    """Give 1 for most cards, and a little more for a card near one that we threw before."""
    distance = min((abs(card - other) for other in thrown), default=SAFE_REACH)
    return 1 + SAFE_BONUS * max(0, 1 - distance / SAFE_REACH)


# END SOLUTION


def take_discard(card: int, rack: list[int], discard: list[int]) -> bool:
    """Decide how to start your turn.

    `rack` is your 10 cards, first slot first. `discard` is the whole discard pile,
    and `card` is the one on top of it.

    Return True to take `card`, which you must then put in your rack.
    Return False to draw from the deck instead.
    """
    # BEGIN SOLUTION
    if winning_swap(card, rack) is not None:
        return True
    plans = Plans(rack, discard)
    offer = plans.best_with(card)
    if offer <= plans.promise:
        return False
    seen = rack + discard
    draws = [plans.best_with(other) for other in range(1, CARDS + 1) if other not in seen]
    return offer * len(draws) >= sum(draws)
    # END SOLUTION


def choose_card_to_replace(card: int, rack: list[int], discard: list[int]) -> int | None:
    """Decide what to do with `card`, which you have just taken or drawn.

    `rack` is your 10 cards, first slot first. `discard` is the whole discard pile.
    `card` is in your hand, so it is in neither list, and `discard` may be empty.

    Return the card of `rack` to give up (the card itself, not its position):
    `card` goes in its slot, and it goes on the discard pile.
    Or return None to discard `card` and leave your rack as it is. None is allowed
    only for a card drawn from the deck, never for one taken from the discard pile.
    """
    # BEGIN SOLUTION
    throw = winning_swap(card, rack)
    if throw is None:
        plans = Plans(rack, [*discard, card])
        swaps = plans.swaps(card)
        # We only take a discard that adds promise, so a card that adds none was drawn.
        if max(swaps.values()) <= plans.promise:
            thrown.add(card)
            return None
        throw = max(swaps, key=lambda old: swaps[old] * safety(old))
    thrown.add(throw)
    return throw
    # END SOLUTION
