"""Who can sit at the table, and how the referee in this process asks a student's strategy."""

import random
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

from autograder.api import Forfeit, Seat, Student, StudentSeat, shortened

from .provided import gin

DRIVER = Path(__file__).with_name("strategy_driver.py")
CARDS = {card.code: card for card in gin.ALL_CARDS}


class CannotPlay(Forfeit):
    """The strategy is not there to play, so there is no hand worth replaying."""


class Choice(NamedTuple):
    """One question to a strategy, and its answer."""

    method: str
    view: gin.View
    answer: Any


class Default(Seat):
    """The default strategy. It is trusted, so it plays in this process."""

    strategy = gin.Strategy()

    def begin(self, seed: int) -> None:
        self.chance = random.Random(seed)

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        return getattr(self.strategy, function)(*args)


class Wild(Default):
    """Takes discards on a whim and seldom knocks, which brings up positions that Default won't."""

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        if function == "draw" and args[0].discard_pile and self.chance.random() < 0.3:
            return "discard"
        if function == "should_end_game":
            return self.chance.random() < 0.1
        return super().ask(function, *args)


class LastingSeat(StudentSeat):
    """A student's seat whose process outlives the hand, since it may have pandas to import.

    Given two students, it uses them in turn, so that no process sees both sides of a deal.
    """

    def __init__(self, *students: Student) -> None:
        super().__init__("MyStrategy", students[0])
        self.students = cycle(students)
        self.choices: list[Choice] = []  # in the latest hand

    def begin(self, seed: int) -> None:
        self.student = next(self.students)
        self.choices = []
        self.seconds_left = self.student.limits.seconds
        self.ask("reseed", seed, driver=DRIVER)

    def end(self) -> None:
        """Keep the process for the next hand."""


class SeatStrategy(gin.Strategy):
    """Passes the game's questions on to a seat. Nothing but the View ever leaves the referee."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        if isinstance(seat, Default):
            return
        fault = seat.ask("new_strategy", driver=DRIVER)
        if fault:
            raise CannotPlay(seat, shortened(str(fault)), "MyStrategy wrongly defined")

    def draw(self, view: gin.View) -> Any:
        return self._ask("draw", view)

    def discard(self, view: gin.View) -> Any:
        return self._ask("discard", view)

    def should_end_game(self, view: gin.View) -> Any:
        return self._ask("should_end_game", view)

    def _ask(self, method: str, view: gin.View) -> Any:
        """Ask the seat, and add the position to any forfeit."""
        if isinstance(self.seat, Default):
            return self.seat.ask(method, view)
        try:
            answer = _unpacked(self.seat.ask(method, *map(_packed, view), driver=DRIVER))
        except Forfeit as forfeit:
            if forfeit.error == "NotImplementedError":
                cure = "Write it, or delete the whole method to keep the default's choice."
                message = f"MyStrategy's {method} isn't written yet. {cure}"
                raise CannotPlay(self.seat, message, "Not written yet") from None
            message = f"{forfeit.message}\nThe position, on turn {view.turn}:\n{view}"
            raise Forfeit(self.seat, message, forfeit.mistake) from None
        if isinstance(self.seat, LastingSeat):
            self.seat.choices.append(Choice(method, view, answer))
        return answer


def _packed(field: Any) -> Any:
    """Return a field of a View as plain data, for the driver."""
    if isinstance(field, tuple):
        return [card.code for card in field]
    return field.code if isinstance(field, gin.Card) else field


def _unpacked(reply: Any) -> Any:
    """Return the choice in the driver's reply."""
    match reply:
        case ["card", int(code)] if code in CARDS:
            return CARDS[code]
        case ["other", value]:
            return value
    return reply
