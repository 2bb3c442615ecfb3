"""What the benchmarks of the search share: its line and its cost, beside grading without it."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import KIT


@dataclass(frozen=True)
class Searched:
    """What a command made of one program."""

    fails: bool
    said: str
    ratio: float  # the CPU time that the search adds, over that of `racko-kit grade` without it

    @property
    def is_proven(self) -> bool:
        """Whether a line was shown as proven."""
        return "no passing one broke" in " ".join(self.said.split())


class Courses:
    """The same course twice: with the search, and with the setting that turns it off."""

    def __init__(self, folder: Path, *commands: Sequence[object]) -> None:
        """`commands` make its assignments. With none, it has the built-in ones."""
        self.searching = folder / "searching"
        self.plain = folder / "plain"
        options = ["--empty"] if commands else []
        _run(folder, "init", self.searching, *options)
        for command in commands:
            _run(self.searching, *command)
        shutil.copytree(self.searching, self.plain)
        for path in self.plain.glob("autograder/assignments/*/settings.toml"):
            text = path.read_text(encoding="utf-8")
            path.write_text(f"find_faulty_line = false\n{text}", encoding="utf-8")

    def search(self, command: str, assignment: str, program: Path, *more: object) -> Searched:
        """Grade a program without the search and, if it fails, give it to `command`."""
        status, _, grading = _run(self.plain, "grade", assignment, program)
        if not status:
            return Searched(False, "", 0)
        _, said, both = _run(self.searching, command, assignment, program, *more)
        return Searched(True, said, both / grading - 1)


def first_line(said: str) -> int | None:
    """Return the first line that `grade` names: 0 if it names none, None if no shown test fails."""
    failure = re.search(r"(?m)^(✗|FAIL) +(?!\[hidden\])\S", said)
    if not failure:
        return None
    named = re.search(r"\.py, line (\d+)", said[failure.start() :])
    return int(named[1]) if named else 0


def ratios(found: list[float]) -> str:
    """Return the median and the worst, in words."""
    return f"median {statistics.median(found):.1f}, worst {max(found):.1f}" if found else ""


def _run(folder: Path, *words: object) -> tuple[int, str, float]:
    """The exit status, the output, and the CPU time of all its processes."""
    with tempfile.TemporaryFile() as file:
        command = list(map(str, [KIT, *words]))
        process = subprocess.Popen(command, cwd=folder, stdout=file, stderr=file)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        file.seek(0)
        said = file.read().decode(errors="replace")
    if process.returncode not in (0, 1) or "broke off" in said:
        sys.exit(f"{' '.join(command)}\n{said}")
    return process.returncode, said, usage.ru_utime + usage.ru_stime
