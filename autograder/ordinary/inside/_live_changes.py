"""Repeat in a case what a test has done to its own Python: patches, seeds, argv and the like."""

import importlib
import os
import random
import sys
from typing import Any

KIT = __name__.partition(".")[0]
ABSENT = object()
RUNNERS_FRAMES = 40  # about what pytest itself takes of a test's recursion limit
FEWEST_FRAMES = 30  # which the kit needs for a callback


def named(module: str, qualname: str) -> Any:
    found = importlib.import_module(module)
    for name in filter(None, qualname.split(".")):
        found = getattr(found, name)
    return found


class Changes:
    def __init__(self) -> None:
        self.originals: dict[tuple[Any, str], Any] = {}
        self.chance: Any = None  # the state of `random`, once the test has seeded it
        self.modules: dict[str, Any] = {}  # those that the test has faked
        self.frames: int | None = None  # how deep a step may go, if the test has set a limit

    def apply(self, changes: tuple[tuple[Any, ...], ...]) -> None:
        for kind, *details in changes:
            getattr(self, "_" + kind)(*details)

    def new_chance(self) -> Any:
        """The state of `random`, if the test shares it and student code has drawn from it."""
        if self.chance is None or self.chance == (state := random.Random.getstate(_GENERATOR)):
            return None
        self.chance = state
        return state

    def _patch(self, owner: Any, name: str, value: Any) -> None:
        original = self.originals.setdefault((owner, name), vars(owner).get(name, ABSENT))
        if isinstance(owner, type(sys)) and callable(original) and not isinstance(original, type):
            value = _except_for_the_kit(value, original)
        setattr(owner, name, value)

    def _restore(self, owner: Any, name: str) -> None:
        if (original := self.originals.pop((owner, name))) is ABSENT:
            delattr(owner, name)
        else:
            setattr(owner, name, original)

    def _module(self, name: str, fake: Any) -> None:
        self.modules.setdefault(name, sys.modules.get(name))
        sys.modules[name] = fake

    def _real_module(self, name: str) -> None:
        sys.modules.pop(name, None)
        if real := self.modules.pop(name):
            sys.modules[name] = real

    def _recursion(self, limit: int) -> None:
        self.frames = max(limit - RUNNERS_FRAMES, FEWEST_FRAMES)

    def _chance(self, state: Any) -> None:
        self.chance = state
        random.Random.setstate(_GENERATOR, state)

    def _variable(self, name: str, value: str | None) -> None:
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value

    def _folder(self, path: str) -> None:
        os.chdir(path)


_GENERATOR = vars(random)["_inst"]


def _except_for_the_kit(patched: Any, original: Any) -> Any:
    """A test may ban `max`, but the limits on a case still need it."""

    def call(*args: Any, **keywords: Any) -> Any:
        is_kit = str(sys._getframe(1).f_globals.get("__name__")).startswith(KIT + ".")
        return (original if is_kit else patched)(*args, **keywords)

    return call
