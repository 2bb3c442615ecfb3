"""Checkpoint A's visible function tests. Students get this file: examples only, no rules."""

from gradescope_utils.autograder_utils.decorators import weight

from .turns import DRAWN, KEEP, KICK, OFFER, PASS, TAKE, WANT, play, refuse

TABLE = [5, 1], [8, 2], [4]


@weight(3)
def test_show_top_card(student):
    """show_top_card returns the top card and leaves the pile alone"""
    for pile, top in [([4], 4), ([8, 3], 3), ([2, 8, 5], 5)]:
        call = student.call("show_top_card", pile)
        call.expect_returned(top)
        call.expect_unchanged("pile")


@weight(3)
def test_get_top_card(student):
    """get_top_card removes the top card and returns it"""
    for pile, top, rest in [([4], 4, []), ([8, 3], 3, [8]), ([2, 8, 5], 5, [2, 8])]:
        call = student.call("get_top_card", pile)
        call.expect_returned(top)
        call.expect_after(pile=rest)


@weight(3)
def test_add_card_to_discard(student):
    """add_card_to_discard puts the card on top"""
    for card, discard, after in [(4, [], [4]), (1, [4], [4, 1]), (5, [7, 2], [7, 2, 5])]:
        student.call("add_card_to_discard", card, discard).expect_after(discard=after)


@weight(4)
def test_short_racks(student):
    """check_racko tells ordered racks from unordered ones"""
    for rack, answer in [([1, 2], True), ([2, 1], False), ([2, 5, 9], True), ([9], True)]:
        student.call("check_racko", rack).expect_returned(answer)
    for rack in [[5, 2, 9], [2, 9, 5], [1, 5, 3, 7]]:
        student.call("check_racko", rack).expect_returned(False)


@weight(2)
def test_full_racks(student):
    """check_racko works on racks of ten"""
    student.call("check_racko", [2, 9, 10, 21, 28, 33, 40, 47, 55, 60]).expect_returned(True)
    student.call("check_racko", [9, 2, 10, 21, 28, 33, 40, 47, 55, 60]).expect_returned(False)
    student.call("check_racko", [2, 9, 10, 21, 28, 33, 40, 47, 60, 55]).expect_returned(False)


@weight(2)
def test_rack_is_left_alone(student):
    """check_racko leaves the rack as it was"""
    for rack, answer in [([5, 1, 7, 6], False), ([1, 5, 6, 7], True)]:
        call = student.call("check_racko", rack)
        call.expect_unchanged("rack")
        call.expect_returned(answer)


@weight(4)
def test_new_card_takes_the_slot(student):
    """find_and_replace puts the new card in the old card's slot"""
    student.call("find_and_replace", 2, 5, [5], [4]).expect_after(rack=[2])
    student.call("find_and_replace", 8, 1, [1, 5], [4]).expect_after(rack=[8, 5])
    student.call("find_and_replace", 2, 7, [5, 1, 7, 6], [4]).expect_after(rack=[5, 1, 2, 6])


@weight(3)
def test_old_card_is_discarded(student):
    """find_and_replace puts the old card on top of the discard pile"""
    student.call("find_and_replace", 2, 5, [5], []).expect_after(discard=[5])
    student.call("find_and_replace", 2, 1, [5, 1], [4]).expect_after(discard=[4, 1])


@weight(4)
def test_take_the_discard(student):
    """play_hand: yes swaps the top discard into the rack"""
    play(student, TABLE, TAKE.format(4, "yes", 5, [4, 1]), ([4, 1], [8, 2], [5]))
    table = [5, 1, 7], [8, 2], [4, 3]
    play(student, table, TAKE.format(3, "yes", 1, [5, 3, 7]), ([5, 3, 7], [8, 2], [4, 1]))


@weight(4)
def test_keep_the_drawn_card(student):
    """play_hand: no, then yes, swaps the drawn card into the rack"""
    play(student, TABLE, KEEP.format(4, "no", 2, "yes", 1, [5, 2]), ([5, 2], [8], [4, 1]))


@weight(4)
def test_discard_the_drawn_card(student):
    """play_hand: no, then no, discards the drawn card"""
    play(student, TABLE, PASS.format(4, "no", 2, "no", [5, 1]), ([5, 1], [8], [4, 2]))


@weight(2)
def test_case_and_spaces(student):
    """play_hand ignores letter case and spaces around an answer"""
    play(student, TABLE, TAKE.format(4, "YES", 5, [4, 1]), ([4, 1], [8, 2], [5]))
    play(student, TABLE, KEEP.format(4, "No", 2, "Yes", 1, [5, 2]), ([5, 2], [8], [4, 1]))
    play(student, TABLE, KEEP.format(4, " no ", 2, " yes ", " 1 ", [5, 2]), ([5, 2], [8], [4, 1]))


@weight(2)
def test_invalid_first_answer(student):
    """play_hand ends the program on an invalid first answer"""
    for answer in ["maybe", "y", "", "(end of input)"]:
        refuse(student, TABLE, (OFFER + WANT).format(4, answer))


@weight(2)
def test_invalid_second_answer(student):
    """play_hand ends the program on an invalid second answer"""
    for answer in ["maybe", "n", "", "(end of input)"]:
        refuse(student, TABLE, (OFFER + WANT + DRAWN + WANT).format(4, "no", 2, answer))


@weight(2)
def test_invalid_card(student):
    """play_hand ends the program on an invalid card"""
    for card in ["9", "five", "", "(end of input)"]:
        refuse(student, TABLE, (OFFER + WANT + KICK).format(4, "yes", card))
        refuse(student, TABLE, (OFFER + WANT + DRAWN + WANT + KICK).format(4, "no", 2, "yes", card))
