"""Grade each reference while other processes keep the machine busy.

Each must get full marks, or be told that the machine was too slow.

Usage: python benchmarks/busy_machine.py [--busy 10] [ASSIGNMENT ...]
"""

import argparse
import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator

from autograder.course.assignment import Course
from autograder.grading.grade import grade


@contextlib.contextmanager
def busy(count: int) -> Iterator[None]:
    # Each has a scheduling group of its own, as other people's programs would.
    command = [sys.executable, "-c", "import os\np = os.getppid()\nwhile os.getppid() == p: pass"]
    processes = [subprocess.Popen(command, start_new_session=True) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=Course().names(), metavar="ASSIGNMENT")
    parser.add_argument("--busy", type=int, default=10, help="how many busy processes")
    options = parser.parse_args()
    blamed = []
    with busy(options.busy):
        for assignment in map(Course().assignment, options.names):
            start = time.monotonic()
            sheet = grade(assignment, assignment.reference)
            verdict = sheet.interrupted or f"{sheet.score:g}/{sheet.max_score:g}"
            print(f"{assignment.name:<18} {time.monotonic() - start:6.1f} s  {verdict}", flush=True)
            failed = [result for result in sheet.results if not result.passed]
            blamed += [result for result in failed if result.mistake or not sheet.interrupted]
    if blamed:
        sys.exit(f"A reference was blamed: {blamed[0].title}\n{blamed[0].message}")


if __name__ == "__main__":
    main()
