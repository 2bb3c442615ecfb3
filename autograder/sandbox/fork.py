"""Get a fresh process with a channel to it, by forking a warm worker. spawn.py is the other way."""

import contextlib
import json
import os
import signal
import socket
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from autograder.sandbox.inside.meter import BEGUN
from autograder.sandbox.interpreters import shared_starter

MAX_MESSAGE_BYTES = 64_000_000


class Launcher(ABC):
    """Keeps one process ready for the next case."""

    def __init__(self, setup: dict[str, Any], folder: Path) -> None:
        self.setup = {**setup, "folder": str(folder)}
        self.skipped: list[int] | None = None  # set once the program is known to compile
        self.source = ""  # the program's
        self._pending = bytearray()

    @property
    def shares_memory(self) -> bool:
        """Whether a case and its child processes have one memory limit between them."""
        return True

    def renew(self) -> None:
        """Like `replace`, for a process that has answered all it was asked."""
        self.replace()

    @abstractmethod
    def replace(self) -> None:
        """End the process, and start on the next without waiting for it."""

    @abstractmethod
    def settle(self) -> int:
        """Wait until the process before this one is gone. Returns its exit status."""

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Never fails: the next read tells what became of the process."""

    @abstractmethod
    def close(self) -> None:
        """End the process, and start no other."""

    @abstractmethod
    def _read(self, seconds: float) -> bytes:
        """Whatever has arrived; empty if the process is gone; or TimeoutError."""

    def receive(self, seconds: float) -> bytes:
        """The next line; empty if the process is gone or won't end the line; or TimeoutError."""
        deadline = time.monotonic() + seconds
        end = self._pending.find(b"\n")
        while end < 0:
            chunk = self._read(max(0.001, deadline - time.monotonic()))
            if not chunk or len(self._pending) > MAX_MESSAGE_BYTES:
                return b""
            self._pending += chunk
            end = self._pending.find(b"\n", -len(chunk))
            if end < 0 and time.monotonic() > deadline:
                raise TimeoutError
        line = bytes(self._pending[:end])
        del self._pending[: end + 1]
        return line


class Forker(Launcher):
    def __init__(self, setup: dict[str, Any], folder: Path) -> None:
        super().__init__(setup, folder)
        self._held = contextlib.ExitStack()
        self._starter = self._held.enter_context(shared_starter())
        self._start_server()

    def _start_server(self) -> None:
        self._control = self._starter.new_server(self.setup)
        self._control.settimeout(60)
        self._server = self._child = self._status = 0
        self._ask_for_process()

    def _ask_for_process(self) -> None:
        self._channel, theirs = socket.socketpair()
        self._pending, self._asked, self._begun = bytearray(), True, False
        with theirs, contextlib.suppress(OSError):
            message = json.dumps(self.skipped).encode()
            socket.send_fds(self._control, [message], [theirs.fileno()])

    def replace(self) -> None:
        self.settle()
        self._channel.close()
        self._ask_for_process()

    def settle(self) -> int:
        for last_try in (False, True):
            if not self._asked:
                break
            try:
                self._status, self._child, self._server = json.loads(self._control.recv(100))
                self._asked = False
            except (OSError, ValueError):
                if last_try:
                    raise
                # Where signals aren't confined, student code is able to kill the worker.
                for group in filter(None, (self._child, self._server)):
                    with contextlib.suppress(OSError):
                        os.killpg(group, signal.SIGKILL)
                self.setup["compile_first"] = False  # in case it was that
                self._stop_server()
                self._starter.restart()
                self._start_server()
        return self._status

    def send(self, data: bytes) -> None:
        with contextlib.suppress(OSError):
            if not self._begun:
                self._begun = True
                self._control.send(BEGUN)
            self._channel.settimeout(20)
            self._channel.sendall(data)

    def _read(self, seconds: float) -> bytes:
        self._channel.settimeout(seconds)
        try:
            return self._channel.recv(1 << 16)
        except ConnectionError:
            return b""

    def close(self) -> None:
        with self._held:
            self._stop_server()

    def _stop_server(self) -> None:
        self._channel.close()
        with self._control, contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
            while self._control.recv(100):  # until it has killed the last case, and gone
                pass
