"""The `racko-kit` command line. Each command's module is imported only when it is used."""

import argparse
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from autograder.course.assignment import Course
from autograder.errors import KitError
from autograder.show.terminal import say


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise KitError(f"{message}. See `{self.prog} --help`.")


def at_least(low: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < low:
            raise argparse.ArgumentTypeError(f"give a whole number of {low} or more, not {text!r}")
        return int(text)

    return whole_number


def make_parser() -> Parser:
    parser = Parser(prog="racko-kit", description="Grade a first programming course.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, purpose: str, *positional: str) -> Parser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.set_defaults(module=module)
        for argument in positional:
            kind = str if argument == "assignment" else Path
            sub.add_argument(argument, type=kind, metavar=argument.upper())
        return sub

    command("list", "listing", "show the assignments, their points and files")

    sub = command("grade", "grade", "grade a file, folder or zip", "assignment", "path")
    sub.add_argument("--json", type=Path, metavar="FILE", help="also write Gradescope's results")
    sub.add_argument("--all", action="store_true", help="show every test in full, ungrouped")

    sub = command("replay", "replay", "replay transcripts on a program", "assignment", "path")
    sub.add_argument("cases", nargs="*", default=[], metavar="CASE", help="default: all, in brief")

    sub = command("record", "record", "rewrite the template and goldens", "assignment")
    sub.add_argument("--check", action="store_true", help="only say whether they are current")
    sub.add_argument("--add", metavar="NAME", help="add a case by playing the reference")
    sub.add_argument("--args", default="", help="the new case's arguments: --args='--seed 3'")
    sub.add_argument("--title", help="what the new case shows")
    sub.add_argument("--hidden", action="store_true", help="keep the new case from students")

    sub = command("audit", "audit", "check that planted bugs lose points", "assignment")
    sub.add_argument("--bugs", type=at_least(0), metavar="N", help="try at most this many")
    sub.add_argument("--jobs", type=at_least(1), metavar="N", help="default: all cores")

    sub = command("build", "build", "write the Gradescope and handout zips", "assignment")
    sub.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="default: here")

    def on_a_class(name: str, module: str, purpose: str) -> Parser:
        sub = command(name, module, purpose, "assignment", "export")
        sub.epilog = "EXPORT is a Gradescope or Canvas download, or a folder of students' work."
        sub.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results")
        sub.add_argument("--jobs", type=at_least(1), metavar="N", help="default: all cores")
        return sub

    on_a_class("class", "whole_class", "grade a whole class")

    sub = on_a_class("tournament", "tournament", "play every entry against every other")
    sub.add_argument("--deals", type=at_least(1), default=20, metavar="N", help="default: 20")
    sub.add_argument("--seed", type=at_least(0), default=0, metavar="N", help="for other deals")
    sub.add_argument("--pseudonyms", action="store_true", help="keep real names to key.csv")

    command("init", "init", "make an editable copy of the course material", "dir")
    return parser


def main(arguments: list[str] | None = None) -> int:
    def run() -> int:
        options = make_parser().parse_args(arguments)
        options.course = Course.around(Path.cwd())
        options.program = os.environ.get("RACKO_KIT_COMMAND", "racko-kit")  # for "To replay it"
        if "assignment" in options:
            options.assignment = options.course.assignment(options.assignment)
        status: int = importlib.import_module(f"autograder.commands.{options.module}").run(options)
        return status

    # Start-up makes many objects and no garbage, and the exit needn't tidy them: a tenth faster.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    return plainly("racko-kit", run)


def plainly(program: str, run: Callable[[], int]) -> int:
    """Run a command so that any fault ends in one line and exit status 2."""
    try:
        return run()
    except KeyboardInterrupt:
        say(f"{program}: interrupted.", sys.stderr)
        return 130
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KitError as error:
        say(f"{program}: {error}", sys.stderr)
    except Exception as error:
        if os.environ.get("RACKO_KIT_DEBUG"):
            raise
        fault = f"{type(error).__name__}: {error}"
        say(f"{program}: {fault}. Set RACKO_KIT_DEBUG=1 for the details.", sys.stderr)
    return 2
