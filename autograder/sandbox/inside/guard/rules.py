"""What the guard has to do on this machine, and its record of scores to hold.

To *hold* a score is to give none until the submission is graded on Linux. That happens if it lost
points, and the guard refused it something that Linux would have allowed.
"""

import contextlib
import os
from io import FileIO  # not `open`, which the student's code or a test may have replaced
from os.path import realpath  # as it is before the sandbox or a test replaces it
from typing import TypedDict

from autograder.sandbox.inside import paths
from autograder.sandbox.inside.protocol import Setup

WAYS = ("read", "write", "network", "sockets", "signals")
VARIABLE = "RACKO_KIT_GUARD"  # gives the Rules to a child Python, as JSON
LONG_PATH_PREFIX = "\\\\?\\"  # on Windows


class Rules(TypedDict):
    """All paths are as `canonical` gives them."""

    ways: list[str]  # those of WAYS that the kernel leaves open. "sockets" are local services'.
    programs: bool  # whether to refuse other programs and C, which the guard can't follow
    own: list[str]  # the case's folder, and its temporary one
    readable: list[str]
    hidden: list[str]  # not to be read, though they are within the readable ones
    packages: list[str]  # allowed packages' folders. While imported, they may start programs.
    held: str  # the file for `hold_score`


def rules_for(setup: Setup, readable: list[str], enforced: list[str], own_user: bool) -> Rules:
    """Return the rules that close what the kernel hasn't.

    `enforced` are the WAYS that it has closed. With `own_user`, the case runs as a separate user.
    """
    ways = [way for way in WAYS if way not in enforced]
    if "guard" in setup["without"]:
        ways = []

    def resolved(names: list[str]) -> list[str]:
        return [canonical(name) for name in names] if ways else []

    return {
        "ways": ways,
        # Another program is no danger if the kernel keeps it from the user's files too.
        "programs": "read" in ways and not own_user,
        "own": resolved([setup["folder"], setup["temp"]]),
        "readable": resolved([*readable, *paths.DEVICES, "/proc"]),
        "hidden": resolved(setup["hidden"]),
        "packages": resolved(setup["packages"]),
        "held": setup["held"],
    }


def canonical(path: str) -> str:
    """Return the one spelling of a path that the guard compares, with links followed."""
    try:
        real = realpath(path)
    except OSError:  # Wine can't resolve a very long path
        real = os.path.abspath(path)
    return os.path.normcase(real).removeprefix(LONG_PATH_PREFIX)


def hold_score(rules: Rules, action: str) -> None:
    """Tell the judge that the guard refused an action, such as "start `ls`", that Linux allows."""
    line = " ".join(action.split()).encode(errors="replace") + b"\n"
    with contextlib.suppress(OSError), FileIO(rules["held"], "a+") as file:
        file.seek(0)
        if line not in file.readall():
            file.write(line)
