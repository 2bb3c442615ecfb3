"""Compare the CPU time of grading each reference with the guard and without, with no kernel layer.

Usage: python benchmarks/guard.py [--rounds 3] [ASSIGNMENT...]
The two gradings share one core at the same time, so that other load slows both alike.
Set RACKO_KIT_PORTABLE=1 as well, to run cases as Windows and macOS do.
"""

import argparse
import os
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor

from measure import measured

from autograder.course.assignment import Assignment, Course

NO_LAYER = "namespaces,landlock,seccomp"
# As an ordinary user does, since a user id of its own would leave the guard less to do.
AS_ANY_USER = (
    "from autograder.sandbox import scratch; scratch.is_root = lambda: False; "
    "from autograder.__main__ import main; raise SystemExit(main())"
)


def cpu_to_grade(assignment: Assignment, without: str) -> float:
    """Return the CPU seconds of one grading, which must give full marks."""
    grade = ["grade", assignment.name, assignment.reference]
    return measured(
        ["env", f"RACKO_KIT_WITHOUT={without}", sys.executable, "-c", AS_ANY_USER, *grade]
    ).cpu


def side_by_side(assignment: Assignment) -> tuple[float, float]:
    """Return the CPU seconds of a grading without the guard, and of one with it."""
    with ThreadPoolExecutor(2) as pool:
        unguarded = pool.submit(cpu_to_grade, assignment, f"{NO_LAYER},guard")
        guarded = pool.submit(cpu_to_grade, assignment, NO_LAYER)
        return unguarded.result(), guarded.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("names", nargs="*", metavar="ASSIGNMENT", default=Course().names())
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as on a user's machine
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"{'':<17} {'unguarded':>9} {'guarded':>9} {'ratio':>6}")
    for name in options.names:
        assignment = Course().assignment(name)
        pairs = [side_by_side(assignment) for _ in range(options.rounds)]
        unguarded, guarded = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"{name:<17} {unguarded:7.2f} s {guarded:7.2f} s {guarded / unguarded:6.2f}", flush=True
        )


if __name__ == "__main__":
    main()
