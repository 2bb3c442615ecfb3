"""The handout's `python check.py`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.commands.errors import plainly
from autograder.commands.names import Names
from autograder.commands.replay import NAME, TRACE, replay
from autograder.course.assignment import Assignment, Course
from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.results.views import terminal
from autograder.results.views.gradescope import REPLAY
from autograder.results.views.words import alerts_of, points
from autograder.student.attempt import Attempt


def main(folder: Path) -> int:
    return plainly("check.py", lambda: check(folder))


def check(folder: Path) -> int:
    parser = Parser(prog=REPLAY, description="Run the visible tests on your file.")
    parser.add_argument("cases", nargs="*", default=[], metavar="CASE", help=NAME)
    parser.add_argument("--all", action="store_true", help="show every test in full")
    parser.add_argument("--trace", action="store_true", help=TRACE)
    meaning = "run it here with its input typed for you, so that print and breakpoint() work"
    parser.add_argument("--debug", action="store_true", help=meaning)
    options = parser.parse_intermixed_args()
    course = Course()
    about = json.loads((course.root / "kit.json").read_bytes())
    assignment = course.assignment(about["assignment"])
    path = _work_in(folder, assignment)
    names = Names(assignment, options.cases)
    if options.trace or options.debug:
        return _watch(assignment, path, names, options, folder)
    status = replay(assignment, path, names.cases) if names.cases else 0
    words = names.words
    if names.cases and not words:
        return status
    if sys.stderr.isatty():  # on a laptop this can take a while
        terminal.say(f"Checking {path.name} ...\n", sys.stderr)
    sheet = grade(assignment, path, Scope(practice=True, only=tuple(words), alerts=True))
    if not sheet.results:
        raise names.unknown()
    style = terminal.Style.of(sys.stdout)
    terminal.say(terminal.feedback(sheet, REPLAY, style, options.all) + "\n")
    terminal.say(terminal.closing(sheet, style, "These tests" if words else "Visible tests"))
    if about["other_points"] and sheet.passed and not words:
        more = f"Another {points(about['other_points'])} points are in tests"
        terminal.say(f"{more} that only Gradescope runs.")
    for alert in alerts_of(sheet):  # again, since the last lines are the ones that get read
        terminal.say("\n" + style.paint(terminal.wrapped(alert), terminal.RED))
    if sheet.interrupted:
        raise KitError(f"{sheet.interrupted} Close other programs, and run this again.")
    if sheet.faults:
        raise KitError(f"Please show this to the course staff: {sheet.faults[0]}")
    return max(status, 0 if sheet.passed else 1)


def _work_in(folder: Path, assignment: Assignment) -> Path:
    """The student's file, or else the folder to look in: the work may be in a notebook."""
    file = folder / assignment.settings.file
    if not file.is_file() or assignment.settings.file in assignment.settings.provided:
        return folder
    elsewhere = any(folder.glob("*.ipynb")) and read_text(file) == read_text(assignment.template)
    return folder if elsewhere else file


def _watch(
    assignment: Assignment, path: Path, names: Names, options: Namespace, folder: Path
) -> int:
    from autograder.commands.debug import allowing_prints, debug
    from autograder.commands.watch import to_page, watch

    def show(attempt: Attempt, failure: Failure | None) -> None:
        if options.trace:
            to_page(folder / "trace.html")(attempt, failure)
        if options.debug:
            debug(attempt, failure, folder)

    if options.debug and "idlelib" in sys.modules:
        raise KitError("--debug can't use IDLE's window. Run it in a terminal, or use --trace.")
    assignment = allowing_prints(assignment) if options.debug else assignment
    return watch(assignment, path, names, show, practice=True)
