"""Checkpoint B's computer, as a strategy."""


def home(card: int) -> int:
    """Return the position where a card belongs in a rack of ten."""
    return (card - 1) // 6


def take_discard(card: int, rack: list[int], discard: list[int]) -> bool:
    """Take the card if its home holds a card that belongs elsewhere."""
    return home(rack[home(card)]) != home(card)


def choose_card_to_replace(card: int, rack: list[int], discard: list[int]) -> int | None:
    """Put a wanted card in its home, and discard any other."""
    return rack[home(card)] if take_discard(card, rack, discard) else None
