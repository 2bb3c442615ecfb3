"""Count the steps of student code, to end an endless replay at the same point on any machine.

This is apart from the tracer, since it runs in thousands of copies and must stay cheap.
"""

from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NoReturn

from autograder.sandbox.inside.stack import FOLDER

CHECK_EVERY = 12  # steps
# A variable larger than this is running away, and would make each further step slow.
MOST_BYTES = 50_000
MOST_NUMBER_BYTES = 2000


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
            if (
                kind is list or kind is str or kind is tuple
            ) and value.__sizeof__() > self.most_bytes:
                self.stop()


class CoverageCounter(StepCounter):
    """Also notes which lines of each piece run, and the types of the variables there."""

    def __init__(self, max_steps: int, input_size: int, stop: Callable[[], NoReturn]) -> None:
        super().__init__(max_steps, input_size, stop)
        self.lines: set[tuple[str, int]] = set()
        self.called: set[str] = set()
        self.types: set[tuple[str, str, str]] = set()
        self._visited: set[tuple[str, int, str]] = set()

    def on_step(self, frame: FrameType, event: str, value: Any) -> None:
        # Types settle early in a run, so later each line is looked at only once.
        is_early = self.steps < (1000 if event == "return" else 200)
        code = frame.f_code  # read once, since each read calls the audit hooks
        place = (code.co_filename, frame.f_lineno, code.co_name)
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
