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
TEMPORARY = ".tmp"  # within the shared folder, for the tests' temporary files
WRITE_EVENTS = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate", "os.system"}
WRITE_EVENTS |= {"sqlite3.connect", "subprocess.Popen"}
OFTEN_ASSIGNED_TO = (builtins, random, time, os, os.path)  # by tests, without a patch
# Output is relayed instead, and the others belong to each process.
NEVER_RELAYED = ("stdout", "stderr", "argv", "modules", "path")
GENERATOR = vars(random)["_inst"]
ENCODED_VARIABLES = vars(environ)["_data"]


class SharedFolder(Folder):
    """A folder that is searched for changes only once something may have written to it."""

    def __init__(self, root: str) -> None:
        os.makedirs(os.path.join(root, TEMPORARY), exist_ok=True)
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

    def __init__(self, words: set[str]) -> None:
        """`words` are all that occur in the tests, and so all that they can assign to."""
        self._originals: dict[tuple[Any, str], Any] = {(sys, "stdin"): sys.stdin}
        for module in OFTEN_ASSIGNED_TO:
            for name in sorted(words.intersection(vars(module))):
                if not name.startswith("_"):
                    self.watch(module, name)
        self.watch(sys, "exit")
        self._watches_modules = "modules" in words
        self._encoded_variables: Any = None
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
        if self._encoded_variables != ENCODED_VARIABLES:  # decoding them all is slow
            self._encoded_variables = dict(ENCODED_VARIABLES)
            # pytest's own variable tells the test's parameters.
            self._variables = tuple(pair for pair in environ.items() if "PYTEST_" not in pair[0])
        now = (tuple(sys.argv), self._variables, getcwd(), sys.getrecursionlimit())
        if now == self._relayed_settings:
            return None
        self._relayed_settings = now
        return now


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
    """Keeps the state of `random` the same in both processes, once a test has seeded it."""

    def __init__(self) -> None:
        self.is_shared = False
        self._state: Any = None

    def news(self) -> Any:
        """Return the generator's state, or None if the other process has no need of it."""
        if not self.is_shared:
            return None
        state = random.Random.getstate(GENERATOR)
        if state == self._state:
            return None
        self._state = state
        return state

    def adopt(self, state: Any) -> None:
        """Take on the other process's state."""
        random.Random.setstate(GENERATOR, state)
        self.is_shared = True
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
