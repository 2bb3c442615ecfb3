"""Write the trace page: one file that steps through a call or a game, and needs no network."""

import base64
import hashlib
import json
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from string import Template
from typing import Any

from autograder.feedback.failure import Failure
from autograder.feedback.formatting import plain
from autograder.results.explanation import Explanation, paragraphs
from autograder.results.sheet import Place, Result, ScoreSheet
from autograder.results.views.words import printable
from autograder.student.attempt import Attempt
from autograder.student.screen_expectation import ScreenMismatch
from autograder.submission.submission import Submission
from autograder.tracing.trace import Trace
from autograder.tracing.trace_window import TraceWindow, first_reply, record_window
from autograder.writing import replace_file

ASSETS = Path(__file__).with_name("page_assets")
SCRIPTS = ["steps.js", "code.js", "heap.js", "variables.js", "screen.js", "page.js"]
MOST_MESSAGE = 6000  # characters
MOST_SUMMARY_LINES = 6
MOST_SCREEN = 60_000  # characters
NOT_LOADED = "Python can't run this file, so there are no steps to show."


def write_trace(
    result: Result, attempt: Attempt, failure: Failure | None, path: Path
) -> list[Path]:
    """Run a test's attempt again and write its page. Return the copy kept of a person's file.

    The attempt's session must still be open. The page opens at the first of the result's places
    that ran, or else where `failure` or a slip shows, or else at the start.
    """
    window = record_window(attempt, failure, result.places)
    explanation = result.whole()
    if result.passed and not explanation.headline:
        explanation.headline = "Nothing is wrong here."
    data = _page_data(window, attempt.context.submission, explanation, result.places)
    data["title"] = printable(_title(result, attempt, failure))
    data["passed"] = result.passed
    data["comparison"] = _comparison(failure)
    if explanation.images or not data["comparison"]:
        data["summary"] = _summary(explanation, explanation.comparison)
    return _write(data, path)


def write_problem(sheet: ScoreSheet, submission: Submission, path: Path) -> list[Path]:
    """Write a page with no steps, for a file that Python can't read. It marks the line."""
    window = TraceWindow(Trace(), [NOT_LOADED])
    return _write(_page_data(window, submission, Explanation(sheet.problem), sheet.places), path)


def _write(data: dict[str, Any], path: Path) -> list[Path]:
    script = "\n".join(map(_asset, SCRIPTS))
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    text = json.dumps(data, separators=(",", ":"))
    page = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        hash=script_hash,  # the page's security policy lets only this script run
        data=text.replace("<", "\\u003c"),  # or a "</script>" of the student's would end it
    )
    return replace_file(path, page)


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _page_data(
    window: TraceWindow, submission: Submission, explanation: Explanation, places: list[Place]
) -> dict[str, Any]:
    """Return all that the scripts draw."""
    named = [{"file": place.file, "line": int(place.line)} for place in places[:1]]
    in_sight = {site.file for site in window.trace.sites} | {place.file for place in places}
    others = [name for name in submission.files if name in in_sight and name != submission.main]
    return {
        "title": "No test could run",
        "made": f"{datetime.now():%H:%M on %B %d}",
        "passed": False,
        "summary": _summary(explanation),
        "message": printable(explanation.message[:MOST_MESSAGE]),
        "comparison": None,
        "notes": window.notes,
        "files": [_listing(name, submission) for name in [submission.main, *others]],
        "named": named[0] if named else None,
        "nodes": window.trace.nodes,
        "snapshots": [asdict(snapshot) for snapshot in window.trace.snapshots],
        "screen": _screen(window),
        "wrongIndex": window.wrong_index,
        "wrongSentence": printable(window.wrong_sentence),
        "printStep": window.print_step,
    }


def _title(result: Result, attempt: Attempt, failure: Failure | None) -> str:
    """Return the call that the page shows, or the test's title if it shows several."""
    assert attempt.recording
    replies = attempt.recording.replies - first_reply(attempt, failure)
    return result.title if attempt.subject and replies > 1 else attempt.what


def _summary(explanation: Explanation, comparison: str = "") -> str:
    """Return the part of a message that is always in view: what came, and what was expected."""
    summary = paragraphs(explanation.headline, comparison)
    for detail in explanation.details:
        longer = paragraphs(summary, detail)
        if longer.count("\n") >= MOST_SUMMARY_LINES and not summary.endswith(":"):
            break
        summary = longer
    return printable(summary[:MOST_MESSAGE])


def _comparison(failure: Failure | None) -> dict[str, Any] | None:
    """Return what the student's program showed and what it should have, to go under the screen."""
    if failure and failure.images:
        yours, expected = ({"uri": each.uri, "text": each.description} for each in failure.images)
        return {"heading": "The picture", "yours": yours, "expected": expected}
    mismatch = failure.mismatch if failure else None
    if not (isinstance(mismatch, ScreenMismatch) and mismatch.difference):
        return None
    return {
        "heading": f"Line {mismatch.difference.got.line} of the output",
        "yours": {"text": printable(mismatch.actual)},
        "expected": {"text": printable(mismatch.expected)},
    }


def _listing(name: str, submission: Submission) -> dict[str, Any]:
    """Return a file's source. For a notebook, `cells` has each line's cell and its number there.

    A line that the kit put between two cells has None.
    """
    listing = {"name": name, "title": name, "source": printable(submission.source(name))}
    notebook = submission.notebooks.get(name)
    if not notebook:
        return listing | {"cells": []}
    labels = notebook.labels()
    cells = [notebook.cell_and_line(line) if labels[line] else None for line in labels]
    return listing | {"title": notebook.name, "cells": cells}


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
