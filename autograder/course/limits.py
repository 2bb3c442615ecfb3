"""The `[limits]` table of an assignment's settings."""

from dataclasses import dataclass

from autograder.course.toml_tables import between


@dataclass(frozen=True)
class Limits:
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
        """By default it leaves a minute and a half of Gradescope's ten."""
        return self.clock_seconds or max(510, self.total_seconds)
