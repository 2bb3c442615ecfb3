"""Do a recorded case again on the student's own terminal, where breakpoint() can stop it."""

import bdb
import contextlib
import json
import linecache
import os
import pdb
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from autograder.sandbox.inside import stack
from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.program import mark_helper_modules
from autograder.sandbox.inside.protocol import CallRequest, Ending, Reply, ToolRequest
from autograder.sandbox.inside.serialize import unpack
from autograder.sandbox.inside.spawned import peak_above
from autograder.sandbox.inside.timeout import ThreadWatch

PDB_HELP = "Stopped at breakpoint(). Type: p NAME to see a value, n next line, c go on, q quit."
STOPS = {
    Ending.WAITING: "It waits for input here, and this is as far as the test had got.",
    Ending.MISSING: "Your file has no function of that name.",
    Ending.STARVED: "It was stopped, since it asked for more input than the test has.",
    Ending.TIMEOUT: "It was stopped, since it seemed to run for ever.",
    Ending.FLOODED: "It was stopped, since it seemed to print for ever.",
    Ending.MEMORY: "It was stopped, since it used more and more memory.",
}


class PatientWatch(ThreadWatch):
    """Waiting is free, as a person may be thinking at a breakpoint."""

    def start(self, seconds: float) -> None:
        super().start(max(4 * seconds, 2))

    def tick(self) -> None:
        pass


class DebugCase(Case):
    """Shows the replies from number `since` up to `replies`. Those before only set the scene."""

    def __init__(self, setup: dict[str, Any]) -> None:
        # Copies, since the case's console is about to take over the real ones.
        self.keyboard = open(os.dup(0), errors="replace")  # noqa: SIM115
        self.screen = open(os.dup(1), "w", errors="backslashreplace")  # noqa: SIM115
        errors = sys.stderr
        super().__init__(setup)
        self.since, self.last = setup["since"], setup["replies"] - 1
        self.files = {os.path.normpath(stack.FOLDER + name) for name in setup["sources"]}
        self.mid_line = self.has_stopped = False
        self.crash = self.calling = ""
        most = self.limits["memory_mb"] << 21
        self.watch = PatientWatch(
            self.stop, (lambda: False) if os.name == "nt" else peak_above(most)
        )
        self.console.overhear, sys.stderr = self._show, errors
        sys.breakpointhook = pdb.set_trace = self._breakpoint
        for name, source in setup["sources"].items():  # whatever the file's real name and encoding
            path, lines = os.path.normpath(stack.FOLDER + name), source.split("\n")
            entry = len(source), None, [line + "\n" for line in lines], path
            linecache.cache[path] = linecache.cache[os.path.normcase(path)] = entry

    def do_call(self, request: CallRequest) -> None:
        self.calling = "" if request.get("driver") else request["name"]
        super().do_call(request)

    def do_tool(self, request: ToolRequest) -> None:
        self.calling = "It" * (self.replies == self.last)
        super().do_tool(request)

    def run(self, action: Callable[[], Any]) -> Reply:
        def reporting() -> Any:
            try:
                return action()
            except bdb.BdbQuit:
                self.leave()
            except (Exception, KeyboardInterrupt) as error:
                sys.settrace(None)
                frames = [f for f in traceback.extract_tb(error.__traceback__) if self._own(f[0])]
                said = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
                self.crash = "Traceback (most recent call last):\n" + "".join(said).rstrip()
                if not frames and self.replies < self.last:  # as when a test only looks for a name
                    self.crash = ""
                if isinstance(error, KeyboardInterrupt):
                    self._say(self.crash)
                    self.leave()
                raise

        return super().run(reporting)

    def send(self, reply: Reply) -> None:
        ending, ends = reply["ending"], self.replies == self.last or reply.get("last")
        if ends or (self.replies >= self.since and ending is not Ending.WAITING):
            self.since = 0
            self._say(self._ending(reply))
        if ends:
            self.leave()
        self.replies += 1

    def _ending(self, reply: Reply) -> str:
        ending = reply["ending"]
        if ending is Ending.CRASHED:
            return self.crash
        if ending is Ending.EXITED:
            return f"{reply.get('stderr', '')}[It exited with status {reply['status']}.]"
        if ending is Ending.RETURNED and reply.get("last"):
            return "[The program ended.]"
        if ending is Ending.RETURNED:
            # What a driver gives back would mean nothing to the student.
            value = unpack(reply.get("value"))
            return f"[{self.calling} returned {value!r:.300}.]" if self.calling else ""
        trail = [(stack.FOLDER + file, line, name) for file, line, name in reply.get("frames", [])]
        own = [traceback.FrameSummary(*place) for place in trail if self._own(place[0])]
        why = STOPS.get(ending, "It was stopped.")
        return f"[{why}]\n{''.join(traceback.format_list(own))}".rstrip()

    def _own(self, file: str) -> bool:
        return os.path.normpath(file) in self.files

    def _show(self, text: str, typed: bool) -> None:
        if self.replies >= self.since:
            self.mid_line = not text.endswith("\n")
            with contextlib.suppress(OSError):  # as under `| head`
                self.screen.write(text)
                self.screen.flush()

    def _say(self, text: str) -> None:
        if text:
            self._show("\n" * self.mid_line + text + "\n", False)

    def _breakpoint(self, *args: Any, **options: Any) -> None:
        if self.replies >= self.since:
            if not self.has_stopped:
                self._say(f"[{PDB_HELP}]")
            self.has_stopped = True
            Debugger(self).set_trace(sys._getframe(1))


class Debugger(pdb.Pdb):
    """Reads the real keyboard, and stays within the student's files."""

    def __init__(self, case: DebugCase) -> None:
        super().__init__(stdin=case.keyboard, stdout=case.screen, readrc=False)
        self.case = case

    def stop_here(self, frame: FrameType) -> bool:
        return self.case._own(frame.f_code.co_filename) and super().stop_here(frame)

    def do_quit(self, arg: str) -> NoReturn:
        self.case.leave()  # an exception could be swallowed by their `except:`

    def do_EOF(self, arg: str) -> Any:
        """With no keyboard, go on."""
        self.message("")
        return self.do_continue("")

    do_q = do_exit = do_quit


def main() -> NoReturn:
    with open(sys.argv[1], encoding="utf-8") as file:
        setup = json.load(file)
    sys.path[:] = [path for path in sys.path[1:] + setup["packages"] if os.path.isdir(path)]
    os.chdir(setup["folder"])
    case = DebugCase(setup)
    sys.dont_write_bytecode = True
    mark_helper_modules(setup["folder"])
    requests = os.open(setup["requests"], os.O_RDONLY | getattr(os, "O_BINARY", 0))
    case.serve(requests, os.open(os.devnull, os.O_WRONLY))
