"""A seat answers the referee's questions, and remembers nothing from one game to the next."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course.text import read_text
from autograder.feedback.endings import explain_ending
from autograder.feedback.signatures import definition_fault
from autograder.results.sheet import Place
from autograder.sandbox.case import Recording
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome
from autograder.student.calls import Call, as_code
from autograder.student.expectations import STRAY_INPUT
from autograder.student.session import Session
from autograder.student.student import Student

LEAST_SECONDS = 0.01  # for a move, since a timer can't be set to 0


class Forfeit(Exception):
    """A seat loses the game by its own fault. The message shows the position.

    Example:
        raise Forfeit(seat, f"It chose {shown(move)}, which is off the board.", "Illegal move")
    """

    def __init__(self, seat: "Seat", message: str, mistake: str) -> None:
        super().__init__(message)
        self.seat = seat
        self.message = message
        self.mistake = mistake
        self.error = ""  # the class of the exception, if it crashed
        self.places: list[Place] = []
        if isinstance(seat, StudentSeat) and seat.make_latest:
            seat.session.forfeits.add(message, seat.make_latest)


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
        """Return the answer of a strategy's function, or of a driver's, to copies of `args`."""

    def end(self) -> None:  # noqa: B027
        """Tidy up after a game."""

    def has_time(self) -> bool:
        """Return whether it may begin another game, in a match that has a budget."""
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
        self.make_latest: Callable[[], Call] | None = None  # gives its latest move, as in Log

    def begin(self, seed: int) -> None:
        self.student.restart(seed)
        self.seconds_left = self.session.limits.seconds

    def ask(self, function: str, *args: Any, driver: Path | None = None) -> Any:
        case = self.student.case
        seconds = max(self.seconds_left, LEAST_SECONDS)
        [outcome] = case.call(function, [{"args": args}], seconds, driver=driver, quick=True)
        self.moves += 1
        shown_args = () if driver else args  # A driver's arguments would mean nothing to a student.
        self.make_latest = partial(
            self._as_call, function, shown_args, outcome, case.recording, self.moves
        )
        self.student.log.make_latest = self.make_latest
        self.seconds_left -= outcome.cpu
        self.cpu_used += outcome.cpu
        if self.on_print and outcome.printed:
            self.on_print(outcome.printed)
        if outcome.ending is Ending.RETURNED and self.seconds_left >= 0:
            return outcome.value
        raise self._forfeit(function, function if driver else as_code(function, args, {}), outcome)

    def end(self) -> None:
        self.student.restart()

    def has_time(self) -> bool:
        return self.session.has_time()

    def _as_call(
        self, name: str, args: tuple[Any, ...], outcome: Outcome, recording: Recording, count: int
    ) -> Call:
        """Return a move as an attempt, which can be traced. It was the game's `count`th."""
        move = Call(self.student.context, name, args, [], outcome, "" if args else name)
        move.recording = recording
        move.blamed_line = 0
        move.driven = True
        move.series = count
        return move

    def _forfeit(self, function: str, what: str, outcome: Outcome) -> Forfeit:
        """Return the forfeit for a move that gave no answer, or gave it too late."""
        assignment, submission = self.session.assignment, self.session.submission
        limits = self.session.limits
        if outcome.ending is Ending.STARVED:
            message = f"{what} asked for input. A strategy decides by itself, without input()."
            return Forfeit(self, message, STRAY_INPUT)
        if outcome.ending in (Ending.RETURNED, Ending.TIMEOUT):
            outcome.ending = Ending.TIMEOUT
            outcome.seconds = limits.seconds
        failure = None
        if function in assignment.functions:
            failure = definition_fault(function, assignment.functions, submission.tree, outcome)
        failure = failure or explain_ending(what, outcome, submission, limits, assignment)
        if outcome.ending is Ending.TIMEOUT:
            failure.advise("Or it may just be too slow: the limit is for a whole game.")
        forfeit = Forfeit(self, failure.message, failure.mistake)
        forfeit.error = outcome.error
        forfeit.places = failure.places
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
