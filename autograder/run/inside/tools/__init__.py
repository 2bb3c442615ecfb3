"""Further things that the judge can ask of a case, a module each.

A module has `serve(case, body)` for a ToolRequest, or an `Observer` to watch a rerun with.
"""

import importlib
import os
from types import ModuleType
from typing import Any, Protocol


class Observer(Protocol):
    """Made as `Observer(case, **options)`. It may slow the code, since no rerun is scored."""

    def start(self) -> None:
        """Student code is about to run."""

    def stop(self) -> dict[str, Any]:
        """It has ended, or waits for a line. Returns what was seen since `start`."""


def import_tools() -> dict[str, ModuleType]:
    """All of them now, since the kit's folder is out of reach later."""
    names = [name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py")]
    return {name: importlib.import_module(f".{name}", __name__) for name in names if name[0] != "_"}
