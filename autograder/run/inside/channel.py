"""A case's end of the line to the judge."""

import os
from collections.abc import Callable
from typing import Any, NoReturn

from .protocol import decode

end_process = os._exit


class Channel:
    """Once the judge has gone, any use of it ends the process through `leave`."""

    def __init__(self, incoming: int, outgoing: int, leave: Callable[[], NoReturn]) -> None:
        self.incoming = open(incoming, "rb")  # noqa: SIM115
        self.outgoing, self.leave, self.owner = outgoing, leave, os.getpid()
        self.size = 0  # of the latest message received

    def receive(self) -> Any:
        line = self.incoming.readline()
        if not line:
            self.leave()
        self.size = len(line)
        return decode(line.decode())

    def send(self, line: bytes) -> None:
        if os.getpid() != self.owner:  # a process that the student forked has nothing to say
            end_process(0)
        data = memoryview(line + b"\n")
        try:
            while data:
                data = data[os.write(self.outgoing, data) :]
        except OSError:
            self.leave()
