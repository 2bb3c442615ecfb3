"""The bottom of the ladder: any legal move."""

import random


def take_discard(card: int, rack: list[int], discard: list[int]) -> bool:
    """Toss a coin."""
    return random.random() < 0.5


def choose_card_to_replace(card: int, rack: list[int], discard: list[int]) -> int | None:
    """Give up any card."""
    return random.choice(rack)
