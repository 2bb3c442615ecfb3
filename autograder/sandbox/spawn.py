"""Where there is no fork: renew an interpreter between cases, or have the next started ahead."""

import contextlib
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from pathlib import Path

from autograder.sandbox.inside import meter
from autograder.sandbox.inside.program import Program
from autograder.sandbox.inside.protocol import (
    DID_NOT_EXIT,
    EXIT_SECONDS,
    OVER_MEMORY,
    READY,
    Setup,
)
from autograder.sandbox.interpreters import new_interpreter
from autograder.sandbox.launcher import READ_BYTES, Launcher

if sys.platform == "win32":
    from autograder.sandbox.windows_job import Job

MOST_AHEAD = 4  # interpreters that are started before they are needed
RENEWAL_SECONDS = 10


class Interpreter:
    """One process, with all that it starts."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._scratch = os.path.dirname(setup["folder"])  # with Windows' file for descriptor 1
        self._free_at_start = self._free_bytes()
        self._process = new_interpreter(
            "spawned", json.dumps(setup), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._has_ended = False
        self.has_memory_job = False
        if sys.platform == "win32":
            memory = (setup["limits"]["memory_mb"] << 20) + meter.MARGIN
            self._job = Job(self._process.pid, memory, setup["limits"]["processes"])
            self.has_memory_job = self._job.holds
        # Windows can't wait on a pipe with a time limit, so a thread does the reading.
        self.chunks: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._reader = threading.Thread(target=self._read_all, daemon=True)
        self._reader.start()

    def send(self, data: bytes) -> None:
        """Write to the process, if it is still there."""
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            while data:
                data = data[self._process.stdin.write(data) :]

    def exceeded_limit(self) -> int:
        """Return OVER_MEMORY or OVER_DISK if the process is over that limit, and otherwise 0."""
        if sys.platform == "win32":
            if self._job.over_memory():
                return OVER_MEMORY
            # A folder that we are looking into can't be deleted there, which would fail a correct
            # program. So we look only once the disk has lost a good part of the limit.
            if self._free_at_start - self._free_bytes() < self._setup["disk_bytes"] / 2:
                return 0
        processes = []
        if sys.platform == "linux":
            processes = [self._process.pid, *meter.family(self._process.pid)]
        return meter.exceeded_limit(processes, [self._scratch], self._setup)

    def await_exit(self) -> int:
        """Return the exit status of a process that has closed its channel."""
        try:
            return self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return DID_NOT_EXIT

    def end(self, patience: float = 0.5) -> None:
        """Give the process that long to end by itself, and then kill it and its children."""
        if self._has_ended:
            return
        self._has_ended = True
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._reader.join(patience)
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self._job.end()
            elif hasattr(os, "killpg"):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.terminate()  # in case there was no job or group to end
        self._process.wait()

    def _free_bytes(self) -> int:
        try:
            return shutil.disk_usage(self._scratch).free
        except OSError:  # the folder has gone, which the judge reports
            return 0

    def _read_all(self) -> None:
        """Queue what the process writes, and an empty chunk at the end."""
        assert self._process.stdout
        with self._process.stdout as pipe:
            while chunk := pipe.read(READ_BYTES):
                self._queue(chunk)
        self._queue(b"")

    def _queue(self, chunk: bytes) -> None:
        while not self._has_ended:  # after which nobody empties the queue
            with contextlib.suppress(queue.Full):
                self.chunks.put(chunk, timeout=0.1)
                return


class Spawner(Launcher):
    """The judge's end of inside/spawned.py. It measures the case while it waits for a reply."""

    def __init__(self, setup: Setup, source: str) -> None:
        super().__init__(setup)
        self._source = source
        self._is_renewing = False
        self._killed_for = 0  # the limit that the case has exceeded, if any
        self._next_measurement: float | None = None  # set once the case has begun
        self._compiled_for: list[int] | None = None
        self._ahead: deque[Interpreter] = deque()
        self._take_next(start_ahead=not setup["renewable"])

    @property
    def has_memory_job(self) -> bool:
        return self._current.has_memory_job

    def replace(self) -> None:
        self._current.end()
        self._take_next(start_ahead=True)

    def collect(self) -> int:
        status = self._killed_for or self._current.await_exit()
        self.replace()
        return status

    def renew(self) -> None:
        if self.setup["renewable"]:
            self._current.send(b'{"do":"renew"}\n')
            self._is_renewing = True
            self._next_measurement = None
        else:
            self.replace()

    def settle(self) -> None:
        if not self._is_renewing:
            return
        self._is_renewing = False
        try:
            greeting = self.receive(RENEWAL_SECONDS)
        except (TimeoutError, EOFError):
            greeting = b""
        if greeting.startswith(READY):
            self._pending[:0] = greeting + b"\n"  # put back, to be read like a new one's
        else:
            self.replace()

    def send(self, data: bytes) -> None:
        if self._next_measurement is None:
            self._next_measurement = time.monotonic() + meter.INTERVAL_SECONDS
        self._current.send(data)

    def close(self) -> None:
        for interpreter in self._ahead:
            interpreter.end(patience=0)
        self._current.end()

    def _take_next(self, start_ahead: bool) -> None:
        wanted = 1
        if start_ahead:
            wanted += min(os.cpu_count() or 1, MOST_AHEAD)
        while len(self._ahead) < wanted:
            self._ahead.append(Interpreter(self.setup))
        self._share_compiled()
        self._current = self._ahead.popleft()
        self._pending = bytearray()
        self._killed_for = 0
        self._next_measurement = None

    def _share_compiled(self) -> None:
        """Compile the program for all later cases, once one has shown that this is safe."""
        if self.skipped is None or self.skipped == self._compiled_for:
            return
        self._compiled_for = self.skipped
        program = Program(self.setup["main"], self._source)
        with contextlib.suppress(OSError, SyntaxError, RecursionError, ValueError):
            program.precompile(self.skipped)
            Path(self.setup["compiled"]).write_bytes(program.saved())

    def _read(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while not self._is_over_a_limit():
            with contextlib.suppress(queue.Empty):
                return self._current.chunks.get(timeout=min(seconds, meter.INTERVAL_SECONDS))
            if time.monotonic() > deadline:
                raise TimeoutError
        self._current.end(patience=0)
        return b""

    def _is_over_a_limit(self) -> bool:
        if self._next_measurement and time.monotonic() > self._next_measurement:
            self._killed_for = self._current.exceeded_limit()
            self._next_measurement = time.monotonic() + meter.INTERVAL_SECONDS
        return bool(self._killed_for)
