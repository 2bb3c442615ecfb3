"""What input just under each stated limit costs, beside a tenth of it. Linux only.

Usage: python benchmarks/limits.py [WORD]
Each input goes through a whole `racko-kit grade`. Its cost is the CPU time of all processes, and
the peak memory of the judge plus that of the largest other process, less the same for no input.
Ten times the input would cost 10 times as much if linear, and 100 times if quadratic. It is in
proportion at up to 20, where a tenth's cost counts as NOISE at least. If one isn't, the exit
status is 1.
"""

import io
import json
import os
import random
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest  # noqa: F401  # here, so that each run doesn't pay for it

from autograder import cli
from autograder.course.settings import Limits
from autograder.grading import faulty_line
from autograder.repair import prefilter
from autograder.sandbox.inside import meter, rlimits
from autograder.sandbox.inside import serialize as values
from autograder.submission import selection as choice
from autograder.submission import submission, uploads
from autograder.tracing import evidence, trace_window

NOISE = 0.08, 4.0  # seconds and megabytes, by which two runs on the same input can differ
MOST_RATIO = 20
LIMITS = Limits()
SETTINGS = """\
version = 2
title = "Lab"
folder = "lab"
file = "lab.py"
tests = {tests}
[limits]
seconds = 30
load_seconds = 30
"""
WEIGHT = "from gradescope_utils.autograder_utils.decorators import weight\n@weight(1)\n"
RIGHT = "def work():\n    return 0\n"
CALL = "student.call('work', typed=[]).expect_returned(0)"
Files = dict[str, bytes]


class Trial(NamedTuple):
    handed_in: Files
    test: str = CALL  # the body of the one test: an ordinary test, if it doesn't use `student`
    status: int = 0
    command: tuple[str, ...] = ("grade", "lab", "upload")


def running(body: str, test: str = CALL) -> Trial:
    return Trial(
        {"lab.py": f"import os, threading\ndef work():\n {body}\n return 0\n".encode()}, test
    )


def code(size: int) -> bytes:
    """Functions of three lines, which come to about `size` bytes."""
    each = b"def f%06d(card):\n    # Add one.\n    return card + 1\n"
    return b"".join(each % n for n in range(size // len(each % 0)))


def beside(others: Files, top: str = "") -> Trial:
    return Trial({"lab.py": (top + RIGHT).encode(), **others})


def faulty(size: int) -> Trial:
    return Trial({"lab.py": code(size) + RIGHT.replace("0", "1").encode()}, status=1)


def helpers(count: int, size: int) -> Trial:
    imports = "".join(f"import helper{n}\n" for n in range(count))
    return beside({f"helper{n}.py": code(size) for n in range(count)}, imports)


def data(size: int) -> Trial:
    names = [f"data{n}.txt" for n in range(5)]
    return beside(dict.fromkeys(names, b"word\n" * (size // 25)), f"NAMES = {names}\n")


def zipped(inside: Files) -> Files:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in inside.items():
            archive.writestr(name, content)
    return {"work.zip": buffer.getvalue()}


def nested(size: int) -> Trial:
    """Zips and folders as deep as they may be. The inner zip counts twice."""
    deep = "folder/" * uploads.MAX_FOLDER_DEPTH
    video = random.Random(0).randbytes(size // 2)
    return Trial(zipped(zipped({deep + "lab.py": RIGHT.encode(), deep + "film.mp4": video})))


def notebook(size: int) -> Trial:
    shown = {"cell_type": "code", "source": ["pass"], "outputs": [{"text": ["1\n"] * 1400}]}
    cells = [{"cell_type": "code", "source": [RIGHT]}, *[shown] * (size // 10_000)]
    return Trial({"lab.ipynb": json.dumps({"cells": cells}).encode()})


def candidates(size: int) -> Trial:
    others = {f"other{n}.py": code(size // 50) for n in range(50)}
    return Trial({"mine.py": RIGHT.encode(), **others})


def design(size: int) -> Trial:
    """main calls every function, so that each check has the most to do."""
    count = 3 + size // 92
    stubs = "".join(
        f"def f{n:05}(rack):\n    # Make move {n:05}.\n    return rack\n" for n in range(count)
    )
    calls = "".join(f"        rack = f{n:05}(rack)\n" for n in range(count))
    main = (
        f"def main():\n    rack = []\n    while not rack:\n{calls}        rack = input()\nmain()\n"
    )
    command = ("grade", "solitaire-design", "upload")
    return Trial({"design-racko.py": (stubs + main).encode()}, command=command)


def miscounts(steps: int, *command: str) -> Trial:
    loop = f" total = 1\n for n in range({steps // 2}):\n  total += n % 1\n"
    trial = Trial({"lab.py": f"def work():\n{loop} return total\n".encode()}, status=1)
    return trial._replace(command=command or trial.command)


def writes(count: int, size: int, test: str = CALL) -> Trial:
    each = f"with open(str(n), 'w') as file: file.write('word\\n' * {size // 5})"
    return running(f"for n in range({count}):\n  {each}", test)


def talks(turns: int) -> Trial:
    test = f"talk = student.converse(); [talk.type('1') for _ in range({turns})]"
    loop = "if __name__ == '__main__':\n while True: input('Rack: 1 2 3\\nMove? ')\n"
    return Trial({"lab.py": (RIGHT + loop).encode()}, test)


# What is limited, the limit, and the trial for an input of a given size.
ROWS: list[tuple[str, int, Callable[[int], Trial]]] = [
    ("bytes of program", uploads.MAX_FILE_BYTES, lambda n: beside({}, code(n).decode())),
    ("bytes of program with a fault", uploads.MAX_FILE_BYTES, faulty),
    ("bytes of program searched for its fault", faulty_line.MOST_BYTES, faulty),
    ("bytes of solitaire design", uploads.MAX_FILE_BYTES, design),
    ("bytes of helper modules", submission.MAX_TOTAL_BYTES, lambda n: helpers(5, n // 5)),
    ("bytes of data files", submission.MAX_TOTAL_BYTES, data),
    ("files uploaded, all imported", uploads.MAX_FILES, lambda n: helpers(n, 60)),
    ("bytes of zips, 2 deep, with folders 10 deep", uploads.MAX_ZIP_BYTES, nested),
    ("bytes of notebook", choice.MAX_NOTEBOOK_BYTES, notebook),
    ("bytes of files that could be the program", choice.MAX_READ_BYTES, candidates),
    (
        "items in a returned value",
        values.MAX_ITEMS,
        lambda n: running(
            f"return list(range({n}))", f"assert len(student.call('work').returned) == {n}"
        ),
    ),
    (
        "bytes printed",
        LIMITS.output_kb * 1000,
        lambda n: running(f"for _ in range({n // 5}): print('word')"),
    ),
    (
        "bytes of memory",
        (LIMITS.memory_mb - 10) << 20,
        lambda n: running(f"work.kept = b'x' * {n}; threading.Event().wait(0.1)"),
    ),
    ("bytes in one file", rlimits.MAX_FILE_BYTES, lambda n: writes(1, n)),
    (
        "bytes in a file that a test reads",
        2_000_000,
        lambda n: writes(1, n, f"student.call('work').expect_file('0', 'word\\n' * {n // 5})"),
    ),
    ("bytes on disk", LIMITS.disk_mb << 20, lambda n: writes(100, n // 100)),
    (
        "empty files on disk",
        (LIMITS.disk_mb << 20) // meter.LEAST_FILE_BYTES,
        lambda n: writes(n, 0),
    ),
    (
        "threads",
        LIMITS.processes,
        lambda n: running(
            f"for _ in range({n}): threading.Thread(target=threading.Event().wait).start()"
        ),
    ),
    ("steps watched in a failing call", evidence.MOST_STEPS, miscounts),
    ("steps searched for the faulty line", prefilter.MOST_STEPS, miscounts),
    (
        "steps traced",
        trace_window.MOST_STEPS,
        lambda n: miscounts(n, "replay", "lab", "upload", "1", "--trace"),
    ),
    ("turns of a conversation", 2500, talks),
]


def lay_out(trial: Trial, root: Path) -> None:
    """A course with the one test, and the upload."""
    ordinary = "student" not in trial.test
    test = f"def test_it({'' if ordinary else 'student'}):\n    {trial.test}\n"
    texts = {
        "autograder/assignments/lab/settings.toml": SETTINGS.format(
            tests=["test_it.py"] * ordinary
        ),
        "autograder/assignments/lab/test_it.py": WEIGHT + test,
        "reference/lab/lab.py": RIGHT,
        "template/lab/lab.py": "def work():\n    pass\n",
    }
    written = {f"course/{name}": text.encode() for name, text in texts.items()}
    for name, content in (written | {f"upload/{n}": c for n, c in trial.handed_in.items()}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def forked(work: Callable[[], int | None]) -> int:
    """So that nothing that one run allocates or caches is there for the next."""
    if not (process := os.fork()):
        status = 2
        try:
            status = work() or 0
        finally:
            os._exit(status)
    return process


def cost_of(make: Callable[[int], Trial], size: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)

        def prepare() -> None:
            lay_out(trial := make(size), root)
            (root / "plan").write_text(json.dumps([trial.command, trial.status]))

        def run() -> int:
            os.chdir(root / "course" if "lab" in command else root)
            with (root / "said").open("w") as sys.stdout:
                sys.stderr = sys.stdout
                return cli.main(
                    [str(root / word) if word == "upload" else word for word in command]
                )

        os.waitpid(forked(prepare), 0)
        command, expected = json.loads((root / "plan").read_text())
        judge, peaks = forked(run), {0: 0}
        while not (ended := os.wait4(judge, os.WNOHANG))[0]:
            for process in [judge, *meter.family(judge)]:
                peak = meter.kilobytes(f"/proc/{process}/status", b"VmHWM:")
                peaks[process] = peak or peaks.get(process, 0)
            time.sleep(0.015)
        if os.waitstatus_to_exitcode(ended[1]) != expected:
            sys.exit(
                f"For {size:,}, exit status {expected} was due.\n{(root / 'said').read_text()}"
            )
    return ended[2].ru_utime + ended[2].ru_stime, (peaks.pop(judge) + max(peaks.values())) / 1024


def measure(make: Callable[[int], Trial], size: int) -> tuple[list[list[float]], bool]:
    """The costs of a tenth and of all. A miss is measured again, since noise only adds."""
    runs = []
    for _ in range(2):
        runs.append([cost_of(make, each) for each in (0, size // 10, size)])
        none, *costs = [list(map(min, zip(*each, strict=True))) for each in zip(*runs, strict=True)]
        tenth, full = [[max(0, a - b) for a, b in zip(cost, none, strict=True)] for cost in costs]
        if fair := all(
            f <= MOST_RATIO * max(t, n) for t, f, n in zip(tenth, full, NOISE, strict=True)
        ):
            break
    return [tenth, full], fair


def main() -> int:
    print("| Just under the limit | A tenth of it | All of it | In proportion |\n|---|---|---|---|")
    cost_of(data, 0)  # the first run compiles the kit
    verdicts = []
    for name, limit, make in ROWS:
        if "".join(sys.argv[1:]) in name:
            costs, fair = measure(make, size := int(limit * 0.97))
            figures = " | ".join(f"{seconds:.2f} s, {memory:.0f} MB" for seconds, memory in costs)
            print(f"| {size:,} {name} | {figures} | {'yes' if fair else 'NO'} |", flush=True)
            verdicts.append(fair)
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
