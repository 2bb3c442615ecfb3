"""Keep the ascending cards that leave the most ways to fill the gaps between them."""

from math import comb

KEEP = 40  # A card already in place is as good as this many ways to fill its slot.
WORTH_TAKING = 2  # A discard must multiply the score by this much to beat a draw.


def score(rack: list[int]) -> int:
    """Give the best choice of cards to keep: KEEP for each, times the ways to fill each gap."""
    cards = [0] + rack + [61]
    best = [1]  # For each slot, the best score up to there if its card is kept.
    for slot in range(1, len(cards)):
        most = 0
        for earlier in range(slot):
            room = cards[slot] - cards[earlier] - 1
            if room >= 0:
                most = max(most, best[earlier] * comb(room, slot - earlier - 1))
        best.append(most * KEEP)
    return best[-1]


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
    return swapped == sorted(swapped) or score(swapped) >= WORTH_TAKING * score(rack)


def choose_card_to_replace(card: int, rack: list[int], discard: list[int]) -> int | None:
    """Make the best swap, or discard a card that doesn't help."""
    return best_swap(card, rack)
