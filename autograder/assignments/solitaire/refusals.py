"""Type illegal values, and check that the program refuses them.

A turn has two questions: the choice of a move (BAD_CHOICE), and then the slot for a card that was
taken (BAD_TAKE) or drawn (BAD_DRAW). `blame.aim` is the one of these rules that this game tests.
"""

from . import extra_prompts, labels
from .findings import WHERE_IT_STANDS, Fault, Rule
from .racks import spaced
from .table import Table

ILLEGAL = {
    Rule.BAD_CHOICE: [3, -1, 4, 10, 12, -2, 100],
    Rule.BAD_TAKE: [11, 0, -1, 12, -10, 40, 100],
    Rule.BAD_DRAW: [11, -1, 12, -10, 40, 100],
}


def refuse(table: Table, values: list[int]) -> None:
    """Type each value, and check that it gets a message and changes nothing.

    This doesn't check that the same question is asked again. If it isn't, the rest of the turn
    goes wrong, and Blame puts that down to the illegal value.
    """
    screen = table.screen
    blame = table.blame
    already_shown = screen.lines_of_turn() | {""}
    for value in values:
        blame.illegal = str(value)
        blame.refusals += 1
        table.type(value, blame.aim)
        if not screen.talk.waiting:
            raise blame.record(Fault(blame.aim, "", "Instead the game ended.", WHERE_IT_STANDS))
        lines = (screen.text + "\n" + screen.talk.outcome.stderr).splitlines()
        new = [line.strip() for line in lines if line.strip() not in already_shown]
        _note_another_question(table, already_shown, new)
        _expect_same_cards(table)
        if not new:
            message = "It only repeated what was on the screen. Add a line that says what is wrong."
            mistake = "No message for an illegal value"
            raise blame.record(Fault(blame.aim, mistake, message, WHERE_IT_STANDS))
        table.findings.messages.setdefault(blame.aim.value, f"{value} -> {new[0][:200]}")


def _expect_same_cards(table: Table) -> None:
    """Check that any cards that are shown again are still the same."""
    expected = {"Rack": table.rack}
    if table.blame.aim is Rule.BAD_CHOICE:
        if table.face_up is not None:
            expected["Discard"] = [table.face_up]
        expected["Drawn"] = []  # no card may be drawn before a legal choice
    else:
        expected["Drawn"] = [table.held]
    for label, cards in expected.items():
        now = labels.read(label, table.screen.text, words=False, count=len(cards))
        if now and now.numbers != cards:
            was = f", where it had {spaced(cards)}" if cards else ""
            message = f"Instead it went on to show `{label}: {spaced(now.numbers)}`{was}."
            raise table.blame.record(Fault(table.blame.aim, "", message, now.line))


def _note_another_question(table: Table, already_shown: set[str], new: list[str]) -> None:
    """Suspect a fault if the program now asks the turn's other question.

    A correct program may word a repeated question as it likes, so this is no fault yet.
    Blame reports the suspicion only if the same rule is then broken.
    """
    blame = table.blame
    first_questions = table.findings.first_questions
    slot_questions = table.findings.slot_questions
    if blame.aim is Rule.BAD_CHOICE:
        other_questions = slot_questions - first_questions
        went = "went on to ask for a slot"
    else:
        other_questions = first_questions - slot_questions
        went = "went to the first question of a turn"
    if blame.suspicion or table.screen.question not in other_questions:
        return
    known = {extra_prompts.question(line) for line in already_shown} | slot_questions
    if any(extra_prompts.question(line) not in known for line in new):
        message = f"Instead it {went}."
    else:
        message = f"Instead {blame.illegal} was accepted: it {went}."
    blame.suspicion = blame.described(Fault(blame.aim, "", message, WHERE_IT_STANDS))
