"""Checkpoint B's hidden tests: every small input, then seeded large ones.

The name of this file hides them, until the time that `show_hidden` sets.
"""

import random

from gradescope_utils.autograder_utils.decorators import weight

from ..checkpoint_a import test_hidden as earlier
from ..checkpoint_a.turns import replay
from .deals import expect_deal

# (num_cards, rack_size) at which the usual ways to find a home slot with floats go wrong.
# The last is also beyond any table made for 60 cards.
ROUNDING_GAMES = [
    (14, 6),
    (15, 5),
    (21, 7),
    (34, 6),
    (36, 14),
    (49, 7),
    (66, 18),
    (66, 22),
    (100, 20),
]


@weight(1)
def test_show_top_card(student):
    """show_top_card still works on piles of every size"""
    earlier.test_show_top_card(student)


@weight(1)
def test_get_top_card(student):
    """get_top_card still works on piles of every size"""
    earlier.test_get_top_card(student)


@weight(1)
def test_add_card_to_discard(student):
    """add_card_to_discard still works on piles of every size"""
    earlier.test_add_card_to_discard(student)


@weight(1)
def test_check_racko(student):
    """check_racko still works on racks of every size"""
    earlier.test_every_short_rack(student)
    earlier.test_every_pair(student)


@weight(1)
def test_find_and_replace(student):
    """find_and_replace still works in every slot"""
    earlier.test_find_and_replace(student)


@weight(2)
def test_play_hand(student):
    """play_hand still handles every kind of turn and answer"""
    earlier.test_every_path(student)
    earlier.test_every_spelling(student)
    earlier.test_every_invalid_answer(student)
    earlier.test_every_invalid_card(student)


@weight(5)
def test_deal(student):
    """deal_initial_hands deals racks of every size"""
    chance = random.Random(1)
    sizes = []
    for size in (1, 2, 3, 4, 10, 13):
        sizes += [(2 * size + spare, size) for spare in (0, 1, 34)]
    cases = [(chance.sample(range(1, 61), cards), size) for cards, size in sorted(sizes)]
    for call in student.calls("deal_initial_hands", cases):
        deck, size = call.args
        dealt = deck[::-1][: 2 * size]
        expect_deal(call, human=dealt[1::2], computer=dealt[::2])
        call.expect_after(deck=deck[: -2 * size])


@weight(5)
def test_refill(student):
    """refill_deck makes the right deck from piles of every size"""
    for seed, discard in enumerate(earlier.piles(6)):
        cards = sorted(discard)
        random.Random(seed).shuffle(cards)
        call = student.call("refill_deck", [], discard, seed=seed)
        call.expect_after(deck=cards[:-1], discard=cards[-1:])


def check_turns(student, games):
    """Offer each card of each (num_cards, rack_size), as the top discard and as the drawn card."""
    chance = random.Random(2)
    cases = []
    for num_cards, size in games:
        for offered in range(1, num_cards + 1):
            others = [card for card in range(1, num_cards + 1) if card != offered]
            chance.shuffle(others)
            rack, rest = others[:size], others[size:]
            cases.append((rack, rest[1:4], [*rest[4:6], offered], num_cards))
            drawing = must_draw(offered, others, size, num_cards)
            if drawing:
                cases.append(drawing)
    for call in student.calls("computer_play", cases):
        call.expect_after(**slot_rule(*call.args))


def must_draw(offered, others, size, num_cards):
    """Return arguments with which the computer must draw `offered`, if the game allows any.

    One card is at home, and its neighbour, which has the same home, is the top discard.
    """
    homes = {card: (card - 1) * size // num_cards for card in others}
    for stays in others:
        top = stays + 1
        if homes[stays] == homes.get(top):
            rack = [card for card in others if card not in (stays, top)][: size - 1]
            rack.insert(homes[stays], stays)
            rest = [card for card in others if card not in (*rack, top)]
            return rack, [*rest[:2], offered], [*rest[2:3], top], num_cards
    return None


def check_boundaries(student):
    """Offer each card that is just the first of its slot, where floats may round it down."""
    cases = []
    for num_cards, size in ROUNDING_GAMES:
        for offered in range(2, num_cards + 1):
            if (offered - 1) * size % num_cards == 0:
                # With the lowest cards in the rack, a slot near the top holds none of its own.
                rack = [card for card in range(1, size + 2) if card != offered][:size]
                drawn = num_cards if offered != num_cards else num_cards - 1
                cases.append((rack, [drawn], [offered], num_cards))
    for call in student.calls("computer_play", cases):
        call.expect_after(**slot_rule(*call.args))


def slot_rule(rack, deck, discard, num_cards):
    """Return the three lists as a turn by the slot rule leaves them."""

    def home(card):
        return (card - 1) * len(rack) // num_cards

    def wanted(card):
        return home(rack[home(card)]) != home(card)

    if wanted(discard[-1]):
        card, discard = discard[-1], discard[:-1]
    else:
        card, deck = deck[-1], deck[:-1]
    out = rack[home(card)] if wanted(card) else card
    return {"rack": earlier.replaced(rack, out, card), "deck": deck, "discard": [*discard, out]}


@weight(5)
def test_small_games(student):
    """computer_play follows the slot rule in small games"""
    check_turns(student, [(4, 1), (6, 2), (9, 3), (12, 4)])


@weight(5)
def test_uneven_games(student):
    """computer_play follows the slot rule with uneven decks"""
    check_turns(student, [(7, 2), (10, 3), (11, 4), (17, 5), (26, 12)])
    check_boundaries(student)


@weight(5)
def test_full_games(student):
    """computer_play follows the slot rule with 60 cards"""
    check_turns(student, [(60, 10)])


@weight(8)
def test_game(student, transcript):
    """Whole game"""
    replay(student, transcript)
