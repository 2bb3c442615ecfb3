"""`check.py NAME --debug`: run one case on the student's terminal, with its input supplied."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

from autograder.course.assignment import ENGINE, Assignment
from autograder.feedback.failure import Failure
from autograder.results.views.terminal import WIDTH, say, wrapped
from autograder.sandbox.inside.protocol import Opening
from autograder.sandbox.packages import package_folders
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
    """So that the prints put in for debugging don't make the test stop at an earlier call."""
    settings = assignment.settings
    output = replace(settings.output, print_points=settings.output.print_points or 1)
    return replace(assignment, settings=replace(settings, output=output))


def debug(attempt: Attempt, failure: Failure | None, folder: Path) -> None:
    """`folder` holds the student's file. It runs in a copy, as a test may write files."""
    session, recording = attempt.student.session, attempt.recording
    assert recording
    files, settings = session.submission.files, session.assignment.settings
    say(wrapped(f"Running: {attempt.what}"))
    if attempt.typed:
        say("The test's input is typed for you.")
    say("To look inside, put print(...) or breakpoint() in your code.")
    say("=" * WIDTH)
    with tempfile.TemporaryDirectory(prefix="racko-kit-", ignore_cleanup_errors=True) as name:
        home = Path(name).resolve()
        for file, content in files.items():
            (home / "work" / file).parent.mkdir(parents=True, exist_ok=True)
            (home / "work" / file).write_bytes(content)
        opening: Opening = {
            "skipped": session.worker.skipped,
            "seed": recording.seed,
            "observe": None,
        }
        requests = [json.dumps(opening).encode(), *(sent.line for sent in recording.sent), b""]
        (home / "requests").write_bytes(b"\n".join(requests))
        setup = {
            "main": session.submission.main,
            "folder": str(home / "work"),
            "limits": asdict(replace(session.limits, sealed=False)),
            "packages": package_folders(tuple(settings.packages)),
            "libraries": [],
            "helpers": [],
            "sources": {
                file: session.submission.source(file) for file in files if file[-3:] == ".py"
            },
            "requests": str(home / "requests"),
            "since": 0 if isinstance(attempt, Conversation) else first_reply(attempt, failure),
            "replies": recording.replies,
        }
        (home / "setup").write_text(json.dumps(setup), encoding="utf-8")
        _run(home / "setup", folder)
    say("=" * WIDTH)


def _run(setup: Path, folder: Path) -> None:
    environment = {name: value for name, value in os.environ.items() if name[:6] != "PYTHON"}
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
