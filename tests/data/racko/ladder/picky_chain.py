"""Grow the longest chain of well-placed ascending cards, and pass up small gains."""

OFF_CENTER = 0.004  # A card is worth 1, less this times the square of its miss from 3.5, 9.5, ...
ROOM = 3  # How many values each slot between two cards of a chain needs.
WORTH_TAKING = 0.5  # A discard that gains less is worse than a draw.


def score(rack: list[int]) -> float:
    """Give the worth of the best chain of ascending cards with room for the slots between."""
    best: list[float] = []  # For each slot, the worth of the best chain that ends there.
    for slot in range(len(rack)):
        before = 0.0
        for earlier in range(slot):
            if rack[slot] - rack[earlier] > ROOM * (slot - earlier - 1):
                before = max(before, best[earlier])
        miss = rack[slot] - (6 * slot + 3.5)
        best.append(before + 1 - OFF_CENTER * miss**2)
    return max(best)


def best_swap(card: int, rack: list[int]) -> int | None:
    """Find the card to give up for `card` that raises the score most, if any raises it."""
    best_card = None
    best_score = score(rack)
    for slot in range(len(rack)):
        new_score = score(rack[:slot] + [card] + rack[slot + 1 :])
        if new_score > best_score:
            best_card = rack[slot]
            best_score = new_score
    return best_card


def take_discard(card: int, rack: list[int], discard: list[int]) -> bool:
    """Take the discard if it raises the score by enough."""
    old = best_swap(card, rack)
    if old is None:
        return False
    swapped = [card if held == old else held for held in rack]
    return swapped == sorted(swapped) or score(swapped) >= score(rack) + WORTH_TAKING


def choose_card_to_replace(card: int, rack: list[int], discard: list[int]) -> int | None:
    """Make the best swap, or discard a card that doesn't help."""
    return best_swap(card, rack)
