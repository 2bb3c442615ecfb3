"""One case's process: answer the judge's requests until the channel closes."""

import os
import sys
from collections.abc import Callable
from functools import partial
from time import process_time
from types import FrameType, ModuleType
from typing import Any, NoReturn

from autograder.sandbox.inside import stack
from autograder.sandbox.inside.channel import Channel
from autograder.sandbox.inside.exceptions import crash_report, exit_report
from autograder.sandbox.inside.program import Program
from autograder.sandbox.inside.protocol import (
    Answer,
    CallRequest,
    Ending,
    LoadRequest,
    OneCall,
    Opening,
    Reply,
    RunRequest,
    ToolRequest,
    encode,
)
from autograder.sandbox.inside.runtime import Runtime
from autograder.sandbox.inside.serialize import MAX_ITEMS, Packer, unpack
from autograder.sandbox.inside.timeout import Clock
from autograder.sandbox.inside.tool_table import Observer

CASE_ALLOWANCE = 4 * MAX_ITEMS  # items in all of a case's replies, which the judge may keep
LEAST_ALLOWANCE = 20_000  # items that any reply may hold, besides as many as its request did
SPARE_READS = 2  # times that code may meet the end of its input before it is stopped
TYPING_SECONDS = 3  # how far the program's clocks move while it waits for a line


class Case:
    """Does what the judge asks of the student's program. Each `do_` method is a kind of request.

    Making one changes nothing in the process: `take_over` does that.
    """

    def __init__(
        self,
        channel: Channel,
        clock: Clock,
        program: Program,
        runtime: Runtime,
        limits: dict[str, Any],
        folder: str,
    ) -> None:
        self.channel = channel
        self.clock = clock
        self.program = program
        self.runtime = runtime
        self.limits = limits
        self.folder = folder
        self.console = runtime.console
        self.determinism = runtime.determinism
        self.pictures = runtime.pictures
        self.tools = runtime.tools
        self.module: ModuleType | None = None  # the student's, once it is imported
        self.drivers: dict[str, dict[str, Any]] = {}  # the namespace of each, by its name
        self.observer: Observer | None = None
        self.observing: Observer | None = None  # the same, while it is at work
        self.slack = 1.0  # time limits are this many times as long
        self.free_memory: Callable[[], None] = lambda: None  # releases a reserve, for reporting
        self.replies = 0
        self.allowance = CASE_ALLOWANCE
        self.spent = 0.0  # the student's time since the last reply
        self._cpu_reported = 0.0
        self._idle_reported = 0.0

    def take_over(self) -> None:
        """Become the case that a limit, or a call of os._exit, stops."""
        self.console.limit = self.limits["output_kb"] * 1000
        self.console.stop = self.stop
        self.clock.expire = self.stop
        os._exit = self._exit_at_once

    def serve(self, greeting: bytes) -> NoReturn:
        """Answer requests until the program has been run, or the judge closes the channel."""
        self.greet(greeting)
        while self.answer() != "run":
            pass
        self.leave()

    def greet(self, greeting: bytes) -> None:
        """Tell the judge that this process is ready, and wait for its Opening."""
        self.channel.send(greeting)
        self.open(self.channel.receive())

    def open(self, opening: Opening) -> None:
        """Take the case's seed and observer from the judge's first message."""
        self.program.skipped = opening["skipped"]
        self.determinism.reseed(opening["seed"])
        if observe := opening["observe"]:
            self.observer = self.tools[observe["tool"]].Observer(self, **observe["options"])
            self.slack = observe["slack"]
        # The student's clock starts here, so that a slow start of Python is not theirs.
        self._cpu_reported = process_time()

    def answer(self) -> str:
        """Do the next request, and return its kind."""
        request = self.channel.receive()
        getattr(self, sys.intern("do_" + request["do"]))(request)
        return str(request["do"])

    def do_outline(self, request: LoadRequest) -> None:
        """Compile the program, and list its top-level statements."""
        seen: dict[str, Any] = {}
        reply = self.prepare(lambda: seen.update(outline=self.program.outline()))
        self.send({**reply, "seen": seen})

    def do_load(self, request: LoadRequest) -> None:
        """Import the program."""
        self.program.skipped = request["skipped"]
        self.send(self.prepare(self._import_program))

    def do_load_libraries(self, request: LoadRequest) -> None:
        """Run the program's top-level imports alone."""
        self.send(self.prepare(partial(self.program.import_libraries, strict=True)))

    def do_run(self, request: RunRequest) -> None:
        """Run the program as a script, on the given input or in a conversation."""
        if self.program.lacks_libraries():
            self.prepare(partial(self.program.import_libraries, strict=False))
        sys.argv += request["args"]
        self.determinism.reseed(request["seed"])
        if request["typed"] is None:
            self.console.reset([], SPARE_READS, ask=partial(self._ask, request["seconds"]))
        else:
            self.console.reset(request["typed"], SPARE_READS)
        self.pictures.start()
        self.start(request["seconds"])
        ended = self.run(self.program.run)
        self.run(self.program.shut_down)
        reply: Reply = {**self.finish(), **ended, "last": True}
        self._add_picture(reply)
        reply["files"] = self.tools["files"].Folder(self.folder).written()
        self.send(reply)

    def do_call(self, request: CallRequest) -> None:
        """Call a function of the student's, or of a driver, once per list of arguments."""
        function = self._function(request)
        for call in request["calls"]:
            if callable(function):
                self.send(self._call(function, call, request))
            else:
                self.send({"ending": Ending.MISSING})

    def do_tool(self, request: ToolRequest) -> None:
        """Hand the request to a tool, which sends the reply."""
        self.tools[request["tool"]].serve(self, request["body"])

    def loaded(self, helper: str = "") -> ModuleType:
        """Return the student's module, or a helper. If importing fails, that is the last reply."""
        if helper:
            if sys.modules.get(helper) is None:
                self._import_or_leave(partial(_import, helper))
            return sys.modules[helper]
        if self.module is None:
            self._import_or_leave(self._import_program)
        assert self.module
        return self.module

    def prepare(self, action: Callable[[], None]) -> Reply:
        """Do something that comes before any test, under the time limit for loading."""
        self.console.reset([], spare_reads=0)
        self.start(self.limits["load_seconds"], observed=False)
        ended = self.run(action)
        return {**self.finish(), **ended}

    def start(self, seconds: float, observed: bool = True) -> None:
        """Start the clock, for student code that is about to run."""
        self.clock.start(seconds * self.slack)
        self.observing = self.observer if observed else None
        if self.observing:
            self.observing.start()

    def run(self, action: Callable[[], Any]) -> Reply:
        """Return how the action ends, with `value` not yet packed. Call `start` first."""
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
        """Stop the clock. Return what was printed and seen, and the time that it took."""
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
            reply["ending"] = Ending.MEMORY
            reply["detail"] = name
        reply["frames"] = stack.places([(frame, frame.f_lineno) for frame in frames])
        self.send(reply)
        self.leave()

    def send(self, reply: Reply) -> None:
        """Send a reply, with the time that the student has used since the last one."""
        reply["spent"] = self.spent
        self.spent = 0.0
        self.replies += 1
        self.channel.send(encode(reply).encode())

    def leave(self) -> NoReturn:
        """End the process."""
        self.channel.on_close()

    def _function(self, request: CallRequest) -> Any:
        """Return what a request names, such as `total`, `cart.total` or a driver's function."""
        helper, _, name = request["name"].rpartition(".")
        if not request.get("driver"):
            return vars(self.loaded(helper)).get(name)
        subject: ModuleType | str = stack.FOLDER + self.program.file
        if request.get("load", True):
            subject = self.loaded(helper)
        driver = request["driver"]
        if driver not in self.drivers:
            self.drivers[driver] = vars(sys.modules.setdefault(driver, ModuleType(driver)))
            code = compile(request["source"], driver, "exec")
            self.prepare(partial(exec, code, self.drivers[driver]))
        return partial(self.drivers[driver][name], subject)

    def _call(self, function: Callable[..., Any], call: OneCall, request: CallRequest) -> Reply:
        args = unpack(call["args"])
        keywords = {name: unpack(value) for name, value in call.get("keywords", {}).items()}
        if "seed" in request:
            self.determinism.reseed(request["seed"])
        typed = call.get("typed")
        if typed is None:
            self.console.reset([], spare_reads=0)
        else:
            self.console.reset(typed, SPARE_READS)
        self.pictures.start()
        self.start(request["seconds"])
        real_args, real_keywords = self.pictures.with_turtles(args, keywords)
        reply = self.run(partial(function, *real_args, **real_keywords))
        reply.update(self.finish())
        self._add_picture(reply)
        if request.get("quick"):
            self._pack(reply, [], {})
        else:
            self._pack(reply, args, keywords)
        return reply

    def _add_picture(self, reply: Reply) -> None:
        if picture := self.pictures.stop():
            reply["picture"] = picture

    def _import_program(self) -> None:
        self.module = self.program.imported()

    def _import_or_leave(self, action: Callable[[], None]) -> None:
        reply = self.prepare(action)
        if reply["ending"] != Ending.RETURNED:
            self.send({**reply, "last": True})
            self.leave()

    def _report(self) -> Reply:
        """Stop the clock and the observer, and return what they and the console have."""
        self.clock.stop()
        report = self.console.report()
        if self.observing:
            report["seen"] = self.observing.stop()
            self.observing = None
        # Counted since the last report, so that a thread's work between calls isn't free.
        now = process_time()
        report["cpu"] = now - self._cpu_reported
        self.spent += report["cpu"] + self.clock.idle - self._idle_reported
        self._cpu_reported = now
        self._idle_reported = self.clock.idle
        return report

    def _pack(self, reply: Reply, args: list[Any], keywords: dict[str, Any]) -> None:
        """Put the value and the arguments into the reply, as plain data."""
        allowance = max(min(self.allowance, MAX_ITEMS), LEAST_ALLOWANCE)
        allowance += min(self.channel.size, MAX_ITEMS)
        packer = Packer(allowance)
        value = reply.pop("value", None)

        def pack_all() -> None:
            reply["args"] = [packer.pack(arg) for arg in args]
            reply["keywords"] = {name: packer.pack(arg) for name, arg in keywords.items()}
            reply["value"] = packer.pack(value)

        # Describing an object can run the student's code, so this has a time limit too.
        self.clock.start(self.limits["load_seconds"])
        ended = self.run(pack_all)
        self.clock.stop()
        if ended["ending"] is not Ending.RETURNED:
            reply.update(ended)
        self.allowance -= allowance - packer.allowance

    def _ask(self, seconds: float) -> str:
        """Tell the judge that the program wants a line, and return the one that comes."""
        self.send({**self._report(), "ending": Ending.WAITING})
        answer: Answer = self.channel.receive()
        self.determinism.clock_shift += TYPING_SECONDS  # so that a seed from the clock changes
        self.console.reset([], spare_reads=0, ask=self.console.ask)
        self.start(seconds)
        return answer["line"]

    def _exit_at_once(self, status: int) -> NoReturn:
        self.stop(Ending.EXITED, status=status & 0xFF)


def _import(name: str) -> None:
    __import__(name)
