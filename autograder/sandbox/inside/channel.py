"""A case's end of the connection to the judge."""

import os
from collections.abc import Callable
from os import getpid, read, write  # as they are before the kit or a test replaces them
from typing import Any, NoReturn

from autograder.sandbox.inside.protocol import decode

READ_BYTES = 30_000
end_process = os._exit


def leave() -> NoReturn:
    """End this process at once."""
    end_process(0)


class Channel:
    """Sends and receives lines. Once the judge has gone, any use of it calls `on_close`."""

    def __init__(self, on_close: Callable[[], NoReturn] = leave) -> None:
        self.on_close = on_close
        self.size = 0  # of the latest message received, in bytes
        self._lines: list[bytes] = []  # whole ones, with the next one last
        self._unfinished: list[bytes] = []  # the pieces of the line after those

    def connect(self, incoming: int, outgoing: int) -> None:
        """Use these descriptors, and only from this process."""
        self._incoming = incoming
        self._outgoing = outgoing
        self._owner = getpid()

    @property
    def is_ours(self) -> bool:
        """Whether this is the case's own process, and not one that the student forked."""
        return getpid() == self._owner

    def receive(self) -> Any:
        """Wait for the judge's next message, and return it."""
        while not self._lines:  # a file object would cost each case a tenth of its time
            try:
                piece = read(self._incoming, READ_BYTES)
            except OSError:
                piece = b""
            if not piece:
                self.on_close()
            self._unfinished.append(piece)
            if b"\n" in piece:
                *lines, rest = b"".join(self._unfinished).split(b"\n")
                self._lines = lines[::-1]
                self._unfinished = [rest]
        line = self._lines.pop()
        self.size = len(line)
        return decode(line.decode())

    def send(self, line: bytes) -> None:
        """Send one line. A process that the student forked ends here instead."""
        if not self.is_ours:
            leave()
        data = memoryview(line + b"\n")
        try:
            while data:
                data = data[write(self._outgoing, data) :]
        except OSError:
            self.on_close()
