"""Check how a game ends: when it should, only then, and with the right count of turns."""

import ast

from autograder.api import shortened

from . import clues, labels
from .blame import Blame
from .findings import WHERE_IT_STANDS, Fault, Rule
from .racks import drops, spaced

MANY_TURNS = 100


def expect_no_crash(blame: Blame, rule: Rule) -> None:
    """Raise a fault against `rule` if the program crashed or reached a limit."""
    talk = blame.screen.talk
    if talk.waiting or talk.ending.is_orderly:
        return
    crash = talk.accident("The program")
    message = crash.message
    if talk.outcome.error == "RecursionError" and blame.turns > MANY_TURNS:
        message += "\nRepeat turns with a loop, not with a function that calls itself."
    blame.suspicion = None
    raise blame.record_breakdown(Fault(rule, crash.mistake, message, symptom=crash.symptom))


def expect_end(blame: Blame, rule: Rule, rack: list[int], tree: ast.Module) -> None:
    """Check that the program ends properly after a win or a quit, whichever `rule` names."""
    screen = blame.screen
    reason = "0 was typed to quit"
    if rule is Rule.WIN:
        reason = f"The rack is in order ({spaced(rack)})"
    if not screen.asks_known_question():
        screen.answer_closing_prompts()
        expect_no_crash(blame, rule)
    if screen.talk.waiting:
        if screen.asks_known_question() or not screen.read("Turns"):
            raise blame.record(_goes_on(rule, reason, tree))
        screen.note_extra_prompt()
    elif screen.talk.outcome.status:
        message = (
            f"{reason}, and the program ended, but its exit status was "
            f"{screen.talk.outcome.status}, not 0. "
            "Let main return, or call sys.exit() with nothing in the brackets."
        )
        blame.record(Fault(rule, "Exit status not 0", message, symptom="status"))
    _expect_count(blame, reason, won=not drops(rack))


def _goes_on(rule: Rule, reason: str, tree: ast.Module) -> Fault:
    """Return the fault of a game that goes on when it should have ended."""
    message = f"{reason}, so the program should end. It asked for more input instead."
    if rule is Rule.WIN:
        return Fault(rule, "Win missed", message, WHERE_IT_STANDS, clues.order_check(tree))
    clue = clues.answer_left_as_text(tree)
    symptom = "text" if clue else ""
    return Fault(rule, "Can't quit", message, WHERE_IT_STANDS, clue, symptom)


def _expect_count(blame: Blame, reason: str, won: bool) -> None:
    """Check the `Turns:` line of a game that has ended."""
    count = blame.screen.required("Turns")
    if count is None:
        message = f"{reason}, so the program should say how many turns were played. "
        message += labels.why_unread("Turns", blame.screen.text)
        blame.record(Fault(Rule.TURNS, "No Turns: line", message, WHERE_IT_STANDS))
        return
    too_many = count.numbers[0] - blame.turns
    if too_many == 0:
        if blame.turns > 0:
            blame.findings.counted = True
        return
    message = f"It says `{shortened(count.line.strip())}`, but the right number is {blame.turns}."
    if blame.refusals and Rule.TURNS not in blame.findings.broken:
        blame.illegal = ""
        message += " An illegal value must not cost a turn."
        mistake = "Illegal value costs a turn"
        blame.record(Fault(blame.aim, mistake, message, count.line, symptom="cost"))
        return
    if won and too_many == -1:
        message += " The winning turn counts too."
    if not won and too_many == 1:
        message += " Quitting is no turn."
    blame.record(Fault(Rule.TURNS, "Wrong turn count", message, count.line))


def record_early_end(
    blame: Blame, rack: list[int], tree: ast.Module, move: Rule | None = None
) -> Fault:
    """Record that the game ended after `move`, though nobody had won or quit."""
    slot = min(drops(rack))
    message = (
        f"The game ended, but nobody quit, and the rack is not in order:\n  {spaced(rack)}\n"
        f"The {rack[slot - 1]} in slot {slot} is not below the {rack[slot]} after it."
    )
    rule = Rule.NEAR_WIN if len(set(rack)) == len(rack) else Rule.DOUBLES
    if move is Rule.DISCARD and blame.aim is Rule.DISCARD and blame.findings.turns:
        rule = Rule.DISCARD
        message += "\nAfter a draw, 0 discards the card. It doesn't quit."
    fault = Fault(rule, "Game ends too soon", message, WHERE_IT_STANDS)
    if blame.aim is Rule.LONG and rule not in blame.findings.broken:
        fault = blame.due_to_length(fault)
    elif rule is Rule.NEAR_WIN:
        fault.clue = clues.order_check(tree)
    return blame.record_breakdown(fault)
