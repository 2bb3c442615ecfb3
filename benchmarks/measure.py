"""What a command costs, with all the processes that it starts."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

KIT = Path(sys.executable).with_name("racko-kit")


@dataclass(frozen=True)
class Cost:
    wall: float = 0
    cpu: float = 0
    megabytes: float = 0  # of the largest process

    def __add__(self, other: "Cost") -> "Cost":
        most = max(self.megabytes, other.megabytes)
        return Cost(self.wall + other.wall, self.cpu + other.cpu, most)

    def __str__(self) -> str:
        return f"{self.wall:7.1f} s, {self.cpu:7.1f} s of CPU, largest {self.megabytes:.0f} MB"


def measured(
    command: Sequence[object], fine: tuple[int, ...] = (0,), cwd: Path | None = None
) -> Cost:
    """Ends the benchmark unless the exit status is one of `fine`."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as said:
        process = subprocess.Popen(list(map(str, command)), stdout=said, stderr=said, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in fine:
            said.seek(0)
            sys.exit(said.read().decode(errors="replace"))
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
