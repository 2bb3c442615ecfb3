"""A case in an interpreter of its own, where there is no fork."""

import contextlib
import gc
import sys
from collections.abc import Callable
from io import FileIO
from typing import Any

from autograder.sandbox.inside.case import ROOM, Case
from autograder.sandbox.inside.meter import MARGIN
from autograder.sandbox.inside.program import preload
from autograder.sandbox.inside.protocol import Opening, ToolRequest
from autograder.sandbox.inside.reset import Renewal, everything
from autograder.sandbox.inside.timeout import ThreadWatch

if sys.platform != "win32":
    import resource

    from autograder.sandbox.inside.rlimits import set_limits

TIDYING_SECONDS = 0.5


class SpawnedCase(Case):
    outlives_a_run = True  # until the judge renews or ends it

    def __init__(self, setup: dict[str, Any]) -> None:
        super().__init__(setup)
        self.clean_up = kill_children
        self.renewal: Renewal | None = None
        self.lasting: list[Any] = []  # the objects for a renewal to look after
        self.compiled = FileIO(setup["compiled"])  # out of reach later, and perhaps still empty
        sys.dont_write_bytecode = True
        if setup["renewable"]:  # an allowed package has too many objects to go through each time
            preload([n for n in setup["libraries"] if n in sys.stdlib_module_names])
            self.lasting = everything()
        self.program.preload()
        if sys.platform == "win32":  # the judge has put this process in a job, with its limits
            self.free_memory = [bytes(MARGIN)].clear  # held back, to say that memory ran out
            self.watch = ThreadWatch(self.stop, lambda: False)
        else:
            self.watch = ThreadWatch(self.stop, peak_above(self.limits["memory_mb"] << 20))
            self.free_memory = set_limits(self.limits, alone=False)
        gc.freeze()  # so that tidying up after a program looks only at its own objects

    def do_renew(self, request: object) -> None:
        """Become the next case if nothing of this one is left, and otherwise end."""
        self.module, self.observing = None, None
        drivers, self.drivers = list(self.drivers), {}
        self.watch.start(TIDYING_SECONDS)  # a __del__ method may run
        self.surroundings.reseed(0)
        if self.observer or not self.renewal or not self.renewal.undo(drivers):
            self.leave()
        self.watch.stop()
        self.replies, self.room = 0, ROOM
        self.channel.send(self.greeting)
        self._open(self.channel.receive())

    def do_tool(self, request: ToolRequest) -> None:
        self.renewal = None
        super().do_tool(request)

    def _open(self, opening: Opening) -> None:
        if not self.compiled.closed:
            with self.compiled, contextlib.suppress(EOFError):
                self.program.adopt(self.compiled.readall())
        if self.lasting and not opening["observe"]:
            own = [self, self.channel, self.console, self.surroundings, self.watch, self.program]
            objects, self.lasting = self.lasting, []
            self.renewal = Renewal(objects, [*own, self.program.compiled], str(self.folder))
        if self.renewal:
            self.console.connect()  # the last case's streams may hold text, or the student's marks
        self.surroundings.restart_cpu_clocks()
        super()._open(opening)


def peak_above(most: int) -> Callable[[], bool]:
    """macOS keeps no memory limit, but tells how much a process has really used."""

    def peak() -> int:
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit

    most = max(most, peak())  # it may begin at the peak of the process that started this one
    return lambda: peak() > most


def kill_children() -> None:
    """Find, by their objects, processes that the student started outside this one's group."""
    kinds = [("subprocess", "Popen"), ("multiprocessing.process", "BaseProcess")]
    started = tuple(getattr(sys.modules[m], name) for m, name in kinds if m in sys.modules)
    for item in gc.get_objects() if started else []:
        if issubclass(type(item), started):
            with contextlib.suppress(Exception):
                item.kill()
