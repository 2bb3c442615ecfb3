"""What runs on Gradescope: the self-check at the end of setup.sh, and each submission."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.commands.errors import plainly
from autograder.course.assignment import Assignment, Course
from autograder.grading.grade import check_reference, grade
from autograder.results.policy import late_penalty, submission_count
from autograder.results.views.gradescope import results_json, unfinished_json, ungraded_json
from autograder.results.views.terminal import say
from autograder.submission.metadata import read_metadata
from autograder.writing import write_whole

METADATA = "submission_metadata.json"
OTHER_PYTHON = (
    "Warning: this image has Python {actual}, but check.py tells students that it has {stated}. "
    'Set gradescope_python = "{actual}" in settings.toml, and build again.'
)


def main(argument: str) -> int:
    course = Course()
    assignment = course.assignment(
        json.loads((course.root / "kit.json").read_bytes())["assignment"]
    )
    stated = assignment.settings.gradescope_python
    actual: Any = f"3.{sys.version_info.minor}"
    # This is Gradescope's Python, whatever the setting says, so students get no warnings of it.
    settings = replace(assignment.settings, gradescope_python=actual)
    assignment = replace(assignment, settings=settings)
    if argument == "--self-check":
        if actual != stated:
            say(OTHER_PYTHON.format(actual=actual, stated=stated), sys.stderr)
        return plainly("setup.sh", lambda: self_check(assignment))
    return grade_submission(assignment, Path(argument))


def self_check(assignment: Assignment) -> int:
    for warning in check_reference(assignment).warnings:
        say(f"Warning: {warning}", sys.stderr)
    say(f"The reference gets full marks on {assignment.name}.")
    return 0


def grade_submission(assignment: Assignment, root: Path) -> int:
    path, metadata = root / "results" / "results.json", read_metadata(root / METADATA)
    write_whole(path, unfinished_json(metadata.uncounted))
    write_whole(path, results_for(assignment, root))
    return 0


def results_for(assignment: Assignment, root: Path) -> str:
    settings, metadata = assignment.settings, read_metadata(root / METADATA)
    standing_score, count = submission_count(settings.submission_limit, metadata)
    if standing_score is not None:
        return ungraded_json(standing_score, count, settings.show_hidden, metadata.uncounted)
    (root / "submission").mkdir(exist_ok=True)
    sheet = grade(assignment, root / "submission")
    if settings.late.percent_per_day and not (metadata.created and metadata.due):
        sheet.warnings.append("No late penalty was applied: the metadata lacks a time.")
    if settings.submission_limit and not metadata.created:
        sheet.warnings.append("No submission limit was applied: the metadata lacks a time.")
    penalty, lateness = late_penalty(settings.late, metadata)
    notice = "\n".join(filter(None, [lateness, count]))
    return results_json(sheet, penalty, notice, metadata.uncounted)
