"""Before a whole class's code is run, tell staff what it can reach here, and ask if need be."""

import sys

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.sandbox.worker import Worker
from autograder.submission.submission import submission_of

WITH_GUARD = """\
This computer can't keep student code away from your files: it would run as you.
The kit's guard stops careless code from reading, changing or deleting files outside its own
folder, from using the network, and from starting or stopping other programs.
It doesn't stop code that was written to get round it. For that, use Linux or a virtual machine."""
WITHOUT_GUARD = """\
This computer can't keep student code away from your files: it would run as you.
RACKO_KIT_WITHOUT has turned the kit's guard off, so even careless code could delete them."""


def check_exposure(assignment: Assignment, consented: bool) -> list[str]:
    """Return warnings about the ways out of the sandbox that this machine leaves open.

    Raises KitError if student code could reach the user's files, unless the user agrees, with
    the flag (`consented`) or at the terminal. No student code is run to find out.
    """
    worker = Worker(assignment, submission_of(assignment, ""))
    try:
        worker.new_case()
        protection = worker.protection
    finally:
        worker.close()
    if not protection.keeps_from_files and not consented:
        _ask_for_consent(WITH_GUARD if protection.guarded else WITHOUT_GUARD)
    return protection.warnings()


def _ask_for_consent(explanation: str) -> None:
    print(explanation, file=sys.stderr)
    if sys.stdin and sys.stdin.isatty():
        print("Run the students' code anyway? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return
    raise KitError("Nothing was run. To go on with these limits, add --allow-unconfined.")
