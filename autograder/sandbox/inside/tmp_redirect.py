"""Where there are no namespaces, send Python's use of /tmp to the case's own temporary folder.

Landlock and the guard can only refuse, and a correct program that keeps a log in /tmp must keep
its score.
"""

import builtins
import io
import os
from collections.abc import Callable
from typing import Any

from autograder.sandbox.inside.databases import wrap_openers
from autograder.sandbox.inside.determinism import replace_builtin
from autograder.sandbox.inside.paths import SHARED_TEMPORARY, within

# The functions of `os` that take one path, and two.
ONE_PATH = (
    *("open", "stat", "lstat", "access", "mkdir", "rmdir", "remove", "unlink", "listdir"),
    *("scandir", "chdir", "chmod", "utime", "truncate", "readlink"),
    *("listxattr", "getxattr", "setxattr"),
)
TWO_PATHS = ("rename", "replace", "link", "symlink")
PATH_KEYWORDS = {"file", "path", "src", "dst", "database"}


class TmpRedirect:
    """Moves paths in the machine's temporary folders to `private`, but for those within `real`."""

    def __init__(self, private: str, real: list[str]) -> None:
        self._private = private
        self._real = real
        # The folders on the way to a real one stay real too, or its path would break.
        self._on_the_way: set[str] = set()
        for path in real:
            self._on_the_way.update(path.rsplit("/", n)[0] for n in range(path.count("/")))

    def install(self) -> None:
        """Wrap Python's file functions."""
        opener = self._wrapped(io.open)
        replace_builtin(builtins, "open", opener)
        replace_builtin(io, "open", opener)
        for name in ONE_PATH:
            if hasattr(os, name):
                replace_builtin(os, name, self._wrapped(getattr(os, name)))
        for name in TWO_PATHS:
            replace_builtin(os, name, self._wrapped(getattr(os, name), paths=2))
        wrap_openers(lambda opener: staticmethod(self._wrapped(opener)))

    def moved(self, path: Any) -> Any:
        """Return where a path leads. Anything that is no path comes back as it is."""
        name = os.fspath(path) if isinstance(path, os.PathLike) else path
        if type(name) is bytes:
            return os.fsencode(self.moved(os.fsdecode(name)))
        if type(name) is not str:
            return path
        if name.startswith(("file:///", "file:/tmp/")):  # SQLite's URIs
            return "file://" + str(self.moved(name.removeprefix("file:").removeprefix("//")))
        if not name.startswith(SHARED_TEMPORARY) or within(name, self._real):
            return path
        for shared in SHARED_TEMPORARY:
            if name == shared or (within(name, [shared]) and name not in self._on_the_way):
                return self._private + name[len(shared) :]
        return path

    def _wrapped(self, function: Callable[..., Any], paths: int = 1) -> Callable[..., Any]:
        """Return the function, with its first `paths` arguments moved."""

        def call(*args: Any, **options: Any) -> Any:
            for key in PATH_KEYWORDS.intersection(options):
                options[key] = self.moved(options[key])
            try:
                return function(*map(self.moved, args[:paths]), *args[paths:], **options)
            except OSError as error:
                if args and type(args[0]) is str and error.filename == self.moved(args[0]):
                    error.filename = args[0]  # as the student wrote it
                raise

        return call
