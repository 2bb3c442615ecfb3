"""Watch a practice hand turn by turn, or see the sample match beside your own."""

import re
from collections.abc import Iterator

from autograder.api import Failure, Step, Student

from .hands import OPPONENTS, practice_hands

CASES = "hand-N or wild-N with a number up to 999 for N"


def knows(name: str) -> bool:
    """Return whether `replay` can show a case of this name."""
    numbered = re.fullmatch(r"(\w+)-[1-9]\d{0,2}", name)
    return name == "sample" or bool(numbered and numbered[1] in OPPONENTS)


def replay(student: Student, name: str) -> Iterator[str]:
    """Yield the lines that show the case of this name."""
    if name == "sample":
        yield from beside_the_sample(student)
        return
    series, number = name.split("-")
    steps: list[Step] = []
    # The earlier hands are played too, in case the strategy carries something over from them.
    hands = list(practice_hands(student, series, int(number), steps.append))
    ending, _ = hands[-1]
    for step in steps:
        yield step.text
        for row, cards in step.rows.items():
            marked = [f"[{card}]" if card == step.moved else f"{card} " for card in cards]
            yield f"{row:>13}:" + "".join(f"{card:>6}" for card in marked).rstrip()
    if ending.forfeit:
        raise Failure(f"MyStrategy forfeits this hand:\n{ending.forfeit.message}")


def beside_the_sample(student: Student) -> Iterator[str]:
    """Yield the sample match and the student's. Their cards differ, so they aren't compared."""
    [sample] = [case for case in student.assignment.transcripts if case.name == "sample"]
    yield f"The sample match:\n\n{sample.dialogue.screen()}"
    run = student.run(sample.args)
    run.expect_finished()
    yield f"Yours, whose wording and scores may differ:\n\n{run.printed}"
