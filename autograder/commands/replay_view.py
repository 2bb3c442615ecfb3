"""A replayed transcript, with typed input in line and the first difference marked."""

from dataclasses import replace

from autograder.course.transcripts import Transcript
from autograder.feedback.formatting import numbered
from autograder.results.explanation import Explanation
from autograder.results.views.terminal import RED, Style, wrapped
from autograder.results.views.words import printable
from autograder.student.runs import Run


def replayed(
    transcript: Transcript, run: Run, failure: Explanation | None, style: Style, whole: bool
) -> str:
    """Unless `whole`, a transcript that matches takes one line."""
    heading = f"{style.mark(not failure)} {transcript.name}: {transcript.title}"
    if not (whole or failure):
        return heading
    if failure and not whole:
        return f"{heading}\n{wrapped(failure.message, 4)}"
    difference = run.screen_like(transcript.dialogue).first_difference(run.outcome)
    screen = run.dialogue.screen().rstrip("\n")
    last = difference.got.line - 1 if difference else min(screen.count("\n") + 1, 5000)
    lines = [heading, f"{'$':>10} | {run.what}", printable(numbered(screen, 1, last))]
    if difference:
        lines.append(printable(difference.side_by_side()))
        lines.append(style.paint(printable(f"First difference, {difference.in_words()}"), RED))
    elif run.outcome.stderr:
        lines += [printable(f"{'stderr':>10} | {row}") for row in run.outcome.stderr.splitlines()]
    if failure:
        if difference and failure.comparison.endswith(difference.side_by_side()):
            # The screen above has shown this difference, so only the rest is new.
            failure = replace(failure, headline="", comparison="")
        lines.append(wrapped(failure.message))
    else:
        lines.append(f"It matches, and ended with exit status {run.outcome.status}.")
    return "\n".join(filter(None, lines)) + "\n"
