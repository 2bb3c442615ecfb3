"""Write the trace page: one file that steps through a call or a game, and needs no network."""

import base64
import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from string import Template
from typing import Any

from autograder.feedback.failure import Failure
from autograder.feedback.formatting import plain
from autograder.results.views.words import printable
from autograder.student.attempt import Attempt
from autograder.submission.submission import Submission
from autograder.tracing.trace import Trace
from autograder.tracing.trace_window import TraceWindow, record_window
from autograder.writing import replace_file

ASSETS = Path(__file__).with_name("page_assets")
MOST_MESSAGE = 6000  # characters
MOST_SCREEN = 60_000  # characters


def write_trace(attempt: Attempt, failure: Failure | None, path: Path) -> list[Path]:
    """Run the attempt again and write its page. Return the copy kept of a person's file, if any.

    The attempt's session must still be open. The page opens where `failure` shows, or else at a
    slip, or else at the start.
    """
    data = json.dumps(_page_data(attempt, failure), separators=(",", ":"))
    script = _asset("page.js")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        hash=script_hash,  # the page's security policy lets only this script run
        data=data.replace("<", "\\u003c"),  # or a "</script>" of the student's would end it
    )
    return replace_file(path, page)


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _page_data(attempt: Attempt, failure: Failure | None) -> dict[str, Any]:
    """Return all that page.js draws."""
    window = record_window(attempt, failure)
    message = failure.message if failure else "\n".join(slip.message for slip in attempt.slips)
    return {
        "title": printable(attempt.what),
        "message": printable(message[:MOST_MESSAGE]),
        "notes": window.notes,
        "files": _files(window.trace, attempt.context.submission),
        "nodes": window.trace.nodes,
        "snapshots": [asdict(snapshot) for snapshot in window.trace.snapshots],
        "screen": _screen(window),
        "wrongStep": window.wrong.step if window.wrong else None,
        "wrongSentence": printable(window.wrong.sentence) if window.wrong else "",
    }


def _files(trace: Trace, submission: Submission) -> list[dict[str, str]]:
    """Return the main file, and each other one in which a frame stands."""
    traced = [node[1] for node in trace.nodes if len(node) > 1 and node[0] == "frame"]
    others = [name for name in submission.files if name in traced and name != submission.main]
    return [
        {"name": name, "source": printable(submission.source(name))}
        for name in [submission.main, *others]
    ]


def _screen(window: TraceWindow) -> list[dict[str, Any]]:
    """Return the end of the screen up to the last snapshot, as pieces of text with their steps."""
    writes = window.trace.writes
    if window.trace.snapshots:
        last_step = window.trace.snapshots[-1].step
        writes = [write for write in writes if write.step <= last_step]
    pieces = []
    allowance = MOST_SCREEN
    for write in reversed(writes):
        text = printable(plain(write.text[-allowance:]))
        pieces.append({"step": write.step, "text": text, "typed": write.typed})
        allowance -= len(write.text) + 20
        if allowance <= 0:
            break
    earlier = printable(window.earlier_screen[-MOST_SCREEN:]) if allowance > 0 else "...\n"
    pieces.append({"step": -1, "text": earlier, "typed": False})
    return pieces[::-1]
