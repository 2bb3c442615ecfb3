"""Choose moves: ordinary ones that can't win by accident, and ones that build a certain rack."""

from collections.abc import Callable

from .findings import CARDS, SLOTS, Rule
from .racks import changed, drops
from .table import Table

# Ten useful cards make any rack, and one comes up in at least 1 turn of 15.
MOST_TURNS = 900


def play(table: Table, move: Rule, slot: int) -> None:
    """Play one turn of this kind, in this slot if that is safe."""
    pick_up(table, move)
    table.place(0 if move is Rule.DISCARD else safe_slot(table, slot))


def pick_up(table: Table, move: Rule) -> None:
    if move is Rule.TAKE:
        table.take()
    else:
        table.draw()


def safe_slot(table: Table, wanted: int) -> int:
    """The first slot from `wanted` on in which the held card doesn't end the game."""
    # A program that sees wins too easily is kept going by mending no part of its rack.
    keep = drops(table.rack) if Rule.NEAR_WIN in table.findings.broken else set()
    slots: list[int] = [*SLOTS[wanted - 1 :], *SLOTS[: wanted - 1]]
    for kept in (keep, set()):
        for slot in slots:
            if (after := drops(changed(table.rack, slot, table.held))) and after >= kept:
                return slot
    return wanted


def steer(table: Table, groups: list[int], finish: Rule | None = None) -> bool:
    """Fill each slot from its group of four cards, until the rack rises and drops as they do.

    Only a move of the kind `finish` may win. Returns False if the cards needed never came.
    """
    moves, goal = table.findings.moves, drops(groups)

    def slot_for(card: int, move: Rule) -> int:
        if move not in moves or card not in CARDS:
            return 0
        slot = groups.index(_group(card)) + 1
        filled = _group(table.rack[slot - 1]) == _group(card)
        wins = not drops(changed(table.rack, slot, card))
        return slot if (move is finish if wins else not filled) else 0

    def spare_slot() -> int:
        wrong = [slot for slot in SLOTS if _group(table.rack[slot - 1]) != groups[slot - 1]]
        return safe_slot(table, wrong[0])

    for _ in range(MOST_TURNS):
        if drops(table.rack) == goal:
            return True
        _turn(table, slot_for, spare_slot)
    return False


def _turn(table: Table, slot_for: Callable[[int, Rule], int], spare: Callable[[], int]) -> None:
    moves = table.findings.moves
    if (slot := slot_for(table.face_up, Rule.TAKE)) or moves == [Rule.TAKE]:
        table.take()
    else:
        table.draw()
        slot = slot_for(table.held, Rule.SWAP)
    table.place(slot or (0 if Rule.DISCARD in moves else spare()))


def _group(card: int) -> int:
    return (card + 3) // 4
