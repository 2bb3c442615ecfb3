"""A course's own Python files."""

import pytest
from helpers import HALVES, TEST

PACKAGE = "autograder/assignments/halves"


@pytest.mark.parametrize(
    ("file", "line", "command"),
    [
        ("test_half.py", "from autograder.judge import Failure", "grade halves work"),
        ("hints.py", "from autograder import judge", "grade halves work"),
        ("replays.py", "from autograder.errors import Gone", "replay halves work"),
        ("hidden_bugs.py", "import autograder.batch.bugs", "audit halves --jobs 1"),
        ("game.py", "from autograder.match import Seat", "tournament halves . --out ../out"),
    ],
)
def test_an_import_of_what_has_gone_gets_one_line(course, file, line, command):
    course.put(f"{PACKAGE}/{file}", f"# Mine\n{line}\n{TEST}")
    course.put("work/half.py", HALVES)
    done = course.kit(*command.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"{file}, line 2" in done.stderr
    assert "Import from autograder.api" in done.stderr


@pytest.mark.parametrize(
    "line", ["import nump", "from autograder.api import Failur", "from . import gone"]
)
def test_another_failed_import_keeps_its_own_message(course, line):
    course.put(f"{PACKAGE}/test_half.py", f"{line}\n{TEST}")
    done, _ = course.grade()
    assert done.returncode == 2
    assert line.split()[-1] in done.stderr
    assert "Import from autograder.api" not in done.stderr
