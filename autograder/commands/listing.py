"""`racko-kit list`"""

import sys
from argparse import Namespace

from autograder.commands.arguments import Parser
from autograder.course.assignment import Course
from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.results.sheet import total
from autograder.results.views.terminal import say
from autograder.results.views.words import points

ROW = "{:<{name}} {:>6} {:>6}  {:<{files}} {}"


def add_arguments(parser: Parser) -> None:
    """It takes none."""


def run(options: Namespace) -> int:
    rows, broken = [("Assignment", "Points", "Hidden", "Hand in", "Title")], []
    for name in options.course.names():
        try:
            assignment = options.course.assignment(name)
            tests, settings = list_tests(assignment), assignment.settings
        except KitError as error:
            broken.append(f"{name} is broken. {error}")
            continue
        most = total([test.max_score for test in tests])
        hidden = total([test.max_score for test in tests if not test.visible])
        rows.append((name, points(most), points(hidden), " ".join(settings.files), settings.title))
    widths = {"name": max(18, *(len(row[0]) for row in rows))}
    widths["files"] = max(16, *(len(row[3]) for row in rows))
    for row in rows:
        say(ROW.format(*row, **widths))
    if options.course != Course():
        say(f"\nFrom the course in {options.course.root}")
    for line in broken:
        say(f"racko-kit: {line}", sys.stderr)
    return 2 if broken else 0
