"""The `racko-kit` command line. Each command's module is imported only when it is used."""

import atexit
import gc
import importlib
import os
import sys
from collections.abc import Container
from pathlib import Path

from autograder import __version__
from autograder.commands.arguments import Parser
from autograder.commands.errors import plainly
from autograder.course.assignment import Course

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
    "new": ("new", "make an assignment from a solution and tests that you have"),
}


def make_parser(wanted: Container[str] = COMMANDS) -> Parser:
    """Only the `wanted` commands are imported, and asked for their arguments."""
    parser = Parser(prog="racko-kit", description="Grade a first programming course.")
    parser.add_argument("--version", action="version", version=f"racko-kit {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (module, purpose) in COMMANDS.items():
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(module=module)
        if name in wanted:
            importlib.import_module(f"autograder.commands.{module}").add_arguments(sub)
    return parser


def main(arguments: list[str] | None = None) -> int:
    def run() -> int:
        words = sys.argv[1:] if arguments is None else arguments
        options = make_parser(words[:1]).parse_args(words)
        options.course = Course.around(Path.cwd())
        options.program = os.environ.get("RACKO_KIT_COMMAND", "racko-kit")  # for "To replay it"
        if "assignment" in options:
            options.assignment = options.course.assignment(options.assignment)
        status: int = importlib.import_module(f"autograder.commands.{options.module}").run(options)
        return status

    # Start-up makes many objects and no garbage, and the exit needn't tidy them: a tenth faster.
    gc.set_threshold(250_000)
    atexit.register(gc.freeze)
    return plainly("racko-kit", run)
