"""A seat answers the referee's questions, and remembers nothing from one game to the next."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.text import read_text
from autograder.feedback.formatting import shown
from autograder.results.sheet import Place
from autograder.sandbox.case import Recording
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.calls import Call
from autograder.student.session import Session
from autograder.student.student import Student

MOST_FORFEITS = 200  # whose moves are kept, for a Failure that quotes one to be traced


class Forfeit(Exception):
    """A seat loses the game by its own fault. The message shows the position.

    Example:
        raise Forfeit(seat, f"It chose {shown(move)}, which is off the board.", "Illegal move")
    """

    def __init__(self, seat: "Seat", message: str, mistake: str) -> None:
        super().__init__(message)
        self.seat, self.message, self.mistake = seat, message, mistake
        self.error = ""  # the class of the exception, if it crashed
        self.places: list[Place] = []
        if (
            isinstance(seat, StudentSeat)
            and seat.latest
            and len(seat.session.forfeits) < MOST_FORFEITS
        ):
            seat.session.forfeits.setdefault(message, seat.latest())


class Seat(ABC):
    """One side of a game. Subclass it for a side that is neither a student's nor a file's.

    Example:
        class AlwaysPasses(Seat):
            def begin(self, seed): ...
            def ask(self, function, *args, driver=None): return None
    """

    moves = 0  # in this game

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

    def has_time(self) -> bool:
        """Whether it may begin another game, in a match that has a budget."""
        return True


class StudentSeat(Seat):
    """Plays in a new process for each game, with `limits.seconds` of CPU for all its moves.

    Example:
        seat = StudentSeat("your strategy", student)
        [tally, _] = play_deals(game, [seat, house], "practice", 100, budgeted=True)
    """

    def __init__(self, name: str, session: Student | Session) -> None:
        super().__init__(name)
        self.student = session.another() if isinstance(session, Student) else Student(session)
        self.session = self.student.session
        self.cpu_used = 0.0
        self.on_print: Callable[[str], None] | None = None
        self.latest: Callable[[], Call] | None = None  # gives its latest move

    def begin(self, seed: int) -> None:
        self.student.restart(seed)
        self.seconds_left = self.session.limits.seconds

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        process, seconds = self.student.case, max(self.seconds_left, 0.01)
        [outcome] = process.call(function, [{"args": args}], seconds, driver=driver, quick=True)
        self.moves += 1
        self.latest = partial(
            self._move, function, () if driver else args, outcome, process.recording
        )
        self.session.latest = self.latest
        self.seconds_left -= outcome.cpu
        self.cpu_used += outcome.cpu
        if self.on_print and outcome.printed:
            self.on_print(outcome.printed)
        if outcome.ending is Ending.RETURNED and self.seconds_left >= 0:
            return outcome.value
        what = function if driver else f"{function}({', '.join(map(shown, args))})"
        raise self._forfeit(function, what, outcome)

    def end(self) -> None:
        self.student.restart()

    def has_time(self) -> bool:
        return self.session.has_time()

    def _move(self, name: str, args: tuple[Any, ...], outcome: Outcome, asked: Recording) -> Call:
        move = Call(self.student, name, args, [], outcome, "" if args else name)
        move.recording, move.blamed_line, move.driven = asked, 0, True
        move.series = self.moves
        return move

    def _forfeit(self, function: str, what: str, outcome: Outcome) -> Forfeit:
        from autograder.feedback.endings import explain_ending
        from autograder.feedback.signatures import definition_fault

        limits, submission = self.session.limits, self.session.submission
        if outcome.ending in (Ending.RETURNED, Ending.TIMEOUT):
            outcome.ending, outcome.seconds = Ending.TIMEOUT, limits.seconds
        if outcome.ending is Ending.STARVED:
            message = f"{what} asked for input. A strategy decides by itself, without input()."
            return Forfeit(self, message, "input() where none belongs")
        functions = self.session.assignment.functions
        failure = definition_fault(function, functions, submission.tree, outcome)
        if failure is None or function not in functions:
            failure = explain_ending(what, outcome, submission, limits, self.session.assignment)
        if outcome.ending is Ending.TIMEOUT:
            failure.message += "\nOr it may just be too slow: the limit is for a whole game."
        forfeit = Forfeit(self, failure.message, failure.mistake)
        forfeit.error, forfeit.places = outcome.error, failure.places
        return forfeit


class HouseSeat(Seat):
    """One of the course's own strategies. It is trusted, so it plays in this process.

    Example:
        house = HouseSeat("random play", Path(__file__).with_name("random_player.py"))
    """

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
