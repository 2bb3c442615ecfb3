"""Type illegal values, and check that the program refuses them."""

from . import asides, labels
from .findings import WHERE_IT_STANDS, Fault, Rule
from .racks import spaced
from .table import Table

ILLEGAL = {
    Rule.BAD_CHOICE: [3, -1, 4, 10, 12, -2, 100],
    Rule.BAD_TAKE: [11, 0, -1, 12, -10, 40, 100],
    Rule.BAD_DRAW: [11, -1, 12, -10, 40, 100],
}


def refuse(table: Table, values: list[int]) -> None:
    """Whether the question after them is the same shows in the rest of the turn."""
    screen, blame = table.screen, table.blame
    usual = screen.lines_of_turn() | {""}
    for value in values:
        blame.illegal = str(value)
        table.refusals += 1
        table.type(value, blame.aim)
        if not screen.talk.waiting:
            raise blame.record(Fault(blame.aim, "", "Instead the game ended.", WHERE_IT_STANDS))
        lines = (screen.text + "\n" + screen.talk.outcome.stderr).splitlines()
        new = [line.strip() for line in lines if line.strip() not in usual]
        _note_another_question(table, usual, new)
        _expect_same_cards(table)
        if not new:
            message = "It only repeated what was on the screen. Add a line that says what is wrong."
            mistake = "No message for an illegal value"
            raise blame.record(Fault(blame.aim, mistake, message, WHERE_IT_STANDS))
        table.findings.messages.setdefault(blame.aim.value, f"{value} -> {new[0][:200]}")


def _expect_same_cards(table: Table) -> None:
    same = {"Rack": table.rack, "Drawn": [table.held]}
    if table.blame.aim is Rule.BAD_CHOICE:
        face_up = {} if table.face_up is None else {"Discard": [table.face_up]}
        same = {"Rack": table.rack, **face_up, "Drawn": []}
    for label, cards in same.items():
        now = labels.read(label, table.screen.text, words=False, count=len(cards))
        if now and now.numbers != cards:
            was = f", where it had {spaced(cards)}" if cards else ""
            message = f"Instead it went on to show `{label}: {spaced(now.numbers)}`{was}."
            raise table.blame.record(Fault(table.blame.aim, "", message, now.line))


def _note_another_question(table: Table, usual: set[str], new: list[str]) -> None:
    """A correct program may word a repeated question as it likes, so this is no fault yet."""
    blame, at_first = table.blame, table.blame.aim is Rule.BAD_CHOICE
    firsts, slots = table.findings.first_questions, table.findings.slot_questions
    if blame.mishap or table.screen.question not in (
        slots - firsts if at_first else firsts - slots
    ):
        return
    said = set(map(asides.question, new)) - set(map(asides.question, usual)) - slots
    went = "went on to ask for a slot" if at_first else "went to the first question of a turn"
    refused = "it" if said else f"{blame.illegal} was accepted: it"
    fault = Fault(blame.aim, "", f"Instead {refused} {went}.", WHERE_IT_STANDS)
    blame.mishap = blame.described(fault)
