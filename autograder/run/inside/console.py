"""The keyboard and screen that student code sees."""

import contextlib
import io
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from autograder.run.inside.stack import current_function

MAX_ERROR_BYTES = 2000


class Stream(io.BufferedIOBase):
    """The bytes behind sys.stdin, sys.stdout or sys.stderr."""

    def __init__(self, number: int, transfer: Callable[..., Any]) -> None:
        self.number, self.transfer = number, transfer
        self.name = ("<stdin>", "<stdout>", "<stderr>")[number]

    def readable(self) -> bool:
        return self.number == 0

    def writable(self) -> bool:
        return self.number != 0

    def fileno(self) -> int:
        # Given a number, input() would go straight to it whenever it counts as a terminal,
        # as the null device does on Windows.
        if self.number == 0:
            raise io.UnsupportedOperation("fileno")
        return self.number

    def close(self) -> None:
        """Stay open: exit() closes stdin, and the next call still needs it."""

    def write(self, data: Any) -> int:
        self.transfer(data)
        return len(data)

    def read1(self, size: int | None = -1) -> bytes:
        return bytes(self.transfer())

    readline = read1

    def read(self, size: int | None = -1) -> bytes:
        return b"".join(iter(self.read1, b""))


class Console:
    """Hands out typed lines one at a time, and keeps what was printed between them."""

    def __init__(self, limit: int, stop: Callable[[str], NoReturn]) -> None:
        self.limit, self.stop = limit, stop
        self.reset([], spare_reads=0)
        transfers: list[Callable[..., Any]] = [self._read, self._write, self._write_error]
        for number, transfer in enumerate(transfers):
            stream: Any = Stream(number, transfer)
            text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", "\n", write_through=True)
            name = stream.name.strip("<>")
            setattr(sys, name, text)
            setattr(sys, f"__{name}__", text)

    def reset(
        self, lines: list[str], spare_reads: int, ask: Callable[[], str] | None = None
    ) -> None:
        """Start afresh. Past its lines, code meets the end of input `spare_reads` times."""
        self.lines, self.spare_reads, self.ask = iter(lines), spare_reads, ask
        self.pieces, self.errors, self.size = [bytearray()], bytearray(), 0
        self.printer = self.reader = ""

    def report(self) -> dict[str, Any]:
        if not (self.size or self.errors or len(self.pieces) > 1):
            return {}
        return {
            "pieces": [piece.decode(errors="backslashreplace") for piece in self.pieces],
            "stderr": self.errors.decode(errors="backslashreplace"),
            "printer": self.printer,
            "reader": self.reader,
        }

    def flush(self) -> None:
        """Matters when the student has put a buffered stream of their own in front of ours."""
        with contextlib.suppress(Exception):
            sys.stdout.flush()

    def _write(self, data: bytes) -> None:
        if not self.size:
            self.printer = current_function()
        self.pieces[-1] += data[: max(0, self.limit - self.size)]
        self.size += len(data)
        if self.size > self.limit:
            self.stop("flooded")

    def _write_error(self, data: bytes) -> None:
        self.errors += data[: MAX_ERROR_BYTES - len(self.errors)]

    def _read(self) -> bytes:
        self.flush()
        self.reader = current_function()
        if self.ask:
            line: str | None = self.ask()
        else:
            self.pieces.append(bytearray())
            line = next(self.lines, None)
        if line is not None:
            return line.encode() + b"\n"
        self.spare_reads -= 1
        if self.spare_reads < 0:
            self.stop("starved")
        return b""
