"""`racko-kit build`"""

import io
import sys
from argparse import Namespace
from pathlib import Path
from zipfile import ZipFile

from autograder.authoring.gather import is_test
from autograder.authoring.goldens import stale_files
from autograder.authoring.zip_check import try_gradescope_zip, try_handout_zip
from autograder.authoring.zips import gradescope_zip, handout_zip
from autograder.commands.arguments import Parser
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.grading.grade import check_reference, check_template, list_tests
from autograder.results.sheet import Result, total
from autograder.results.views.terminal import say
from autograder.writing import write_whole


def add_arguments(parser: Parser) -> None:
    parser.add_assignment()
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="default: here")


def run(options: Namespace) -> int:
    assignment: Assignment = options.assignment
    tests = list_tests(assignment)
    try:
        earned = check_template(assignment).score
        zips = _checked_zips(assignment, tests)
    except KitError:
        check_reference(assignment)  # if it is at fault, that explains the rest
        raise
    most = total([test.max_score for test in tests])
    stated = assignment.settings.reference_points
    best = f"at least {stated:g}" if stated else f"{most:g}"
    say(f"The reference gets {best}/{most:g} and the template {earned:g}.")
    if listed := assignment.settings.tests:
        if readable := _also_readable(assignment, zips["handout"]):
            say(f"Besides the visible tests, students can read: {', '.join(readable)}.")
        for path in sorted(assignment.package.rglob("*.py")):
            name = path.relative_to(assignment.package).as_posix()
            if name not in listed and not name.startswith("practice_") and is_test(name, path):
                say(f"Warning: {name} isn't graded: `tests` doesn't list it.", sys.stderr)
    for kind, content in zips.items():
        path = options.out / f"{assignment.name}-{kind}.zip"
        write_whole(path, content)
        say(f"Wrote {path} ({len(content) / 1e6:.1f} MB)")
    return 0


def _also_readable(assignment: Assignment, handout: bytes) -> list[str]:
    """The helpers and data in the handout, for the author to see that none gives answers away."""
    settings, home = assignment.settings, f"/assignments/{assignment.package.name}/"
    inside = [name.partition(home)[2] for name in ZipFile(io.BytesIO(handout)).namelist()]
    return sorted({*inside, *settings.provided} - {"", "settings.toml", *settings.tests})


def _checked_zips(assignment: Assignment, tests: list[Result]) -> dict[str, bytes]:
    if stale := stale_files(assignment):
        cure = f"Run `racko-kit record {assignment.name}`."
        raise KitError(f"{next(iter(stale))} is out of date. {cure}")
    zips = {"gradescope": gradescope_zip(assignment), "handout": handout_zip(assignment, tests)}
    try_gradescope_zip(assignment, zips["gradescope"])
    try_handout_zip(assignment, zips["handout"])
    return zips
