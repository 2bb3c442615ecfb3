"""What runs on Gradescope: the self-check at the end of setup.sh, and each submission."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.commands.errors import plainly
from autograder.course.assignment import Assignment, Course
from autograder.grading.grade import check_reference, grade, list_tests
from autograder.results.explanation import paragraphs
from autograder.results.policy import late_penalty, submission_count
from autograder.results.views.gradescope import (
    results_json,
    staff_notes,
    unfinished_json,
    ungraded_json,
)
from autograder.results.views.terminal import for_staff, say, say_warnings
from autograder.submission.metadata import read_metadata
from autograder.writing import write_whole

METADATA = "submission_metadata.json"
NO_SCORE = 2  # the exit status
OTHER_PYTHON = (
    "this image has Python {actual}, but check.py tells students that it has {stated}. "
    'Set gradescope_python = "{actual}" in settings.toml, and build again.'
)


def main(argument: str) -> int:
    """Run the self-check, or grade the submission under the folder that `argument` names."""
    course = Course()
    about = json.loads((course.root / "kit.json").read_bytes())
    assignment = course.assignment(about["assignment"])
    stated = assignment.settings.gradescope_python
    actual: Any = f"3.{sys.version_info.minor}"
    # This is Gradescope's Python, whatever the setting says, so students get no warnings of it.
    settings = replace(assignment.settings, gradescope_python=actual)
    assignment = replace(assignment, settings=settings)
    if argument != "--self-check":
        return grade_submission(assignment, Path(argument))
    if actual != stated:
        say_warnings([OTHER_PYTHON.format(actual=actual, stated=stated)])
    return plainly("setup.sh", lambda: self_check(assignment))


def self_check(assignment: Assignment) -> int:
    """Grade the reference, so that a broken image fails to build."""
    say_warnings(check_reference(assignment).warnings)
    say(f"The reference gets full marks on {assignment.name}.")
    return 0


def grade_submission(assignment: Assignment, root: Path) -> int:
    """Write results.json, print the notes for staff, and return the exit status."""
    settings, metadata = assignment.settings, read_metadata(root / METADATA)
    results = root / "results" / "results.json"
    write_whole(results, unfinished_json(metadata.uncounted))

    earlier_score, count = submission_count(settings.submission_limit, metadata)
    if earlier_score is not None:
        # The total is shown just when it would be after a grading: once every test is.
        last = max(list_tests(assignment), key=lambda test: test.secrecy)
        write_whole(
            results, ungraded_json(earlier_score, count, last.visibility, metadata.uncounted)
        )
        return 0

    (root / "submission").mkdir(exist_ok=True)
    sheet = grade(assignment, root / "submission")
    if settings.late.percent_per_day and not (metadata.created and metadata.due):
        sheet.warnings.append("No late penalty was applied: the metadata lacks a time.")
    if settings.submission_limit and not metadata.created:
        sheet.warnings.append("No submission limit was applied: the metadata lacks a time.")
    penalty, lateness = late_penalty(settings.late, metadata)
    notice = paragraphs(lateness, count)
    write_whole(results, results_json(sheet, penalty, notice, metadata.uncounted))
    if notes := staff_notes(sheet):
        say(for_staff(notes))
    return NO_SCORE if sheet.interrupted or sheet.held else 0
