"""Where there is no view, send Python's use of /tmp to the case's own temporary folder.

Landlock can only refuse, and a correct program that keeps a log in /tmp must keep its score.
"""

import builtins
import io
import os
from collections.abc import Callable
from typing import Any

from .paths import SHARED_TEMPORARY, within

ONE_PATH = "open stat lstat access mkdir rmdir remove unlink listdir scandir chdir chmod utime"


def redirect(private: str, real: list[str]) -> None:
    """Paths within `real` are left alone."""

    def moved(path: Any) -> Any:
        name = os.fspath(path) if isinstance(path, os.PathLike) else path
        if type(name) is str and name.startswith(SHARED_TEMPORARY) and not within(name, real):
            for shared in SHARED_TEMPORARY:
                # The folders on the way to a real one stay real too, or its path would break.
                if within(name, [shared]) and not (name != shared and name in ways):
                    return private + name[len(shared) :]
        return path

    def wrapped(function: Callable[..., Any], paths: int) -> Any:
        def call(*args: Any, **options: Any) -> Any:
            return function(*map(moved, args[:paths]), *args[paths:], **options)

        return staticmethod(call)  # as a built-in, it doesn't become a method of a class

    ways = {path.rsplit("/", n)[0] for path in real for n in range(path.count("/"))}
    builtins.open = io.open = wrapped(io.open, 1)
    for name, paths in [*((name, 1) for name in ONE_PATH.split()), ("rename", 2), ("replace", 2)]:
        setattr(os, name, wrapped(getattr(os, name), paths))
