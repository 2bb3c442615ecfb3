"""The standard streams of a test: buffered as under gradescope-utils' runner."""

import builtins
import io
import sys
from collections.abc import Callable
from typing import Any

from autograder.sandbox.inside import stack

MOST_SAID = 2000  # characters
MOST_WATCHED = 20_000  # bytes, after which nobody notes who prints


class LastingBytes(io.BytesIO):
    """Bytes that outlast any stream that student code wraps around them."""

    def close(self) -> None:
        """Stay open for the next test."""


class Buffer(io.TextIOWrapper):
    """A stream with both StringIO's `getvalue` and a real stream's `buffer`."""

    def __init__(self) -> None:
        self.data = LastingBytes()
        super().__init__(self.data, "utf-8", "backslashreplace", "", write_through=True)
        self.is_relaying = False  # what is being written comes from student code elsewhere
        self._own = ""  # what the test has printed itself
        self._has_students_text = False

    def write(self, text: str) -> int:
        size = super().write(text)
        if self.data.tell() > MOST_WATCHED:  # a flood of debugging prints must stay quick
            vars(self)["write"] = super().write
        if self.is_relaying or stack.is_students(sys._getframe(1).f_code):
            self._has_students_text = True
        else:
            self._own += text
        return size

    def said(self) -> str:
        """Return what the test has printed itself. A linter may have written that as bytes."""
        return (self._own if self._has_students_text else self.getvalue())[:MOST_SAID]

    def getvalue(self) -> str:
        """Return all that has been written."""
        return self.data.getvalue().decode(errors="backslashreplace")

    def take(self) -> str:
        """Return all that has been written, and forget it."""
        text = self.getvalue()
        self.data.seek(0)
        self.data.truncate()
        self._own = ""
        self._has_students_text = False
        vars(self).pop("write", None)
        return text


class Streams:
    """An empty keyboard, and two buffers."""

    def __init__(self) -> None:
        self.stdout = Buffer()
        self.stderr = Buffer()
        self.stdin = Buffer()
        self._input = builtins.input
        self._print = builtins.print

    def connect(self) -> None:
        """Make them the standard streams."""
        sys.stdin = sys.__stdin__ = self.stdin  # type: ignore[misc]
        sys.stdout = sys.__stdout__ = self.stdout  # type: ignore[misc]
        sys.stderr = sys.__stderr__ = self.stderr  # type: ignore[misc]

    def reset(self) -> None:
        """Empty the buffers and put them back, whatever the last test left in their place."""
        self.stdout.take()
        self.stderr.take()
        sys.stdout = self.stdout
        sys.stderr = self.stderr

    def are_patched(self) -> bool:
        """Return whether a test has taken over the keyboard or the screen."""
        is_doctest = type(sys.stdout).__module__ == "doctest"
        return (
            builtins.input is not self._input
            or builtins.print is not self._print
            or sys.stdin is not self.stdin
            or not (sys.stdout is self.stdout or is_doctest)
        )

    def echo_prints(self, screen: Any, is_watched: Callable[[], bool]) -> None:
        """Also show on `screen` what student code prints, while a trace or --debug watches."""
        real_print = builtins.print

        def print(*values: Any, **options: Any) -> None:
            text = io.StringIO()
            real_print(*values, **{**options, "file": text})
            target = options.get("file") or sys.stdout
            is_students = stack.is_students(sys._getframe(1).f_code)
            if is_students and is_watched() and target in (sys.stdout, sys.stderr):
                screen.write(text.getvalue())
            target.write(text.getvalue())

        builtins.print = self._print = print
