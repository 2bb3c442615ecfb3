"""`racko-kit list`"""

from argparse import Namespace

from autograder.course.assignment import Course
from autograder.judge.grade import list_tests
from autograder.record.record import total
from autograder.show.terminal import say
from autograder.show.words import points

ROW = "{:<18} {:>6} {:>6}  {:<16} {}"


def run(options: Namespace) -> int:
    say(ROW.format("Assignment", "Points", "Hidden", "Hand in", "Title"))
    for name in options.course.names():
        assignment = options.course.assignment(name)
        tests, settings = list_tests(assignment), assignment.settings
        most = total([test.max_score for test in tests])
        hidden = total([test.max_score for test in tests if not test.visible])
        say(ROW.format(name, points(most), points(hidden), settings.file, settings.title))
    if options.course != Course():
        say(f"\nFrom the course in {options.course.root}")
    return 0
