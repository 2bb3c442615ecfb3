"""The one tracer. It watches a rerun of student code, at one of three levels.

- "calls": which of the student's functions ran.
- "events": also which line printed, read, wrote, returned, raised and changed what.
- "snapshots": also the variables at each step of a window, for the trace page.

What `stop` returns is read by the judge as a `Trace`, whose fields tracing/trace.py describes.
"""

import builtins
import io
import os
import sys
from collections.abc import Sequence
from types import FrameType
from typing import Any

from autograder.sandbox.inside.exceptions import overhearing
from autograder.sandbox.inside.stack import FOLDER, frames_from, frames_of, is_students, places
from autograder.tracing.inside import variables
from autograder.tracing.inside.changes import ChangeWatcher
from autograder.tracing.inside.snapshots import Snapshots

MOST_WRITES = 3000  # to the screen, and to each file
MOST_FRAMES = 6  # the innermost ones, in one event
COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")

Event = dict[str, Any]


class RunningCall:
    """A frame of the student's, with the line that it is on and the step at which it got there."""

    def __init__(self, frame: FrameType, line: int, step: int) -> None:
        self.frame = frame
        self.line = line
        self.step = step


class Observer:
    """Traces a case from its reply number `first_reply` on.

    A step is a line, a return or an exception. After `max_steps` of one reply only calls are
    noted, or with `halt` the case is stopped. The files in `provided` are not stepped through.
    With `files`, writes to files are noted too. `window` is the range of steps for snapshots.
    """

    def __init__(
        self,
        case: Any,
        level: str,
        first_reply: int = 0,
        max_steps: int = 0,
        provided: Sequence[str] = (),
        halt: bool = False,
        files: bool = False,
        window: Sequence[int] = (0, 0),
    ) -> None:
        self.case = case
        self.follows_steps = level != "calls"
        self.snapshots = Snapshots(range(*window)) if level == "snapshots" else None
        self.first_reply = case.replies + first_reply  # the process may have served other cases
        self.max_steps = max_steps
        self.halt = halt
        self.notes_files = files
        self.changes = ChangeWatcher()
        self.step = -1  # counted over all replies
        self.is_tracing = False
        self.real_open = builtins.open
        variables.provided_files.update(FOLDER + name.replace("/", os.sep) for name in provided)
        self._reset()

    def start(self) -> None:
        """Begin tracing, as student code is about to run."""
        self.is_tracing = self.case.replies >= self.first_reply
        if not self.is_tracing:
            return
        self._reset()
        if self.follows_steps:
            self._adopt_waiting_frames()
            self.case.console.overhear = self._on_console
            overhearing[:] = [self._on_crash]
        if self.notes_files:
            self.real_open = builtins.open
            _replace_open(self._open)
        sys.settrace(self._on_call)

    def stop(self) -> dict[str, Any]:
        """End tracing, and return what was seen since `start`."""
        if not self.is_tracing:
            return {}
        sys.settrace(None)
        if self.notes_files:
            _replace_open(self.real_open)
        report: dict[str, Any] = {"used": sorted(self.used)[:500]}
        if self.follows_steps:
            self.case.console.overhear = None
            overhearing.clear()
            report |= self._report_events()
        if self.snapshots:
            report |= self.snapshots.take_report()
        self._reset()  # so that no frame of the student's is kept alive
        return report

    def _reset(self) -> None:
        """Forget all that belongs to one reply."""
        self.steps_left = self.max_steps
        self.used: set[str] = set()
        self.writes: list[Event] = []
        self.file_writes: dict[str, list[Event]] = {}
        self.stack: list[RunningCall] = []
        self.outermost: FrameType | None = None
        self.latest_lines: list[int] = []  # of the outermost frame
        self.returned: Event | None = None
        self.error: BaseException | None = None  # the latest one
        self.unwound: list[RunningCall] = []  # the calls that it passed through, innermost first
        self.is_unwinding = False
        self.changes.arguments = {}

    def _adopt_waiting_frames(self) -> None:
        """Trace the frames of a program that goes on after it has waited for a line."""
        for frame in frames_from(sys._getframe()):
            if _is_stepped(frame):
                frame.f_trace = self._on_step
                self.stack.append(RunningCall(frame, frame.f_lineno, self.step))
        if self.stack:
            self.outermost = self.stack[0].frame

    def _report_events(self) -> dict[str, Any]:
        self._note_changes()
        ran_out = self.steps_left <= 0
        has_ended = not frames_from(sys._getframe())
        if ran_out and has_ended and self.outermost:
            self._take_final_step(self.outermost)
        unwound = [
            {
                "frames": places([(call.frame, call.line)]),
                "step": call.step,
                "variables": variables.describe_all(call.frame),
            }
            for call in self.unwound
        ]
        return {
            "writes": self.writes,
            "files": self.file_writes,
            "returned": self.returned,
            "unwound": unwound,
            "last": self._event_here(),
            "arguments": {} if ran_out else self.changes.of_arguments(),
            "ran_out": ran_out,
        }

    # What Python calls, through sys.settrace.

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        if not frame.f_code.co_filename.startswith(FOLDER):
            return None
        self.used.add(frame.f_code.co_name)
        if self.steps_left <= 0 or not _is_stepped(frame):
            return None
        self._note_changes()
        is_outermost = not self.stack
        if is_outermost:
            self.outermost = frame
            self.latest_lines = []
        self.changes.watch_call(frame, is_outermost)
        if self.snapshots:
            self.snapshots.enter(frame)
        self.stack.append(RunningCall(frame, frame.f_lineno, self.step))
        return self._on_step

    def _on_step(self, frame: FrameType, event: str, value: Any) -> None:
        if self.steps_left <= 0 or not self.stack or self.stack[-1].frame is not frame:
            return
        self._note_changes()
        if event == "line":
            self._on_line(frame)
        elif event == "return":
            self._on_return(frame, value)
        elif not issubclass(value[0], StopIteration | GeneratorExit):
            self._on_exception(frame, value[1])
        if self.steps_left <= 0:
            self._stop_stepping()

    def _on_line(self, frame: FrameType) -> None:
        self.is_unwinding = False
        self._take_step(frame, "line", None)
        self.stack[-1].line = frame.f_lineno
        self.stack[-1].step = self.step
        if frame is self.outermost:
            self.latest_lines = [*self.latest_lines[-7:], frame.f_lineno]

    def _on_return(self, frame: FrameType, value: Any) -> None:
        # Python also reports a frame that an exception ends as a return.
        if not self.is_unwinding:
            self._take_step(frame, "return", value)
            if frame is self.outermost:
                self.returned = self._event_at([frame]) | {
                    "lines": self.latest_lines,
                    "variables": variables.describe_all(frame),
                    "changes": self.changes.of_attributes(frame),
                }
        if self.snapshots:
            self.snapshots.leave(frame)
        self.stack.pop()

    def _on_exception(self, frame: FrameType, error: BaseException) -> None:
        self.is_unwinding = True
        if frame is self.outermost:
            self.latest_lines = []  # a `return` that raised gave nothing
        if error is not self.error:  # only where it is raised, not in each caller
            self.error = error
            self.unwound = []
            self._take_step(frame, "exception", error)
        self.unwound[MOST_FRAMES - 1 :] = [RunningCall(frame, frame.f_lineno, self.step)]

    # Steps.

    def _take_step(self, frame: FrameType, event: str, value: Any) -> None:
        self.step += 1
        self.steps_left -= 1
        if self.snapshots:
            stack = [call.frame for call in self.stack]
            self.snapshots.add(self.step, event, frame, stack, value, is_final=self.steps_left < 0)

    def _stop_stepping(self) -> None:
        """Let the code run on with only its calls noted, or halt it."""
        self.unwound = []
        for call in self.stack:
            call.frame.f_trace = None
        if self.halt:
            self.case.stop("timeout")

    def _take_final_step(self, outermost: FrameType) -> None:
        """Show how a run ended that had used up its steps. An ended frame keeps its variables."""
        if self.unwound:
            self.stack = self.unwound[::-1]
            self._take_step(self.unwound[0].frame, "exception", self.error)
        else:
            self.stack = [RunningCall(outermost, outermost.f_lineno, self.step)]
            self._take_step(outermost, "end", None)
            described = variables.describe_all(outermost)
            self.returned = self._event_at([outermost]) | {"variables": described}

    def _on_crash(self, error: BaseException) -> None:
        """Keep the frames of a crash that came after the steps had run out."""
        if self.steps_left > 0:
            return
        self.error = error
        calls = [
            RunningCall(frame, line, self.step + 1)
            for frame, line in reversed(frames_of(error))
            if _is_stepped(frame)
        ]
        self.unwound = calls[:MOST_FRAMES]

    # Events.

    def _event_at(self, frames: list[FrameType]) -> Event:
        lines = [(frame, frame.f_lineno) for frame in frames[-MOST_FRAMES:]]
        return {"frames": places(lines), "step": self.step}

    def _event_here(self) -> Event:
        return self._event_at(frames_from(sys._getframe()))

    def _note_changes(self) -> None:
        """Put down each change to a watched container to the line that has just run."""
        if self.steps_left <= 0:
            return
        for watched in self.changes.newly_changed():
            watched.last_change = None
            if self.stack:
                lines = [(call.frame, call.line) for call in self.stack[-4:]]
                watched.last_change = {"frames": places(lines), "step": self.stack[-1].step}

    def _on_console(self, text: str, typed: bool) -> None:
        if len(self.writes) >= MOST_WRITES:
            return
        frames = frames_from(sys._getframe())
        write = self._event_at(frames) | {"typed": typed}
        if self.writes and write.items() <= self.writes[-1].items():
            self.writes[-1]["text"] += text  # one print() arrives in several parts
            return
        write["text"] = text
        if frames and self.steps_left > 0:
            write["changes"] = self.changes.of_variables(frames[-1])
        self.writes.append(write)

    def _open(self, *args: Any, **keywords: Any) -> Any:
        """Open a file as `open` does. For a text file, note each write and each emptying."""
        file = self.real_open(*args, **keywords)
        if type(file) is not io.TextIOWrapper or not file.writable():
            return file
        events = self.file_writes.setdefault(os.path.basename(str(file.name)), [])

        def write(text: str) -> int:
            count = io.TextIOWrapper.write(file, text)
            file.flush()  # this function keeps it alive, so it won't close when it is dropped
            if text and len(events) < MOST_WRITES:
                events.append(self._event_here() | {"text": text})
            return count

        vars(file)["write"] = write  # print, csv and writelines all come here
        if "w" in file.mode and len(events) < MOST_WRITES:
            events.append(self._event_here())
        return file


def _is_stepped(frame: FrameType) -> bool:
    """Return whether a frame's lines are steps: not a comprehension's, nor a provided file's."""
    code = frame.f_code
    if code.co_filename in variables.provided_files or code.co_name in COMPREHENSIONS:
        return False
    return is_students(code)


def _replace_open(function: Any) -> None:
    builtins.open = function
    io.open = function
    # Python 3.10's pathlib keeps its own reference, and has no public way to change it.
    accessor = getattr(sys.modules.get("pathlib"), "_normal_accessor", None)
    if accessor:
        accessor.open = function
