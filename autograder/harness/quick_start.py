"""Import pytest without the libraries that it needs only for its own reports and plugins."""

import importlib
import sys
from types import ModuleType
from typing import Any

# pytest takes classes from the first four, and only ever calls them.
CALLED = ["pygments.formatters.terminal", "pygments.lexer"]
CALLED += ["pygments.lexers.diff", "pygments.lexers.python"]
PUT_OFF = [*CALLED, "hashlib", "importlib.metadata", "platform", "uuid"]


class Later(ModuleType):
    """Stands in for a module, which is imported when something of it is first used."""

    def __getattr__(self, name: str) -> Any:
        def real() -> Any:
            if sys.modules.get(self.__name__) is self:
                del sys.modules[self.__name__]
            return getattr(importlib.import_module(self.__name__), name)

        if name.startswith("_"):  # pytest asks that of all it sees, in looking for fixtures
            raise AttributeError(name)
        return (
            (lambda *args, **options: real()(*args, **options))
            if self.__name__ in CALLED
            else real()
        )


def import_pytest() -> None:
    waiting = {name: Later(name) for name in PUT_OFF if name not in sys.modules}
    sys.modules.update(waiting)
    if "importlib.metadata" in waiting:
        vars(importlib)["metadata"] = waiting["importlib.metadata"]
    try:
        importlib.import_module("pytest")
    finally:
        for name, stand_in in waiting.items():
            if sys.modules.get(name) is stand_in:
                del sys.modules[name]
