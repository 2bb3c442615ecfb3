"""Say why a Python lacks a name of the standard library."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograder.feedback.typeshed import BITS, PYTHONS, uneven_names

DATA = Path(__file__).with_name("library.json")  # only a zip has it: see authoring/stdlib_table.py
VERSION = 1
SYSTEMS = {"linux": "Linux", "win32": "Windows", "darwin": "macOS"}


class Python(NamedTuple):
    minor: int
    platform: str = "linux"

    def __str__(self) -> str:
        return f"3.{self.minor}"


RUNNING = Python(sys.version_info.minor, sys.platform)


class Gap(NamedTuple):
    name: str  # the shortest part of the dotted name that is lacking
    reason: str  # such as "needs Python 3.12"
    kind: str  # how the Python that lacks it differs: "older", "newer" or "platform"

    def __str__(self) -> str:
        function, _, keyword = self.name.rpartition(".")
        written = f"{function}({keyword}...)" if keyword.endswith("=") else self.name
        return f"`{written}` {self.reason}"


def gap(dotted: str, python: Python) -> Gap | None:
    """None if that Python has the name, or if none is known to. A method is builtins.int.name."""
    parts, minor, platform = dotted.split("."), python.minor, python.platform
    for end in range(1, len(parts) + 1) if python in BITS else ():
        pythons = _pythons_with(parts[:end])
        if not pythons or pythons & BITS[python]:
            continue
        name = ".".join(parts[:end]).removeprefix("builtins.")
        minors = [other for other in PYTHONS if pythons & BITS[other, platform]]
        if not minors:
            systems = {SYSTEMS[system] for (_, system), bit in BITS.items() if pythons & bit}
            return Gap(name, f"works only on {' and '.join(sorted(systems))}", "platform")
        if minors[0] > minor:
            return Gap(name, f"needs Python 3.{minors[0]}", "older")
        return Gap(name, f"was removed in Python 3.{minors[-1] + 1}", "newer")
    return None


@cache
def uneven_members(module: str) -> frozenset[str]:
    """The last part of each name in the module that some Python lacks, and a keyword's function."""
    ends = (name.split(".")[-1 - name.endswith("=") :] for name in _module(module))
    return frozenset(part for parts in ends for part in parts)


def _pythons_with(parts: list[str]) -> int:
    """0 if there is nothing to say of it."""
    for end in range(len(parts), 0, -1):
        if pythons := _module(".".join(parts[:end])).get(".".join(parts[end:])):
            return pythons
    return 0


@cache
def _module(name: str) -> dict[str, int]:
    if DATA.is_file():
        return _stored().get(name, {})
    is_public = all(part.isidentifier() and part[0] != "_" for part in name.split("."))
    return uneven_names(name) if is_public and len(name) < 100 else {}


@cache
def _stored() -> dict[str, dict[str, int]]:
    data = json.loads(DATA.read_bytes())
    return dict(data["modules"]) if data["version"] == VERSION else {}
