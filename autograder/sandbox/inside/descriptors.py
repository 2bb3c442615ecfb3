"""Make descriptors 0 and 1 act as the keyboard and the screen, for code that uses them directly."""

import builtins
import contextlib
import io
import os
import sys
from collections.abc import Callable
from typing import Any

from autograder.sandbox.inside.determinism import replace_builtin

PATHS = {"/dev/stdin": 0, "/dev/stdout": 1, "CONIN$": 0, "CONOUT$": 1}
_read = os.read


class ScreenFile:
    """The file behind descriptor 1. Child processes and os.write add to it."""

    def __init__(self) -> None:
        if hasattr(os, "memfd_create"):
            self.file = os.memfd_create("screen")
        else:  # some builds for Linux lack it too
            self.file = _open_temporary_file(f"racko-kit-screen-{os.getpid()}")
        os.dup2(self.file, 1)

    def take(self, most: int) -> bytes:
        """Return up to `most` bytes of what has been written since the last time."""
        try:
            if not os.lseek(self.file, 0, os.SEEK_CUR):
                return b""
            os.lseek(self.file, 0, os.SEEK_SET)
            data = _read(self.file, most)
            os.lseek(self.file, 0, os.SEEK_SET)
            os.ftruncate(self.file, 0)
        except OSError:  # the student has closed it
            return b""
        return data


def _open_temporary_file(name: str) -> int:
    """Return the descriptor of a new file that goes when it is closed."""
    flags = os.O_RDWR | os.O_CREAT | os.O_EXCL
    if sys.platform == "win32":
        # It keeps its name while it is open, so it goes where the student's code doesn't look.
        return os.open(os.path.join(os.pardir, name), flags | os.O_TEMPORARY | os.O_BINARY, 0o600)
    path = os.path.join(os.environ.get("TMPDIR", os.pardir), name)
    file = os.open(path, flags, 0o600)
    with contextlib.suppress(FileNotFoundError):  # the judge may be emptying this folder just now
        os.unlink(path)
    return file


def redirect(stream: Callable[[int, bool], Any], read: Callable[[int], bytes]) -> None:
    """Have open() give `stream(number, binary)` for either descriptor, and os.read use `read`.

    With a real pipe for a keyboard, nobody could tell when the program is waiting for a line.
    """
    empty, other_end = os.pipe()  # the null device would count as a terminal on Windows
    os.dup2(empty, 0)
    os.close(empty)
    os.close(other_end)
    real_open = io.open
    real_dup = os.dup
    copies: dict[int, tuple[int, os.stat_result]] = {}  # of descriptors 0 and 1, made by os.dup

    def standard(file: Any) -> int | None:
        """Return 0 or 1 if `file` is that descriptor, a copy of it, or its path."""
        if type(file) is str:
            return PATHS.get(file)
        if type(file) is not int:
            return None
        with contextlib.suppress(OSError, KeyError):
            number, status = copies[file]
            return number if os.path.samestat(os.fstat(file), status) else None
        return file if file in (0, 1) else None

    def dup(file: int) -> int:
        copy = real_dup(file)
        if (number := standard(file)) is not None:
            copies[copy] = number, os.fstat(copy)
        return copy

    def open(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if (number := standard(file)) is None:
            return real_open(file, mode, *args, **options)
        return stream(number, "b" in mode)

    def os_read(file: int, size: int) -> bytes:
        return read(size) if standard(file) == 0 else _read(file, size)

    replace_builtin(builtins, "open", open)
    replace_builtin(io, "open", open)
    replace_builtin(os, "dup", dup)
    replace_builtin(os, "read", os_read)
