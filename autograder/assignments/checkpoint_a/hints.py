"""Mistakes that beginners make in Checkpoint A.

A hint's function makes sure of its mistake, and its docstring is what the student is told.
"""

import re

from autograder.api import Call, Dialogue, Ending, hint

from .turns import small_turn

IN_ORDER = [2, 9, 10, 21, 28, 33, 40, 47, 55, 60]
SILENT = ("show_top_card", "get_top_card", "check_racko")


def verdict(call: Call, rack: list[int]) -> object:
    """Return what the student's check_racko says of another rack, or None if it doesn't return."""
    return call.student.call("check_racko", rack).outcome.value


def is_cards(value: object) -> bool:
    """Return whether a value is a list of whole numbers."""
    return isinstance(value, list) and all(type(card) is int for card in value)


def left_cards(call: Call) -> bool:
    """Return whether the call returned, and left nothing but cards in its lists."""
    lists = [name for name, value in call.before.items() if isinstance(value, list)]
    return call.ending is Ending.RETURNED and all(is_cards(call.after.get(name)) for name in lists)


def cards_in(arguments: dict[str, object]) -> list[int]:
    """Return the cards in all of a call's lists."""
    cards = []
    for value in arguments.values():
        if isinstance(value, list):
            cards += value
    return cards


def lost_cards(call: Call) -> set[int]:
    """Return the cards that the call was given, and that are now in none of its lists."""
    if not left_cards(call):
        return set()
    return set(cards_in(call.before)) - set(cards_in(call.after))


def has_doubles(call: Call) -> bool:
    """Return whether the call left a card in two places."""
    return len(set(cards_in(call.after))) < len(cards_in(call.after))


@hint("Prints its answer", *SILENT)
def prints_its_answer(call: Call) -> bool:
    """Printing shows a value to the player, but gives nothing to the code that made the call.
    This function must return its answer instead."""
    cards = cards_in(call.before)
    words = re.findall(r"\w+", call.printed.lower())
    if call.ending is not Ending.RETURNED or call.outcome.value is not None or not words:
        return False
    if call.subject == "check_racko":
        return bool(words[-1] == str(cards == sorted(cards)).lower())
    return bool(cards and words[-1] == str(cards[-1]))


@hint("Top of the pile at index 0", "show_top_card", "get_top_card")
def takes_from_the_bottom(call: Call) -> bool:
    """It gives the bottom card. The top of a pile is the last item of its list, not the first."""
    return bool(call.student.call(call.subject, [5, 9, 2, 7]).outcome.value == 5)


@hint("Top of the pile at index 0", "add_card_to_discard", "find_and_replace")
def discards_underneath(call: Call) -> bool:
    """The card went to the bottom of the pile. The top is the last item of the list."""
    card = call.before.get("card", call.before.get("card_to_be_replaced"))
    before = call.before["discard"]
    return bool(before and call.after.get("discard") == [card, *before])


@hint("check_racko sorts the rack", "check_racko")
def sorts_the_rack(call: Call) -> bool:
    """It should only look at the rack. Sorting a list in place rearranges the player's cards."""
    return bool(call.student.call("check_racko", [5, 1, 7]).after.get("rack") == [1, 5, 7])


@hint("check_racko returns text", "check_racko")
def returns_text(call: Call) -> bool:
    """That is text. The values True and False are written without quotes, and without str()."""
    return type(call.outcome.value) is str and call.outcome.value.lower() in ("true", "false")


@hint("check_racko tests for descending order", "check_racko")
def wants_descending(call: Call) -> bool:
    """It is testing for highest to lowest. In this game a rack wins when it runs from lowest
    to highest."""
    if verdict(call, IN_ORDER[::-1]) is not True:
        return False
    other_racks = [IN_ORDER, [*IN_ORDER[5:], *IN_ORDER[:5]], [9, 2, *IN_ORDER[2:]]]
    return all(verdict(call, rack) is False for rack in other_racks)


@hint("check_racko assumes ten cards", "check_racko")
def assumes_ten(call: Call) -> bool:
    """It is right for exactly ten cards, but not for all other sizes. A rack can be any size."""
    wrong_pairs = [[*IN_ORDER[:i], 61, *IN_ORDER[i + 1 :]] for i in range(9)]
    right_at_ten = verdict(call, IN_ORDER) is True and all(
        verdict(call, rack) is False for rack in wrong_pairs
    )
    other_sizes = [(IN_ORDER[:4], True), ([*IN_ORDER, 61, 1], False), ([*IN_ORDER, 61], True)]
    return right_at_ten and any(verdict(call, rack) is not answer for rack, answer in other_sizes)


@hint("check_racko runs off the end", "check_racko")
def runs_off_the_end(call: Call) -> bool:
    """It looks past the last card, which has no neighbour on its right."""
    # Each of these cards is also a valid position, so mistaking one for the other doesn't crash.
    probe = call.student.call("check_racko", list(range(-12, 0))).outcome
    return call.outcome.error == "IndexError" and probe.detail == "list index out of range"


@hint("check_racko skips some pairs", "check_racko")
def skips_pairs(call: Call) -> bool:
    """It misses some cards that are out of order. Every card must be compared with its
    neighbour, from the first pair to the last, before the answer can be True."""
    fooled = call.outcome.value is True and call.expected is False
    return fooled and verdict(call, IN_ORDER[::-1]) is False and verdict(call, IN_ORDER) is True


@hint("Card taken for an index", "find_and_replace")
def card_as_index(call: Call) -> bool:
    """It uses card_to_be_replaced as a position in the rack. It is a card: you have to find
    which position holds it."""
    probe = call.student.call("find_and_replace", 50, 2, [30, 40, 20, 10, 2], [])
    return probe.after.get("rack") in ([30, 40, 50, 10, 2], [30, 50, 20, 10, 2])


@hint("Discards the new card", "find_and_replace", "play_hand", "computer_play")
def discards_the_new_card(call: Call) -> bool:
    """It discards the new card. The pile must get the card that was in the slot before."""
    if not lost_cards(call) & set(call.before["rack"]):
        return False
    new_cards = set(call.after["rack"]) - set(call.before["rack"])
    return bool(new_cards & set(call.after["discard"][-1:]))


@hint("Old card not discarded", "find_and_replace", "play_hand", "computer_play")
def never_discards(call: Call) -> bool:
    """The card that left the rack has vanished. It belongs on top of the discard pile."""
    return bool(lost_cards(call) & set(call.before["rack"])) and not has_doubles(call)


def accepted_line(call: Call) -> tuple[int, str] | None:
    """Return the position and text of an invalid line that didn't stop the turn, if any."""
    expected = call.expected
    if not isinstance(expected, Dialogue) or not expected.refused:
        return None
    read_more = call.outcome.reads > expected.reads
    returned = call.outcome.reads == expected.reads and call.ending is Ending.RETURNED
    if not (read_more or returned):
        return None
    position = expected.reads - 1
    return position, expected.echo(position)


def first_answer(call: Call) -> str:
    """Return the first line that was typed, without spaces and in lower case."""
    return call.typed[0].strip().lower() if call.typed else ""


def ends_turn(call: Call, typed: list[str]) -> bool:
    """Return whether the student's play_hand reads just these lines, and returns."""
    outcome = call.student.once(small_turn, tuple(typed)).outcome
    return outcome.ending is Ending.RETURNED and outcome.reads == len(typed)


@hint("No taken for yes", "play_hand")
def always_yes(call: Call) -> bool:
    """It treats no as yes: after a no, it takes the discard all the same."""
    if not ends_turn(call, ["no", "5"]):
        return False
    return bool(small_turn(call.student, ("no", "5")).after.get("rack") == [4, 1])


@hint("Yes taken for no", "play_hand")
def always_no(call: Call) -> bool:
    """It treats yes as no: after a yes, it draws from the deck all the same."""
    turn = small_turn(call.student, ("yes", "no"))
    return turn.ending is Ending.RETURNED and turn.after.get("discard") == [4, 2]


@hint("Old and new card swapped", "play_hand")
def swaps_the_cards(call: Call) -> bool:
    """It mixes up the card to keep and the card to kick out. find_and_replace takes the new card
    first, then the old one."""
    if call.outcome.error != "ValueError":
        return False
    # With the offered 4 in the rack too, the mix-up doesn't crash, and leaves two 5s.
    taking = call.student.call("play_hand", [5, 4], [2], [4], typed=["yes", "5"])
    drawing = call.student.call("play_hand", [5, 4], [4], [2], typed=["no", "yes", "5"])
    return [5, 5] in (taking.after.get("rack"), drawing.after.get("rack"))


def stops_at_every_card(call: Call) -> bool:
    """Return whether play_hand ends the program whichever card of the rack is typed."""
    turns = [small_turn(call.student, ("yes", card)).outcome for card in ("5", "1")]
    stopped = all(turn.status and turn.reads == 2 for turn in turns)
    return stopped and turns[0].pieces[1].strip().lower().startswith("enter")


@hint("Card kept as text", "play_hand")
def keeps_the_text(call: Call) -> bool:
    """It looks for the card as text. input() gives text, and the text '5' never equals the
    number 5."""
    if not stops_at_every_card(call):
        return False
    probe = call.student.call("play_hand", ["5", "1"], [8, 2], [4], typed=["yes", "5"])
    return bool(probe.after.get("rack") == [4, "1"])


@hint("Every card refused", "play_hand")
def refuses_every_card(call: Call) -> bool:
    """It ends the program even when the card that is typed is in the rack."""
    return call.ending is Ending.EXITED and stops_at_every_card(call)


@hint("Asks again on bad input", "play_hand")
def asks_again(call: Call) -> bool:
    """It asks again. In this assignment, invalid input ends the program at once."""
    retries = [["?", "?", "no", "no"], ["no", "?", "?", "no"], ["yes", "9", "5"], ["yes", "x", "5"]]
    return bool(accepted_line(call)) and any(ends_turn(call, typed) for typed in retries)


@hint("Second answer not checked", "play_hand")
def second_answer_unchecked(call: Call) -> bool:
    """The answer to the second question isn't checked. It too must be yes or no."""
    accepted = accepted_line(call)
    if not accepted or accepted[0] != 1 or first_answer(call) != "no":
        return False
    return ends_turn(call, ["no", "?"]) or ends_turn(call, ["no", "?", "5"])


@hint("Accepts y or n", "play_hand")
def accepts_one_letter(call: Call) -> bool:
    """Only the whole words yes and no are valid, not their first letters."""
    accepted = accepted_line(call)
    return accepted is not None and accepted[1] in ("y", "n")


def works_when_tidied(call: Call, tidied: list[str]) -> bool:
    """Return whether a valid turn that went wrong goes otherwise once its lines are tidied."""
    if not isinstance(call.expected, Dialogue) or call.expected.refused or tidied == call.typed:
        return False
    again = call.student.call("play_hand", *call.args, typed=tidied).outcome
    differs = (again.ending, again.pieces) != (call.ending, call.outcome.pieces)
    return differs and again.ending is Ending.RETURNED and again.reads == len(tidied)


@hint("Capital letters refused", "play_hand")
def minds_letter_case(call: Call) -> bool:
    """Letter case must not matter, at either question: YES and Yes both mean yes."""
    return works_when_tidied(call, [line.casefold() for line in call.typed or []])


@hint("Spaces around an answer refused", "play_hand")
def minds_spaces(call: Call) -> bool:
    """Spaces before or after an answer must not matter, at any prompt."""
    spaced = any(line != line.strip() for line in call.typed or [])
    return spaced and works_when_tidied(call, [line.strip().lower() for line in call.typed or []])


@hint("Discard lost after no", "play_hand")
def loses_the_discard(call: Call) -> bool:
    """The top discard card is gone, though the player said no. It leaves the pile only on yes."""
    return first_answer(call) == "no" and call.before["discard"][-1] in lost_cards(call)


@hint("Drawn card lost", "play_hand", "computer_play")
def loses_the_drawn_card(call: Call) -> bool:
    """The drawn card has vanished. If it isn't wanted, it goes on the discard pile."""
    drawn = call.before["deck"][-1]
    due = call.expected.get("discard", []) if isinstance(call.expected, dict) else []
    return drawn in due and drawn in lost_cards(call)


@hint("Card in two places", "play_hand", "refill_deck", "computer_play")
def doubles_a_card(call: Call) -> bool:
    """A card is now in two places. When a card moves, it must leave the list that it was in."""
    return left_cards(call) and has_doubles(call) and not lost_cards(call)
