"""Give a sealed case fresh module state without a new interpreter.

The student's modules are dropped, and run again for the next case. If anything else looks
changed, the interpreter is given up instead. docs/isolation.md says what this can't see.
"""

import _thread
import gc
import os
import sys
from operator import is_
from types import FunctionType
from typing import Any


class Renewal:
    """Made before any student code has run."""

    def __init__(self, named: list[str], folder: str) -> None:
        """The classes and functions of the `named` modules are watched too."""
        self.folder = folder + os.sep
        self.modules = dict(sys.modules)
        owners: list[Any] = [each for each in self.modules.values() if hasattr(each, "__dict__")]
        for name in set(named) & set(self.modules):
            members = vars(self.modules[name]).values()
            owners += [member for member in members if isinstance(member, type | FunctionType)]
        self.spaces = [(vars(owner), list(vars(owner).values())) for owner in owners]
        self.settings = _settings()
        self.numpy = self.modules.get("numpy.random")
        self.numpys_chance = self.numpy and self.numpy.get_state()
        gc.freeze()

    def undo(self, drivers: list[str]) -> bool:
        """Whether the interpreter is as it was."""
        for name in sys.modules.keys() - self.modules.keys():
            file = str(getattr(sys.modules.pop(name), "__file__", ""))
            # A library module that is written in Python can be imported afresh too.
            plain = name.partition(".")[0] in sys.stdlib_module_names and file.endswith(".py")
            if not (plain or name in drivers or file.startswith(self.folder)):
                return False
        gc.collect()
        if self.numpy:
            self.numpy.set_state(self.numpys_chance)
        return (
            sys.modules == self.modules
            and _settings() == self.settings
            and all(
                len(space) == len(values) and all(map(is_, space.values(), values))
                for space, values in self.spaces
            )
        )


def _settings() -> list[object]:
    hooks = [sys.gettrace(), sys.getprofile(), *sys.meta_path, *gc.callbacks]
    places = [os.getcwd(), *sys.path, *sys.argv, *os.environ.items()]
    return [*hooks, *places, sys.getrecursionlimit(), gc.isenabled(), _thread._count()]
