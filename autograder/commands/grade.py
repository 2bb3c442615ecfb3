"""`racko-kit grade`"""

import shlex
import subprocess
import sys
from argparse import Namespace

from autograder.judge.grade import grade, without_faults
from autograder.show import terminal
from autograder.show.files import write_whole
from autograder.show.gradescope import results_json


def run(options: Namespace) -> int:
    record = grade(options.assignment, options.path)
    if options.json:
        write_whole(options.json, results_json(record))
    style = terminal.Style.of(sys.stdout)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    replay = f"{options.program} {join(['replay', record.assignment, str(options.path)])}"
    feedback = terminal.feedback(record, replay, style, options.all)
    parts = [feedback, terminal.answers(record), terminal.closing(record, style)]
    terminal.say("\n\n".join(filter(None, parts)))
    for warning in record.warnings:
        terminal.say(f"Warning: {warning}", sys.stderr)
    return 0 if without_faults(record).passed else 1
