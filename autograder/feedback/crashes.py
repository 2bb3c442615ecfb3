"""Show a crash to a beginner: their own line first, then what it means, then its callers."""

import re

from autograder.course.assignment import Assignment
from autograder.feedback.formatting import shortened
from autograder.feedback.provided_code import is_provided
from autograder.results.sheet import Place
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission

MAX_CALLERS = 3


def code_at(file: str, line: int, submission: Submission) -> str:
    lines = submission.source(file).split("\n")
    return shortened(lines[line - 1].strip()) if 0 < line <= len(lines) else ""


def as_place(frame: Frame, submission: Submission, says: str = "") -> Place:
    return Place(frame.file, frame.line, says, code=code_at(frame.file, frame.line, submission))


def place(frame: Frame, submission: Submission) -> str:
    """Where a frame is, and below it the line of code."""
    code = code_at(frame.file, frame.line, submission)
    where = submission.where(frame.file, frame.line) if code else frame.file
    inside = "" if frame.function.startswith("<") else f", in {frame.function}"
    return shortened(f"  {where}{inside}") + (f"\n    {code}" if code else "")


def own_frames(
    outcome: Outcome, submission: Submission, assignment: Assignment | None
) -> list[Frame]:
    """The lines that the student wrote, innermost first. If there are none, the innermost line."""
    frames = outcome.frames[::-1]
    own = [f for f in frames if not (assignment and is_provided(f, submission, assignment))]
    return own or frames[:1]


def traceback(
    outcome: Outcome, submission: Submission, assignment: Assignment | None = None
) -> str:
    # A comprehension is a call of its own, on the same line.
    frames = {frame[:2]: frame for frame in own_frames(outcome, submission, assignment)}
    callers = list(frames.values())[1 : 1 + MAX_CALLERS]
    lines = [_crash_site(outcome, submission, assignment)] + ["It was called from:"] * bool(callers)
    return "\n".join(lines + [place(frame, submission) for frame in callers])


def _crash_site(outcome: Outcome, submission: Submission, assignment: Assignment | None) -> str:
    """The start of the traceback: the line, the error and its meaning."""
    # Imported only now, since a program that doesn't crash needs none of it.
    from autograder.feedback.crash_site import Scene
    from autograder.feedback.exception_causes import reason_for

    detail = outcome.detail
    if outcome.error == "ImportError":  # it ends with a path on the grading machine
        detail = re.sub(r" \([^()]*[/\\].*", "", detail)
    headline = f"{outcome.error}: {detail}" if detail else outcome.error
    frames = own_frames(outcome, submission, assignment)
    lines = [place(frame, submission) for frame in frames[:1]]
    if frames and frames[0] != outcome.frames[-1]:
        lines += ["That led into the provided code:", place(outcome.frames[-1], submission)]
    lines += ["  " + shortened(headline), reason_for(Scene(outcome, submission), headline)]
    return "\n".join(filter(None, lines))
