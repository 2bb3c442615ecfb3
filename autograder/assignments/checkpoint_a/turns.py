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


def play(student: Student, table: Table, screen: str, after: Table) -> None:
    """Check that play_hand shows this screen, and leaves the lists as in `after`."""
    play_all(student, [(table, screen, after)])


def play_all(student: Student, turns: list[tuple[Table, str, Table]]) -> None:
    """Do as `play` does for each turn. One batch of calls is quicker than many single ones."""
    tables, screens, afters = zip(*turns, strict=True)
    dialogues = [Dialogue.parse(screen) for screen in screens]
    calls = student.calls("play_hand", tables, typed=[each.typed for each in dialogues])
    for call, dialogue, (rack, deck, discard) in zip(calls, dialogues, afters, strict=True):
        call.expect_dialogue(dialogue)
        call.expect_after(rack=rack, deck=deck, discard=discard)


def refuse(student: Student, table: Table, *screens: str) -> None:
    """Check that play_hand ends the program at the last line typed on each of these screens."""
    dialogues = [refusal(screen, card=str(table[0][0])) for screen in screens]
    tables = [table] * len(screens)
    calls = student.calls("play_hand", tables, typed=[each.typed for each in dialogues])
    for call, dialogue in zip(calls, dialogues, strict=True):
        call.expect_dialogue(dialogue)
        expect_valid_lines_pass(call, dialogue)


def refusal(screen: str, card: str) -> Dialogue:
    """Return a screen's dialogue, with valid lines behind it for a program that asks again."""
    if Dialogue.END_OF_INPUT in screen:
        waiting = []
    elif shows(screen, KICK):
        waiting = [card, card]
    else:
        waiting = ["yes", card]
    return Dialogue.parse(screen, refused_then=waiting)


def replay(student: Student, transcript: Transcript) -> None:
    """Check that the program reproduces a transcript, and not by accident."""
    run = student.run(transcript.args, transcript.dialogue.typed)
    run.expect_dialogue(transcript.dialogue)
    if transcript.dialogue.refused:
        expect_valid_lines_pass(run, transcript.dialogue)
    elif not transcript.dialogue.reads:
        # A rack that is dealt in order must not win because every rack does.
        call = student.call("check_racko", [2, 1])
        if call.outcome.value:
            call.expect_returned(False)


def expect_valid_lines_pass(attempt: Call | Run, dialogue: Dialogue) -> None:
    """Fail a program that stops at a valid line just as it did at the invalid one."""
    prompt = dialogue.pieces[dialogue.reads - 1]
    valid: tuple[str, ...] = ("no",)
    if shows(prompt, KICK):
        valid = ("yes", "5")
    elif shows(prompt, DRAWN):
        valid = ("no", "no")
    control = attempt.student.once(small_turn, valid).outcome
    stopped = control.status and control.reads == len(valid)
    same_place = control.frames[-1:] == attempt.outcome.frames[-1:]
    if stopped and same_place and control.error == attempt.outcome.error:
        message = f"{attempt.what} stops on invalid input, but in the same way on valid input."
        attempt.fail(f"{message}\nGet a valid turn to work first.")


def shows(screen: str, wording: str) -> bool:
    """Return whether a screen has one of the lines above, such as KICK."""
    return wording.partition("{")[0].rstrip("<") in screen


def small_turn(student: Student, typed: tuple[str, ...]) -> Call:
    """Call play_hand with the rack [5, 1], the deck [8, 2] and the discard pile [4]."""
    return student.call("play_hand", [5, 1], [8, 2], [4], typed=list(typed))
