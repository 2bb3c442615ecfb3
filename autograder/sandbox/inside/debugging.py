"""Do a recorded case again on the student's own terminal, where breakpoint() can stop it."""

import bdb
import contextlib
import json
import linecache
import os
import pdb
import re
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from autograder.sandbox.inside import stack
from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.channel import Channel
from autograder.sandbox.inside.program import Program, mark_helper_modules
from autograder.sandbox.inside.protocol import (
    READY,
    CallRequest,
    DebugSetup,
    Ending,
    Reply,
    ToolRequest,
)
from autograder.sandbox.inside.runtime import Runtime
from autograder.sandbox.inside.serialize import unpack
from autograder.sandbox.inside.spawned import memory_check
from autograder.sandbox.inside.start import move_to
from autograder.sandbox.inside.timeout import ThreadClock
from autograder.submission.inside.cells import place_in_notebook

PDB_HELP = "Stopped at breakpoint(). Type: p NAME to see a value, n next line, c go on, q quit."
TRACEBACK_LINE = re.compile(r'File "(?P<file>.+)", line (?P<line>\d+)')
STOPS = {
    Ending.WAITING: "It waits for input here, and this is as far as the test had got.",
    Ending.MISSING: "Your file has no function of that name.",
    Ending.STARVED: "It was stopped, since it asked for more input than the test has.",
    Ending.TIMEOUT: "It was stopped, since it seemed to run for ever.",
    Ending.FLOODED: "It was stopped, since it seemed to print for ever.",
    Ending.MEMORY: "It was stopped, since it used more and more memory.",
}


def main() -> NoReturn:
    """Do the case that the file in the first argument describes."""
    with open(sys.argv[1], encoding="utf-8") as file:
        setup: DebugSetup = json.load(file)
    move_to(setup["folder"], setup["packages"])
    terminal = Terminal()
    errors = sys.stderr
    runtime = Runtime(with_pytest=True)
    sys.stderr = errors
    channel = Channel()
    requests = os.open(setup["requests"], os.O_RDONLY | getattr(os, "O_BINARY", 0))
    channel.connect(requests, os.open(os.devnull, os.O_WRONLY))
    case = DebugCase(setup, channel, runtime, terminal)
    case.take_over()
    mark_helper_modules(setup["folder"])
    _cache_sources(setup["sources"])
    runtime.console.open()
    sys.path.insert(0, setup["folder"])
    sys.argv = [setup["main"]]
    case.serve(READY)


def _cache_sources(sources: dict[str, str]) -> None:
    """Let tracebacks and pdb show the student's lines, whatever a file's name and encoding."""
    for name, source in sources.items():
        path = os.path.normpath(stack.FOLDER + name)
        lines = [line + "\n" for line in source.split("\n")]
        for key in (path, os.path.normcase(path)):
            linecache.cache[key] = (len(source), None, lines, path)


class Terminal:
    """Copies of the real keyboard and screen, made before the case's console takes them over."""

    def __init__(self) -> None:
        self.keyboard = open(os.dup(0), errors="replace")  # noqa: SIM115
        self.screen = open(os.dup(1), "w", errors="backslashreplace")  # noqa: SIM115
        self._mid_line = False

    def write(self, text: str) -> None:
        """Show text as it is."""
        self._mid_line = not text.endswith("\n")
        with contextlib.suppress(OSError):  # as under `| head`
            self.screen.write(text)
            self.screen.flush()

    def say(self, text: str) -> None:
        """Show text, if there is any, on lines of its own."""
        if text:
            if self._mid_line:
                self.write("\n")
            self.write(TRACEBACK_LINE.sub(_with_cell, text) + "\n")


def _with_cell(place: re.Match[str]) -> str:
    """Return the place in a traceback, with its cell if it is in a notebook."""
    source = "".join(linecache.getlines(os.path.normpath(place["file"])))
    cell = place_in_notebook(source, int(place["line"]))
    return f"{place[0]} ({cell})" if cell else place[0]


class PatientClock(ThreadClock):
    """A clock on which waiting is free, as a person may be thinking at a breakpoint."""

    def start(self, seconds: float) -> None:
        super().start(max(4 * seconds, 2))

    def tick(self) -> None:
        pass


class DebugCase(Case):
    """A case that shows its replies on the terminal, in place of sending them."""

    def __init__(
        self, setup: DebugSetup, channel: Channel, runtime: Runtime, terminal: Terminal
    ) -> None:
        limits = setup["limits"]
        clock = PatientClock(memory_check(2 * limits["memory_mb"] << 20))
        super().__init__(channel, clock, Program(setup["main"]), runtime, limits, setup["folder"])
        self.terminal = terminal
        self._first_shown = setup["since"]
        self._last_shown = setup["replies"] - 1
        self._files = {os.path.normpath(stack.FOLDER + name) for name in setup["sources"]}
        self._has_shown_help = False
        self._traceback = ""  # of the latest crash
        self._callee = ""  # how to name what is being called, if its value is worth showing

    def take_over(self) -> None:
        super().take_over()
        self.console.overhear = self._echo
        sys.breakpointhook = self._breakpoint
        pdb.set_trace = self._breakpoint

    def is_students_file(self, file: str) -> bool:
        """Return whether a frame's file is one of the student's."""
        return os.path.normpath(file) in self._files

    def do_call(self, request: CallRequest) -> None:
        # What a driver gives back would mean nothing to the student.
        self._callee = "" if request.get("driver") else request["name"]
        super().do_call(request)

    def do_tool(self, request: ToolRequest) -> None:
        self._callee = "It" if self.replies == self._last_shown else ""
        super().do_tool(request)

    def run(self, action: Callable[[], Any]) -> Reply:
        def keeping_traceback() -> Any:
            try:
                return action()
            except bdb.BdbQuit:
                self.leave()
            except (Exception, KeyboardInterrupt) as error:
                sys.settrace(None)
                self._traceback = self._format_traceback(error)
                if isinstance(error, KeyboardInterrupt):
                    self.terminal.say(self._traceback)
                    self.leave()
                raise

        return super().run(keeping_traceback)

    def send(self, reply: Reply) -> None:
        if self.replies == self._last_shown or reply.get("last"):
            self.terminal.say(self._describe(reply))
            self.leave()
        if self._is_showing and reply["ending"] is not Ending.WAITING:
            self.terminal.say(self._describe(reply))
        self.replies += 1

    @property
    def _is_showing(self) -> bool:
        return self.replies >= self._first_shown

    def _format_traceback(self, error: BaseException) -> str:
        """Return the traceback as Python would print it, with only the student's frames."""
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if self.is_students_file(frame.filename)]
        if not own and self.replies < self._last_shown:  # as when a test only looks for a name
            return ""
        lines = traceback.format_list(own) + traceback.format_exception_only(error)
        return "Traceback (most recent call last):\n" + "".join(lines).rstrip()

    def _describe(self, reply: Reply) -> str:
        """Return how a call or a run ended, in words."""
        ending = reply["ending"]
        if ending is Ending.CRASHED:
            return self._traceback
        if ending is Ending.EXITED:
            return f"{reply.get('stderr', '')}[It exited with status {reply['status']}.]"
        if ending is Ending.RETURNED:
            if reply.get("last"):
                return "[The program ended.]"
            if self._callee:
                return f"[{self._callee} returned {unpack(reply.get('value'))!r:.300}.]"
            return ""
        own = [
            traceback.FrameSummary(stack.FOLDER + file, line, name)
            for file, line, name in reply.get("frames", [])
            if self.is_students_file(stack.FOLDER + file)
        ]
        why = STOPS.get(ending, "It was stopped.")
        return f"[{why}]\n{''.join(traceback.format_list(own))}".rstrip()

    def _echo(self, text: str, typed: bool) -> None:
        if self._is_showing:
            self.terminal.write(text)

    def _breakpoint(self, *args: Any, **options: Any) -> None:
        if self._is_showing:
            if not self._has_shown_help:
                self.terminal.say(f"[{PDB_HELP}]")
                self._has_shown_help = True
            Debugger(self).set_trace(sys._getframe(1))


class Debugger(pdb.Pdb):
    """A debugger that reads the real keyboard, and stays within the student's files."""

    def __init__(self, case: DebugCase) -> None:
        super().__init__(stdin=case.terminal.keyboard, stdout=case.terminal.screen, readrc=False)
        self.case = case

    def stop_here(self, frame: FrameType) -> bool:
        return self.case.is_students_file(frame.f_code.co_filename) and super().stop_here(frame)

    def do_quit(self, arg: str) -> NoReturn:
        self.case.leave()  # an exception could be swallowed by their `except:`

    def do_EOF(self, arg: str) -> Any:
        """Go on, since there is no keyboard."""
        self.message("")
        return self.do_continue("")

    do_q = do_quit
    do_exit = do_quit
