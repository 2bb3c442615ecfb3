"""Choose moves: ordinary ones that can't win by accident, and ones that build a certain rack."""

import math

from .findings import CARDS, Rule
from .racks import changed, drops
from .table import Table

# Ten useful cards make any rack, and one comes up in at least 1 turn of 15.
MOST_TURNS = 900


def play(table: Table, move: Rule, slot: int) -> None:
    """Play one turn of this kind, in this slot if that is safe."""
    pick_up(table, move)
    table.place(0 if move is Rule.DISCARD else safe_slot(table, slot))


def pick_up(table: Table, move: Rule) -> None:
    """Answer the first question of a turn of this kind."""
    if move is Rule.TAKE:
        table.take()
    else:
        table.draw()


def safe_slot(table: Table, wanted: int) -> int:
    """Return the first slot from `wanted` on in which the held card doesn't end the game."""
    # A program that sees wins too easily is kept going by mending no part of its rack.
    keep = drops(table.rack) if Rule.NEAR_WIN in table.findings.broken else set()
    slots = table.slots[wanted - 1 :] + table.slots[: wanted - 1]
    for kept in (keep, set()):
        for slot in slots:
            after = drops(changed(table.rack, slot, table.held))
            if after and after >= kept:
                return slot
    return slots[0]


def steer(table: Table, groups: list[int], finish: Rule | None = None) -> bool:
    """Fill each slot from its group of four cards, until the rack rises and drops as they do.

    Only a move of the kind `finish` may win. Returns False if the cards needed never came.
    """
    moves = table.findings.moves
    goal = drops(groups)

    def group(card: int) -> int:
        return math.ceil(card * len(groups) / len(CARDS))

    def slot_for(card: int | None, move: Rule) -> int:
        """Return the slot in which this card is of use, or 0."""
        if move not in moves or card is None or card not in CARDS:
            return 0
        slot = groups.index(group(card)) + 1
        if not drops(changed(table.rack, slot, card)):  # it would win
            return slot if move is finish else 0
        filled = group(table.rack[slot - 1]) == group(card)
        return 0 if filled else slot

    def spare_slot() -> int:
        """Return a slot for a card of no use, for a program that can't discard."""
        wrong = [slot for slot in table.slots if group(table.rack[slot - 1]) != groups[slot - 1]]
        return safe_slot(table, wrong[0])

    for _ in range(MOST_TURNS):
        if drops(table.rack) == goal:
            return True
        slot = slot_for(table.face_up, Rule.TAKE)
        if slot or moves == [Rule.TAKE]:
            table.take()
        else:
            table.draw()
            slot = slot_for(table.held, Rule.SWAP)
        if not slot and Rule.DISCARD not in moves:
            slot = spare_slot()
        table.place(slot)
    return False
