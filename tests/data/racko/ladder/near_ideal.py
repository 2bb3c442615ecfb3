"""Keep each card near its slot's ideal value, and neighbors in order."""

DISORDER = 10  # What two neighbors in the wrong order cost.
WORTH_TAKING = 10  # A discard that gains less is worse than a draw.


def score(rack: list[int]) -> int:
    """Start from 0 and lose points for each card's distance from 3, 9, 15, ... and for disorder."""
    total = 0
    for slot in range(len(rack)):
        total -= abs(rack[slot] - (6 * slot + 3))
        if slot > 0 and rack[slot - 1] > rack[slot]:
            total -= DISORDER
    return total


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
