"""One case's process: answer the judge's requests until the channel closes."""

import os
import sys
from collections.abc import Callable
from functools import partial
from time import process_time
from types import FrameType, ModuleType
from typing import Any, NoReturn

from autograder.sandbox.inside import stack
from autograder.sandbox.inside.channel import Channel, end_process
from autograder.sandbox.inside.console import Console
from autograder.sandbox.inside.determinism import Surroundings, seal
from autograder.sandbox.inside.exceptions import crash_report, exit_report
from autograder.sandbox.inside.program import Program
from autograder.sandbox.inside.protocol import (
    NO_USER,
    READY,
    Answer,
    CallRequest,
    Ending,
    LoadRequest,
    Opening,
    Reply,
    RunRequest,
    ToolRequest,
    encode,
)
from autograder.sandbox.inside.serialize import MAX_ITEMS, Packer, unpack
from autograder.sandbox.inside.timeout import Watch
from autograder.sandbox.inside.tools import Observer, import_tools

ROOM = 4 * MAX_ITEMS  # for all of a case's replies, which the judge may keep
LEAST_ROOM = 20_000  # items that any reply may hold, besides as many as its request did


class Case:
    """Made once per interpreter. Each forked process then calls `serve` on its own copy."""

    watch: Watch
    outlives_a_run = False

    def __init__(self, setup: dict[str, Any]) -> None:
        self.tools = import_tools()
        self.greeting = READY
        self.surroundings = Surroundings()
        self.console = Console(0, self.stop)
        self.drivers: dict[str, dict[str, Any]] = {}
        self.observer: Observer | None = None
        self.observing: Observer | None = None  # the same, while it is at work
        self.slack = 1.0
        self.free_memory: Callable[[], None] = lambda: None
        self.clean_up: Callable[[], None] = lambda: None
        self.take_on(setup)
        os._exit = self._exit_at_once
        for name in [name for name in sys.modules if name.partition(".")[0] == "autograder"]:
            del sys.modules[name]

    def take_on(self, setup: dict[str, Any]) -> None:
        """All that differs from one submission to another."""
        self.limits = setup["limits"]
        self.folder: str | None = setup["folder"]  # None if the drop from root failed
        self.program = Program(setup["main"], setup["libraries"])
        self.has_packages, self.helpers = bool(setup["packages"]), setup["helpers"]
        self.console.limit = self.limits["output_kb"] * 1000
        self.module: ModuleType | None = None
        self.replies, self.room = 0, ROOM
        self.cpu_reported = self.idle_reported = self.spent = 0.0
        sys.breakpointhook = _without_pdb

    def serve(self, requests: int, replies: int) -> NoReturn:
        self.channel = Channel(requests, replies, self.leave)
        if self.folder is None:
            self.channel.send(NO_USER)
            self.leave()
        self.console.open()
        self.begin()
        while self.answer() != "run" or self.outlives_a_run:
            pass
        self.leave()

    def begin(self) -> None:
        """Greet the judge, and wait for its Opening."""
        self.program.let_helpers_hide(self.helpers)
        sys.path.insert(0, str(self.folder))
        sys.argv = [self.program.file]
        if self.limits["sealed"]:
            seal(self.has_packages)
        self.channel.send(self.greeting)
        self._open(self.channel.receive())

    def answer(self) -> str:
        """Do the next request. Returns its kind."""
        request = self.channel.receive()
        getattr(self, sys.intern("do_" + request["do"]))(request)
        return str(request["do"])

    def do_outline(self, request: LoadRequest) -> None:
        seen: dict[str, Any] = {}
        reply = self.prepare(lambda: seen.update(outline=self.program.outline()))
        self.send({**reply, "seen": seen})

    def do_load(self, request: LoadRequest) -> None:
        self.program.skipped = request["skipped"]
        self.send(self.prepare(self._load))

    def do_load_libraries(self, request: LoadRequest) -> None:
        self.send(self.prepare(partial(self.program.import_libraries, strict=True)))

    def do_run(self, request: RunRequest) -> None:
        if self.program.lacks_libraries():
            self.prepare(partial(self.program.import_libraries, strict=False))
        sys.argv += request["args"]
        self.surroundings.reseed(request["seed"])
        seconds, typed = request["seconds"], request["typed"]
        ask = partial(self._ask, seconds) if typed is None else None
        self.console.reset(typed or [], spare_reads=2, ask=ask)
        self.start(seconds)
        reply = self.run(self.program.run)
        self.run(self.program.shut_down)
        reply = {**self.finish(), **reply, "last": True}
        self.send({**reply, "files": self.tools["files"].written(self.folder)})

    def do_call(self, request: CallRequest) -> None:
        """Call a function of the student's, or of a driver, once per list of arguments."""
        other, _, name = request["name"].rpartition(".")  # as in cart.total
        load = request.get("load", True)
        module = self.loaded(other) if load else stack.FOLDER + self.program.file
        if driver := request.get("driver"):
            if driver not in self.drivers:
                self.drivers[driver] = vars(sys.modules.setdefault(driver, ModuleType(driver)))
                code = compile(request["source"], driver, "exec")
                self.prepare(partial(exec, code, self.drivers[driver]))
            function: Any = partial(self.drivers[driver][name], module)
        else:
            function = vars(module).get(name)
        for call in request["calls"]:
            if not callable(function):
                self.send({"ending": Ending.MISSING})
                continue
            args, typed = unpack(call["args"]), call.get("typed")
            keywords = {key: unpack(value) for key, value in call.get("keywords", {}).items()}
            if "seed" in request:
                self.surroundings.reseed(request["seed"])
            self.console.reset(typed or [], spare_reads=0 if typed is None else 2)
            self.start(request["seconds"])
            reply = self.run(partial(function, *args, **keywords))
            reply.update(self.finish())
            self._pack(reply, *(([], {}) if request.get("quick") else (args, keywords)))
            self.send(reply)

    def do_tool(self, request: ToolRequest) -> None:
        self.tools[request["tool"]].serve(self, request["body"])

    def loaded(self, other: str = "") -> ModuleType:
        """The student's module, or another. If importing it fails, that is the last reply."""
        module = sys.modules.get(other) if other else self.module
        load = partial(self._load, other)
        if module is None and (reply := self.prepare(load))["ending"] != Ending.RETURNED:
            self.send({**reply, "last": True})
            self.leave()
        module = sys.modules[other] if other else self.module
        assert module
        return module

    def prepare(self, action: Callable[[], None]) -> Reply:
        """Do something that comes before any test, under the time limit for loading."""
        self.console.reset([], spare_reads=0)
        self.start(self.limits["load_seconds"], observed=False)
        reply = self.run(action)
        return {**self.finish(), **reply}

    def start(self, seconds: float, observed: bool = True) -> None:
        """Start the clock, for student code that is about to run."""
        self.watch.start(seconds * self.slack)
        self.observing = self.observer if observed else None
        if self.observing:
            self.observing.start()

    def run(self, action: Callable[[], Any]) -> Reply:
        """Between `start` and `finish`: how the action ended. Its `value` is not packed yet."""
        try:
            return {"ending": Ending.RETURNED, "value": action()}
        except SystemExit as error:
            reply, message = exit_report(error)
            self.console.errors += message.encode(errors="replace")
            return reply
        except MemoryError as error:
            self.free_memory()
            self.stop(Ending.MEMORY, [frame for frame, _ in stack.frames_of(error)])
        except BaseException as error:
            return crash_report(error)

    def finish(self) -> Reply:
        """Stop the clock. Returns what was printed and seen, and the time that it took."""
        self.console.flush()
        return self._report()

    def stop(
        self, ending: Ending, frames: list[FrameType] | None = None, status: int = 0
    ) -> NoReturn:
        """Report from wherever the student's code is, and end the process."""
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        self.free_memory()
        reply: Reply = {**self._report(), "ending": ending, "status": status, "last": True}
        if frames is None:
            frames = stack.frames_from(sys._getframe())
        if ending in (Ending.TIMEOUT, Ending.MEMORY) and (name := stack.huge_variable(frames)):
            reply["ending"], reply["detail"] = Ending.MEMORY, name
        self.send({**reply, "frames": stack.places([(frame, frame.f_lineno) for frame in frames])})
        self.leave()

    def send(self, reply: Reply) -> None:
        reply["spent"], self.spent = self.spent, 0.0
        self.replies += 1
        self.channel.send(encode(reply).encode())

    def leave(self) -> NoReturn:
        self.clean_up()
        end_process(0)

    def _open(self, opening: Opening) -> None:
        self.program.skipped = opening["skipped"]
        self.surroundings.reseed(opening["seed"])
        if observe := opening["observe"]:
            self.observer = self.tools[observe["tool"]].Observer(self, **observe["options"])
            self.slack = observe["slack"]
        # The student's clock starts here, so that a slow start of Python is not theirs.
        self.cpu_reported = process_time()

    def _load(self, other: str = "") -> None:
        if other:
            __import__(other)
        else:
            self.module = self.program.imported()

    def _report(self) -> Reply:
        self.watch.stop()
        report = self.console.report()
        if self.observing:
            report["seen"], self.observing = self.observing.stop(), None
        # Counted since the last report, so that a thread's work between calls isn't free.
        before, self.cpu_reported = self.cpu_reported, process_time()
        report["cpu"] = self.cpu_reported - before
        self.spent += report["cpu"] + self.watch.idle - self.idle_reported
        self.idle_reported = self.watch.idle
        return report

    def _pack(self, reply: Reply, args: list[Any], keywords: dict[str, Any]) -> None:
        """Describing an object can run the student's code, so this has a time limit too."""
        room = max(min(self.room, MAX_ITEMS), LEAST_ROOM) + min(self.channel.size, MAX_ITEMS)
        packer = Packer(room)

        def pack_all() -> None:
            reply["args"] = [packer.pack(arg) for arg in args]
            reply["keywords"] = {key: packer.pack(arg) for key, arg in keywords.items()}
            reply["value"] = packer.pack(value)

        value = reply.pop("value", None)
        self.watch.start(self.limits["load_seconds"])
        if (packed := self.run(pack_all))["ending"] is not Ending.RETURNED:
            reply.update(packed)
        self.watch.stop()
        self.room -= room - packer.room

    def _ask(self, seconds: float) -> str:
        """The program wants a line. Tell the judge, and wait for one."""
        self.send({**self._report(), "ending": Ending.WAITING})
        answer: Answer = self.channel.receive()
        self.surroundings.clock_shift += 3  # typing takes a while, so a seed from the clock changes
        self.console.reset([], spare_reads=0, ask=self.console.ask)
        self.start(seconds)
        return answer["line"]

    def _exit_at_once(self, status: int) -> NoReturn:
        self.stop(Ending.EXITED, status=status & 0xFF)


def _without_pdb(*args: object, **options: object) -> None:
    """The real debugger would eat the test's input."""
    print("(Pdb)")
