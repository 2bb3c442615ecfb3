"""Short ways for the project's tests to make assignments as an instructor would."""

import io
import json
import shlex
import zipfile

from helpers import kit_here

from autograder.course.assignment import Course

DOUBLE = "def double(n):\n    return 2 * n\n"
TEST = "from twice import double\n\ndef test_double():\n    assert double(2) == 4\n"
DECORATORS = "from gradescope_utils.autograder_utils.decorators import *\n"


def put(folder, files):
    """Write some text files, and return their paths."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]


def run_new(folder, files, arguments):
    """Make `folder` a course that holds the files, and run `new lab` there."""
    assert kit_here("init", folder, "--empty").returncode == 0
    put(folder, files)
    return kit_here("new", "lab", *shlex.split(arguments), cwd=folder)


def new_lab(folder, files, arguments):
    """Like `run_new`, but return the assignment."""
    done = run_new(folder, files, arguments)
    assert done.returncode == 0, done.stderr
    return Course.at(folder).assignment("lab")


def unzipped(content):
    """Return a zip's files, with those of the zips in it."""
    files = {}
    archive = zipfile.ZipFile(io.BytesIO(content))
    for name in archive.namelist():
        files[name] = archive.read(name)
        if name.endswith(".zip"):
            files |= {f"{name}/{inner}": data for inner, data in unzipped(files[name]).items()}
    return files


def notebook(*cells):
    """Return a notebook's text. A cell is its source, or all that differs from a code cell."""
    cells = [cell if isinstance(cell, dict) else {"source": cell} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "code", **cell} for cell in cells]})
