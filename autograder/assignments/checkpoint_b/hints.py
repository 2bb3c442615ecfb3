"""Mistakes that beginners make in Checkpoint B. Checkpoint A's hints apply here too."""

import ast

from autograder.api import Call, hint

from ..checkpoint_a.hints import cards_in, is_cards, left_cards


def dealt(call: Call, cards: int = 6) -> list[list[int]]:
    """The racks of two that the student deals from the deck [1, 2, 3 ...], if they are racks."""
    racks = call.student.call("deal_initial_hands", list(range(1, cards + 1)), 2).outcome.value
    return list(racks) if isinstance(racks, list | tuple) and all(map(is_cards, racks)) else []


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


@hint("List not changed in place", "deal_initial_hands", "refill_deck")
def leaves_the_deck(call: Call) -> bool:
    """The deck hasn't changed. The function must change the very list that it was given."""
    args = ([], [7, 2, 9]) if call.subject == "refill_deck" else ([1, 2, 3], 1)
    probe = call.student.call(call.subject, *args)
    return left_cards(probe) and probe.after["deck"] == args[0]


@hint("List not changed in place", "refill_deck")
def leaves_the_discards(call: Call) -> bool:
    """The old cards are still on the discard pile. They must leave the very list that the
    function was given."""
    probe = call.student.call("refill_deck", [], [7, 2, 9])
    return left_cards(probe) and probe.after["discard"][:3] == [7, 2, 9]


@hint("Changes a list while looping over it", "refill_deck")
def moves_some_cards(call: Call) -> bool:
    """Only some of the cards are moved. A `for` loop skips items if its list is shrinking."""
    loops = [node for node in ast.walk(call.student.tree) if isinstance(node, ast.For)]
    shrinks = any(
        f"{loop.iter.id}.{method}(" in ast.unparse(loop)
        for loop in loops
        if isinstance(loop.iter, ast.Name)
        for method in ("pop", "remove")
    )
    probe = call.student.call("refill_deck", [], [1, 2, 3, 4, 5, 6])
    return shrinks and left_cards(probe) and list(map(len, probe.after.values())) == [2, 4]


@hint("Card in two places", "refill_deck", "computer_play")
def doubles_a_card(call: Call) -> bool:
    """A card is now in two places. When a card moves, it must leave the list that it was in."""
    cards = cards_in(call.after)
    return left_cards(call) and len(set(cards)) < len(cards)


@hint("Provided shuffle not called", "refill_deck")
def skips_shuffle(call: Call) -> bool:
    """It never calls shuffle, the function provided in racko.py. No other way of shuffling gives
    the order that the tests expect."""
    return left_cards(call) and "shuffle" not in call.used


@hint("Drawn card lost", "computer_play")
def loses_the_drawn_card(call: Call) -> bool:
    """The drawn card has vanished. If the computer doesn't want it, it goes on the discard pile."""
    return left_cards(call) and call.before["deck"][-1] not in cards_in(call.after)


@hint("Wrong home slot", "computer_play")
def wrong_slot(call: Call) -> bool:
    """It kept the right card but put it in another slot. Check the formula for the home slot
    against the docstring, including the order of its steps."""
    if not (left_cards(call) and isinstance(call.expected, dict) and "rack" in call.expected):
        return False
    before, right, theirs = call.before["rack"], call.expected["rack"], call.after["rack"]
    kept = list(set(right) - set(before))
    changed = [new for old, new in zip(before, theirs, strict=False) if new != old]
    return bool(kept) and changed == kept and len(theirs) == len(right) and theirs != right
