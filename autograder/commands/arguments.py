"""Arguments that several commands take."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from autograder.errors import KitError


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line, like any other KitError."""

    def error(self, message: str) -> NoReturn:
        raise KitError(f"{message}. See `{self.prog} --help`.")

    def add_assignment(self, *paths: str) -> None:
        """Add ASSIGNMENT, then an argument for each of `paths`.

        The command finds the Assignment itself in `options.assignment`.
        """
        self.add_argument("assignment", metavar="ASSIGNMENT")
        for name in paths:
            self.add_argument(name, type=Path, metavar=name.upper())

    def add_jobs(self) -> None:
        """Add --jobs."""
        self.add_argument("--jobs", type=at_least(1), metavar="N", help="default: all cores")

    def add_class(self) -> None:
        """Add the arguments of a command that reads a whole class's download."""
        # Imported here because this file travels in the zips, and classroom/ doesn't.
        from autograder.classroom.downloads.layouts import layout_names

        self.add_assignment("export")
        self.epilog = "EXPORT is a learning system's download, or a folder of students' work."
        self.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results")
        self.add_argument(
            "--layout",
            choices=layout_names(),
            help="where EXPORT is from, if its names leave a doubt",
        )
        self.add_jobs()
        self.add_argument(
            "--allow-unconfined",
            action="store_true",
            help="don't ask before running student code where only the kit's guard confines it",
        )


def at_least(low: int) -> Callable[[str], int]:
    """Return an argument type for a whole number that is `low` or more."""

    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < low:
            raise argparse.ArgumentTypeError(f"give a whole number of {low} or more, not {text!r}")
        return int(text)

    return whole_number


def positive_number(text: str) -> float:
    """Return the number in an argument, which must be above 0."""
    if not re.fullmatch(r"\d*\.?\d+", text) or float(text) == 0:
        raise argparse.ArgumentTypeError(f"give a number above 0, such as 12.5, not {text!r}")
    return float(text)
