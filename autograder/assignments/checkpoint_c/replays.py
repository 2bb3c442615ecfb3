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
    """The person has left the game."""


class Keyboard(Seat):
    """A person, who is asked again until the answer is legal."""

    def begin(self, seed: int) -> None:
        self.taken = False

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        card, rack, _ = args
        if function == "take_discard":
            print(f"\nYour rack: {rack}")
            answer = self._choice(f"Take the discard {card}? (yes or no)", ["yes", "no"])
            self.taken = answer == "yes"
            return self.taken
        cards = [str(held) for held in rack]
        if self.taken:
            return int(self._choice(f"Which card do you give up for the {card}?", cards))
        question = f"You drew {card}. Which card do you give up? (or none)"
        answer = self._choice(question, [*cards, "none"])
        return None if answer == "none" else int(answer)

    def _choice(self, question: str, allowed: list[str]) -> str:
        """Ask until one of the allowed answers is typed, and return it."""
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
    """Return whether `replay` can show a case of this name."""
    numbered = re.fullmatch(r"(\w+)-[1-9]\d{0,8}", name)
    return name == "play" or bool(numbered and numbered[1] in CASE_NAMES.values())


def replay(student: Student, name: str) -> Iterator[str]:
    """Yield the lines that show the case of this name."""
    if name == "play":
        yield play_against(student)
    else:
        yield from practice_game(student, name)


def play_against(student: Student) -> str:
    """Let the person at the keyboard play the strategy, and return how it ended."""
    players = [Keyboard("the human"), StudentSeat(YOURS, student)]
    try:
        ending = play_game(game, players, str(random.random()), 1, lambda step: print(step.text))
    except Quit:
        return "\nGame abandoned."
    return result(ending)


def practice_game(student: Student, name: str) -> Iterator[str]:
    """Yield each move of a practice game such as `game-7`, with the cards after it."""
    kind, number = name.split("-")
    [opponent] = [opponent for opponent, case in CASE_NAMES.items() if case == kind]
    steps: list[Step] = []
    yours = StudentSeat(YOURS, student)
    yours.on_print = lambda text: steps.append(Step(f"(it prints) {text.rstrip()}"))
    players = [yours, *house(student.assignment.reference, opponent)]
    ending = play_game(game, players, f"{PRACTICE}/{opponent}", int(number), steps.append)
    for step in steps:
        yield step.text
        for row, cards in step.rows.items():
            marked = [f"[{card}]" if card == step.moved else f"{card} " for card in cards]
            yield f"{row:>17}: " + "".join(f"{card:>5}" for card in marked).rstrip()
    yield result(ending)


def result(ending: GameResult) -> str:
    """Return who won, or raise the failure for a forfeit."""
    if ending.forfeit:
        raise Failure(f"Your strategy forfeits this game:\n{ending.forfeit.message}")
    if ending.winner is None:
        return f"No Rack-O after {ending.turns} turns: a draw."
    return f"Rack-O for {ending.winner.name}, in {ending.turns} turns."
