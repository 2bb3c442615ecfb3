"""What the search for the faulty line costs, beside grading without it."""

import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import KIT


@dataclass(frozen=True)
class Searched:
    fails: bool
    said: str
    ratio: float  # the CPU time that the search adds, over that of `racko-kit grade` without it


class Courses:
    """The same course twice: with the search, and with the setting that turns it off."""

    def __init__(self, folder: Path, commands: list[list[str]]) -> None:
        """`commands` make its assignments. With none, it has the built-in ones."""
        self.searching, self.plain = folder / "searching", folder / "plain"
        for course in (self.searching, self.plain):
            _run(folder, "init", course, *["--empty"] * bool(commands))
            for command in commands:
                _run(course, *command)
        for path in self.plain.glob("autograder/assignments/*/settings.toml"):
            text = path.read_text(encoding="utf-8")
            path.write_text(f"find_faulty_line = false\n{text}", encoding="utf-8")

    def search(self, command: str, assignment: str, program: Path, *more: object) -> Searched:
        status, _, grading = _run(self.plain, "grade", assignment, program)
        if not status:
            return Searched(False, "", 0)
        _, said, both = _run(self.searching, command, assignment, program, *more)
        return Searched(True, said, both / grading - 1)


def ratios(found: list[float]) -> str:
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
