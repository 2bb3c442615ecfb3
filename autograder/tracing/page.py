"""One page that steps through a call or a game, and needs no network."""

import base64
import hashlib
import json
from pathlib import Path
from string import Template
from typing import Any

from autograder.feedback.failure import Failure
from autograder.feedback.formatting import plain
from autograder.results.views.words import printable
from autograder.student.attempt import Attempt
from autograder.tracing.trace_window import TraceWindow
from autograder.writing import write_whole

PAGE = Path(__file__).with_name("page_assets")
MOST_MESSAGE = 6000
MOST_SCREEN = 60_000  # characters


def write_trace(attempt: Attempt, failure: Failure | None, path: Path) -> None:
    """Run the attempt again and write its page. Its session must still be open.

    The page opens where `failure` shows, or else at a slip, or else at the start.
    """
    data = json.dumps(_data(attempt, failure), separators=(",", ":")).replace("<", "\\u003c")
    page, style, script = (
        (PAGE / name).read_text(encoding="utf-8") for name in ("page.html", "page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    write_whole(path, Template(page).substitute(style=style, script=script, data=data, hash=digest))


def _data(attempt: Attempt, failure: Failure | None) -> dict[str, Any]:
    film, submission = TraceWindow(attempt, failure), attempt.student.session.submission
    told = [failure.message] if failure else [slip.message for slip, _, _ in attempt.slips]
    files = [submission.main, *(name for name in submission.files if name in film.files)]
    writes, room = [], MOST_SCREEN
    for write in reversed(film.writes):
        if room > 0:
            writes.append([write.step, printable(plain(write.text[-room:])), write.typed])
        room -= len(write.text) + 20
    earlier = printable(film.screen[-MOST_SCREEN:]) if room > 0 else "...\n"
    return {
        "what": printable(attempt.what),
        "message": printable("\n".join(told)[:MOST_MESSAGE]),
        "notes": film.notes,
        "files": [[name, printable(submission.source(name))] for name in dict.fromkeys(files)],
        "parts": film.parts,
        "steps": film.pictures,
        "screen": [[-1, earlier, False], *reversed(writes)],
        "wrong": film.wrong,
        "says": printable(film.says),
    }
