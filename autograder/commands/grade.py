"""`racko-kit grade`: grade one file, folder or zip."""

import shlex
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.grading.grade import grade, without_faults
from autograder.results.views import terminal
from autograder.writing import kept_notices, replace_file


def add_arguments(parser: Parser) -> None:
    """Add the command's arguments."""
    parser.add_assignment("path")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write Gradescope's results")
    parser.add_argument("--all", action="store_true", help="show every test in full, ungrouped")


def run(options: Namespace) -> int:
    """Print the feedback and the score. The exit status is 1 if any test failed."""
    sheet = grade(options.assignment, options.path)
    style = terminal.Style.of(sys.stdout)
    arguments = _for_shell(["replay", sheet.assignment, str(options.path)])
    parts = [
        terminal.feedback(sheet, f"{options.program} {arguments}", style, options.all),
        terminal.answers(sheet),
        terminal.closing(sheet, style),
    ]
    kept = []
    if options.json:
        from autograder.results.views.gradescope import results_json  # slow to import

        kept = replace_file(options.json, results_json(sheet))
    terminal.say("\n\n".join(part for part in parts if part))
    terminal.say_warnings(sheet.warnings + kept_notices(kept))
    return 0 if without_faults(sheet).passed else 1


def _for_shell(words: list[str]) -> str:
    """Return the words quoted so that they can be pasted into this platform's shell."""
    if sys.platform == "win32":
        return subprocess.list2cmdline(words)
    return shlex.join(words)
