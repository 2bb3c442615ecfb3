"""An assignment's settings.toml. docs/settings.md explains each key."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from autograder.course.limits import Limits
from autograder.course.staff_marks import StaffPart
from autograder.course.toml_tables import between, fill, read_toml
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
    any_prompts: bool = False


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
    staff_marks: list[StaffPart] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    template_points: float = between(0, 100_000, default=0)
    reference_points: float = between(0, 100_000, default=0)
    gradescope_python: Literal["3.10", "3.11", "3.12", "3.13", "3.14", "3.15"] = "3.10"
    find_faulty_line: bool = True

    @property
    def files(self) -> list[str]:
        """All the files to hand in, `file` first."""
        return list(dict.fromkeys([self.file, *self.other_files]))


def toml_lines(table: dict[str, Any]) -> str:
    """A line for each key that has a value."""
    return "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in table.items() if v)


def _translate_version_1(table: dict[str, Any]) -> None:
    """Rewrite a version 1 table as the version 2 table that means the same."""
    output = table.setdefault("output", {})
    if isinstance(output, dict):
        output.setdefault("error_exit_is_refusal", True)  # version 1 had no choice
    packages = table.get("packages")
    if isinstance(packages, list):
        # Version 1 took any line of a requirements file. Pip works out markers for itself now.
        table["packages"] = [re.split("[;#]", str(line))[0].strip() for line in packages]


def read_settings(path: Path) -> Settings:
    table = read_toml(path)
    version = table.pop("version", 1)
    if version == 1:
        _translate_version_1(table)
    elif version != VERSION:
        cure = f"Write `version = {VERSION}`, or upgrade racko-kit if a newer one made this file."
        raise KitError(f"{path}: there is no settings version {version!r}. {cure}")
    settings = fill(Settings, table, path)
    if not re.fullmatch(r"[\w-]+\.py", settings.file):
        raise KitError(f'{path}: `file` must be a name like "game.py", not {settings.file!r}.')
    for key in ("other_files", "tests", "private"):
        for name in getattr(settings, key):
            if re.search(r"[\\:]", name) or {"", ".", ".."} & set(name.split("/")):
                raise KitError(
                    f'{path}: `{key}` takes names like "a.py" or "b/c.py", not {name!r}.'
                )
    for name in settings.packages:
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?( *,? *[<>=!~]=? *[\w.*]+)*", name):
            example = '"pandas" or "pandas==2.3.3"'
            raise KitError(f"{path}: `packages` takes names like {example}, not {name!r}.")
    if both := set(settings.other_files) & set(settings.provided):
        raise KitError(f"{path}: take {min(both)} out of either `other_files` or `provided`.")
    return settings
