"""Arguments that several commands take."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from autograder.errors import KitError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise KitError(f"{message}. See `{self.prog} --help`.")

    def add_assignment(self, *paths: str) -> None:
        """The command is given the Assignment itself. `paths` are further arguments."""
        self.add_argument("assignment", metavar="ASSIGNMENT")
        for name in paths:
            self.add_argument(name, type=Path, metavar=name.upper())

    def add_jobs(self) -> None:
        self.add_argument("--jobs", type=at_least(1), metavar="N", help="default: all cores")

    def add_class(self) -> None:
        self.add_assignment("export")
        self.epilog = "EXPORT is a learning system's download, or a folder of students' work."
        self.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results")
        self.add_argument(
            "--layout",
            choices=["gradescope", "canvas", "moodle", "blackboard", "brightspace", "plain"],
            help="where EXPORT is from, if its names leave a doubt",
        )
        self.add_jobs()


def at_least(low: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < low:
            raise argparse.ArgumentTypeError(f"give a whole number of {low} or more, not {text!r}")
        return int(text)

    return whole_number
