"""Landlock: the kernel refuses every file that no rule names. It needs no privilege."""

import contextlib
import os
import stat
from collections.abc import Iterator

from autograder.sandbox.inside.linux.paths import DEVICES, within
from autograder.sandbox.inside.linux.syscalls import call, words

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
RUN, WRITE, READ, LIST, TRUNCATE, CONNECT = 1, 2, 4, 8, 1 << 14, 1 << 16
MAKE_DEVICES = 1 << 6 | 1 << 11
ON_A_FILE = RUN | WRITE | READ | TRUNCATE
SCOPES = 3  # abstract sockets, and signals
# The version of Landlock that each of these came with.
RENAMES, TRUNCATES, SIGNALS, SOCKETS = 2, 3, 6, 9


def version() -> int:
    """0 if there is none, or if it is so old that it would refuse to move a file."""
    try:
        found = call("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0
    return found if found >= RENAMES else 0


def ruleset(version: int, readable: list[str], hidden: list[str], writable: list[str]) -> int:
    """A descriptor for `restrict`."""
    every = (TRUNCATE - 1) | TRUNCATE * (version >= TRUNCATES) | CONNECT * (version >= SOCKETS)
    handled = words(8, every, 0, SCOPES * (version >= SIGNALS))
    rules = call("syscall", CREATE_RULESET, handled, len(handled), 0)
    grants = [grant for path in readable for grant in _all_but(hidden, path)]
    grants += [("/proc", READ | LIST), *((device, READ | WRITE) for device in DEVICES)]
    grants += [(folder, every & ~MAKE_DEVICES) for folder in writable]
    for path, rights in grants:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            file = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            mask = every if stat.S_ISDIR(os.fstat(file).st_mode) else ON_A_FILE
            call("syscall", ADD_RULE, rules, 1, words(8, rights & mask) + words(4, file), 0)
            os.close(file)
    return rules


def restrict(rules: int) -> None:
    call("syscall", RESTRICT_SELF, rules, 0)
    os.close(rules)  # or a case could add rules for the next


def _all_but(hidden: list[str], path: str) -> Iterator[tuple[str, int]]:
    """A rule covers all below it, so a folder that holds a hidden one is granted piece by piece."""
    if not (inside := [other for other in hidden if within(other, [path])]):
        yield path, RUN | READ | LIST
    elif path not in inside:
        yield path, LIST
        with contextlib.suppress(OSError):
            for name in os.listdir(path):
                yield from _all_but(inside, os.path.join(path, name))
