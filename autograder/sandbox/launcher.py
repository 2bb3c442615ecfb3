"""What the two ways of getting a process for a case have in common: fork.py and spawn.py."""

import time
from abc import ABC, abstractmethod

from autograder.sandbox.inside.protocol import Setup

MAX_MESSAGE_BYTES = 64_000_000
READ_BYTES = 1 << 16
DID_NOT_START = "Python did not start on the grading machine."


class Launcher(ABC):
    """Keeps one process ready for the next case, and carries lines to and from it."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.skipped: list[int] | None = None  # set once the program is known to compile
        self._pending = bytearray()  # received, and not yet part of a whole line

    @property
    def has_memory_job(self) -> bool:
        """Whether a Windows job holds the case and its children to one memory limit."""
        return False

    def renew(self) -> None:
        """Do as `replace` does, for a process that has answered all that it was asked."""
        self.replace()

    @abstractmethod
    def replace(self) -> None:
        """End the process, and start on the next without waiting for it."""

    @abstractmethod
    def collect(self) -> int:
        """Replace a process that has closed its channel, and return its exit status.

        It gets time to end by itself, so that the status isn't that of our own kill.
        """

    @abstractmethod
    def settle(self) -> None:
        """Wait until the process before this one is gone."""

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Send to the process. This never fails: the next read tells what became of it."""

    @abstractmethod
    def close(self) -> None:
        """End the process, and start no other."""

    @abstractmethod
    def _read(self, seconds: float) -> bytes:
        """Return whatever has arrived, or nothing if the process is gone. Raises TimeoutError."""

    def receive(self, seconds: float) -> bytes:
        """Return the next line, or nothing for one that is too long.

        Raises EOFError if the process has closed its channel, and TimeoutError if it is silent.
        """
        deadline = time.monotonic() + seconds
        end = self._pending.find(b"\n")
        while end < 0:
            chunk = self._read(max(0.001, deadline - time.monotonic()))
            if not chunk:
                raise EOFError
            if len(self._pending) > MAX_MESSAGE_BYTES:
                return b""
            self._pending += chunk
            end = self._pending.find(b"\n", -len(chunk))
            if end < 0 and time.monotonic() > deadline:
                raise TimeoutError
        line = bytes(self._pending[:end])
        del self._pending[: end + 1]
        return line
