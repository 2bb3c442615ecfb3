"""`racko-kit new`"""

import contextlib
import math
import os
import re
import shutil
import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from autograder.authoring.draft import Draft, make_draft
from autograder.commands.arguments import Parser
from autograder.course.assignment import ENGINE, Assignment, Course
from autograder.course.limits import Limits
from autograder.course.settings import VERSION, toml_lines
from autograder.course.text import decode
from autograder.errors import KitError
from autograder.grading.grade import without_faults
from autograder.grading.scope import EVERYTHING
from autograder.grading.suite import run_tests
from autograder.results.sheet import ScoreSheet
from autograder.results.views.terminal import say
from autograder.results.views.words import counted
from autograder.student.session import Session

Trial = tuple[ScoreSheet, ScoreSheet, float]  # the solution's, the template's, and a time limit

TRIAL_SECONDS = 30  # for one call of the solution
HEADROOM = 4  # a student's call may take this many times as long as all of the solution's
README = """\
# {title}

Write your code in {files}, and hand {them} in.
"""
HOW_TO_CHECK = """
To test your code, run this in the same folder, with Python 3.10 or later:

    python check.py

## Debugging

Each failure has a number. For test 2:

    python check.py 2 --trace    writes trace.html, a page that steps through your code
    python check.py 2 --debug    runs just that test here, so that print and breakpoint() work
"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as lab-3")
    for flag, meaning in {
        "--solution": "the finished files that a student would hand in",
        "--tests": "with their helpers and data; default: the solution's doctests",
        "--template": "what students start from; default: the solution, stubbed",
    }.items():
        options: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "type": Path}
        parser.add_argument(
            flag, required=flag == "--solution", metavar="FILE", help=meaning, **options
        )


def run(options: Namespace) -> int:
    course: Course = options.course
    name = options.name.replace("_", "-")
    _check_place(course, name)
    for path in (*options.solution, *options.tests, *options.template):
        if course.root.is_relative_to(path.resolve()):
            raise KitError(f"{path} holds the course itself, solutions and all. Name the files.")
    try:
        draft, (solution, template, seconds) = _draft_that_works(name, options)
        stated = {"template_points": template.score}
        stated["reference_points"] = 0 if solution.passed else solution.score
        how = HOW_TO_CHECK if any(result.visible for result in solution.results) else ""
        assignment = _write(course, name, draft, _settings(name, draft, seconds, stated), how)
    except OSError as error:
        raise KitError(f"Can't use {error.filename}: {error.strerror}. Nothing was made.") from None
    _report(assignment, draft, solution, template)
    for warning in solution.warnings:
        say(f"Warning: {warning}", sys.stderr)
    return 0


def _folders(course: Course, name: str) -> list[Path]:
    package = course.packages / name.replace("-", "_")
    return [course.root / "reference" / name, course.root / "template" / name, package]


def _check_place(course: Course, name: str) -> None:
    if course.root.is_relative_to(ENGINE) or not Path.cwd().is_relative_to(course.root):
        raise KitError("Run this in a course's folder. To make one: racko-kit init DIR --empty")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]{0,59}", name):
        raise KitError(f"Name it with letters, digits and hyphens, such as lab-3, not {name!r}.")
    for folder in [*_folders(course, name), course.root / "sample_io" / name]:
        if folder.exists():
            raise KitError(f"{folder} is already there. Choose another name, or remove it.")


def _draft_that_works(name: str, options: Namespace) -> tuple[Draft, Trial]:
    """A folder of tests may expect to be run from above, or from inside."""
    named = options.solution, options.tests, options.template
    draft = make_draft(*named)
    for path, file in draft.renamed.items():
        say(f"Taking {path} as {file}, the file that students hand in.")
    try:
        return draft, _trial(name, draft)
    except KitError:
        with contextlib.suppress(KitError):
            if (inside := make_draft(*named, open_tests=True)) != draft:
                return inside, _trial(name, inside)
        raise


def _trial(name: str, draft: Draft) -> Trial:
    """Grade it in a course of its own, so that a failure leaves nothing half made."""
    with tempfile.TemporaryDirectory() as staging:
        course = Course.at(Path(staging).resolve())
        assignment = _write(course, name, draft, _settings(name, draft, TRIAL_SECONDS, {}))
        try:
            sessions = [
                Session(assignment, assignment.reference),
                Session(assignment, assignment.template),
            ]
            with sessions[0], sessions[1]:
                solution, template = run_tests(assignment, sessions, EVERYTHING)[1]
            _check_solution(without_faults(solution))
        except KitError as error:
            said = str(error).replace(f"{assignment.package}{os.sep}", "")
            raise KitError(f"Nothing was made. {said}") from None
    spent = sum(worker.spent for worker in sessions[0].workers)
    return solution, template, min(max(math.ceil(HEADROOM * spent), 2), 120)


def _check_solution(sheet: ScoreSheet) -> None:
    """The solution must pass every test, but for one that gives part marks with no fault."""
    if sheet.problem:
        raise KitError(f"The solution can't be loaded.\n{sheet.problem}")
    # A result with part marks and no failure has its own id for a symptom.
    failed = [r for r in sheet.results if not (r.passed or (r.score and r.symptom == r.id))]
    if failed:
        count = f"{len(failed)} of {counted(len(sheet.results), 'test')}"
        raise KitError(
            f'The solution fails {count}, first "{failed[0].title}":\n{failed[0].message}'
        )


def _settings(name: str, draft: Draft, seconds: float, stated: dict[str, float]) -> str:
    keys = {
        "version": VERSION,
        "title": _title(name),
        "folder": name,
        "file": draft.program,
        "other_files": [file for file in draft.files if file != draft.program],
        "handout": draft.handout,
        "provided": draft.provided,
        "tests": draft.tests,
        "private": draft.private,
        "packages": draft.packages,
        "run_only": draft.run_only,
        **stated,
    }
    limits: dict[str, float] = {"seconds": seconds}
    if draft.packages:
        limits |= {"load_seconds": 5 * Limits.load_seconds, "memory_mb": 512}
    return f"{toml_lines(keys)}\n[limits]\n{toml_lines(limits)}"


def _title(name: str) -> str:
    return name[0].upper() + name[1:].replace("-", " ")


def _write(course: Course, name: str, draft: Draft, settings: str, how: str = "") -> Assignment:
    notebooks = {file.replace(".ipynb", ".py"): file for file in draft.handout}
    files = " and ".join(f"`{notebooks.get(file, file)}`" for file in draft.files)
    them = "them" if draft.files[1:] else "that"
    readme = decode(draft.template.get("README.md", b"")).rstrip()
    readme = f"{readme}\n" if readme else README.format(title=_title(name), files=files, them=them)
    contents = [
        draft.reference,
        {**draft.template, "README.md": (readme + how).encode()},
        {**draft.package, "settings.toml": settings.encode()},
    ]
    made = []
    try:
        for folder, content in zip(_folders(course, name), contents, strict=True):
            folder.mkdir(parents=True)
            made.append(folder)
            for file, data in content.items():
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_bytes(data)
        return course.assignment(name)
    except BaseException:
        for folder in made:
            shutil.rmtree(folder, ignore_errors=True)
        raise


def _report(
    assignment: Assignment, draft: Draft, solution: ScoreSheet, template: ScoreSheet
) -> None:
    name, root = assignment.name, assignment.course.root
    reference, handout, package = (
        folder.relative_to(root).as_posix() for folder in _folders(assignment.course, name)
    )
    tests = counted(len(solution.results), "test")
    say(f"Made {name}: {tests}. Students hand in {', '.join(draft.files)}.")
    say(f"  The solution gets {solution.score:g}/{solution.max_score:g}: {reference}/")
    say(f"  The template gets {template.score:g}/{solution.max_score:g}: {handout}/")
    say(f"  The tests and settings.toml: {package}/")
    if not solution.passed:
        say("Some test gives even the solution only part marks, so `reference_points` allows that.")
    if earning := [result.title for result in template.results if result.score]:
        say(f'The template earns points on "{earning[0]}", so `template_points` allows that.')
    if template.problem:
        say(f"Mend the template, which can't be loaded: {template.problem}")
    if draft.private:
        say(f"As they may give answers away, students won't get {', '.join(draft.private)}.")
    if any(b'"""' in draft.template[file] for file in draft.stubs):
        say("The template keeps the solution's docstrings. Read it before you hand it out.")
    if draft.provided:
        say(f"Students get {', '.join(draft.provided)} too, and are graded with your copy.")
    first = "Read" if "README.md" in draft.template else "Say what the task is in"
    say(f"{first} {handout}/README.md, then run: racko-kit build {name}")
