"""Downloads to read, and a tiny course that grades quickly."""

import csv
import os
import tempfile
import zipfile
from pathlib import Path

import pytest

TINY_COURSE = {
    "template/tiny/tiny.py": "def double(number):\n    pass\n\n\ndef pick():\n    pass\n",
    "reference/tiny/tiny.py": "def double(number):\n    return 2 * number\n",
    "autograder/assignments/tiny/__init__.py": "",
    "autograder/assignments/tiny/secret.txt": "a phrase",
    "autograder/assignments/tiny/settings.toml": """
title = "Tiny"
folder = "tiny"
file = "tiny.py"
[limits]
total_seconds = 60
""",
    "autograder/assignments/tiny/test_tiny.py": '''
import os
import signal
import tempfile
import time

import pytest
from gradescope_utils.autograder_utils.decorators import weight


@weight(60)
@pytest.mark.parametrize("number", [0, 1, 2])
def test_double(student, number):
    """double: small numbers"""
    if "SAYS_IT_STARTED" in student.source and number:
        open(os.path.join(tempfile.gettempdir(), "started"), "w").close()
    student.call("double", number).expect_returned(2 * number)


@weight(40)
def test_large(student):
    """double: a large number"""
    student.show_staff("Your comment", student.source.partition("# ")[2])
    if "BREAKS_THE_TEST" in student.source:
        raise KeyError("oops")
    if "KILLS_THE_JUDGE" in student.source:
        os.kill(os.getpid(), signal.SIGKILL)
    if "INTERRUPTS_THE_RUN" in student.source:
        os.kill(os.getppid(), signal.SIGTERM)
        time.sleep(30)
    student.call("double", 100).expect_returned(200)
''',
    # Each picks a number and adds a die. The higher total wins the difference.
    "autograder/assignments/tiny/game.py": """
from autograder.api import GameResult, Step

RANK_BY, FORFEIT_POINTS, MAX_TURNS = "points", 50, 1


def play(seats, chance, watch):
    totals = [seat.ask("pick") + chance.randint(1, 6) for seat in seats]
    for seat, total in zip(seats, totals):
        if watch:
            watch(Step(f"{seat.name} has {total}.", {seat.name: [str(total)]}, str(total)))
    lead = totals[0] - totals[1]
    return GameResult(seats[lead < 0] if lead else None, abs(lead), 1)
""",
}


def _write(path, files):
    """A folder, or a zip if the path says so."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.fixture(scope="session")
def write():
    return _write


@pytest.fixture(scope="session")
def rows():
    def read(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return read


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return _write(tmp_path_factory.mktemp("course"), TINY_COURSE)


@pytest.fixture
def open_folder():
    """One that any user can enter, unlike pytest's."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)
