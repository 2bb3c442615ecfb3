"""Tell staff, before a long run, what student code can reach on this machine."""

from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.sandbox.worker import Worker
from autograder.submission.submission import submission_of


def exposure_warnings(assignment: Assignment, export: Path) -> list[str]:
    """Found by starting a worker and a case. `export` is unused, but earlier callers pass it."""
    worker = Worker(assignment, submission_of(assignment, ""))
    try:
        worker.new_case()
        return worker.warnings
    finally:
        worker.close()
