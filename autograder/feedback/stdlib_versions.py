"""Say why a Python lacks a name of the standard library."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

TABLE = Path(__file__).with_name("library.json")  # only a zip has it: authoring/stdlib_table.py
TABLE_VERSION = 1
PLATFORM_NAMES = {"linux": "Linux", "win32": "Windows", "darwin": "macOS"}


class Python(NamedTuple):
    """A version of Python 3 on a platform."""

    minor: int
    platform: str = "linux"

    def __str__(self) -> str:
        return f"3.{self.minor}"


RUNNING = Python(sys.version_info.minor, sys.platform)
# In the table, a set of Pythons is a number with one bit for each of these, the lowest first.
KNOWN_PYTHONS = [Python(minor, platform) for platform in PLATFORM_NAMES for minor in range(10, 16)]


class Gap(NamedTuple):
    """A name that one Python lacks and others have."""

    name: str  # the shortest part of the dotted name that is lacking
    reason: str  # such as "needs Python 3.12"
    kind: Literal["older", "newer", "platform"]  # how the Python that lacks it differs

    def __str__(self) -> str:
        if self.name.endswith("="):
            function, _, keyword = self.name.rpartition(".")
            return f"`{function}({keyword}...)` {self.reason}"
        return f"`{self.name}` {self.reason}"


def find_gap(dotted_name: str, python: Python) -> Gap | None:
    """Return why a Python lacks a name, or None if it has the name or no Python is known to.

    A method is written like builtins.int.is_integer, and a keyword like builtins.map.strict=.
    """
    if python not in KNOWN_PYTHONS:
        return None
    parts = dotted_name.split(".")
    for length in range(1, len(parts) + 1):
        having = _pythons_with(parts[:length])
        if python in having:
            continue
        name = ".".join(parts[:length]).removeprefix("builtins.")
        minors = [other.minor for other in having if other.platform == python.platform]
        if not minors:
            platforms = sorted({PLATFORM_NAMES[other.platform] for other in having})
            return Gap(name, f"works only on {' and '.join(platforms)}", "platform")
        if min(minors) > python.minor:
            return Gap(name, f"needs Python 3.{min(minors)}", "older")
        return Gap(name, f"was removed in Python 3.{max(minors) + 1}", "newer")
    return None


@cache
def table_of(module: str) -> dict[str, int]:
    """Return a module's names that some Pythons lack, each with the bits of those that have it."""
    if TABLE.is_file():
        return _stored_table().get(module, {})
    # Imported here, since a zip doesn't have typeshed-client.
    from autograder.feedback import typeshed

    if not typeshed.is_public(module):
        return {}
    return {
        name: sum(1 << bit for bit, python in enumerate(KNOWN_PYTHONS) if python in having)
        for name, having in typeshed.uneven_names(module, frozenset(KNOWN_PYTHONS)).items()
    }


def _pythons_with(parts: list[str]) -> list[Python]:
    """Return the Pythons that have a dotted name: all of them, if the table doesn't list it."""
    for length in range(len(parts), 0, -1):
        module = ".".join(parts[:length])
        member = ".".join(parts[length:])
        if bits := table_of(module).get(member):
            return [python for bit, python in enumerate(KNOWN_PYTHONS) if bits & (1 << bit)]
    return KNOWN_PYTHONS


@cache
def _stored_table() -> dict[str, dict[str, int]]:
    data = json.loads(TABLE.read_bytes())
    if data["version"] != TABLE_VERSION:
        return {}
    return dict(data["modules"])
