"""A case in an interpreter of its own, where there is no fork.

Starting an interpreter is slow, so the judge may ask this one to *renew*: to undo what the
student's code did, with reset.py, and serve the next case. If it can't, it ends.
"""

import contextlib
import gc
import sys
from collections.abc import Callable
from io import FileIO
from typing import Any, NoReturn

from autograder.sandbox.inside.case import CASE_ALLOWANCE, Case
from autograder.sandbox.inside.channel import Channel, end_process
from autograder.sandbox.inside.guard.signals import started_processes
from autograder.sandbox.inside.meter import MARGIN
from autograder.sandbox.inside.program import Program, preload
from autograder.sandbox.inside.protocol import Ending, Opening, Reply, Setup, ToolRequest, decode
from autograder.sandbox.inside.reset import Renewal, everything
from autograder.sandbox.inside.runtime import Runtime
from autograder.sandbox.inside.start import BROKEN, Sandbox, detach_from_judge
from autograder.sandbox.inside.timeout import ThreadClock

if sys.platform != "win32":
    from autograder.sandbox.inside.rlimits import peak_memory_check, set_limits

TIDYING_SECONDS = 0.5  # the time limit for a renewal


def main() -> NoReturn:
    """Serve the submission that the first argument describes."""
    try:
        setup: Setup = decode(sys.argv[1])
        channel = Channel(on_close=_kill_children_and_leave)
        channel.connect(*detach_from_judge())
        runtime = Runtime(with_pytest=bool(setup["shared_libraries"]))
        sandbox = Sandbox(setup, channel)
        case = SpawnedCase(setup, channel, runtime, sandbox.folder)
        case.take_over()
        sandbox.enter(runtime.console)
        case.serve(sandbox.greeting)
    finally:
        end_process(BROKEN)  # Python's own status, 1, is also that of a kill on Windows


def memory_check(most: int) -> Callable[[], bool]:
    """Return a test of whether this process has used more than `most` bytes."""
    if sys.platform == "win32":  # where the judge puts it in a job, and measures it
        return lambda: False
    return peak_memory_check(most)


class SpawnedCase(Case):
    """A case that may become the next one, if the judge asks and nothing of it is left."""

    def __init__(self, setup: Setup, channel: Channel, runtime: Runtime, folder: str) -> None:
        self._renewal: Renewal | None = None
        self._lasting: list[Any] = []  # the objects whose state a renewal restores
        # The program as another interpreter compiled it. The file is opened now, before the
        # sandbox shuts it out, and read in `open`, since it may still be empty.
        self._compiled = FileIO(setup["compiled"])
        if setup["renewable"]:  # an allowed package has too many objects to go through each time
            preload([name for name in setup["libraries"] if name in sys.stdlib_module_names])
            self._lasting = everything()
        preload(setup["libraries"])
        limits = setup["limits"]
        self._out_of_memory = memory_check(limits["memory_mb"] << 20)
        clock = ThreadClock(self._out_of_memory)
        super().__init__(channel, clock, Program(setup["main"]), runtime, limits, folder)
        if sys.platform == "win32":
            # A reserve, which calling this frees, so that running out can still be reported.
            self.free_memory = [bytes(MARGIN)].clear
        else:
            self.free_memory = set_limits(limits, own_user=False)
        gc.freeze()  # so that tidying up after a program looks only at its own objects

    def serve(self, greeting: bytes) -> NoReturn:
        """Answer requests, even after a run, until the judge ends the process."""
        self._greeting = greeting
        self.greet(greeting)
        while True:
            self.answer()

    def open(self, opening: Opening) -> None:
        """Begin a case. The first that isn't observed records the state that renewals restore."""
        if not self._compiled.closed:
            with self._compiled, contextlib.suppress(EOFError):
                self.program.adopt(self._compiled.readall())
        if self._lasting and not opening["observe"]:
            own = [self, self.channel, self.console, self.determinism, self.clock, self.program]
            objects = self._lasting
            self._lasting = []
            self._renewal = Renewal(objects, [*own, self.program.compiled], self.folder)
        if self._renewal:
            self.console.connect()  # the last case's streams may hold text, or the student's marks
        self.determinism.restart_cpu_clocks()
        super().open(opening)

    def finish(self) -> Reply:
        # One long built-in call gives the clock's thread no turn to notice this.
        if self._out_of_memory():
            self.stop(Ending.MEMORY)
        return super().finish()

    def do_renew(self, request: object) -> None:
        """Become the next case if nothing of this one is left, and otherwise end."""
        drivers = list(self.drivers)
        self.drivers = {}
        self.module = None
        self.observing = None
        self.clock.start(TIDYING_SECONDS)  # a __del__ method may run
        self.determinism.reseed(0)
        if self.observer or not self._renewal or not self._renewal.undo(drivers):
            self.leave()
        self.clock.stop()
        self.replies = 0
        self.allowance = CASE_ALLOWANCE
        self.greet(self._greeting)

    def do_tool(self, request: ToolRequest) -> None:
        self._renewal = None  # a tool may change anything
        super().do_tool(request)


def _kill_children_and_leave() -> NoReturn:
    """End the process, and those that the student started outside its group."""
    for process in started_processes():
        with contextlib.suppress(Exception):
            process.kill()
    end_process(0)
