"""The wording of a turn, for the tests of play_hand. Typed lines stand in <angle brackets>."""

from autograder.judge import Call, Dialogue, Student

OFFER = "The top discard card is {}\n"
DRAWN = "The card from the deck is {}\n"
WANT = "Do you want it? (yes or no): <{}>\n"
KICK = "Enter the number of the card you want to kick out: <{}>\n"
NEW_RACK = "Your new rack is: {}\n"

TAKE = OFFER + WANT + KICK + NEW_RACK
KEEP = OFFER + WANT + DRAWN + WANT + KICK + NEW_RACK
PASS = OFFER + WANT + DRAWN + WANT + NEW_RACK

Table = tuple[list[int], list[int], list[int]]  # rack, deck, discard


def play(student: Student, table: Table, screen: str, after: Table) -> Call:
    """play_hand must show this screen and leave the lists like this."""
    dialogue = Dialogue.parse(screen)
    call = student.call("play_hand", *table, typed=dialogue.typed)
    call.expect_dialogue(dialogue)
    call.expect_after(rack=after[0], deck=after[1], discard=after[2])
    return call


def refuse(student: Student, table: Table, screen: str) -> None:
    """play_hand must end the program on the last line typed, though valid ones wait behind it."""
    card = str(table[0][0])
    waiting = [card, card] if screen.rstrip().rpartition("\n")[2][:5] == KICK[:5] else ["yes", card]
    dialogue = Dialogue.parse(screen, refused_then=[] if "(end of input)" in screen else waiting)
    student.call("play_hand", *table, typed=dialogue.typed).expect_dialogue(dialogue)
