"""Check how a game ends: when it should, only then, and with the right count of turns."""

from typing import TYPE_CHECKING

from autograder.api import shortened

from . import clues, labels
from .findings import WHERE_IT_STANDS, Fault, Rule
from .racks import drops, spaced

if TYPE_CHECKING:
    from .table import Table

MANY_TURNS = 100


def expect_no_accident(table: "Table", rule: Rule) -> None:
    talk = table.screen.talk
    if not (talk.waiting or talk.ending.is_orderly):
        why = talk.accident("The program")
        if talk.outcome.error == "RecursionError" and table.turns > MANY_TURNS:
            why.message += "\nRepeat turns with a loop, not with a function that calls itself."
        table.blame.mishap = None
        raise table.blame.stuck(Fault(rule, why.mistake, why.message, symptom=why.symptom))


def expect_end(table: "Table", rule: Rule, reason: str) -> None:
    screen, record = table.screen, table.blame.record
    if not screen.asks_known_question():
        screen.pass_last_asides()
        expect_no_accident(table, rule)
    if screen.talk.waiting and (screen.asks_known_question() or not screen.read("Turns")):
        message = f"{reason}, so the program should end. It asked for more input instead."
        if rule is Rule.WIN:
            clue = clues.order_check(table.student.tree)
            raise record(Fault(rule, "Win missed", message, WHERE_IT_STANDS, clue))
        clue = clues.answer_left_as_text(table.student.tree)
        raise record(Fault(rule, "Can't quit", message, WHERE_IT_STANDS, clue, "text" * bool(clue)))
    if screen.talk.waiting:
        screen.slip_of_asking()
    elif status := screen.talk.outcome.status:
        message = f"{reason}, and the program ended, but its exit status was {status}, not 0. "
        message += "Let main return, or call sys.exit() with nothing in the brackets."
        record(Fault(rule, "Exit status not 0", message, symptom="status"))
    _expect_count(table, reason)


def _expect_count(table: "Table", reason: str) -> None:
    blame = table.blame
    if (count := table.screen.required("Turns")) is None:
        message = f"{reason}, so the program should say how many turns were played. "
        message += labels.lack("Turns", table.screen.text)
        blame.record(Fault(Rule.TURNS, "No Turns: line", message, WHERE_IT_STANDS))
        return
    if not (extra := count.numbers[0] - table.turns):
        table.findings.counted |= table.turns > 0
        return
    message = f"It says `{shortened(count.line.strip())}`, but the right number is {table.turns}."
    if table.refusals and Rule.TURNS not in table.findings.broken:
        blame.illegal = ""
        message += " An illegal value must not cost a turn."
        mistake = "Illegal value costs a turn"
        blame.record(Fault(blame.aim, mistake, message, count.line, symptom="cost"))
    else:
        won = not drops(table.rack)
        message += " The winning turn counts too." * (won and extra == -1)
        message += " Quitting is no turn." * (not won and extra == 1)
        blame.record(Fault(Rule.TURNS, "Wrong turn count", message, count.line))


def ended_early(table: "Table", move: Rule | None = None) -> Fault:
    rack, blame, slot = table.rack, table.blame, min(drops(table.rack))
    message = f"The game ended, but nobody quit, and the rack is not in order:\n  {spaced(rack)}"
    message += f"\nThe {rack[slot - 1]} in slot {slot} is not below the {rack[slot]} after it."
    rule = Rule.NEAR_WIN if len(set(rack)) == len(rack) else Rule.DOUBLES
    if move is Rule.DISCARD and blame.aim is move and table.findings.turns:
        rule, message = move, f"{message}\nAfter a draw, 0 discards the card. It doesn't quit."
    fault = Fault(rule, "Game ends too soon", message, WHERE_IT_STANDS)
    if blame.aim is Rule.LONG and rule not in table.findings.broken:
        fault = blame.of_length(fault)
    elif rule is Rule.NEAR_WIN:
        fault.clue = clues.order_check(table.student.tree)
    return blame.stuck(fault)
