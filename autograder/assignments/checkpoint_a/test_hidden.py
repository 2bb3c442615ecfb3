"""Checkpoint A's hidden tests: every small input, then seeded large ones.

The name of this file hides them, until the time that `show_hidden` sets.
"""

import random
from itertools import permutations

from gradescope_utils.autograder_utils.decorators import weight

from .turns import DRAWN, KEEP, KICK, OFFER, PASS, TAKE, WANT, play_all, refuse, replay

TABLE = [12, 7, 1, 30], [9, 41, 2], [25, 3]
BAD_ANSWERS = ["n", "y", "ye", "yess", "nope", "not", "yes no", "yesno", "y es", "no.", "1", " "]
BAD_CARDS = ["0", "-1", "-7", "2", "3", "4", "25", "61", "7.5", "7 1", "1 2", "7x"]
BAD_CARDS += ["3+4", "no", " "]
# The game has no way to quit, so these are as invalid as any other line.
QUITTING = ["quit", "q", "exit"]


def piles(seed):
    """Return piles of each size from 1 to 12 and a few large ones, smallest first."""
    chance = random.Random(seed)
    return [chance.sample(range(1, 61), size) for size in [*range(1, 13), 30, 59]]


def tables(seed):
    """Yield a rack, a deck and a discard pile in several sizes, down to one card each."""
    chance = random.Random(seed)
    for rack, deck, discard in [(1, 1, 1), (2, 1, 2), (3, 2, 1), (10, 49, 1), (12, 5, 30)]:
        cards = chance.sample(range(1, 61), rack + deck + discard)
        yield cards[:rack], cards[rack:-discard], cards[-discard:]


def replaced(rack, old, new):
    """Return a copy of the rack with a new card in place of an old one."""
    return [new if card == old else card for card in rack]


def ends_and_middle(rack):
    """Return the first, middle and last card of a rack, each once."""
    return list(dict.fromkeys([rack[0], rack[len(rack) // 2], rack[-1]]))


@weight(2)
def test_show_top_card(student):
    """show_top_card works on piles of every size"""
    for call in student.calls("show_top_card", [(pile,) for pile in piles(1)]):
        call.expect_returned(call.args[0][-1])
        call.expect_unchanged("pile")


@weight(2)
def test_get_top_card(student):
    """get_top_card works on piles of every size"""
    for call in student.calls("get_top_card", [(pile,) for pile in piles(2)]):
        call.expect_returned(call.args[0][-1])
        call.expect_after(pile=call.args[0][:-1])


@weight(2)
def test_add_card_to_discard(student):
    """add_card_to_discard works on piles of every size"""
    for call in student.calls("add_card_to_discard", [(pile[0], pile[1:]) for pile in piles(3)]):
        card, discard = call.args
        call.expect_after(discard=[*discard, card])


def check_racks(student, racks):
    """Check what check_racko says of each rack, and that it leaves it alone."""
    for call in student.calls("check_racko", [(rack,) for rack in racks]):
        call.expect_returned(call.args[0] == sorted(call.args[0]))
        call.expect_unchanged("rack")


@weight(4)
def test_every_short_rack(student):
    """check_racko is right for every order of up to four cards"""
    cards = [1, 9, 10, 60]
    racks = []
    for size in (1, 2, 3, 4):
        racks += [list(order) for order in permutations(cards[:size])]
    check_racks(student, racks)


@weight(4)
def test_every_pair(student):
    """check_racko finds one wrong pair anywhere in a long rack"""
    racks = [list(range(1, 11)), list(range(51, 61)), list(range(10, 0, -1)), [5, 61, 100]]
    for size in (5, 10, 13):
        rack = sorted(random.Random(size).sample(range(1, 61), size))
        racks.append(rack)
        for slot in range(size - 1):
            racks.append([*rack[:slot], rack[slot + 1], rack[slot], *rack[slot + 2 :]])
    check_racks(student, sorted(racks, key=len))


@weight(5)
def test_find_and_replace(student):
    """find_and_replace works in every slot"""
    # In the first rack, every card could be mistaken for a position.
    layouts = [([2, 3, 1], [4], []), *tables(4)]
    cases = []
    for rack, deck, discard in layouts:
        cases += [(deck[-1], old, rack, discard) for old in rack]
    for call in student.calls("find_and_replace", cases):
        new, old, rack, discard = call.args
        call.expect_after(rack=replaced(rack, old, new), discard=[*discard, old])


@weight(5)
def test_every_path(student):
    """play_hand plays each kind of turn, whatever the cards"""
    turns = []
    for rack, deck, discard in tables(5):
        table = rack, deck, discard
        top = discard[-1]
        drawn = deck[-1]
        screen = PASS.format(top, "no", drawn, "no", rack)
        turns.append((table, screen, (rack, deck[:-1], [*discard, drawn])))
        for old in ends_and_middle(rack):
            new = replaced(rack, old, top)
            screen = TAKE.format(top, "yes", old, new)
            turns.append((table, screen, (new, deck, [*discard[:-1], old])))
            new = replaced(rack, old, drawn)
            screen = KEEP.format(top, "no", drawn, "yes", old, new)
            turns.append((table, screen, (new, deck[:-1], [*discard, old])))
    play_all(student, turns + turns_with_extreme_cards())


def turns_with_extreme_cards():
    """Return turns with very low and very high cards, since `--cards` allows any deck."""
    cards = [1, 2, 9, 10, 11, 30, 59, 60, 61, 99, 100, 1000]
    turns = []
    for old, new in zip(cards, cards[7:] + cards[:7], strict=True):
        screen = TAKE.format(new, "yes", old, [new])
        turns.append((([old], [500], [new]), screen, ([new], [500], [old])))
    screen = KEEP.format(2, "no", 999, "yes", 1000, [999])
    turns.append((([1000], [999], [2]), screen, ([999], [], [2, 1000])))
    return turns


@weight(2)
def test_every_spelling(student):
    """play_hand accepts any letter case and spacing at each prompt"""
    rack, deck, discard = TABLE
    turns = []
    for yes, no, card in [("yEs", "nO", "7"), ("yes  ", "no  ", "7  "), ("  YES", "  NO", "  7")]:
        new = replaced(rack, 7, 3)
        turns.append((TABLE, TAKE.format(3, yes, card, new), (new, deck, [25, 7])))
        new = replaced(rack, 7, 2)
        turns.append((TABLE, KEEP.format(3, no, 2, yes, card, new), (new, [9, 41], [*discard, 7])))
        turns.append((TABLE, PASS.format(3, no, 2, no, rack), (rack, [9, 41], [*discard, 2])))
    play_all(student, turns)


@weight(3)
def test_every_invalid_answer(student):
    """play_hand refuses every near miss of yes and no"""
    screens = []
    for answer in BAD_ANSWERS + QUITTING:
        screens.append((OFFER + WANT).format(3, answer))
        screens.append((OFFER + WANT + DRAWN + WANT).format(3, "no", 2, answer))
    refuse(student, TABLE, *screens)


@weight(3)
def test_every_invalid_card(student):
    """play_hand refuses every kind of card that isn't in the rack"""
    screens = []
    for card in BAD_CARDS + QUITTING:
        screens.append((OFFER + WANT + KICK).format(3, "yes", card))
        screens.append((OFFER + WANT + DRAWN + WANT + KICK).format(3, "no", 2, "yes", card))
    refuse(student, TABLE, *screens)


@weight(8)
def test_game(student, transcript):
    """Whole game"""
    replay(student, transcript)
