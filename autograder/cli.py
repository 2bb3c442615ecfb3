"""The `racko-kit` command line.

To add a command, write its module in commands/, and add a line to COMMANDS.
"""

import atexit
import gc
import importlib
import os
import sys
from collections.abc import Container
from pathlib import Path
from types import ModuleType

from autograder import __version__
from autograder.commands.arguments import Parser
from autograder.commands.errors import plainly
from autograder.course.assignment import Assignment, Course
from autograder.results.views.terminal import say

# Each command's module in commands/, and its purpose.
COMMANDS = {
    "list": ("listing", "show the assignments, their points and files"),
    "grade": ("grade", "grade a file, folder or zip"),
    "replay": ("replay", "replay transcripts on a program"),
    "explain": ("explain", "find the faulty line, and the smallest change that mends it"),
    "record": ("record", "rewrite the template and goldens"),
    "audit": ("audit", "check that planted bugs lose points"),
    "build": ("build", "write the Gradescope and handout zips"),
    "class": ("whole_class", "grade a whole class"),
    "tournament": ("tournament", "play every entry against every other"),
    "init": ("init", "make an editable copy of the course material"),
    "cases": ("cases", "ask which inputs are fair, and write test cases from the reference"),
    "new": ("new", "make an assignment from a solution, with your tests or some examples"),
}


def main(arguments: list[str] | None = None) -> int:
    """Run a command line, by default this process's, and return its exit status."""
    # Start-up makes many objects and no garbage, and the exit needn't tidy them: a tenth faster.
    gc.set_threshold(250_000)
    atexit.register(gc.freeze)
    words = sys.argv[1:] if arguments is None else arguments
    return plainly("racko-kit", lambda: _run(words))


def make_parser(wanted: Container[str] = COMMANDS) -> Parser:
    """Return the parser. For speed, only the `wanted` commands are imported and get arguments."""
    parser = Parser(prog="racko-kit", description="Grade a first programming course.")
    parser.add_argument("--version", action="version", version=f"racko-kit {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (_, purpose) in COMMANDS.items():
        command_parser = commands.add_parser(name, help=purpose, description=purpose)
        if name in wanted:
            _module_of(name).add_arguments(command_parser)
    return parser


def _run(words: list[str]) -> int:
    options = make_parser(words[:1]).parse_args(words)
    options.course = Course.around(Path.cwd())
    options.program = os.environ.get("RACKO_KIT_COMMAND", "racko-kit")  # for "To replay it"
    if "assignment" in options:
        options.assignment = options.course.assignment(options.assignment)
        if options.command != "record":
            _warn_of_unlisted_tests(options.assignment)
    status: int = _module_of(options.command).run(options)
    return status


def _warn_of_unlisted_tests(assignment: Assignment) -> None:
    """Warn of each test file that goes ungraded because the settings don't list it."""
    if not assignment.settings.tests:
        return
    # Imported here, so that the other assignments' commands start sooner.
    from autograder.authoring.mentions import unlisted_tests

    cure = f"To add it, run `racko-kit record {assignment.name}`."
    for name in unlisted_tests(assignment):
        say(f"Warning: {name} isn't graded. {cure}", sys.stderr)


def _module_of(command: str) -> ModuleType:
    module, _ = COMMANDS[command]
    return importlib.import_module(f"autograder.commands.{module}")
