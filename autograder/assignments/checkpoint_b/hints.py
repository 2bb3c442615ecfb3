"""Mistakes that beginners make in Checkpoint B. Checkpoint A's hints apply here too."""

import ast

from autograder.api import Call, hint, index_of

from ..checkpoint_a.hints import is_cards, left_cards


def dealt(call: Call) -> list[list[int]]:
    """Return the racks of two that the student deals from six cards, or [] if it fails."""
    racks = call.student.call("deal_initial_hands", [1, 2, 3, 4, 5, 6], 2).outcome.value
    if isinstance(racks, list | tuple) and all(is_cards(rack) for rack in racks):
        return list(racks)
    return []


@hint("Racks the wrong way round", "deal_initial_hands")
def human_first(call: Call) -> bool:
    """The two racks are the wrong way round. The computer is dealt the first card, but the
    human's rack comes first in what is returned."""
    return dealt(call) == [[6, 4], [5, 3]]


@hint("Deals a whole rack at once", "deal_initial_hands")
def deals_in_blocks(call: Call) -> bool:
    """One player gets all their cards before the other. Deal one card to each in turn."""
    return sorted(map(sorted, dealt(call))) == [[3, 4], [5, 6]]


@hint("Top of the pile at index 0", "deal_initial_hands")
def deals_from_the_bottom(call: Call) -> bool:
    """It deals from the bottom. The top of the deck is the last item of its list."""
    return {card for rack in dealt(call) for card in rack} == {1, 2, 3, 4}


def shrinks_a_looped_list(tree: ast.Module) -> bool:
    """Return whether some `for` loop pops or removes from the list that it goes through."""
    for node in index_of(tree).nodes:
        if isinstance(node, ast.For) and isinstance(node.iter, ast.Name):
            code = ast.unparse(node)
            if f"{node.iter.id}.pop(" in code or f"{node.iter.id}.remove(" in code:
                return True
    return False


@hint("Changes a list while looping over it", "refill_deck")
def moves_some_cards(call: Call) -> bool:
    """Only some of the cards are moved. A `for` loop skips items if its list is shrinking."""
    if not shrinks_a_looped_list(call.student.tree):
        return False
    probe = call.student.call("refill_deck", [], [1, 2, 3, 4, 5, 6])
    return left_cards(probe) and [len(pile) for pile in probe.after.values()] == [2, 4]


@hint("Provided shuffle not called", "refill_deck")
def skips_shuffle(call: Call) -> bool:
    """It never calls shuffle, the function provided in racko.py. No other way of shuffling gives
    the order that the tests expect."""
    return left_cards(call) and "shuffle" not in call.used


@hint("Wrong home slot", "computer_play")
def wrong_slot(call: Call) -> bool:
    """It kept the right card but put it in another slot. Check the formula for the home slot
    against the docstring, including the order of its steps."""
    if not (left_cards(call) and isinstance(call.expected, dict) and "rack" in call.expected):
        return False
    before = call.before["rack"]
    right = call.expected["rack"]
    theirs = call.after["rack"]
    kept = list(set(right) - set(before))
    changed = [new for old, new in zip(before, theirs, strict=False) if new != old]
    return bool(kept) and changed == kept and len(theirs) == len(right) and theirs != right
