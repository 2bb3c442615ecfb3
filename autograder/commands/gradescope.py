"""What runs on Gradescope: the self-check at the end of setup.sh, and each submission."""

import json
import sys
from pathlib import Path

from autograder.cli import plainly
from autograder.course.assignment import Assignment, Course
from autograder.judge.grade import check_reference, grade
from autograder.show.files import write_whole
from autograder.show.gradescope import results_json
from autograder.show.terminal import say


def main(argument: str) -> int:
    course = Course()
    assignment = course.assignment(
        json.loads((course.root / "kit.json").read_bytes())["assignment"]
    )
    if argument == "--self-check":
        return plainly("setup.sh", lambda: self_check(assignment))
    return grade_submission(assignment, Path(argument))


def self_check(assignment: Assignment) -> int:
    for warning in check_reference(assignment).warnings:
        say(f"Warning: {warning}", sys.stderr)
    say(f"The reference gets full marks on {assignment.name}.")
    return 0


def grade_submission(assignment: Assignment, root: Path) -> int:
    (root / "submission").mkdir(exist_ok=True)
    record = grade(assignment, root / "submission")
    write_whole(root / "results" / "results.json", results_json(record))
    return 0
