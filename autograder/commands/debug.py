"""`check.py NAME --debug`: run one case on the student's terminal, with its input supplied."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

from autograder.course.assignment import ENGINE, Assignment
from autograder.course.graded_files import public_data
from autograder.feedback.failure import Failure
from autograder.results.views.terminal import WIDTH, say, wrapped
from autograder.sandbox.case import Recording
from autograder.sandbox.inside.protocol import DebugSetup, Opening
from autograder.sandbox.packages import package_folders
from autograder.sandbox.pytest_libraries import pytest_folders
from autograder.sandbox.temporary import temporary_folder
from autograder.student.attempt import Attempt
from autograder.student.runs import Conversation
from autograder.tracing.trace_window import first_reply

# The files are compiled under their real folder, so that tracebacks name them as Python would.
BOOT = (
    "import sys; sys.path[0] = sys.argv[2]; "
    "from autograder.sandbox.inside import stack; stack.FOLDER = sys.argv[3]; "
    "from autograder.sandbox.inside.debugging import main; main()"
)


def allowing_prints(assignment: Assignment) -> Assignment:
    """Return the assignment, changed so that prints put in for debugging don't stop a test."""
    settings = assignment.settings
    output = replace(settings.output, print_points=settings.output.print_points or 1)
    return replace(assignment, settings=replace(settings, output=output))


def debug(attempt: Attempt, failure: Failure | None, folder: Path) -> None:
    """Do an attempt again on the terminal. `folder` is where the student's file really is."""
    session = attempt.student.session
    submission = session.submission
    recording = attempt.recording
    assert recording
    say(wrapped(f"Running: {attempt.what}"))
    if attempt.typed:
        say("The test's input is typed for you.")
    say("To look inside, put print(...) or breakpoint() in your code.")
    say("=" * WIDTH)
    with temporary_folder() as home:
        # A copy, as a test may write files.
        _write_files(public_data(session.assignment) | submission.files, home / "work")
        packages = package_folders(tuple(session.assignment.settings.packages))
        _write_requests(recording, session.worker.skipped, home / "requests")
        modules = [name for name in submission.files if name.endswith(".py")]
        setup: DebugSetup = {
            "main": submission.main,
            "folder": str(home / "work"),
            "limits": asdict(replace(session.limits, sealed=False)),
            "packages": packages + pytest_folders(session.assignment),
            "sources": {name: submission.source(name) for name in modules},
            "requests": str(home / "requests"),
            "since": 0 if isinstance(attempt, Conversation) else first_reply(attempt, failure),
            "replies": recording.replies,
        }
        (home / "setup").write_text(json.dumps(setup), encoding="utf-8")
        _run(home / "setup", folder)
    say("=" * WIDTH)


def _write_files(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _write_requests(recording: Recording, skipped: list[int], path: Path) -> None:
    """Write all that the judge would send to a case that repeats the recording."""
    opening: Opening = {"skipped": skipped, "seed": recording.seed, "observe": None}
    lines = [json.dumps(opening).encode()] + [sent.line for sent in recording.sent]
    path.write_bytes(b"\n".join(lines) + b"\n")


def _run(setup: Path, folder: Path) -> None:
    """Run inside/debugging.py on this terminal, and wait for it."""
    environment = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    arguments = [str(setup), str(ENGINE.parent), os.path.join(folder, "")]
    with subprocess.Popen(
        [sys.executable, "-S", "-c", BOOT, *arguments], cwd=ENGINE, env=environment
    ) as process:
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for their program
        try:
            process.wait()
        finally:
            signal.signal(signal.SIGINT, usual)
