"""What input just under each stated limit costs, beside a tenth of it and beside none.

Usage: python benchmarks/limits.py [WORD]
Costs are CPU time in all processes, and the peak memory of the largest, less those for no input.
In proportion means that the ratio is about 10 or less.
"""

import gc
import io
import random
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.checks.student import Student
from autograder.course.assignment import Course
from autograder.course.limits import Limits
from autograder.exam.exam import Exam
from autograder.find import submission, uploads
from autograder.run.inside import rlimits, values

PLAIN = Course().assignment("checkpoint-a")
LIMITS = Limits(seconds=30, load_seconds=30)
A = replace(PLAIN, settings=replace(PLAIN.settings, limits=LIMITS))
PROGRAM = """
import os, threading
def same(value): return value
def shout(size):
    for _ in range(size // 10): print("123456789")
def hold(size): return len(b"x" * size)
def write(count, size):
    for number in range(count):
        with open(str(number), "wb") as file: file.write(bytes(size))
def nest(depth):
    for _ in range(depth): os.mkdir("d"), os.chdir("d")
def threads(count):
    for _ in range(count): threading.Thread(target=threading.Event().wait).start()
"""
Work = Callable[[int, Path], None]


def called(name: str, arguments: Callable[[int], list[Any]]) -> Work:
    def work(size: int, folder: Path) -> None:
        with Exam(A, submission.submission_of(A, PROGRAM)) as exam:
            assert exam.load()
            Student(exam).call(name, *arguments(size), typed=[]).expect_finished()

    return work


def uploaded(files: Callable[[int], dict[str, bytes]], zipped: bool = False) -> Work:
    def work(size: int, folder: Path) -> None:
        if not (upload := folder / ("upload.zip" if zipped else "upload")).exists():
            put(upload, {"racko.py": PROGRAM.encode(), **files(size)}, zipped)
            return
        with Exam(A, upload) as exam:
            assert exam.load(), exam.sheet.problem
            for _ in range(2):
                assert (student := Student(exam)).call("same", 1).returned == 1
                student.restart()

    return work


def put(upload: Path, files: dict[str, bytes], zipped: bool) -> None:
    if zipped:
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        upload.write_bytes(buffer.getvalue())
        return
    upload.mkdir()
    for name, data in files.items():
        (upload / name).write_bytes(data)


def code(size: int) -> bytes:
    return b"".join(b"def f%06d(a): return a + 1\n" % n for n in range(size // 29))


def with_helpers(count: int, size: int) -> dict[str, bytes]:
    imports = "".join(f"import helper{n}\n" for n in range(count))
    helpers = {f"helper{n}.py": code(size) for n in range(count)}
    return {"racko.py": (imports + PROGRAM).encode(), **helpers}


# Each limit, how much it is, and the work for an input of a given size.
ROWS: dict[str, tuple[int, Work]] = {
    "bytes of program": (
        uploads.MAX_FILE_BYTES,
        uploaded(lambda n: {"racko.py": code(n) + PROGRAM.encode()}),
    ),
    "bytes of helpers": (submission.MAX_TOTAL_BYTES, uploaded(lambda n: with_helpers(5, n // 5))),
    "files uploaded": (uploads.MAX_FILES, uploaded(lambda n: with_helpers(n, 30))),
    "bytes of zip": (
        uploads.MAX_ZIP_BYTES,
        uploaded(lambda n: {"film.mp4": random.Random(0).randbytes(n)}, zipped=True),
    ),
    "items in a value": (values.MAX_ITEMS // 2, called("same", lambda n: [list(range(n))])),
    "bytes printed": (LIMITS.output_kb * 1000, called("shout", lambda n: [n])),
    "bytes of memory": ((LIMITS.memory_mb - 10) << 20, called("hold", lambda n: [n])),
    "bytes in a file": (rlimits.MAX_FILE_BYTES, called("write", lambda n: [1, n])),
    "MB on disk": (LIMITS.disk_mb, called("write", lambda n: [n, 1 << 20])),
    "files on disk": (LIMITS.disk_mb * 256, called("write", lambda n: [n, 0])),
    "folders deep": (1500, called("nest", lambda n: [n])),
    "threads": (LIMITS.processes, called("threads", lambda n: [n])),
}


def cost_of(name: str, size: int) -> tuple[float, float]:
    """In a process of its own. An upload is made by an earlier one."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, __file__, name, str(size), folder]
        runs = [subprocess.check_output(command).split() for _ in range(2)]
    seconds, megabytes = map(float, runs[-1])
    return seconds, megabytes


def measure_here(name: str, size: int, folder: Path) -> None:
    gc.set_threshold(50_000)  # as racko-kit does
    before = time.process_time()
    ROWS[name][1](size, folder)
    uses = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(use.ru_utime + use.ru_stime for use in uses) - before
    print(seconds, max(use.ru_maxrss for use in uses) / 1024)


def ratio(full: float, tenth: float, noise: float) -> str:
    return f"{full / tenth:5.1f}" if tenth > noise else "    -"


def main() -> None:
    if len(sys.argv) == 4:
        return measure_here(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
    print(f"{'':<30} {'a tenth':>17} {'just under':>17}   ratios (- is too small to tell)")
    nothing: dict[str, tuple[float, float]] = {}  # for each kind of work
    for name, (limit, work) in ROWS.items():
        if "".join(sys.argv[1:]) in name:
            size = int(limit * 0.97)
            if work.__qualname__ not in nothing:
                nothing[work.__qualname__] = cost_of(name, 0)
            seconds, megabytes = nothing[work.__qualname__]
            costs = [cost_of(name, each) for each in (size // 10, size)]
            (t1, m1), (t2, m2) = [(max(0, t - seconds), max(0, m - megabytes)) for t, m in costs]
            figures = f"{t1:7.2f} s {m1:4.0f} MB {t2:7.2f} s {m2:4.0f} MB"
            print(f"{size:>11,} {name:<18} {figures} {ratio(t2, t1, 0.05)} {ratio(m2, m1, 2)}")


if __name__ == "__main__":
    main()
