"""A replayed transcript, with typed input in line and the first difference marked."""

from dataclasses import replace

from autograder.course.transcripts import Transcript
from autograder.feedback.formatting import numbered
from autograder.results.explanation import Explanation
from autograder.results.views.terminal import RED, Style, wrapped
from autograder.results.views.words import printable
from autograder.student.runs import Run

MAX_LINES = 5000


def replayed(
    transcript: Transcript, run: Run, fault: Explanation | None, style: Style, in_full: bool
) -> str:
    """Return what to print of a run: its screen if `in_full`, or else a heading and any fault.

    `transcript` is what should have happened, and `fault` is None if the run passed.
    """
    heading = f"{style.mark(fault is None)} {transcript.name}: {transcript.title}"
    if not in_full:
        return f"{heading}\n{wrapped(fault.message, 4)}" if fault else heading

    lines = [heading, _labelled("$", run.what)]
    screen = run.dialogue.screen().rstrip("\n")
    difference = run.screen_like(transcript.dialogue).first_difference(run.outcome)
    if difference:
        lines.append(printable(numbered(screen, 1, difference.got.line - 1)))
        lines.append(printable(difference.side_by_side()))
        lines.append(style.paint(printable(f"First difference, {difference.in_words()}"), RED))
        if fault and fault.comparison.endswith(difference.side_by_side()):
            fault = replace(fault, headline="", comparison="")  # those have just been shown
    else:
        lines.append(printable(numbered(screen, 1, min(screen.count("\n") + 1, MAX_LINES))))
        lines += [_labelled("stderr", line) for line in run.outcome.stderr.splitlines()]
    if fault:
        lines.append(wrapped(fault.message))
    else:
        lines.append(f"It matches, and ended with exit status {run.outcome.status}.")
    return "\n".join(line for line in lines if line) + "\n"


def _labelled(label: str, text: str) -> str:
    """Return a line with a label where the screen's lines have their numbers."""
    return f"{label:>10} | {printable(text)}"
