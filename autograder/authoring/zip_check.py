"""Unpack a finished zip and run it on the reference, as its user will."""

import io
import os
import subprocess
import sys
import zipfile

from autograder.authoring.folders import fill_folder
from autograder.course.assignment import Assignment
from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.sandbox.packages import package_folders
from autograder.sandbox.temporary import no_temporary_folder, temporary_folder
from autograder.submission.submission import find_submission


def try_gradescope_zip(assignment: Assignment, content: bytes) -> None:
    """Raise KitError unless the zip passes the self-check at the end of setup.sh."""
    done = _run_in_zip(assignment, content, {}, ["on_gradescope.py", "--self-check"])
    if done.returncode:
        raise _failure("Gradescope zip", done)


def try_handout_zip(assignment: Assignment, content: bytes) -> None:
    """Raise KitError unless the handout's check.py passes the reference."""
    solution = find_submission(assignment, assignment.reference).files
    done = _run_in_zip(assignment, content, solution, ["check.py"])
    only_lost_points = done.returncode == 1 and not done.stderr
    if done.returncode and not (only_lost_points and assignment.settings.reference_points):
        raise _failure("handout", done)


def _run_in_zip(
    assignment: Assignment, content: bytes, more_files: Files, command: list[str]
) -> subprocess.CompletedProcess[str]:
    """Run a script of the zip, with only its own packages and the allowed ones in sight."""
    allowed = os.pathsep.join(package_folders(tuple(assignment.settings.packages)))
    environment = {**os.environ, "PYTHONPATH": allowed, "PYTHONUTF8": "1", "RACKO_KIT_DEBUG": ""}
    with temporary_folder() as folder:
        try:
            zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
            fill_folder(folder, more_files)
        except OSError as error:
            raise no_temporary_folder(error) from error
        return subprocess.run(
            [sys.executable, "-S", "-B", *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )


def _failure(kind: str, done: subprocess.CompletedProcess[str]) -> KitError:
    last_error = done.stderr.strip().rpartition("\n")[2]
    said = " ".join((last_error or done.stdout[:600]).split())
    return KitError(f"The {kind} fails on the reference, so nothing was written. It said: {said}")
