"""Show the game in which a rule was broken, or one in which it was kept."""

from collections.abc import Iterator

from autograder.api import Student, last_lines

from .findings import Rule
from .verdicts import failure_of, refereed

NAMES = [rule.value for rule in Rule]
CASES = ", ".join(NAMES)
MOST_LINES = 400


def knows(name: str) -> bool:
    return name in NAMES


def replay(student: Student, name: str) -> Iterator[object]:
    referee, rule = student.once(refereed), Rule(name)
    fault = referee.fault_under(rule)
    if fault and not fault.moment:  # time ran out before this game
        raise failure_of(student, fault, rule)
    talk = (fault.moment if fault and fault.moment else referee.tables[rule].screen).talk
    yield talk  # for --trace and --debug
    screen = talk.dialogue.screen()
    cut = screen.count("\n") >= MOST_LINES
    yield f"The referee's game for `{name}`" + (f", its last {MOST_LINES} lines:" if cut else ":")
    yield last_lines(screen, MOST_LINES) or "(The program printed nothing.)"
    if fault:
        raise failure_of(student, fault, rule, with_game=False)
    yield "The program keeps this rule."
    if others := [each.value for each in Rule if referee.fault_under(each)]:
        yield f"It fails these others: {', '.join(others)}."
    yield ""
