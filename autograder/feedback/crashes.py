"""Show a crash to a beginner: their own line first, then what it means, then its callers."""

import re

from autograder.course.assignment import Assignment
from autograder.feedback.crash_site import CrashSite
from autograder.feedback.exception_causes import explain_exception
from autograder.feedback.formatting import shortened
from autograder.feedback.provided_code import is_provided
from autograder.results.sheet import Place
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission

MAX_CALLERS = 3


def as_place(frame: Frame, submission: Submission, says: str = "") -> Place:
    """Return a frame as a Place, with its line of code."""
    return Place(frame.file, frame.line, says, code=_code_at(frame, submission))


def place(frame: Frame, submission: Submission) -> str:
    """Return where a frame is and, below that, its line of code."""
    code = _code_at(frame, submission)
    where = submission.where(frame.file, frame.line) if code else frame.file
    if not frame.function.startswith("<"):
        where += f", in {frame.function}"
    heading = shortened(f"  {where}")
    return f"{heading}\n    {code}" if code else heading


def own_frames(
    outcome: Outcome, submission: Submission, assignment: Assignment | None
) -> list[Frame]:
    """Return the frames that the student wrote, innermost first, or else the innermost frame."""
    frames = outcome.frames[::-1]
    if assignment is None:
        return frames
    own = [frame for frame in frames if not is_provided(frame, submission, assignment)]
    return own or frames[:1]


def format_traceback(site: CrashSite, frames: list[Frame]) -> str:
    """Return the line, the exception, its meaning and the callers. `frames` are `own_frames`."""
    submission = site.submission
    lines = []
    if frames:
        lines.append(place(frames[0], submission))
        if frames[0] != site.frame:
            lines += ["That led into the provided code:", place(site.frame, submission)]
    exception = _exception_line(site.outcome)
    lines.append("  " + shortened(exception))
    if meaning := explain_exception(site, exception):
        lines.append(meaning)

    # A comprehension is a call of its own, on the same line.
    by_line = {(frame.file, frame.line): frame for frame in frames}
    callers = list(by_line.values())[1 : 1 + MAX_CALLERS]
    if callers:
        lines.append("It was called from:")
        lines += [place(frame, submission) for frame in callers]
    return "\n".join(lines)


def _exception_line(outcome: Outcome) -> str:
    detail = outcome.detail
    if outcome.error == "ImportError":  # it ends with a path on the grading machine
        detail = re.sub(r" \([^()]*[/\\].*", "", detail)
    return f"{outcome.error}: {detail}" if detail else outcome.error


def _code_at(frame: Frame, submission: Submission) -> str:
    lines = submission.source(frame.file).split("\n")
    if not 0 < frame.line <= len(lines):
        return ""
    return shortened(lines[frame.line - 1].strip())
