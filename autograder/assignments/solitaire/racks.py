"""Racks, and how one differs from what it should be."""

from itertools import pairwise


def drops(rack: list[int]) -> set[int]:
    """Return the slots whose card is not below the next one."""
    return {slot for slot, (card, after) in enumerate(pairwise(rack), 1) if card >= after}


def changed(rack: list[int], slot: int, card: int) -> list[int]:
    """Return a copy of the rack with the card in this slot. Slot 0 changes nothing."""
    return [card if each == slot else held for each, held in enumerate(rack, 1)]


def spaced(cards: list[int]) -> str:
    """Return cards as they are shown to the student."""
    return " ".join(map(str, cards))


def wrong_rack(before: list[int], slot: int, card: int, shown: list[int]) -> str:
    """Say how the rack shown differs from the move that was made. Slot 0 is a discard."""
    should = f"gone into slot {slot}" if slot else "been discarded"
    pairs = enumerate(zip(before, shown, strict=False), 1)
    changed_slots = [each for each, (old, new) in pairs if old != new]
    match changed_slots:
        case _ if len(shown) != len(before):
            but = f"now there are {len(shown)} cards"
        case []:
            but = "the rack that is shown hasn't changed"
        case [other] if shown[other - 1] == card:
            but = f"it went into slot {other}"
        case [other]:
            but = f"the {shown[other - 1]} went into slot {other}"
        case others:
            but = f"{len(others)} slots changed"
    rows = {"it was:": before, "it should be:": changed(before, slot, card), "but it is:": shown}
    lines = [f"  {name:<13} {spaced(cards)}" for name, cards in rows.items()]
    return "\n".join([f"The {card} should have {should}, but {but}. The rack is wrong:", *lines])
