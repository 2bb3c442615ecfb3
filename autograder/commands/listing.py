"""`racko-kit list`: show the assignments, their points and files."""

import sys
from argparse import Namespace
from typing import NamedTuple

from autograder.commands.arguments import Parser
from autograder.course.assignment import Assignment, Course
from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.results.sheet import total
from autograder.results.views.terminal import say
from autograder.results.views.words import points


class Row(NamedTuple):
    """One line of the table."""

    name: str
    points: str
    hidden: str
    files: str
    title: str


def add_arguments(parser: Parser) -> None:
    """Add nothing: the command takes no arguments."""


def run(options: Namespace) -> int:
    """Print the table. A broken assignment is named below it, and makes the exit status 2."""
    course: Course = options.course
    rows = [Row("Assignment", "Points", "Hidden", "Hand in", "Title")]
    problems = []
    for name in course.names():
        try:
            rows.append(_row(course.assignment(name)))
        except KitError as error:
            problems.append(f"{name} is broken. {error}")
    name_width = max(18, *(len(row.name) for row in rows))
    files_width = max(16, *(len(row.files) for row in rows))
    for row in rows:
        numbers = f"{row.points:>6} {row.hidden:>6}"
        say(f"{row.name:<{name_width}} {numbers}  {row.files:<{files_width}} {row.title}")
    if course != Course():
        say(f"\nFrom the course in {course.root}")
    for problem in problems:
        say(f"racko-kit: {problem}", sys.stderr)
    return 2 if problems else 0


def _row(assignment: Assignment) -> Row:
    tests = list_tests(assignment)
    return Row(
        name=assignment.name,
        points=points(total([test.max_score for test in tests])),
        hidden=points(total([test.max_score for test in tests if not test.visible])),
        files=" ".join(assignment.settings.files),
        title=assignment.settings.title,
    )
