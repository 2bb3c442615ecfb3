"""The handout's `python check.py`: run the visible tests on the student's own computer."""

import json
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.commands.errors import plainly
from autograder.commands.names import Names
from autograder.commands.replay import NAME, TRACE, replay
from autograder.course.assignment import Assignment, Course
from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.results.sheet import ScoreSheet
from autograder.results.views import terminal
from autograder.results.views.words import CHECK, alerts_of, points


def main(folder: Path) -> int:
    """Check the work in a handout's folder, and return the exit status."""
    return plainly("check.py", lambda: _run(folder))


def _run(folder: Path) -> int:
    options = _parser().parse_intermixed_args()
    course = Course()
    about = json.loads((course.root / "kit.json").read_bytes())
    assignment = course.assignment(about["assignment"])
    path = _find_work(folder, assignment)
    names = Names(assignment, options.cases)
    if options.trace or options.debug:
        return _watch(assignment, path, names, options, folder)
    status = 0
    if names.cases:
        status = replay(assignment, path, names.cases, practice=True)
        if not names.words:
            return status
    if sys.stderr.isatty():  # on a laptop this can take a while
        terminal.say(f"Checking {path.name} ...\n", sys.stderr)
    sheet = grade(assignment, path, Scope(practice=True, only=tuple(names.words), alerts=True))
    if not sheet.results:
        raise names.unknown()
    _show(sheet, options.all, bool(names.words), about["other_points"])
    if sheet.interrupted:
        raise KitError(f"{sheet.interrupted} Close other programs, and run this again.")
    if sheet.faults:
        raise KitError(f"Please show this to the course staff: {sheet.faults[0]}")
    return status if sheet.passed else 1


def _parser() -> Parser:
    parser = Parser(prog=CHECK, description="Run the visible tests on your file.")
    parser.add_argument("cases", nargs="*", default=[], metavar="CASE", help=NAME)
    parser.add_argument("--all", action="store_true", help="show every test in full")
    parser.add_argument("--trace", action="store_true", help=TRACE)
    parser.add_argument(
        "--debug",
        action="store_true",
        help="run it here with its input typed for you, so that print and breakpoint() work",
    )
    return parser


def _find_work(folder: Path, assignment: Assignment) -> Path:
    """Return the student's file, or the folder to look in if the work may be elsewhere."""
    file = folder / assignment.settings.file
    if not file.is_file() or assignment.settings.file in assignment.settings.provided:
        return folder
    if any(folder.glob("*.ipynb")) and read_text(file) == read_text(assignment.template):
        return folder
    return file


def _show(sheet: ScoreSheet, in_full: bool, only_some: bool, other_points: float) -> None:
    """Print the feedback and the score. `other_points` are in tests that the handout lacks."""
    style = terminal.Style.of(sys.stdout)
    terminal.say(terminal.feedback(sheet, CHECK, style, in_full) + "\n")
    terminal.say(terminal.closing(sheet, style, "These tests" if only_some else "Visible tests"))
    if other_points and sheet.passed and not only_some:
        more = f"Another {points(other_points)} points"
        terminal.say(f"{more} are in tests that only Gradescope runs.")
    for alert in alerts_of(sheet):  # again, since the last lines are the ones that get read
        terminal.say("\n" + style.paint(terminal.wrapped(alert), terminal.RED))


def _watch(
    assignment: Assignment, path: Path, names: Names, options: Namespace, folder: Path
) -> int:
    """Step through one call or game, for --trace or --debug."""
    # Imported here, so that a plain check starts sooner.
    from autograder.commands.debug import allowing_prints, debug
    from autograder.commands.watch import watch

    page = folder / "trace.html" if options.trace else None
    if not options.debug:
        return watch(assignment, path, names, practice=True, page=page)
    if "idlelib" in sys.modules:
        raise KitError("--debug can't use IDLE's window. Run it in a terminal, or use --trace.")
    run = partial(debug, folder=folder)
    return watch(allowing_prints(assignment), path, names, practice=True, page=page, debug=run)
