"""Short ways for the project's tests to grade things."""

import gc
import io
import os
import subprocess
import sys
import zipfile
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from autograder import cli
from autograder.authoring.zips import handout_zip
from autograder.course.assignment import Course
from autograder.feedback.failure import Failure
from autograder.grading.grade import grade, list_tests
from autograder.grading.scope import Scope
from autograder.sandbox.scratch import is_root
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
needs_root = pytest.mark.skipif(not is_root(), reason="only root can become another user")


def once(*values):
    """A case of a parametrized test that only CI runs."""
    return pytest.param(*values, marks=pytest.mark.once)


def mostly_once(names, quick):
    """Cases of a parametrized test, all but the `quick` ones for CI only."""
    assert set(quick) <= set(names)
    return [name if name in quick else once(name) for name in names]


spawning_once = pytest.mark.parametrize("either_way", ["fork", once("spawn")], indirect=True)


@cache
def assignment(name):
    return Course().assignment(name)


def limited(name, **limits):
    """The assignment, with other limits."""
    settings = assignment(name).settings
    return replace(
        assignment(name), settings=replace(settings, limits=replace(settings.limits, **limits))
    )


def reference(name):
    return assignment(name).reference.read_text(encoding="utf-8")


def edited(source, old, new):
    """The source with one change, which must apply."""
    assert old in source, f"nothing to edit: {old!r}"
    return source.replace(old, new, 1)


def grade_source(name, source, **scope):
    """The sheet for a program, given as text. `scope` has the fields of a Scope."""
    scope.setdefault("search", False)  # it costs as much again, and has tests of its own
    return grade(assignment(name), submission_of(assignment(name), source), Scope(**scope))


@contextmanager
def student_of(source, name="checkpoint-a", **limits):
    """A Student for a program that loads."""
    subject = limited(name, **limits) if limits else assignment(name)
    with Session(subject, submission_of(subject, source)) as session:
        assert session.load(), session.sheet.problem
        yield Student(session)


def failures(sheet):
    """Everything that the student is told went wrong."""
    return "\n".join([sheet.problem, *(r.message for r in sheet.results if not r.passed)])


def failure_of(check, *args, **options):
    """The Failure that a check raises."""
    with pytest.raises(Failure) as caught:
        check(*args, **options)
    return caught.value


def run(*command, cwd=None, env=None, typed=""):
    """`env` adds to the environment."""
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**os.environ, "RACKO_KIT_DEBUG": "", **(env or {})},
        input=typed,
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
    )


def kit(*args, **options):
    """Run racko-kit as a user would."""
    return run(sys.executable, "-m", "autograder", *args, **options)


def kit_here(*args, cwd=ROOT, typed=""):
    """Like `kit`, but in this process, which takes a third of the time."""
    words, thresholds = list(map(str, args)), gc.get_threshold()
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        patch.chdir(cwd)
        patch.setenv("RACKO_KIT_DEBUG", "")
        # The outer pytest would rewrite the graded tests' asserts.
        plain = [each for each in sys.meta_path if "_pytest" not in type(each).__module__]
        patch.setattr(sys, "meta_path", plain)
        patch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            status = cli.main(words)
        except SystemExit as stop:
            status = stop.code
        finally:
            gc.set_threshold(*thresholds)
    return subprocess.CompletedProcess(
        words, status, *(stream.buffer.getvalue().decode() for stream in (out, err))
    )


def unpack_handout(assignment, folder):
    """Skips build's checks, which for a match assignment play every game."""
    zipfile.ZipFile(io.BytesIO(handout_zip(assignment, list_tests(assignment)))).extractall(folder)
    return folder


HALVES = """\
def half(number):
    # BEGIN SOLUTION
    return number // 2
    # END SOLUTION


if __name__ == "__main__":
    answer = input("Number: ")
    if not answer.isdigit():
        raise SystemExit("Not a number")
    print("Half is", half(int(answer)))
"""
IMPORTS = "import pytest\nfrom gradescope_utils.autograder_utils.decorators import *\n"
TEST = "def test_half(student):\n    student.call('half', 4).expect_returned(2)\n"
