"""Keep the witness's two processes alike: their files, and what a test patches in Python."""

import builtins
import os
import random
import sys
import time
from operator import is_
from os import environ, getcwd
from typing import Any

from autograder.sandbox.inside.tools.file_transfer import Changes, Folder

# A test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))

ABSENT = Ellipsis
WRITE_EVENTS = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate", "os.system"}
WRITE_EVENTS |= {"sqlite3.connect", "subprocess.Popen"}
# Tests assign to these under any name, without a patch.
WHOLLY_WATCHED = (builtins, random, time, os, os.path)
# Output is relayed instead, and the others belong to each process.
NEVER_RELAYED = ("stdout", "stderr", "argv", "modules", "path")
GENERATOR = vars(random)["_inst"]


class SharedFolder(Folder):
    """A folder that is searched for changes only once something may have written to it."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self.is_written = False
        sys.addaudithook(self._hear)

    def news(self) -> Changes:
        """Return the changes since the last look."""
        return self.changes() if self.is_written else {}

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event in WRITE_EVENTS or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
            self.is_written = True


class PatchWatcher:
    """Finds what the tests have changed in the libraries of their own process."""

    def __init__(self, watches_modules: bool) -> None:
        self._namespaces = [(module, dict(vars(module))) for module in WHOLLY_WATCHED]
        self._originals = {(sys, name): getattr(sys, name) for name in ("stdin", "exit")}
        self._watches_modules = watches_modules
        self._relayed: list[Any] = []
        self._relayed_settings: Any = None

    def watch(self, owner: Any, name: str) -> None:
        """Note an attribute of a library's module or class that is about to be patched."""
        if not (owner is sys and name in NEVER_RELAYED):
            self._originals.setdefault((owner, name), vars(owner).get(name, ABSENT))

    def patches(self) -> Any:
        """Return each (owner, name, value) now in force, or None if that is as last time.

        For a fake in sys.modules, the owner is None.
        """
        self._notice_assignments()
        current: list[Any] = []
        for (owner, name), original in self._originals.items():
            value = vars(owner).get(name, ABSENT)
            if value is not original:
                current.append((owner, name, value))
        if self._watches_modules:
            for name, module in list(sys.modules.items()):
                if not issubclass(type(module), type(sys)) and not name.startswith("typing."):
                    current.append((None, name, module))
        flat = [part for patch in current for part in patch]
        if len(flat) == len(self._relayed) and all(map(is_, flat, self._relayed)):
            return None
        self._relayed = flat
        return tuple(current)

    def settings(self) -> Any:
        """Return the process's settings, or None if they are as last time."""
        # pytest's own variable tells the test's parameters.
        variables = tuple(pair for pair in environ.items() if not pair[0].startswith("PYTEST_"))
        now = (tuple(sys.argv), variables, getcwd(), sys.getrecursionlimit())
        if now == self._relayed_settings:
            return None
        self._relayed_settings = now
        return now

    def _notice_assignments(self) -> None:
        for module, before in self._namespaces:
            now = vars(module)
            if len(now) == len(before) and all(map(is_, now.values(), before.values())):
                continue
            for name, value in list(now.items()):
                if not name.startswith("_") and before.get(name, ABSENT) is not value:
                    self._originals.setdefault((module, name), before.get(name, ABSENT))
            before.clear()
            before.update(now)


class Patcher:
    """Makes the same changes in the process of the student's code."""

    def __init__(self) -> None:
        self._undo: list[tuple[Any, str, Any]] = []
        self._variables: dict[str, str] | None = None

    def patch(self, patches: Any) -> None:
        """Put these patches in place of the last ones."""
        while self._undo:
            _put(*self._undo.pop())
        for owner, name, value in patches:
            namespace = sys.modules if owner is None else vars(owner)
            self._undo.append((owner, name, namespace.get(name, ABSENT)))
            _put(owner, name, value)

    def adopt(self, settings: Any) -> None:
        """Take on the other process's settings."""
        arguments, pairs, folder, recursion_limit = settings
        sys.argv = list(arguments)
        variables = dict(pairs)
        # The first ones name the other sandbox's own folders, so only changes are followed.
        before = variables if self._variables is None else self._variables
        for name in before.keys() - variables.keys():
            environ.pop(name, None)
        environ.update(variables.items() - before.items())
        self._variables = variables
        if os.access(folder, os.X_OK):
            os.chdir(folder)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), recursion_limit))


class SharedRandom:
    """Keeps the state of `random` the same in both processes."""

    def __init__(self) -> None:
        self._state = random.Random.getstate(GENERATOR)

    def news(self) -> Any:
        """Return the generator's state, or None if the other process has it already."""
        state = random.Random.getstate(GENERATOR)
        if state == self._state:
            return None
        self._state = state
        return state

    def adopt(self, state: Any) -> None:
        """Take on the other process's state."""
        random.Random.setstate(GENERATOR, state)
        self._state = state


def _put(owner: Any, name: str, value: Any) -> None:
    if owner is None and value is ABSENT:
        sys.modules.pop(name, None)
    elif owner is None:
        sys.modules[name] = value
    elif value is ABSENT:
        delattr(owner, name)
    else:
        setattr(owner, name, value)
