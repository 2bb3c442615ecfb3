"""A seat answers the referee's questions, and remembers nothing from one game to the next."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.text import read_text
from autograder.judge.compare import shown
from autograder.judge.endings import explain_ending
from autograder.judge.grading import Grading
from autograder.judge.signatures import definition_fault
from autograder.run.outcome import Outcome


class Forfeit(Exception):
    """A seat loses the game by its own fault. The message shows the position."""

    def __init__(self, seat: "Seat", message: str, mistake: str) -> None:
        super().__init__(message)
        self.seat, self.message, self.mistake = seat, message, mistake


class Seat(ABC):
    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def begin(self, seed: int) -> None:
        """Start a game with fresh module state and a seeded `random`."""

    @abstractmethod
    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        """The answer of a function of the strategy's, or of a driver's, to copies of `args`."""

    def end(self) -> None:  # noqa: B027
        """The game is over."""


class StudentSeat(Seat):
    """Plays in a worker: a new process for each game, with `limits.seconds` of CPU in all."""

    def __init__(self, name: str, grading: Grading) -> None:
        super().__init__(name)
        self.grading, self.worker = grading, grading.worker
        self.cpu_used = 0.0
        self.on_print: Callable[[str], None] | None = None

    def begin(self, seed: int) -> None:
        self.worker.end_case()
        self.worker.seed, self.seconds_left = seed, self.grading.limits.seconds

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        options = {"driver": driver} if driver else {}
        seconds = max(self.seconds_left, 0.01)
        [outcome] = self.worker.call(function, [{"args": args}], seconds, quick=True, **options)
        self.seconds_left -= outcome.cpu
        self.cpu_used += outcome.cpu
        if self.on_print and outcome.printed:
            self.on_print(outcome.printed)
        if outcome.ending == "returned" and self.seconds_left >= 0:
            return outcome.value
        what = function if driver else f"{function}({', '.join(map(shown, args))})"
        raise self._forfeit(function, what, outcome)

    def end(self) -> None:
        self.worker.end_case()
        self.worker.seed = 0

    def _forfeit(self, function: str, what: str, outcome: Outcome) -> Forfeit:
        limits, submission = self.grading.limits, self.worker.submission
        if outcome.ending in ("returned", "timeout"):
            outcome.ending, outcome.seconds = "timeout", limits.seconds
        if outcome.ending == "starved":
            message = f"{what} asked for input. A strategy decides by itself, without input()."
            return Forfeit(self, message, "input() where none belongs")
        parameters = self.grading.assignment.parameters
        failure = definition_fault(function, parameters, submission.tree, outcome)
        if failure is None or function not in parameters:
            failure = explain_ending(what, outcome, submission, limits)
        if outcome.ending == "timeout":
            failure.message += "\nOr it may just be too slow: the limit is for a whole game."
        return Forfeit(self, failure.message, failure.mistake)


class HouseSeat(Seat):
    """One of the course's own strategies. It is trusted, so it plays in this process."""

    def __init__(self, name: str, path: Path) -> None:
        super().__init__(name)
        self.code = compile(read_text(path), path, "exec")

    def begin(self, seed: int) -> None:
        random.seed(seed)
        self.module = ModuleType("house")
        exec(self.code, vars(self.module))

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        copies = [list(arg) if isinstance(arg, list) else arg for arg in args]
        return getattr(self.module, function)(*copies)
