"""Tell staff, before a long run, what student code can reach on this machine."""

from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.find.submission import submission_of
from autograder.run.worker import Worker


def exposure_warnings(assignment: Assignment, export: Path) -> list[str]:
    """Starts a case to find out. The download is as open or as closed as any other file."""
    worker = Worker(assignment, submission_of(assignment, ""))
    try:
        worker.new_case()
        return worker.warnings
    finally:
        worker.close()
