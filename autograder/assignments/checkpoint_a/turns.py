"""The wording of a turn, and the checks on turns and games. Typed lines are in <brackets>."""

from autograder.api import Call, Dialogue, Run, Student, Transcript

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
    waiting = [card, card] if shows(screen, KICK) else ["yes", card]
    dialogue = Dialogue.parse(
        screen, refused_then=[] if Dialogue.END_OF_INPUT in screen else waiting
    )
    call = student.call("play_hand", *table, typed=dialogue.typed)
    call.expect_dialogue(dialogue)
    expect_valid_lines_pass(call, dialogue)


def replay(student: Student, transcript: Transcript) -> None:
    """The program must reproduce a transcript, and not by doing the same whatever the cards."""
    run = student.run(transcript.args, transcript.dialogue.typed)
    run.expect_dialogue(transcript.dialogue)
    if transcript.dialogue.refused:
        expect_valid_lines_pass(run, transcript.dialogue)
    elif not transcript.dialogue.reads:
        call = student.call("check_racko", [2, 1])
        if call.outcome.value:
            call.expect_returned(False)


def expect_valid_lines_pass(attempt: Call | Run, dialogue: Dialogue) -> None:
    """Stopping at an invalid line earns nothing if a valid one stops it in the very same way."""
    prompt = dialogue.pieces[dialogue.reads - 1]
    valid: tuple[str, ...] = ("no", "no") if shows(prompt, DRAWN) else ("no",)
    if shows(prompt, KICK):
        valid = ("yes", "5")
    control = attempt.student.once(small_turn, valid).outcome
    stopped = control.status and control.reads == len(valid)
    same_place = control.frames[-1:] == attempt.outcome.frames[-1:]
    if stopped and same_place and control.error == attempt.outcome.error:
        message = f"{attempt.what} stops on invalid input, but in the same way on valid input."
        attempt.fail(f"{message}\nGet a valid turn to work first.")


def shows(screen: str, wording: str) -> bool:
    return wording.partition("{")[0].rstrip("<") in screen


def small_turn(student: Student, typed: tuple[str, ...]) -> Call:
    return student.call("play_hand", [5, 1], [8, 2], [4], typed=list(typed))
