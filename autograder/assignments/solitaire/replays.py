"""Show the game in which a rule was broken, or one in which it was kept."""

from collections.abc import Iterator

from autograder.api import Failure, Student, last_lines

from .findings import Rule
from .referee import Referee

NAMES = [rule.value for rule in Rule]
CASES = ", ".join(NAMES)
MOST_LINES = 400


def knows(name: str) -> bool:
    return name in NAMES


def replay(student: Student, name: str) -> Iterator[str]:
    referee, rule = student.once(Referee), Rule(name)
    fault = referee.fault_under(rule)
    screen = fault.screen if fault else referee.tables[rule].talk.dialogue.screen()
    cut = screen.count("\n") >= MOST_LINES
    yield f"The referee's game for `{name}`" + (f", its last {MOST_LINES} lines:" if cut else ":")
    yield last_lines(screen, MOST_LINES) or "(The program printed nothing.)"
    if fault:
        raise Failure(fault.message.partition("\nThe game up to there:")[0])
    yield "The program keeps this rule.\n"
