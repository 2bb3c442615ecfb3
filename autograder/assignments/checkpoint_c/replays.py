"""Watch a practice game move by move, or play against the strategy yourself."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.api import Failure, GameResult, Seat, Step, Student, StudentSeat, play_game

from . import game
from .ladder import CASE_NAMES, PRACTICE, YOURS, house

CASES = "play, or game-N, random-N or alone-N with a number for N"


class Quit(Exception):
    pass


class Keyboard(Seat):
    """A person, who is asked again until the answer is legal."""

    def begin(self, seed: int) -> None:
        self.taken = False

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        card, rack, _ = args
        if function == "take_discard":
            print(f"\nYour rack: {rack}")
            self.taken = (
                self._choice(f"Take the discard {card}? (yes or no)", ["yes", "no"]) == "yes"
            )
            return self.taken
        question = f"Which card do you give up for the {card}?"
        if not self.taken:
            question = f"You drew {card}. Which card do you give up? (or none)"
        answer = self._choice(question, [*map(str, rack), *([] if self.taken else ["none"])])
        return None if answer == "none" else int(answer)

    def _choice(self, question: str, allowed: list[str]) -> str:
        while True:
            try:
                answer = input(f"{question}: ").strip().lower()
            except EOFError:
                raise Quit from None
            if answer == "quit":
                raise Quit
            if answer in allowed:
                return answer
            print(f"Type one of: {', '.join(allowed)}, quit.")


def knows(name: str) -> bool:
    numbered = re.fullmatch(r"(\w+)-[1-9]\d{0,8}", name)
    return name == "play" or bool(numbered and numbered[1] in CASE_NAMES.values())


def replay(student: Student, name: str) -> Iterator[str]:
    if name == "play":
        players = [Keyboard("the human"), StudentSeat(YOURS, student)]
        try:
            ending = play_game(
                game, players, str(random.random()), 1, lambda step: print(step.text)
            )
        except Quit:
            yield "\nGame abandoned."
            return
    else:
        kind, number = name.split("-")
        [opponent] = [opponent for opponent, case in CASE_NAMES.items() if case == kind]
        steps: list[Step] = []
        series = f"{PRACTICE}/{opponent}"
        yours = StudentSeat(YOURS, student)
        yours.on_print = lambda text: steps.append(Step(f"(it prints) {text.rstrip()}"))
        players = [yours, *house(student.assignment.reference, opponent)]
        ending = play_game(game, players, series, int(number), steps.append)
        for step in steps:
            yield step.text
            for row, cards in step.rows.items():
                marked = [f"[{card}]" if card == step.moved else f"{card} " for card in cards]
                yield f"{row:>17}: " + "".join(f"{card:>5}" for card in marked).rstrip()
    yield result(ending)


def result(ending: GameResult) -> str:
    if ending.forfeit:
        raise Failure(f"Your strategy forfeits this game:\n{ending.forfeit.message}")
    if ending.winner is None:
        return f"No Rack-O after {ending.turns} turns: a draw."
    return f"Rack-O for {ending.winner.name}, in {ending.turns} turns."
