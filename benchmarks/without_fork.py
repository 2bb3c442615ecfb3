"""Time each handout's check.py on the reference, without fork beside with it.

Usage: python benchmarks/without_fork.py [--rounds 3] [ASSIGNMENT...]
"""

import argparse
import io
import os
import statistics
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import Cost, measured

from autograder.authoring.zips import handout_zip
from autograder.course.assignment import Assignment, Course
from autograder.grading.grade import list_tests


def solved_handout(assignment: Assignment, folder: Path) -> Path:
    """Returns its check.py."""
    zipfile.ZipFile(io.BytesIO(handout_zip(assignment, list_tests(assignment)))).extractall(folder)
    (folder / assignment.settings.file).write_bytes(assignment.reference.read_bytes())
    return folder / "check.py"


def checked(script: Path, fork: bool) -> Cost:
    os.environ["RACKO_KIT_PORTABLE"] = "" if fork else "1"
    return measured([sys.executable, script])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("names", nargs="*", metavar="ASSIGNMENT", default=Course().names())
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as on a student's machine
    print(f"{'':<17} {'with fork':>9} {'without':>9} {'ratio':>6} {'of CPU':>7}")
    for name in options.names:
        with tempfile.TemporaryDirectory() as folder:
            script = solved_handout(Course().assignment(name), Path(folder))
            measured([sys.executable, script, "no-such-test"], fine=(2,))  # the first run compiles
            pairs = [(checked(script, True), checked(script, False)) for _ in range(options.rounds)]
        forked, spawned = (
            statistics.median(c.wall for c in way) for way in zip(*pairs, strict=True)
        )
        ratio = statistics.median(slow.wall / fast.wall for fast, slow in pairs)
        cpu = statistics.median(slow.cpu / fast.cpu for fast, slow in pairs)
        print(f"{name:<17} {forked:7.2f} s {spawned:7.2f} s {ratio:6.2f} {cpu:7.2f}", flush=True)


if __name__ == "__main__":
    main()
