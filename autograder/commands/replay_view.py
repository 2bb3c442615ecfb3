"""A replayed transcript, with typed input in line and the first difference marked."""

from autograder.course.transcripts import Transcript
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import numbered
from autograder.results.views.terminal import RED, Style, wrapped
from autograder.results.views.words import printable
from autograder.student.compare_dialogues import first_difference
from autograder.student.runs import Run


def replayed(
    transcript: Transcript, run: Run, failure: Failure | None, style: Style, whole: bool
) -> str:
    """Unless `whole`, a transcript that matches takes one line."""
    heading = f"{style.mark(not failure)} {transcript.name}: {transcript.title}"
    if not (whole or failure):
        return heading
    if failure and not whole:
        return f"{heading}\n{wrapped(failure.message, 4)}"
    rules = run.student.assignment.settings.output
    difference = first_difference(run.with_own_prompts(transcript.dialogue), run.dialogue, rules)
    screen = run.dialogue.screen().rstrip("\n")
    last = difference.got.line - 1 if difference else min(screen.count("\n") + 1, 5000)
    lines = [heading, f"{'$':>10} | {run.what}", printable(numbered(screen, 1, last))]
    if difference:
        lines.append(printable(difference.side_by_side()))
        lines.append(style.paint(printable(f"First difference, {difference.in_words()}"), RED))
    elif run.outcome.stderr:
        lines += [printable(f"{'stderr':>10} | {row}") for row in run.outcome.stderr.splitlines()]
    if failure:
        # The screen above has shown the difference, so only what follows it is new.
        _, shown, rest = failure.message.partition(
            difference.side_by_side() if difference else "\0"
        )
        lines.append(wrapped(rest.strip("\n") if shown else failure.message))
    else:
        lines.append(f"It matches, and ended with exit status {run.outcome.status}.")
    return "\n".join(filter(None, lines)) + "\n"
