"""Find the slips that are really another fault: a broken function, or changed provided code."""

from collections.abc import Mapping

from autograder.feedback.formatting import shortened
from autograder.results.causes import put_under
from autograder.results.sheet import Result, Slip
from autograder.results.slips import PRINTING, may_be_the_answer
from autograder.student.attempt import Attempt
from autograder.student.provided_blame import findings_for
from autograder.tracing.annotate import FROM_PROVIDED_CODE
from autograder.tracing.evidence import Rerun


def trace_slips(results: list[Result], attempts: Mapping[str, list[Attempt]]) -> None:
    """No score changes, and a visible result is decided by visible ones alone."""
    for result in [result for result in results if result.slipped]:
        peers = [peer for peer in results if peer.visible or not result.visible]
        broken = [p for p in peers if p.subject and not (p.passed or p.slipped or p.follows)]
        causes: list[Result | None] = []
        for attempt in attempts[result.id]:
            for slip, line, word in attempt.slips:
                if slip.message not in result.message:
                    continue
                rerun = Rerun.of(attempt)
                cause = next((each for each in broken if each.subject in rerun.trace.used), None)
                if _explain_provided(result, slip, rerun, line, word):
                    causes.append(cause)
                elif slip.key == PRINTING:
                    causes.append(next((b for b in broken if may_be_the_answer(slip, b)), None))
                else:
                    met = [attempts[peer.id] for peer in peers if slip in peer.slips]
                    # A broken function's own wording is a second thing to fix in it.
                    helper = cause.subject if cause and cause.subject != slip.subject else ""
                    always = helper and all(_runs(helper, each) for each in met)
                    causes.append(cause if always else None)
        if causes and causes[0] and all(causes) and not result.follows:
            put_under(causes[0], result, results)


def _runs(function: str, attempts: list[Attempt]) -> bool:
    return any(function in attempt.suspects() for attempt in attempts)


def _explain_provided(result: Result, slip: Slip, rerun: Rerun, line: int, word: str) -> bool:
    """Say so if provided code printed the slip. True if that code is as it was handed out."""
    attempt = rerun.attempt
    frames = next((event.frames for _, event in rerun.printing(line, word)), [])
    if not frames:
        return False
    name, main = frames[-1].function, attempt.student.session.submission.main
    if line and not rerun.lines.innermost_own(frames):
        # Its words can't be wrong, so it was led to print another line.
        rows = attempt.dialogue.screen().split("\n")
        extra = [f"It shouldn't print `{shortened(row.strip())}`." for row in rows[line - 1 : line]]
        sides = extra if slip.key == PRINTING else slip.message.split("\n")[1:]
        text = [f"{attempt.what} goes wrong at line {line}.", *sides, FROM_PROVIDED_CODE]
        result.message = result.message.replace(slip.message, "\n".join(text), 1)
        result.mistake = "Wrong line from provided code"
        return True
    if frames[-1].file == main and name in findings_for(attempt).changes.changed:
        cure = f"Put it back as it was, from the {main} in the handout."
        text = [slip.message, f"{name} was provided, and has been changed. {cure}"]
        result.message = result.message.replace(slip.message, "\n".join(text), 1)
        result.mistake = "Provided code changed"
    return False
