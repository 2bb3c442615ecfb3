"""An assignment's settings.toml. docs/settings.md explains each key."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from autograder.course.limits import Limits
from autograder.course.tables import between, fill, read_toml
from autograder.errors import KitError

__all__ = ["Late", "Limits", "Output", "Settings", "read_settings"]

VERSION = 2


@dataclass(frozen=True)
class Output:
    match: Literal["words", "exact"] = "words"
    traceback_is_error_exit: bool = True
    also_accept: dict[str, str] = field(default_factory=dict)
    error_exit_is_refusal: bool = False
    wording_points: float = between(0, 1000, default=0)
    print_points: float = between(0, 1000, default=0)
    most_slip_points: float = between(0, 1000, default=10)


@dataclass(frozen=True)
class Late:
    percent_per_day: float = between(0, 100, default=0)
    max_percent: float = between(0, 100, default=100)
    grace_minutes: float = between(0, 100_000, default=0)


@dataclass(frozen=True)
class Settings:
    title: str
    folder: str
    file: str
    readme: str = "README.md"
    handout: list[str] = field(default_factory=list)
    provided: list[str] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    run_only: bool = False
    show_hidden: Literal["hidden", "after_due_date", "after_published"] = "after_published"
    submission_limit: int = between(0, 10_000, default=0)
    audit_bugs: int = between(0, 10_000, default=300)
    limits: Limits = field(default_factory=Limits)
    output: Output = field(default_factory=Output)
    late: Late = field(default_factory=Late)
    version: int = 1


def read_settings(path: Path) -> Settings:
    table = read_toml(path)
    version = table.get("version", 1)
    if version not in (1, VERSION):
        cure = f"Write `version = {VERSION}`, or upgrade racko-kit if a newer one made this file."
        raise KitError(f"{path}: there is no settings version {version!r}. {cure}")
    if version == 1 and isinstance(output := table.setdefault("output", {}), dict):
        output.setdefault("error_exit_is_refusal", True)  # version 1 had no choice
    settings = fill(Settings, table, path)
    if not re.fullmatch(r"[\w-]+\.py", settings.file):
        raise KitError(f'{path}: `file` must be a name like "game.py", not {settings.file!r}.')
    return settings
