"""Notice what a test does to its own Python, so that the case can do the same."""

import builtins
import contextlib
import os
import random
import sys
import time
from collections.abc import Iterator, Mapping
from operator import index, is_
from sys import getrecursionlimit, setrecursionlimit
from types import ModuleType
from typing import Any

from autograder.ordinary.access import importable
from autograder.ordinary.inside._live_changes import ABSENT

# A test may patch any built-in, and this file has to work until it has lifted that.
globals()["__builtins__"] = dict(vars(builtins))

WHOLLY_WATCHED = (builtins, random, time)  # tests assign to these under any name
HIGHEST_LIMIT = 4000
UNDO = {"patch": "restore", "module": "real_module"}
SCREEN = ("stdout", "stderr")  # what a case prints is written to these instead

Place = tuple[Any, str]
Change = tuple[Any, ...]


class Patches:
    """For one test. The kit's own code runs with them all `lifted`."""

    def __init__(self) -> None:
        self.are_lifted = False
        self.current: dict[Place, Any] = {}  # the test's, as of the latest lifting
        self.seeded = False
        self.recursion_limit: int | None = None  # the test's, which is for student code
        self._modules: dict[str, Any] | None = None  # as they were, if the test may fake one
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

    def limit_recursion(self, limit: int) -> None:
        """The judge's own limit is only ever raised, and not so far that it could crash."""
        self.recursion_limit = index(limit)
        setrecursionlimit(max(getrecursionlimit(), min(limit, HIGHEST_LIMIT)))

    def watch_modules(self) -> None:
        self._modules = dict(sys.modules)

    def _fake_modules(self) -> dict[str, Any]:
        """What the test has put in sys.modules in the place of a module: a mock, or None."""
        if self._modules is None:
            return {}
        return {
            name: fake
            for name, fake in list(sys.modules.items())
            if self._modules.get(name, ABSENT) is not fake
            and not issubclass(type(fake), ModuleType)
        }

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
        for name in self._fake_modules():
            del sys.modules[name]
            if self._modules and name in self._modules:
                sys.modules[name] = self._modules[name]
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
        now |= {("module", name): fake for name, fake in self._fake_modules().items()}
        if self.recursion_limit:
            now["recursion",] = self.recursion_limit
        if (folder := os.getcwd()) != self._folder or ("folder",) in told:
            now["folder",] = folder
        if self.seeded:
            now["chance",] = random.Random.getstate(vars(random)["_inst"])
        changes: list[Change] = []
        for key in [key for key in told if key not in now]:
            is_variable = key[0] == "variable"
            changes.append(
                (*key, os.environ.get(key[1])) if is_variable else (UNDO[key[0]], *key[1:])
            )
            del told[key]
        for key, value in now.items():
            before = told.get(key, ABSENT)
            if value is not before and (key[0] in UNDO or value != before):
                changes.append((*key, value))
                told[key] = value
        return tuple(changes)


def _put(owner: Any, name: str, value: Any) -> None:
    if value is ABSENT:
        delattr(owner, name)
    else:
        setattr(owner, name, value)
