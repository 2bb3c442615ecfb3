"""Notice what a test does to its own Python, so that the case can do the same."""

import builtins
import contextlib
import os
import random
import sys
import time
from collections.abc import Iterator, Mapping
from operator import is_
from typing import Any

from autograder.live.access import importable
from autograder.run.inside.tools._live_changes import ABSENT

# A test may patch any built-in, and this file has to work until it has lifted that.
globals()["__builtins__"] = dict(vars(builtins))

WHOLLY_WATCHED = (builtins, random, time)  # tests assign to these without a patch
SCREEN = ("stdout", "stderr")  # what a case prints is written to these instead

Place = tuple[Any, str]
Change = tuple[Any, ...]


class Patches:
    """For one test. The kit's own code runs with them all `lifted`."""

    def __init__(self) -> None:
        self.are_lifted = False
        self.current: dict[Place, Any] = {}  # the test's, as of the latest lifting
        self.seeded = False
        self._kits: list[tuple[Any, str, Any, Any]] = []  # owner, name, original, replacement
        self._originals: dict[Place, Any] = {(sys, "stdin"): ABSENT, (sys, "exit"): sys.exit}
        self._whole: list[tuple[Any, dict[str, Any]]] = []
        self._environment = vars(os.environ)["_data"]  # a plain dict, so quick to compare
        self._before = dict(self._environment)

    def replace(self, owner: Any, name: str, value: Any) -> None:
        """A change of the kit's own, which no case hears of."""
        self._kits.append((owner, name, vars(owner).get(name, ABSENT), value))
        setattr(owner, name, value)

    def begin(self) -> None:
        """From here on, changes are the test's."""
        self._whole = [(module, dict(vars(module))) for module in WHOLLY_WATCHED]
        self._originals[sys, "stdin"] = sys.stdin
        self._argv, self._folder = list(sys.argv), os.getcwd()

    def watch(self, owner: Any, name: str) -> None:
        """A test is about to patch this."""
        is_library = isinstance(owner, type | type(sys)) and importable(owner)
        if is_library and not (owner is sys and name in (*SCREEN, "argv", "modules", "path")):
            self._originals.setdefault((owner, name), vars(owner).get(name, ABSENT))

    @contextlib.contextmanager
    def lifted(self) -> Iterator[None]:
        if self.are_lifted:
            yield
            return
        self.lift()
        try:
            yield
        finally:
            self.lay()

    def lift(self) -> None:
        for module, before in self._whole:
            now = module.__dict__
            if len(now) != len(before) or not all(map(is_, now.values(), before.values())):
                for name, value in now.items():
                    if name != "_" and before.get(name, ABSENT) is not value:
                        self._originals.setdefault((module, name), before.get(name, ABSENT))
        self.current = {}
        for (owner, name), original in self._originals.items():
            if (value := owner.__dict__.get(name, ABSENT)) is not original:
                self.current[owner, name] = value
                _put(owner, name, original)
        for owner, name, original, _ in self._kits:
            _put(owner, name, original)
        self.are_lifted = True

    def lay(self) -> None:
        self.are_lifted = False
        for owner, name, _, replacement in self._kits:
            setattr(owner, name, replacement)
        for (owner, name), value in self.current.items():
            _put(owner, name, value)

    def end(self) -> None:
        """Undo it all, even what the test never undid."""
        if not self.are_lifted:
            self.lift()
        for name, _ in self._environment.items() ^ self._before.items():
            if name in self._before:
                os.environ[os.fsdecode(name)] = os.fsdecode(self._before[name])
            else:
                os.environ.pop(os.fsdecode(name), None)

    def variables(self, given: Mapping[str, str] | None = None) -> dict[str, str | None]:
        """Those that the test has set or taken out. pytest's own tell the test's parameters."""
        names = {os.fsdecode(name) for name, _ in self._environment.items() ^ self._before.items()}
        changed = {name: os.environ.get(name) for name in sorted(names)}
        if given is not None:
            changed = {n: v for n, v in given.items() if n in changed or os.environ.get(n) != v}
        return {name: value for name, value in changed.items() if not name.startswith("PYTEST_")}

    def changes(self, told: dict[Any, Any]) -> tuple[Change, ...]:
        """What a case has yet to do. `told` is what it has heard so far, and is updated."""
        now: dict[Any, Any] = {("patch", *place): value for place, value in self.current.items()}
        if sys.argv != self._argv:
            now["patch", sys, "argv"] = sys.argv
        now |= {("variable", name): value for name, value in self.variables().items()}
        if (folder := os.getcwd()) != self._folder or ("folder",) in told:
            now["folder",] = folder
        if self.seeded:
            now["chance",] = random.Random.getstate(vars(random)["_inst"])
        changes: list[Change] = []
        for key in [key for key in told if key not in now]:
            undone = ("restore", *key[1:]) if key[0] == "patch" else None
            changes.append(undone or (*key, os.environ.get(key[1])))
            del told[key]
        for key, value in now.items():
            before = told.get(key, ABSENT)
            if value is not before and (key[0] == "patch" or value != before):
                changes.append((*key, value))
                told[key] = value
        return tuple(changes)


def _put(owner: Any, name: str, value: Any) -> None:
    if value is ABSENT:
        delattr(owner, name)
    else:
        setattr(owner, name, value)
