"""`racko-kit grade`"""

import shlex
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.grading.grade import grade, without_faults
from autograder.results.views import terminal
from autograder.results.views.gradescope import results_json
from autograder.writing import write_whole


def add_arguments(parser: Parser) -> None:
    parser.add_assignment("path")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write Gradescope's results")
    parser.add_argument("--all", action="store_true", help="show every test in full, ungrouped")


def run(options: Namespace) -> int:
    sheet = grade(options.assignment, options.path)
    if options.json:
        write_whole(options.json, results_json(sheet))
    style = terminal.Style.of(sys.stdout)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    replay = f"{options.program} {join(['replay', sheet.assignment, str(options.path)])}"
    feedback = terminal.feedback(sheet, replay, style, options.all)
    parts = [feedback, terminal.answers(sheet), terminal.closing(sheet, style)]
    terminal.say("\n\n".join(filter(None, parts)))
    for warning in sheet.warnings:
        terminal.say(f"Warning: {warning}", sys.stderr)
    return 0 if without_faults(sheet).passed else 1
