"""Adapt turtle and matplotlib as they are imported, and return what a call or a run has drawn."""

import builtins
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from autograder.pictures.inside.figures import Figures
from autograder.pictures.inside.turtles import Turtles

NEW_TURTLE = "<a new turtle>"  # an argument that stands for one, since a turtle can't be sent
MOST_CHARACTERS = 2_000_000
UNREADABLE = '{"unreadable":true}'

_encode = json.JSONEncoder(separators=(",", ":")).encode  # which a patched json.dumps won't reach


class Recorder:
    """An import finder that costs nothing until a program imports one of the two libraries."""

    def __init__(self) -> None:
        self.turtles = Turtles()
        self.figures = Figures()
        # By module: a function that is given the usual way to run the module, and the module.
        self._loaders: dict[str, Callable[[Any, ModuleType], None]] = {
            "turtle": self.turtles.load,
            "matplotlib": self.figures.load_matplotlib,
            "matplotlib.figure": self.figures.load_figure,
            "matplotlib.pyplot": self.figures.load_pyplot,
        }

    def install(self) -> None:
        """Take part in imports. A driver, which can't import the kit, finds this as a built-in."""
        sys.meta_path.insert(0, self)
        vars(builtins)["__pictures__"] = self

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Return how to import one of the adapted modules, or None for any other."""
        if name not in self._loaders:
            return None
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.loader and spec.origin):
            return None
        if os.path.basename(spec.origin) == f"{name}.py" and not _is_standard(spec.origin):
            return None  # a file of the student's, with the library's name
        vars(spec.loader)["exec_module"] = partial(self._loaders[name], spec.loader.exec_module)
        return spec

    def reset(self) -> None:
        """Forget all turtles and figures, as if no program had run in this process."""
        self.turtles.reset()
        self.figures.reset()

    def start(self) -> None:
        """Begin a picture on a blank page."""
        self.turtles.start()
        self.figures.start()

    def stop(self) -> str:
        """Return as JSON what has been drawn since `start`, or "" if that is nothing."""
        try:
            picture = {**self.turtles.drawing(), **self.figures.stop()}
            text = _encode(picture) if picture else ""
        except Exception:  # such as a pen size that is no number, which real Tk refuses too
            return UNREADABLE
        return text if len(text) <= MOST_CHARACTERS else UNREADABLE

    def with_turtles(
        self, args: list[Any], keywords: dict[str, Any]
    ) -> tuple[list[Any], dict[str, Any]]:
        """Return a call's arguments, with a real turtle for each that stands for one."""
        return [_real(arg) for arg in args], {name: _real(arg) for name, arg in keywords.items()}


def _real(argument: Any) -> Any:
    if type(argument) is str and argument == NEW_TURTLE:
        return __import__("turtle").Turtle()
    return argument


def _is_standard(file: str) -> bool:
    """Return whether a file is in the standard library, by whatever path the sandbox reaches it."""
    return os.path.exists(os.path.join(os.path.dirname(file), "os.py"))
