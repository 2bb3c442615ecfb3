"""`racko-kit list`: show the assignments, their points and files."""

import sys
from argparse import Namespace

from autograder.commands.arguments import Parser
from autograder.course.assignment import Assignment, Course
from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.results.sheet import total
from autograder.results.views.terminal import say
from autograder.results.views.words import points

HEADINGS = ("Assignment", "Points", "Hidden", "Hand in", "Title")


def add_arguments(parser: Parser) -> None:
    """Add nothing: the command takes no arguments."""


def run(options: Namespace) -> int:
    """Print the table. A broken assignment is named below it, and makes the exit status 2."""
    course: Course = options.course
    rows = [HEADINGS]
    problems = []
    for name in course.names():
        try:
            rows.append(_row(course.assignment(name)))
        except KitError as error:
            problems.append(f"{name} is broken. {error}")
    name_width = max(18, *(len(name) for name, *_ in rows))
    files_width = max(16, *(len(files) for *_, files, _ in rows))
    for name, most, hidden, files, title in rows:
        say(f"{name:<{name_width}} {most:>6} {hidden:>6}  {files:<{files_width}} {title}")
    if course != Course():
        say(f"\nFrom the course in {course.root}")
    for problem in problems:
        say(f"racko-kit: {problem}", sys.stderr)
    return 2 if problems else 0


def _row(assignment: Assignment) -> tuple[str, str, str, str, str]:
    """Return an assignment's cells, in the order of HEADINGS."""
    tests = list_tests(assignment)
    most = points(total([test.max_score for test in tests]))
    hidden = points(total([test.max_score for test in tests if not test.visible]))
    settings = assignment.settings
    return assignment.name, most, hidden, " ".join(settings.files), settings.title
