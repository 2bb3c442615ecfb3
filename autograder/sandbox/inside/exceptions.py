"""Describe the exception that ended student code."""

from collections.abc import Callable

from autograder.sandbox.inside import stack
from autograder.sandbox.inside.protocol import MAX_TEXT, Ending, Reply

MAX_EXIT_MESSAGE = 1000  # characters

overhearing: list[Callable[[BaseException], None]] = []  # an observer's, during a rerun


def crash_report(error: BaseException) -> Reply:
    """Return the reply for code that raised `error`."""
    for overhear in overhearing:
        overhear(error)
    frames = stack.frames_of(error)
    detail = _message(error)
    if isinstance(error, RecursionError):  # just where the stack ran out is chance
        frames = frames[:-10] or frames
        detail = detail.partition(" while")[0].partition(" in ")[0]
    report: Reply = {
        "ending": Ending.CRASHED,
        "status": 1,
        "frames": stack.places(frames),
        "error": type(error).__name__,
        "error_kinds": [kind.__name__ for kind in type(error).__mro__],
        "detail": detail,
    }
    if isinstance(error, SyntaxError) and str(error.filename).startswith(stack.FOLDER):
        file = stack.submitted_name(str(error.filename))
        report["frames"].append([file, error.lineno or 1, "<module>"])
        report["column"] = error.offset or 1
    return report


def exit_report(error: SystemExit) -> tuple[Reply, str]:
    """Return the reply for code that called sys.exit, and what Python would print on stderr."""
    if error.code is None or isinstance(error.code, int):
        status = int(error.code or 0) & 0xFF
        message = ""
    else:
        status = 1
        message = f"{error.code}"[:MAX_EXIT_MESSAGE] + "\n"
    frames = stack.places(stack.frames_of(error))
    return {"ending": Ending.EXITED, "status": status, "frames": frames}, message


def _message(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)[:MAX_TEXT]
    except Exception:  # the student's own __str__ has failed
        return ""
