"""Landlock: the kernel refuses every file that no rule names. It needs no privilege."""

import contextlib
import os
import stat
import struct
from collections.abc import Iterator

from autograder.sandbox.inside.linux.syscalls import call
from autograder.sandbox.inside.paths import DEVICES, within

# System calls, and their flags.
CREATE_RULESET = 444
ADD_RULE = 445
RESTRICT_SELF = 446
GET_VERSION = 1
PATH_BENEATH = 1

# Rights.
RUN = 1 << 0
WRITE = 1 << 1
READ = 1 << 2
LIST = 1 << 3
MAKE_DEVICES = 1 << 6 | 1 << 11
ALL_OF_VERSION_2 = (1 << 14) - 1
TRUNCATE = 1 << 14
CONNECT = 1 << 16
ON_A_FILE = RUN | WRITE | READ | TRUNCATE
ABSTRACT_SOCKETS_AND_SIGNALS = 0b11

# The version of Landlock that first covered each of these.
RENAMES = 2
TRUNCATES = 3
SIGNALS = 6
SOCKETS = 9


def version() -> int:
    """Return Landlock's version: 0 if there is none, or if it would refuse to move a file."""
    try:
        found = call("syscall", CREATE_RULESET, None, 0, GET_VERSION)
    except OSError:
        return 0
    return found if found >= RENAMES else 0


def ruleset(version: int, readable: list[str], hidden: list[str], writable: list[str]) -> int:
    """Return the descriptor of a set of rules, for `restrict`."""
    every_right = ALL_OF_VERSION_2
    if version >= TRUNCATES:
        every_right |= TRUNCATE
    if version >= SOCKETS:
        every_right |= CONNECT
    scopes = ABSTRACT_SOCKETS_AND_SIGNALS if version >= SIGNALS else 0
    handled = struct.pack("=QQQ", every_right, 0, scopes)
    rules = call("syscall", CREATE_RULESET, handled, len(handled), 0)

    grants = [("/proc", READ | LIST)]
    for path in readable:
        grants += _all_but(hidden, path)
    grants += [(device, READ | WRITE) for device in DEVICES]
    grants += [(folder, every_right & ~MAKE_DEVICES) for folder in writable]
    for path, rights in grants:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            file = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            possible = every_right if stat.S_ISDIR(os.fstat(file).st_mode) else ON_A_FILE
            rule = struct.pack("=Qi", rights & possible, file)
            call("syscall", ADD_RULE, rules, PATH_BENEATH, rule, 0)
            os.close(file)
    return rules


def restrict(rules: int) -> None:
    """Put this process, and all that it starts, under the rules."""
    call("syscall", RESTRICT_SELF, rules, 0)
    os.close(rules)  # or a case could add rules for the next


def _all_but(hidden: list[str], path: str) -> Iterator[tuple[str, int]]:
    """Yield paths and rights that make all of `path` readable but its hidden folders."""
    inside = [other for other in hidden if within(other, [path])]
    if not inside:
        yield path, RUN | READ | LIST
    elif path not in inside:
        # A rule covers all below it, so this folder is granted piece by piece.
        yield path, LIST
        with contextlib.suppress(OSError):
            for name in os.listdir(path):
                yield from _all_but(inside, os.path.join(path, name))
