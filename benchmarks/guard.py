"""Compare the CPU time of grading each reference with the guard and without, with no kernel layer.

Usage: python benchmarks/guard.py [--rounds 3] [ASSIGNMENT...]
Set RACKO_KIT_PORTABLE=1 as well, to run cases as Windows and macOS do.
"""

import argparse
import os
import sys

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
    os.environ["RACKO_KIT_WITHOUT"] = without
    grade = ["grade", assignment.name, assignment.reference]
    return measured([sys.executable, "-c", AS_ANY_USER, *grade]).cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("names", nargs="*", metavar="ASSIGNMENT", default=Course().names())
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as on a user's machine
    print(f"{'':<17} {'unguarded':>9} {'guarded':>9} {'ratio':>6}")
    for name in options.names:
        assignment = Course().assignment(name)
        unguarded = []
        guarded = []
        for _ in range(options.rounds):
            unguarded.append(cpu_to_grade(assignment, f"{NO_LAYER},guard"))
            guarded.append(cpu_to_grade(assignment, NO_LAYER))
        ratio = min(guarded) / min(unguarded)  # other load only ever adds to a time
        print(f"{name:<17} {min(unguarded):7.2f} s {min(guarded):7.2f} s {ratio:6.2f}", flush=True)


if __name__ == "__main__":
    main()
