"""Mistakes that beginners make in Checkpoint B. Checkpoint A's hints apply here too."""

from autograder.api import Call, Ending, hint

from ..checkpoint_a.hints import cards_in


def dealt(call: Call) -> list[list[int]]:
    """The two racks that the student deals from the deck [1, 2, 3, 4, 5, 6]."""
    return list(call.student.call("deal_initial_hands", [1, 2, 3, 4, 5, 6], 2).outcome.value)


@hint("Racks the wrong way round", "deal_initial_hands")
def human_first(call: Call) -> bool:
    """The two racks are the wrong way round. The computer is dealt the first card, but the
    human's rack comes first in what is returned."""
    return dealt(call) == [[6, 4], [5, 3]]


@hint("Deals a whole rack at once", "deal_initial_hands")
def deals_in_blocks(call: Call) -> bool:
    """One player gets all their cards before the other. Deal one card to each in turn."""
    return {6, 5} in [set(rack) for rack in dealt(call)]


@hint("Top of the pile at index 0", "deal_initial_hands")
def deals_from_the_bottom(call: Call) -> bool:
    """It deals from the bottom. The top of the deck is the last item of its list."""
    return {card for rack in dealt(call) for card in rack} == {1, 2, 3, 4}


@hint("Deals ten cards whatever the size", "deal_initial_hands")
def assumes_ten(call: Call) -> bool:
    """It always deals ten cards each. Deal as many as rack_size says."""
    racks = call.student.call("deal_initial_hands", list(range(1, 31)), 2).outcome.value
    return len(racks[0]) == 10


@hint("List not changed in place", "deal_initial_hands", "refill_deck")
def leaves_the_deck(call: Call) -> bool:
    """The deck hasn't changed. Change the list that you were given: giving its name a new value
    with = makes another list, which the caller never sees."""
    args = ([], [7, 2, 9]) if call.subject == "refill_deck" else ([1, 2, 3], 1)
    probe = call.student.call(call.subject, *args)
    return probe.ending is Ending.RETURNED and probe.after["deck"] == args[0]


@hint("List not changed in place", "refill_deck")
def leaves_the_discards(call: Call) -> bool:
    """The old cards are still on the discard pile. Empty the list that you were given: giving its
    name a new value with = makes another list, which the caller never sees."""
    probe = call.student.call("refill_deck", [], [7, 2, 9])
    return probe.ending is Ending.RETURNED and probe.after["discard"][:3] == [7, 2, 9]


@hint("Changes a list while looping over it", "refill_deck")
def moves_some_cards(call: Call) -> bool:
    """Only some of the cards are moved. A `for` loop skips items if its list is shrinking."""
    after = call.student.call("refill_deck", [], [1, 2, 3, 4, 5, 6]).after
    return sorted(cards_in(after)) == [1, 2, 3, 4, 5, 6] and len(after["deck"]) == 2


@hint("Card in two places", "refill_deck", "computer_play")
def doubles_a_card(call: Call) -> bool:
    """A card is now in two places. When a card moves, it must leave the list that it was in."""
    cards = cards_in({name: held for name, held in call.after.items() if name != "num_cards"})
    return len(set(cards)) < len(cards)


@hint("No card turned up", "refill_deck")
def turns_nothing_up(call: Call) -> bool:
    """After the shuffle, the top card of the deck must start the new discard pile."""
    returned = call.ending is Ending.RETURNED
    return bool(returned and call.after["discard"] == [] and call.after["deck"])


@hint("Provided shuffle not called", "refill_deck")
def skips_shuffle(call: Call) -> bool:
    """It never calls shuffle, the function provided in racko.py. No other way of shuffling gives
    the order that the tests expect."""
    return call.ending is Ending.RETURNED and "shuffle" not in call.used


@hint("Drawn card lost", "computer_play")
def loses_the_drawn_card(call: Call) -> bool:
    """The drawn card has vanished. If the computer doesn't want it, it goes on the discard pile."""
    held = call.after["rack"] + call.after["deck"] + call.after["discard"]
    return call.ending is Ending.RETURNED and call.before["deck"][-1] not in held


@hint("Wrong home slot", "computer_play")
def wrong_slot(call: Call) -> bool:
    """It kept the right card but put it in another slot. Check the formula for the home slot
    against the docstring, including the order of its steps."""
    [card] = set(call.expected["rack"]) - set(call.before["rack"])
    return card in call.after["rack"] and call.after["rack"] != call.expected["rack"]
