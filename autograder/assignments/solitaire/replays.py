"""Show the game in which a rule was broken, or one in which it was kept."""

from collections.abc import Iterator

from autograder.api import Student, last_lines

from .findings import Rule
from .verdicts import failure_of, refereed

NAMES = [rule.value for rule in Rule]
CASES = ", ".join(NAMES)
MOST_LINES = 400


def knows(name: str) -> bool:
    """Return whether `replay` can show a case of this name."""
    return name in NAMES


def replay(student: Student, name: str) -> Iterator[object]:
    """Yield the game for the rule with this name, and raise its failure if it has one."""
    referee = student.once(refereed)
    rule = Rule(name)
    fault = referee.fault_under(rule)
    if not fault:
        talk = referee.tables[rule].screen.talk.so_far()
    elif fault.game:
        talk = fault.game.talk
    else:  # time ran out before this game
        raise failure_of(student, fault, rule)
    yield talk  # for --trace and --debug
    screen = talk.dialogue.screen()
    if screen.count("\n") >= MOST_LINES:
        yield f"The referee's game for `{name}`, its last {MOST_LINES} lines:"
    else:
        yield f"The referee's game for `{name}`:"
    yield last_lines(screen, MOST_LINES) or "(The program printed nothing.)"
    if fault:
        raise failure_of(student, fault, rule, with_game=False)
    yield "The program keeps this rule."
    others = [each.value for each in Rule if referee.fault_under(each)]
    if others:
        yield f"It fails these others: {', '.join(others)}."
    yield ""
