"""Checkpoint B's computer, as a strategy."""


def home(card: int) -> int:
    return (card - 1) // 6


def take_discard(card: int, rack: list[int], discard: list[int]) -> bool:
    return home(rack[home(card)]) != home(card)


def choose_card_to_replace(card: int, rack: list[int], discard: list[int]) -> int | None:
    return rack[home(card)] if take_discard(card, rack, discard) else None
