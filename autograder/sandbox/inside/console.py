"""The keyboard and screen that student code sees."""

import io
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from autograder.sandbox.inside.descriptors import ScreenFile, redirect
from autograder.sandbox.inside.protocol import Ending, Reply
from autograder.sandbox.inside.stack import current_function

MAX_ERROR_BYTES = 2000


class Stream(io.BufferedIOBase):
    """The bytes behind sys.stdin, sys.stdout or sys.stderr."""

    def __init__(self, number: int, transfer: Callable[..., Any]) -> None:
        self.number = number
        self.transfer = transfer  # reads or writes the bytes
        self.name = ("<stdin>", "<stdout>", "<stderr>")[number]

    def readable(self) -> bool:
        return self.number == 0

    def writable(self) -> bool:
        return self.number != 0

    def fileno(self) -> int:
        return self.number

    def close(self) -> None:
        """Stay open: exit() closes stdin, and the next call still needs it."""

    def write(self, data: Any) -> int:
        self.transfer(data)
        return len(data)

    def read1(self, size: int | None = -1) -> bytes:
        return bytes(self.transfer(size))

    readline = read1

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(self.read1, b""))
        return self.read1(size)


class Console:
    """Hands out typed lines one at a time, and keeps what was printed between them."""

    stop: Callable[[Ending], NoReturn]  # set by the case that takes it over

    def __init__(self) -> None:
        self.limit = 0  # bytes that may be printed
        self.direct: ScreenFile | None = None  # what is written straight to descriptor 1
        self.overhear: Callable[[str, bool], None] | None = None  # given text, and if it is typed
        self.reset([], spare_reads=0)
        self.connect()
        redirect(self._stream, self._read)

    def connect(self) -> None:
        """Put new streams in sys.stdin, sys.stdout and sys.stderr."""
        for number, name in enumerate(["stdin", "stdout", "stderr"]):
            text = self._stream(number, binary=False)
            setattr(sys, name, text)
            setattr(sys, f"__{name}__", text)

    def open(self) -> None:
        """Give this process a descriptor 1 of its own."""
        try:
            self.direct = ScreenFile()
        except OSError:
            self.direct = None

    def reset(
        self, lines: list[str], spare_reads: int, ask: Callable[[], str] | None = None
    ) -> None:
        """Start afresh. Past its lines, code meets the end of input `spare_reads` times."""
        self.lines = iter(lines)
        self.spare_reads = spare_reads
        self.ask = ask  # gets each line from the judge, in a conversation
        self.pieces = [bytearray()]  # the output, split at each read
        self.errors = bytearray()
        self.size = 0  # of all that was printed, kept or not
        self.printer = ""  # the function that printed first
        self.reader = ""  # the function that read last
        self.unread = b""  # the rest of a line that is being read in bits

    def report(self) -> Reply:
        """Return what has been printed and read since `reset`."""
        self._keep(b"")
        if not (self.size or self.errors or len(self.pieces) > 1):
            return {}
        return {
            "pieces": [piece.decode(errors="backslashreplace") for piece in self.pieces],
            "stderr": self.errors.decode(errors="backslashreplace"),
            "printer": self.printer,
            "reader": self.reader,
        }

    def flush(self) -> None:
        """Empty any buffered stream that the student has put in front of ours."""
        try:  # noqa: SIM105  (this runs in every case, and `suppress` is slower)
            sys.stdout.flush()
        except Exception:
            pass
        self._write(b"")

    def _stream(self, number: int, binary: bool) -> Any:
        transfers: list[Callable[..., Any]] = [self._read, self._write, self._write_error]
        stream: Any = Stream(number, transfers[number])
        if binary:
            return stream
        return io.TextIOWrapper(stream, "utf-8", "backslashreplace", "\n", write_through=True)

    def _keep(self, data: bytes) -> None:
        """Add to the output, after whatever has gone straight to descriptor 1."""
        if self.direct and (earlier := self.direct.take(self.limit + 1)):
            data = earlier + data
        if data:
            if self.overhear:
                self.overhear(data[: self.limit].decode(errors="backslashreplace"), False)
            if not self.size:
                self.printer = current_function()
            self.pieces[-1] += data[: max(0, self.limit - self.size)]
            self.size += len(data)

    def _write(self, data: bytes) -> None:
        self._keep(data)
        if self.size > self.limit:
            self.stop(Ending.FLOODED)

    def _write_error(self, data: bytes) -> None:
        self.errors += data[: MAX_ERROR_BYTES - len(self.errors)]

    def _read(self, size: int | None) -> bytes:
        line = self.unread or self._next_line()
        end = len(line) if size is None or size < 0 else size
        self.unread = line[end:]
        return line[:end]

    def _next_line(self) -> bytes:
        """Return the next typed line, or nothing at the end of the input."""
        self.flush()
        self.reader = current_function()
        if self.ask:
            line: str | None = self.ask()
        else:
            self.pieces.append(bytearray())
            line = next(self.lines, None)
        if self.overhear:
            self.overhear("(end of input)\n" if line is None else line + "\n", True)
        if line is not None:
            return line.encode() + b"\n"
        self.spare_reads -= 1
        if self.spare_reads < 0:
            self.stop(Ending.STARVED)
        return b""
