"""Compare the CPU time of grading each reference with the guard and without, with no kernel layer.

Usage: python benchmarks/guard.py [--rounds 3] [--wine FOLDER] [ASSIGNMENT...]
The two gradings share one core at the same time, so that other load slows both alike.
Set RACKO_KIT_PORTABLE=1 as well, to run cases as Windows and macOS do. With --wine they run on
Windows' Python, from the folder that `RACKO_KIT_WINE=FOLDER .ci/wine --install` filled.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import measured

from autograder.course.assignment import ENGINE, Course

NO_LAYER = "namespaces,landlock,seccomp"
# As an ordinary user does, since a user id of its own would leave the guard less to do.
AS_ANY_USER = (
    "from autograder.sandbox import scratch; scratch.is_root = lambda: False; "
    "from autograder.__main__ import main; raise SystemExit(main())"
)
# Wine's processes leave their parent. This adopts and awaits them, so that their CPU time counts.
ADOPTING = """
import contextlib, ctypes, os, subprocess, sys
ctypes.CDLL(None).prctl(36, 1)  # PR_SET_CHILD_SUBREAPER
done = subprocess.run(sys.argv[1:], input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
with contextlib.suppress(ChildProcessError):
    while True:
        os.wait()
sys.stdout.buffer.write(done.stdout)
sys.exit(done.returncode)
"""


def wine_python(folder: Path, prefix: Path) -> list[object]:
    """Return the command for Windows' Python, on a copy of the prefix with a server of its own."""
    shutil.copytree(folder / "prefix", prefix, symlinks=True)
    python = "Z:" + str(folder.resolve() / "python").replace("/", "\\")
    settings = [f"WINEPREFIX={prefix}", f"WINEPATH={python};{python}\\Library\\bin"]
    settings += ["WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=;ucrtbase=n,b"]
    program = folder.resolve() / "venv/Scripts/python.exe"
    return [sys.executable, "-c", ADOPTING, "env", *settings, "wine", program]


def cpu_to_grade(python: list[object], name: str, without: str) -> float:
    """Return the CPU seconds of one grading, which must give full marks, less Python's start."""
    reference = Course().assignment(name).reference.relative_to(ENGINE.parent)
    start = ["env", f"RACKO_KIT_WITHOUT={without}", *python, "-c"]
    grading = measured([*start, AS_ANY_USER, "grade", name, reference], cwd=ENGINE.parent)
    return grading.cpu - measured([*start, "pass"]).cpu


def compare(name: str, pythons: list[list[object]], rounds: int) -> None:
    """Print one assignment's row. Each of the two `pythons` takes one side."""
    pairs = []
    with ThreadPoolExecutor(2) as pool:
        for _ in range(rounds):
            sides = pool.map(cpu_to_grade, pythons, [name, name], [f"{NO_LAYER},guard", NO_LAYER])
            pairs.append(list(sides))
    unguarded, guarded = map(statistics.median, zip(*pairs, strict=True))
    ratio = statistics.median(with_guard / without for without, with_guard in pairs)
    print(f"{name:<17} {unguarded:7.2f} s {guarded:7.2f} s {ratio:6.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--wine", type=Path, metavar="FOLDER")
    parser.add_argument("names", nargs="*", metavar="ASSIGNMENT", default=Course().names())
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as on a user's machine
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        pythons: list[list[object]] = [[sys.executable], [sys.executable]]
        if options.wine:
            pythons = [wine_python(options.wine, Path(scratch, side)) for side in ("one", "two")]
        cpu_to_grade(pythons[0], "solitaire-design", NO_LAYER)  # the first run compiles the kit
        print(f"{'':<17} {'unguarded':>9} {'guarded':>9} {'ratio':>6}")
        for name in options.names:
            compare(name, pythons, options.rounds)


if __name__ == "__main__":
    main()
