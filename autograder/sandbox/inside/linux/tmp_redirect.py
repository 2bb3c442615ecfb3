"""Where there is no view, send Python's use of /tmp to the case's own temporary folder.

Landlock can only refuse, and a correct program that keeps a log in /tmp must keep its score.
"""

import builtins
import io
import os
import sys
from collections.abc import Callable
from typing import Any

from autograder.sandbox.inside.linux.paths import SHARED_TEMPORARY, within

# The functions of `os`, by the number of paths that they take.
FUNCTIONS = {
    1: "open stat lstat access mkdir rmdir remove unlink listdir scandir chdir chmod utime "
    "truncate readlink listxattr getxattr setxattr",
    2: "rename replace link symlink",
}
KEYWORDS = {"file", "path", "src", "dst", "database"}
# Libraries that open files in C, each with the module and the function that does it.
DATABASES = {
    "sqlite3.dbapi2": ("_sqlite3", "connect"),
    "dbm.gnu": ("_gdbm", "open"),
    "dbm.ndbm": ("_dbm", "open"),
}


def redirect(private: str, real: list[str]) -> None:
    """Paths within `real` are left alone."""

    def moved(path: Any) -> Any:
        name = os.fspath(path) if isinstance(path, os.PathLike) else path
        if type(name) is bytes:
            return os.fsencode(moved(os.fsdecode(name)))
        if type(name) is str and name.startswith(("file:///", "file:/tmp/")):  # SQLite's URIs
            return "file://" + str(moved(name.removeprefix("file:").removeprefix("//")))
        if type(name) is str and name.startswith(SHARED_TEMPORARY) and not within(name, real):
            for shared in SHARED_TEMPORARY:
                # The folders on the way to a real one stay real too, or its path would break.
                if within(name, [shared]) and not (name != shared and name in ways):
                    return private + name[len(shared) :]
        return path

    def wrapped(function: Callable[..., Any], paths: int) -> Any:
        def call(*args: Any, **options: Any) -> Any:
            options |= {key: moved(options[key]) for key in KEYWORDS.intersection(options)}
            try:
                return function(*map(moved, args[:paths]), *args[paths:], **options)
            except OSError as error:
                if args and type(args[0]) is str and error.filename == moved(args[0]):
                    error.filename = args[0]  # as the student wrote it
                raise

        return staticmethod(call)  # as a built-in, it doesn't become a method of a class

    class Databases:
        """Finds no module, but hears of each just before it is imported."""

        def find_spec(self, name: str, path: object, target: object = None) -> None:
            if name in DATABASES:
                module, opener = DATABASES[name]
                space = vars(__import__(module))
                space[opener] = wrapped(space[opener], 1)

    ways = {path.rsplit("/", n)[0] for path in real for n in range(path.count("/"))}
    builtins.open = io.open = wrapped(io.open, 1)
    for paths, names in FUNCTIONS.items():
        for name in names.split():
            setattr(os, name, wrapped(getattr(os, name), paths))
    sys.meta_path.insert(0, Databases())
