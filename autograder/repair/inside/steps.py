"""Count the steps of student code, to end an endless replay at the same point on any machine.

This is apart from the tracer, since it runs in thousands of copies and must stay cheap.
"""

from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NoReturn

from autograder.sandbox.inside.serialize import Packer
from autograder.sandbox.inside.stack import FOLDER, is_students

CHECK_EVERY = 12  # steps
# A variable larger than this is running away, and would make each further step slow.
MOST_BYTES = 50_000
MOST_NUMBER_BYTES = 2000
MOST_CALLS = 5  # of one test, whose arguments are noted


class StepCounter:
    """Calls `stop` after `max_steps`. `input_size` is that of the requests, in characters."""

    def __init__(self, max_steps: int, input_size: int, stop: Callable[[], NoReturn]) -> None:
        self.steps = 0
        self.max_steps = max_steps
        self.most_bytes = MOST_BYTES + 10 * input_size
        self.stop = stop

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        """Follow a frame if it is the student's. This is for sys.settrace."""
        return self.on_step if frame.f_code.co_filename.startswith(FOLDER) else None

    def on_step(self, frame: FrameType, event: str, value: Any) -> None:
        """Count a line, a return or an exception."""
        self.steps += 1
        if self.steps % CHECK_EVERY == 0:
            self._check(frame)

    def _check(self, frame: FrameType) -> None:
        if self.steps > self.max_steps:
            self.stop()
        if self.steps <= 30:  # most replays are over by then
            return
        for value in frame.f_locals.values():
            kind = type(value)
            if kind is int and value.__sizeof__() > MOST_NUMBER_BYTES:
                self.stop()
            if kind in (list, str, tuple) and value.__sizeof__() > self.most_bytes:
                self.stop()


class CoverageCounter(StepCounter):
    """Also notes which lines of each piece run, the types there, and the calls that tests make."""

    def __init__(self, max_steps: int, input_size: int, stop: Callable[[], NoReturn]) -> None:
        super().__init__(max_steps, input_size, stop)
        self.lines: set[tuple[str, int]] = set()
        self.called: set[str] = set()
        self.types: set[tuple[str, str, str]] = set()
        self.calls: list[tuple[str, Any]] = []
        self.crash: tuple[str, int] | None = None  # where the latest exception was raised
        self._error: BaseException | None = None
        self._visited: set[tuple[str, int, str]] = set()

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        on_step = super().on_call(frame, event, value)
        caller = frame.f_back
        if on_step and len(self.calls) < MOST_CALLS and caller and not is_students(caller.f_code):
            code = frame.f_code
            packer = Packer(200)
            names = code.co_varnames[: code.co_argcount]
            arguments = packer.pack([frame.f_locals.get(name) for name in names])
            if names and not packer.left_out:
                self.calls.append((code.co_name, arguments))
        return on_step

    def on_step(self, frame: FrameType, event: str, value: Any) -> None:
        # Types settle early in a run, so later each line is looked at only once.
        is_early = self.steps < (1000 if event == "return" else 200)
        code = frame.f_code  # read once, since each read calls the audit hooks
        place = (code.co_filename, frame.f_lineno, code.co_name)
        if event == "exception" and value[1] is not self._error:
            self._error = value[1]
            self.crash = (code.co_filename.removeprefix(FOLDER), frame.f_lineno)
        if is_early or place not in self._visited:
            self._visited.add(place)
            self._note(frame, code)
        super().on_step(frame, event, value)

    def report(self) -> dict[str, Any]:
        """Return what the judge reads as a Coverage."""
        return {
            "steps": self.steps,
            "lines": sorted(self.lines),
            "called": sorted(self.called),
            "types": sorted(self.types),
            "calls": self.calls,
            "crash": self.crash,
        }

    def _note(self, frame: FrameType, code: CodeType) -> None:
        piece = code.co_filename.removeprefix(FOLDER)
        if not piece.isdigit():  # a provided file
            return
        self.lines.add((piece, frame.f_lineno or 0))
        variables = frame.f_locals
        if code.co_name == "<module>":
            names = [name for name in code.co_names if name in variables]
        else:
            names = list(variables)
            self.called.add(piece)
        self.types.update((piece, name, type(variables[name]).__name__) for name in names)
