"""Describe the exception that ended student code."""

import os
from collections.abc import Callable

from autograder.sandbox.inside import stack
from autograder.sandbox.inside.protocol import Ending, Reply

overhearing: list[Callable[[BaseException], None]] = []  # an observer's, during a rerun


def crash_report(error: BaseException) -> Reply:
    for overhear in overhearing:
        overhear(error)
    trail = stack.frames_of(error)
    try:
        detail = str(error.msg if isinstance(error, SyntaxError) else error)[:500]
    except Exception:
        detail = ""
    if isinstance(error, RecursionError):  # just where the stack ran out is chance
        trail, detail = trail[:-10] or trail, detail.partition(" while")[0].partition(" in ")[0]
    report: Reply = {"ending": Ending.CRASHED, "status": 1, "frames": stack.places(trail)}
    report["error"], report["detail"] = type(error).__name__[:100], detail
    report["error_kinds"] = [kind.__name__[:100] for kind in type(error).__mro__[:30]]
    if isinstance(error, SyntaxError) and str(error.filename).startswith(stack.FOLDER):
        file = str(error.filename)[len(stack.FOLDER) :].replace(os.sep, "/")
        report["frames"].append([file, error.lineno or 1, "<module>"])
        report["column"] = error.offset or 1
    return report


def exit_report(error: SystemExit) -> tuple[Reply, str]:
    """Also returns what Python would print on stderr."""
    numbered = error.code is None or isinstance(error.code, int)
    status = int(error.code or 0) & 0xFF if numbered else 1
    frames = stack.places(stack.frames_of(error))
    message = "" if numbered else f"{error.code}"[:1000] + "\n"
    return {"ending": Ending.EXITED, "status": status, "frames": frames}, message
