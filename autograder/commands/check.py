"""The handout's `python check.py`."""

import difflib
import json
import sys
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.commands.errors import plainly
from autograder.commands.replay import can_replay, no_such_case, replay
from autograder.course.assignment import Course
from autograder.errors import KitError
from autograder.harness.grade import grade
from autograder.harness.scope import Scope
from autograder.show import terminal
from autograder.show.gradescope import REPLAY
from autograder.show.words import points


def main(folder: Path) -> int:
    return plainly("check.py", lambda: check(folder))


def check(folder: Path) -> int:
    parser = Parser(prog=REPLAY, description="Run the visible tests on your file.")
    meaning = "a case to replay, or a function's name or a test's number to run just those tests"
    parser.add_argument("cases", nargs="*", default=[], metavar="CASE", help=meaning)
    parser.add_argument("--all", action="store_true", help="show every test in full")
    options = parser.parse_args()
    course = Course()
    about = json.loads((course.root / "kit.json").read_bytes())
    assignment = course.assignment(about["assignment"])
    file = folder / assignment.settings.file
    path = file if file.is_file() else folder
    replays = [case for case in options.cases if can_replay(assignment, Path(case).stem)]
    status = replay(assignment, path, replays) if replays else 0
    # Students often add their file's name, as they would for any other program.
    words = [case for case in options.cases if case not in replays and not case.endswith(".py")]
    if replays and not words:
        return status
    if sys.stderr.isatty():  # on a laptop this can take a while
        terminal.say(f"Checking {path.name} ...\n", sys.stderr)
    sheet = grade(assignment, path, Scope(practice=True, only=tuple(words)))
    if not sheet.results:
        close = difflib.get_close_matches(words[0], assignment.parameters, n=1)
        cure = f"Did you mean {close[0]}?" if close and close != words[:1] else ""
        raise KitError(f"No test matches that. {cure or no_such_case(assignment, words[0])}")
    style = terminal.Style.of(sys.stdout)
    terminal.say(terminal.feedback(sheet, REPLAY, style, options.all) + "\n")
    terminal.say(terminal.closing(sheet, style, "These tests" if words else "Visible tests"))
    if about["other_points"] and sheet.passed and not words:
        more = f"Another {points(about['other_points'])} points are in tests"
        terminal.say(f"{more} that only Gradescope runs. README.md says what they check.")
    if sheet.interrupted:
        raise KitError(f"{sheet.interrupted} Close other programs, and run this again.")
    if sheet.faults:
        raise KitError(f"Please show this to the course staff: {sheet.faults[0]}")
    return max(status, 0 if sheet.passed else 1)
