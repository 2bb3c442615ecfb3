"""A case's end of the line to the judge."""

import os
from collections.abc import Callable
from os import getpid, read, write  # as they are before the kit or a test replaces them
from typing import Any, NoReturn

from autograder.sandbox.inside.protocol import decode

end_process = os._exit


class Channel:
    """Once the judge has gone, any use of it ends the process through `leave`."""

    def __init__(self, incoming: int, outgoing: int, leave: Callable[[], NoReturn]) -> None:
        self.incoming, self.outgoing, self.leave, self.owner = incoming, outgoing, leave, getpid()
        self.lines: list[bytes] = []  # whole ones, the next last
        self.rest: list[bytes] = []  # the pieces of the line after those
        self.size = 0  # of the latest message received

    def receive(self) -> Any:
        while not self.lines:  # a file object would cost each case a tenth of its time
            try:
                piece = read(self.incoming, 30_000)
            except OSError:
                piece = b""
            if not piece:
                self.leave()
            self.rest.append(piece)
            if b"\n" in piece:
                *lines, unfinished = b"".join(self.rest).split(b"\n")
                self.lines, self.rest = lines[::-1], [unfinished]
        line = self.lines.pop()
        self.size = len(line)
        return decode(line.decode())

    def send(self, line: bytes) -> None:
        if getpid() != self.owner:  # a process that the student forked has nothing to say
            end_process(0)
        data = memoryview(line + b"\n")
        try:
            while data:
                data = data[write(self.outgoing, data) :]
        except OSError:
            self.leave()
