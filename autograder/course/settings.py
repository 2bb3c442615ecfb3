"""An assignment's settings.toml, as dataclasses. docs/settings.md explains each key.

To add a setting, add a field with a default. Its type and bounds are checked as the file is read.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from autograder.course.toml_tables import between, fill, read_toml, take_version
from autograder.errors import KitError

VERSION = 2
PROGRAM_NAME = re.compile(r"[\w-]+\.py")
# A package's name, any [extras], and any bounds on its version.
REQUIREMENT = re.compile(r"[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?( *,? *[<>=!~]=? *[\w.*]+)*")


@dataclass(frozen=True)
class Limits:
    """The `[limits]` table: what student code may use."""

    seconds: float = between(0.05, 120, default=1)
    load_seconds: float = between(0.5, 60, default=3)
    total_seconds: float = between(1, 2000, default=300)
    memory_mb: int = between(64, 16_000, default=256)
    output_kb: int = between(1, 1000, default=100)
    processes: int = between(1, 1000, default=16)
    sealed: bool = False
    clock_seconds: float = between(0, 10_000, default=0)
    disk_mb: int = between(1, 16_000, default=100)

    @property
    def clock_budget(self) -> float:
        """Return the seconds on the clock that one grading may take."""
        # The default leaves a minute and a half of Gradescope's ten minutes.
        return self.clock_seconds or max(510, self.total_seconds)


@dataclass(frozen=True)
class Output:
    """The `[output]` table: how printed output is compared with a transcript."""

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
    """The `[late]` table: the penalty for late work."""

    percent_per_day: float = between(0, 100, default=0)
    max_percent: float = between(0, 100, default=100)
    grace_minutes: float = between(0, 100_000, default=0)


@dataclass(frozen=True)
class StaffPart:
    """One `[[staff_marks]]` table: a part of the grade that a person gives."""

    title: str
    points: float = between(0, 1000, default=0)  # with none, its mark only adjusts the total
    answer: str = ""  # how the heading of its `show_staff` text starts, if not as the title does
    guide: str = ""  # what to look for, shown beside the box for the mark


@dataclass(frozen=True)
class Settings:
    """The whole file."""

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
    student_tests: str = ""

    @property
    def files(self) -> list[str]:
        """Return all the files to hand in, `file` first."""
        return list(dict.fromkeys([self.file, *self.other_files]))


def read_settings(path: Path) -> Settings:
    """Return the settings in a file of any version. Raises KitError, naming a wrong key."""
    table = read_toml(path)
    if take_version(table, VERSION, path) == 1:
        _translate_version_1(table)
    settings = fill(Settings, table, path)
    _check_names(settings, path)
    return settings


def _translate_version_1(table: dict[str, Any]) -> None:
    """Rewrite a version 1 table as the version 2 table that means the same."""
    output = table.setdefault("output", {})
    if isinstance(output, dict):
        output.setdefault("error_exit_is_refusal", True)  # version 1 had no choice
    packages = table.get("packages")
    if isinstance(packages, list):
        # Version 1 took any line of a requirements file. Pip works out markers for itself now.
        table["packages"] = [re.split("[;#]", str(line))[0].strip() for line in packages]


def _check_names(settings: Settings, path: Path) -> None:
    """Raise KitError if the name of a file or package can't be used."""
    if not PROGRAM_NAME.fullmatch(settings.file):
        raise KitError(f'{path}: `file` must be a name like "game.py", not {settings.file!r}.')
    for key in ("other_files", "tests", "private"):
        for name in getattr(settings, key):
            if not _is_relative_path(name):
                example = '"a.py" or "b/c.py"'
                raise KitError(f"{path}: `{key}` takes names like {example}, not {name!r}.")
    for name in settings.packages:
        if not REQUIREMENT.fullmatch(name):
            example = '"pandas" or "pandas==2.3.3"'
            raise KitError(f"{path}: `packages` takes names like {example}, not {name!r}.")
    if settings.student_tests not in ("", *settings.other_files):
        raise KitError(f"{path}: `student_tests` must be one of `other_files`.")
    for name in settings.other_files:
        if name in settings.provided:
            raise KitError(f"{path}: take {name} out of either `other_files` or `provided`.")


def _is_relative_path(name: str) -> bool:
    """Return whether a path stays inside its folder, and means the same on every platform."""
    if "\\" in name or ":" in name:
        return False
    return all(part not in ("", ".", "..") for part in name.split("/"))
