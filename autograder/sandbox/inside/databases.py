"""Reach the standard libraries that open their files in C, out of sight of `open`."""

import sys
from collections.abc import Callable
from typing import Any

Opener = Callable[..., Any]

# By the module that programs import: the compiled module behind it, and the function to wrap.
OPENERS = {
    "sqlite3.dbapi2": ("_sqlite3", "connect"),
    "dbm.gnu": ("_gdbm", "open"),
    "dbm.ndbm": ("_dbm", "open"),
}


class _ImportListener:
    """A finder that finds no module, but hears of each just before it is imported."""

    def __init__(self, wrap: Callable[[Opener], Opener]) -> None:
        self.wrap = wrap

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in OPENERS:
            compiled, function = OPENERS[name]
            module = __import__(compiled)
            setattr(module, function, self.wrap(getattr(module, function)))


def wrap_openers(wrap: Callable[[Opener], Opener]) -> None:
    """Replace each library's opener with `wrap(opener)`, if that library is ever imported."""
    sys.meta_path.insert(0, _ImportListener(wrap))
