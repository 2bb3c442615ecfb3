"""Checkpoint B's visible function tests. Students get this file: examples only, no rules."""

from gradescope_utils.autograder_utils.decorators import weight

from ..checkpoint_a import test_functions as earlier
from .deals import expect_deal


@weight(1)
def test_show_top_card(student):
    """show_top_card still works"""
    earlier.test_show_top_card(student)


@weight(1)
def test_get_top_card(student):
    """get_top_card still works"""
    earlier.test_get_top_card(student)


@weight(1)
def test_add_card_to_discard(student):
    """add_card_to_discard still works"""
    earlier.test_add_card_to_discard(student)


@weight(2)
def test_check_racko(student):
    """check_racko still works"""
    earlier.test_short_racks(student)
    earlier.test_full_racks(student)
    earlier.test_rack_is_left_alone(student)


@weight(2)
def test_find_and_replace(student):
    """find_and_replace still works"""
    earlier.test_new_card_takes_the_slot(student)
    earlier.test_old_card_is_discarded(student)


@weight(2)
def test_valid_turns(student):
    """play_hand still plays each kind of turn"""
    earlier.test_take_the_discard(student)
    earlier.test_keep_the_drawn_card(student)
    earlier.test_discard_the_drawn_card(student)
    earlier.test_case_and_spaces(student)


@weight(1)
def test_invalid_turns(student):
    """play_hand still ends the program on invalid input"""
    earlier.test_invalid_first_answer(student)
    earlier.test_invalid_second_answer(student)
    earlier.test_invalid_card(student)


@weight(5)
def test_deal(student):
    """deal_initial_hands deals in turns from the top, the computer first"""
    expect_deal(student.call("deal_initial_hands", [1, 2], 1), [1], [2])
    expect_deal(student.call("deal_initial_hands", [1, 2, 3, 4, 5], 2), [4, 2], [5, 3])
    expect_deal(student.call("deal_initial_hands", [8, 3, 2, 4, 6, 7, 1], 3), [7, 4, 3], [1, 6, 2])


@weight(3)
def test_dealt_cards_leave_the_deck(student):
    """deal_initial_hands removes the dealt cards from the deck"""
    student.call("deal_initial_hands", [1, 2, 3], 1).expect_after(deck=[1])
    student.call("deal_initial_hands", [8, 3, 2, 4, 6, 7], 2).expect_after(deck=[8, 3])


@weight(4)
def test_refill_moves_the_cards(student):
    """refill_deck moves the discards into the deck and turns one up"""
    student.call("refill_deck", [], [7]).expect_after(deck=[], discard=[7])
    call = student.call("refill_deck", [], [7, 2])
    call.expect_finished()
    if call.after not in [{"deck": [7], "discard": [2]}, {"deck": [2], "discard": [7]}]:
        call.expect_after(deck=[2], discard=[7])


@weight(4)
def test_refill_shuffles(student):
    """refill_deck calls shuffle before it turns a card up"""
    call = student.call("refill_deck", [], [7, 2, 9, 4, 5], seed=1)
    call.expect_after(deck=[5, 7, 9, 2], discard=[4])


@weight(5)
def test_computer_takes_the_discard(student):
    """computer_play takes the top discard when it wants it"""
    call = student.call("computer_play", [3, 4], [2], [1], 4)
    call.expect_after(rack=[1, 4], deck=[2], discard=[3])
    call = student.call("computer_play", [4, 5, 1], [3, 2], [6, 8], 9)
    call.expect_after(rack=[4, 5, 8], deck=[3, 2], discard=[6, 1])


@weight(5)
def test_computer_keeps_a_drawn_card(student):
    """computer_play draws, and keeps the drawn card when it wants it"""
    call = student.call("computer_play", [4, 5, 9], [7, 2], [6], 9)
    call.expect_after(rack=[2, 5, 9], deck=[7], discard=[6, 4])
    call = student.call("computer_play", [1, 9, 7], [8, 6], [4, 3], 9)
    call.expect_after(rack=[1, 6, 7], deck=[8], discard=[4, 3, 9])


@weight(4)
def test_computer_discards_a_drawn_card(student):
    """computer_play draws, and discards a card that it doesn't want"""
    call = student.call("computer_play", [4, 5, 9], [2, 7], [6], 9)
    call.expect_after(rack=[4, 5, 9], deck=[2], discard=[6, 7])


@weight(4)
def test_uneven_deck(student):
    """computer_play finds the home slot when the cards don't divide evenly"""
    call = student.call("computer_play", [9, 1, 2], [5], [4], 10)
    call.expect_after(rack=[4, 1, 2], deck=[5], discard=[9])
    call = student.call("computer_play", [9, 1, 2], [5], [10], 10)
    call.expect_after(rack=[9, 1, 10], deck=[5], discard=[2])
