"""Where there is no fork: renew an interpreter between cases, or have the next started ahead."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any

from autograder.sandbox.fork import Launcher
from autograder.sandbox.inside import meter
from autograder.sandbox.inside.program import Program
from autograder.sandbox.inside.protocol import READY
from autograder.sandbox.interpreters import new_interpreter

MOST_AHEAD = 4
RENEWAL_SECONDS = 10


class Interpreter:
    """One process, with all that it starts."""

    def __init__(self, setup: dict[str, Any]) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        self.process = new_interpreter(setup, **pipes, start_new_session=True)
        self.status: int | None = None
        self.shares_memory = sys.platform == "linux"  # one limit for it and its children
        if sys.platform == "win32":
            from autograder.sandbox.windows_job import Job

            memory = (setup["limits"]["memory_mb"] << 20) + meter.MARGIN
            self._job = Job(self.process.pid, memory, setup["limits"]["processes"])
            self.shares_memory = self._job.holds
        # Windows can't wait on a pipe with a time limit, so a thread does the reading.
        self.chunks: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._unheard = False
        self._reader = threading.Thread(target=self._pump, daemon=True)
        self._reader.start()

    def send(self, data: bytes) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError, ValueError):
            while data:
                data = data[self.process.stdin.write(data) :]

    def end(self, patience: float = 0.5) -> int:
        """It has that long to end by itself. Returns its exit status."""
        assert self.process.stdin
        if self.status is None:
            self._unheard = True
            with contextlib.suppress(OSError):
                self.process.stdin.close()
            self._reader.join(patience)
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    self._job.end()
                elif hasattr(os, "killpg"):
                    os.killpg(self.process.pid, signal.SIGKILL)
            self.process.terminate()  # in case there was no job or group to end
            self.status = self.process.wait()
        return self.status

    def _pump(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while True:
                chunk = pipe.read(1 << 16)
                while not self._unheard:
                    with contextlib.suppress(queue.Full):
                        self.chunks.put(chunk, timeout=0.1)
                        break
                if not chunk:
                    return


class Spawner(Launcher):
    def __init__(self, setup: dict[str, Any], folder: Path) -> None:
        super().__init__(setup, folder)
        self._status = self._verdict = 0
        self._renewing = False
        self._compiled: list[int] | None = None
        self._next_look: float | None = None  # once the case has begun
        self._ahead: deque[Interpreter] = deque()
        Path(setup["compiled"]).write_bytes(b"")
        self._start(ahead=not setup["renewable"])

    @property
    def shares_memory(self) -> bool:
        return self._current.shares_memory

    def replace(self) -> None:
        status = self._current.end()
        self._status, self._verdict = self._verdict or status, 0
        self._start(ahead=True)

    def renew(self) -> None:
        if self.setup["renewable"]:
            self._current.send(b'{"do":"renew"}\n')
            self._renewing, self._next_look = True, None
        else:
            self.replace()

    def settle(self) -> int:
        if self._renewing:
            self._renewing, greeting = False, b""
            with contextlib.suppress(TimeoutError):
                greeting = self.receive(RENEWAL_SECONDS)
            if greeting.startswith(READY):
                self._pending[:0] = greeting + b"\n"
            else:
                self.replace()
        return self._status

    def send(self, data: bytes) -> None:
        self._next_look = self._next_look or time.monotonic() + meter.LOOK_SECONDS
        self._current.send(data)

    def close(self) -> None:
        for interpreter in self._ahead:
            interpreter.end(patience=0)
        self._current.end()

    def _start(self, ahead: bool) -> None:
        while len(self._ahead) <= ahead * min(os.cpu_count() or 1, MOST_AHEAD):
            self._ahead.append(Interpreter(self.setup))
        self._share_compiled()
        self._current, self._pending, self._next_look = self._ahead.popleft(), bytearray(), None

    def _share_compiled(self) -> None:
        """Once a case has shown that the program compiles, no later one has to do it."""
        if self.skipped is not None and self.skipped != self._compiled:
            self._compiled = self.skipped
            program = Program(self.setup["main"], [])
            program.source = self.source
            with contextlib.suppress(OSError, SyntaxError, RecursionError, ValueError):
                program.precompile(self.skipped)
                Path(self.setup["compiled"]).write_bytes(program.saved())

    def _read(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while not self._over_a_limit():
            with contextlib.suppress(queue.Empty):
                return self._current.chunks.get(timeout=min(seconds, meter.LOOK_SECONDS))
            if time.monotonic() > deadline:
                raise TimeoutError
        self._current.end(patience=0)
        return b""

    def _over_a_limit(self) -> bool:
        if self._next_look and time.monotonic() > self._next_look:
            process = self._current.process.pid
            processes = [process, *meter.family(process)] if sys.platform == "linux" else []
            self._verdict = meter.verdict(processes, [self.setup["home"]], self.setup)
            if sys.platform == "win32" and self._current._job.over_memory():
                self._verdict = meter.OVER_MEMORY
            self._next_look = time.monotonic() + meter.LOOK_SECONDS
        return bool(self._verdict)
