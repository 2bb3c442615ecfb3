"""An assignment's settings.toml. docs/settings.md explains each key."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.course.tables import between


@dataclass(frozen=True)
class Limits:
    seconds: float = between(0.05, 120, default=1)
    load_seconds: float = between(0.5, 60, default=3)
    total_seconds: float = between(1, 2000, default=300)
    memory_mb: int = between(64, 16_000, default=256)
    output_kb: int = between(1, 1000, default=100)
    processes: int = between(1, 1000, default=16)
    sealed: bool = False


@dataclass(frozen=True)
class Output:
    match: Literal["words", "exact"] = "words"
    traceback_is_error_exit: bool = True
    also_accept: dict[str, str] = field(default_factory=dict)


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
