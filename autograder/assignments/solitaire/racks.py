"""Racks, and how one differs from what it should be."""

from .findings import SLOTS


def drops(rack: list[int]) -> set[int]:
    """The slots whose card is not below the next one."""
    return {slot for slot, card, after in zip(SLOTS, rack, rack[1:], strict=False) if card >= after}


def changed(rack: list[int], slot: int, card: int) -> list[int]:
    return [card if each == slot else held for each, held in zip(SLOTS, rack, strict=True)]


def spaced(cards: list[int]) -> str:
    return " ".join(map(str, cards))


def wrong_rack(before: list[int], slot: int, card: int, shown: list[int]) -> str:
    """Slot 0 is for a card that was discarded."""
    should = f"gone into slot {slot}" if slot else "been discarded"
    match [each for each in SLOTS if shown[each - 1] != before[each - 1]]:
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
