"""One case's process: answer the judge's requests until the channel closes."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from time import process_time
from types import FrameType, ModuleType
from typing import Any, NoReturn

from autograder.run.inside import stack
from autograder.run.inside.console import Console
from autograder.run.inside.program import Program, mark_helper_modules
from autograder.run.inside.sandbox import become, keep_in_reach
from autograder.run.inside.surroundings import Surroundings, seal
from autograder.run.inside.values import pack, unpack
from autograder.run.inside.watch import Watch

Message = dict[str, Any]
encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
decode = json.JSONDecoder().decode
end_process = os._exit


class Case:
    """Made once per interpreter. Each forked process then calls `serve` on its own copy."""

    watch: Watch

    def __init__(self, setup: Message) -> None:
        self.limits, self.user = setup["limits"], setup["user"]
        self.folder = keep_in_reach(self.user, os.getcwd()) if self.user else os.getcwd()
        self.program = Program(setup["main"], setup["libraries"])
        self.has_packages = bool(setup["packages"])
        self.surroundings = Surroundings()
        self.console = Console(self.limits["output_kb"] * 1000, self.stop)
        self.module: ModuleType | None = None
        self.drivers: dict[str, dict[str, Any]] = {}
        self.used: set[str] = set()
        self.cpu_reported = 0.0
        self.free_memory: Callable[[], None] = lambda: None
        self.clean_up: Callable[[], None] = lambda: None
        os._exit = self._exit_at_once
        mark_helper_modules(str(self.folder))
        for name in [name for name in sys.modules if name.startswith("autograder")]:
            del sys.modules[name]

    def serve(self, requests: int, replies: int) -> NoReturn:
        self.requests = open(requests, "rb")  # noqa: SIM115
        self.replies, self.pid = replies, os.getpid()
        if self.folder is None:
            self._send({"ending": "unsandboxed", "last": True})
            self._leave()
        if self.user:
            become(self.user)
        opening = self._receive()
        self.program.skipped = opening["skipped"]
        self.program.preload()
        sys.path.insert(0, self.folder)
        sys.argv = [self.program.file]
        if self.limits["sealed"]:
            seal(self.has_packages)
        self.surroundings.reseed(opening["seed"])
        while True:
            request = self._receive()
            getattr(self, "do_" + request["do"])(request)

    def do_outline(self, request: Message) -> None:
        self._send(self._prepare(self.program.outline))

    def do_load(self, request: Message) -> None:
        only_imports = partial(self.program.import_libraries, strict=True)
        self._send(self._prepare(only_imports if request["run_only"] else self._load))

    def do_run(self, request: Message) -> None:
        self._prepare(partial(self.program.import_libraries, strict=False))
        sys.argv += request["args"]
        self.surroundings.reseed(request["seed"])
        self._send(self._attempt(self.program.run, request))
        self._leave()

    def do_call(self, request: Message) -> None:
        """Call a function of the student's, or of a driver, once per list of arguments."""
        if self.module is None and (failed := self._prepare(self._load))["ending"] != "returned":
            self._send(failed)
            self._leave()
        name, driver = request["name"], request.get("driver")
        if driver and driver not in self.drivers:
            self.drivers[driver] = vars(sys.modules.setdefault(driver, ModuleType(driver)))
            code = compile(request["source"], driver, "exec")
            self._prepare(partial(exec, code, self.drivers[driver]))
        if driver:
            function: Any = partial(self.drivers[driver][name], self.module)
        else:
            function = vars(self.module).get(name)
        for call in request["calls"]:
            if not callable(function):
                self._send({"ending": "missing"})
                continue
            args = [unpack(arg) for arg in call["args"]]
            if "seed" in request:
                self.surroundings.reseed(request["seed"])
            watched = [] if request.get("quick") else args
            self._send(self._attempt(partial(function, *args), {**request, **call}, watched))

    def stop(self, ending: str, frames: list[FrameType] | None = None, **more: Any) -> NoReturn:
        """Report from wherever the student's code is, and end the process."""
        self.watch.running = False
        sys.settrace(None)
        sys.setrecursionlimit(sys.getrecursionlimit() + 100)
        self.free_memory()
        if frames is None:
            frames = stack.frames_from(sys._getframe())
        if ending in ("timeout", "memory") and (name := stack.huge_variable(frames)):
            ending, more["detail"] = "memory", name
        where = stack.places([(frame, frame.f_lineno) for frame in frames])
        self._send({**self._report(ending), "frames": where, "last": True, **more})
        self._leave()

    def _load(self) -> None:
        self.module = self.program.imported()

    def _prepare(self, action: Callable[[], Any]) -> Message:
        request = {"seconds": self.limits["load_seconds"], "quick": True}
        return self._attempt(action, request)

    def _attempt(
        self, action: Callable[[], Any], request: Message, args: list[Any] | None = None
    ) -> Message:
        ask = partial(self._ask, request["seconds"]) if request.get("converse") else None
        typed = request.get("typed")
        self.console.reset(typed or [], spare_reads=0 if typed is None else 2, ask=ask)
        self.used = set()
        self.watch.start(request["seconds"])
        if not request.get("quick"):
            sys.settrace(self._note_use)
        try:
            try:
                ending, reply = "returned", {"value": pack(action())}
            finally:
                sys.settrace(None)
        except SystemExit as error:
            ending, reply = "exited", self._exit_report(error)
        except MemoryError as error:
            self.free_memory()
            self.stop("memory", [frame for frame, _ in stack.frames_of(error)])
        except BaseException as error:
            ending, reply = "crashed", _crash_report(error)
        if args:
            reply["args"] = [pack(arg) for arg in args]
        self.console.flush()
        self.watch.running = False
        return {**self._report(ending), **reply}

    def _note_use(self, frame: FrameType, event: str, arg: Any) -> None:
        if frame.f_code.co_filename.startswith(stack.FOLDER):
            self.used.add(frame.f_code.co_name)

    def _report(self, ending: str) -> Message:
        # Counted since the last report, so that a thread's work between calls isn't free.
        before, self.cpu_reported = self.cpu_reported, process_time()
        report = {"ending": ending, "cpu": self.cpu_reported - before, **self.console.report()}
        return {**report, "used": sorted(self.used)[:500]} if self.used else report

    def _ask(self, seconds: float) -> str:
        """The program wants a line. Tell the judge, and wait for one."""
        self.watch.running = False
        self._send(self._report("waiting"))
        line: str = self._receive()["line"]
        self.surroundings.clock_shift += 3  # typing takes a while, so a seed from the clock changes
        self.console.reset([], spare_reads=0, ask=self.console.ask)
        self.used = set()
        self.watch.start(seconds)
        return line

    def _exit_report(self, error: SystemExit) -> Message:
        code = error.code
        if code is not None and not isinstance(code, int):
            self.console.errors += f"{code}"[:1000].encode(errors="replace") + b"\n"
            code = 1
        return {"status": (code or 0) & 0xFF, "frames": stack.places(stack.frames_of(error))}

    def _exit_at_once(self, status: int) -> NoReturn:
        self.stop("exited", status=status & 0xFF)

    def _receive(self) -> Message:
        line = self.requests.readline()
        if not line:
            self._leave()
        message: Message = decode(line.decode())
        return message

    def _send(self, message: Message) -> None:
        if os.getpid() != self.pid:  # a process that the student forked has nothing to say
            end_process(0)
        data = encode(message).encode() + b"\n"
        try:
            while data:
                data = data[os.write(self.replies, data) :]
        except OSError:
            self._leave()

    def _leave(self) -> NoReturn:
        self.clean_up()
        end_process(0)


def _crash_report(error: BaseException) -> Message:
    trail = stack.frames_of(error)
    try:
        detail = str(error.msg if isinstance(error, SyntaxError) else error)[:500]
    except Exception:
        detail = ""
    if isinstance(error, RecursionError):  # just where the stack ran out is chance
        trail, detail = trail[:-10] or trail, detail.partition(" while")[0].partition(" in ")[0]
    frames = stack.places(trail)
    report = {"status": 1, "error": type(error).__name__[:100], "detail": detail}
    if isinstance(error, SyntaxError) and str(error.filename).startswith(stack.FOLDER):
        file = str(error.filename)[len(stack.FOLDER) :].replace(os.sep, "/")
        frames.append([file, error.lineno or 1, "<module>"])
        report["column"] = error.offset or 1
    return {**report, "frames": frames}
