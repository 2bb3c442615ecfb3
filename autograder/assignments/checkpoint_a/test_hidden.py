"""Checkpoint A's hidden tests: every small input, then seeded large ones."""

import random
from itertools import permutations

from gradescope_utils.autograder_utils.decorators import visibility, weight

from autograder.api import Dialogue

from .turns import DRAWN, KEEP, KICK, OFFER, PASS, TAKE, WANT, play, refuse, replay

TABLE = [12, 7, 1, 30], [9, 41, 2], [25, 3]
BAD_ANSWERS = ["n", "y", "ye", "yess", "nope", "not", "yes no", "yesno", "y es", "no.", "1", " "]
BAD_CARDS = [
    "0",
    "-1",
    "-7",
    "2",
    "3",
    "4",
    "25",
    "61",
    "7.5",
    "7 1",
    "1 2",
    "7x",
    "3+4",
    "no",
    " ",
]


def piles(seed):
    """Piles of each size from 1 to 12 and a few large ones, smallest first."""
    chance = random.Random(seed)
    return [chance.sample(range(1, 61), size) for size in [*range(1, 13), 30, 59]]


def tables(seed):
    """(rack, deck, discard) of several sizes, down to one card each."""
    chance = random.Random(seed)
    for rack, deck, discard in [(1, 1, 1), (2, 1, 2), (3, 2, 1), (10, 49, 1), (12, 5, 30)]:
        cards = chance.sample(range(1, 61), rack + deck + discard)
        yield cards[:rack], cards[rack:-discard], cards[-discard:]


def replaced(rack, old, new):
    return [new if card == old else card for card in rack]


def ends_and_middle(rack):
    return dict.fromkeys([rack[0], rack[len(rack) // 2], rack[-1]])


@weight(2)
@visibility("hidden")
def test_show_top_card(student):
    """show_top_card works on piles of every size"""
    for call in student.calls("show_top_card", [(pile,) for pile in piles(1)]):
        call.expect_returned(call.args[0][-1])
        call.expect_unchanged("pile")


@weight(2)
@visibility("hidden")
def test_get_top_card(student):
    """get_top_card works on piles of every size"""
    for call in student.calls("get_top_card", [(pile,) for pile in piles(2)]):
        call.expect_returned(call.args[0][-1])
        call.expect_after(pile=call.args[0][:-1])


@weight(2)
@visibility("hidden")
def test_add_card_to_discard(student):
    """add_card_to_discard works on piles of every size"""
    for call in student.calls("add_card_to_discard", [(p[0], p[1:]) for p in piles(3)]):
        card, discard = call.args
        call.expect_after(discard=[*discard, card])


def check_racks(student, racks):
    for call in student.calls("check_racko", [(rack,) for rack in racks]):
        call.expect_returned(call.args[0] == sorted(call.args[0]))
        call.expect_unchanged("rack")


@weight(4)
@visibility("hidden")
def test_every_short_rack(student):
    """check_racko is right for every order of up to four cards"""
    cards = [1, 9, 10, 60]
    check_racks(student, [list(p) for size in (1, 2, 3, 4) for p in permutations(cards[:size])])


@weight(4)
@visibility("hidden")
def test_every_pair(student):
    """check_racko finds one wrong pair anywhere in a long rack"""
    racks = [list(range(1, 11)), list(range(51, 61)), list(range(10, 0, -1)), [5, 61, 100]]
    for size in (5, 10, 13):
        rack = sorted(random.Random(size).sample(range(1, 61), size))
        racks.append(rack)
        racks += [[*rack[:i], rack[i + 1], rack[i], *rack[i + 2 :]] for i in range(size - 1)]
    check_racks(student, sorted(racks, key=len))


@weight(5)
@visibility("hidden")
def test_find_and_replace(student):
    """find_and_replace works in every slot"""
    # In the first rack, every card could be mistaken for a position.
    layouts = [([2, 3, 1], [4], []), *tables(4)]
    cases = [(deck[-1], old, rack, discard) for rack, deck, discard in layouts for old in rack]
    for call in student.calls("find_and_replace", cases):
        new, old, rack, discard = call.args
        call.expect_after(rack=replaced(rack, old, new), discard=[*discard, old])


@weight(5)
@visibility("hidden")
def test_every_path(student):
    """play_hand plays each kind of turn, whatever the cards"""
    for rack, deck, discard in tables(5):
        table, top, drawn = (rack, deck, discard), discard[-1], deck[-1]
        screen = PASS.format(top, "no", drawn, "no", rack)
        play(student, table, screen, (rack, deck[:-1], [*discard, drawn]))
        for old in ends_and_middle(rack):
            new = replaced(rack, old, top)
            screen = TAKE.format(top, "yes", old, new)
            play(student, table, screen, (new, deck, [*discard[:-1], old]))
            new = replaced(rack, old, drawn)
            screen = KEEP.format(top, "no", drawn, "yes", old, new)
            play(student, table, screen, (new, deck[:-1], [*discard, old]))
    play_extreme_cards(student)


def play_extreme_cards(student):
    """The lowest and highest cards are offered and kicked out. `--cards` allows any deck."""
    cards = [1, 2, 9, 10, 11, 30, 59, 60, 61, 99, 100, 1000]
    turns = list(zip(cards, cards[7:] + cards[:7], strict=True))
    tables = [([old], [500], [new]) for old, new in turns]
    calls = student.calls("play_hand", tables, typed=[["yes", str(old)] for old, _ in turns])
    for call, (old, new) in zip(calls, turns, strict=True):
        call.expect_dialogue(Dialogue.parse(TAKE.format(new, "yes", old, [new])))
        call.expect_after(rack=[new], deck=[500], discard=[old])
    screen = KEEP.format(2, "no", 999, "yes", 1000, [999])
    play(student, ([1000], [999], [2]), screen, ([999], [], [2, 1000]))


@weight(2)
@visibility("hidden")
def test_every_spelling(student):
    """play_hand accepts any letter case and spacing at each prompt"""
    rack, deck, discard = TABLE
    for yes, no, card in [("yEs", "nO", "7"), ("yes  ", "no  ", "7  "), ("  YES", "  NO", "  7")]:
        new = replaced(rack, 7, 3)
        play(student, TABLE, TAKE.format(3, yes, card, new), (new, deck, [25, 7]))
        new = replaced(rack, 7, 2)
        play(student, TABLE, KEEP.format(3, no, 2, yes, card, new), (new, [9, 41], [*discard, 7]))
        play(student, TABLE, PASS.format(3, no, 2, no, rack), (rack, [9, 41], [*discard, 2]))


@weight(3)
@visibility("hidden")
def test_every_invalid_answer(student):
    """play_hand refuses every near miss of yes and no"""
    for answer in BAD_ANSWERS:
        refuse(student, TABLE, (OFFER + WANT).format(3, answer))
        refuse(student, TABLE, (OFFER + WANT + DRAWN + WANT).format(3, "no", 2, answer))


@weight(3)
@visibility("hidden")
def test_every_invalid_card(student):
    """play_hand refuses every kind of card that isn't in the rack"""
    for card in BAD_CARDS:
        refuse(student, TABLE, (OFFER + WANT + KICK).format(3, "yes", card))
        refuse(student, TABLE, (OFFER + WANT + DRAWN + WANT + KICK).format(3, "no", 2, "yes", card))


@weight(8)
@visibility("hidden")
def test_game(student, transcript):
    """Whole game"""
    replay(student, transcript)
