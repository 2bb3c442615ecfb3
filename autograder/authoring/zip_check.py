"""Unpack a finished zip and run it on the reference, as its user will."""

import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.sandbox.packages import package_folders
from autograder.submission.submission import find_submission


def try_gradescope_zip(assignment: Assignment, content: bytes) -> None:
    _try(assignment, "Gradescope zip", content, {}, ["on_gradescope.py", "--self-check"])


def try_handout_zip(assignment: Assignment, content: bytes) -> None:
    if "check.py" not in zipfile.ZipFile(io.BytesIO(content)).namelist():
        return  # every test is hidden
    solved = find_submission(assignment, assignment.reference).files
    _try(assignment, "handout", content, solved, ["check.py"])


def _try(
    assignment: Assignment, kind: str, content: bytes, more: dict[str, bytes], command: list[str]
) -> None:
    # -S: only what the zip carries, and the packages that the settings allow, are in sight.
    allowed = os.pathsep.join(package_folders(tuple(assignment.settings.packages)))
    environment = {**os.environ, "PYTHONPATH": allowed, "PYTHONUTF8": "1", "RACKO_KIT_DEBUG": ""}
    with tempfile.TemporaryDirectory(prefix="racko-kit-", ignore_cleanup_errors=True) as folder:
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
        for name, data in more.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        done = subprocess.run(
            [sys.executable, "-S", "-B", *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    falls_short = done.returncode == 1 and not done.stderr and assignment.settings.reference_points
    if done.returncode and not falls_short:
        errors, screen = (
            text.decode(errors="replace").strip() for text in (done.stderr, done.stdout)
        )
        said = " ".join((errors.rpartition("\n")[2] or screen[:600]).split())
        raise KitError(
            f"The {kind} fails on the reference, so nothing was written. It said: {said}"
        )
