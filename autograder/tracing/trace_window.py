"""Choose the step at which an attempt goes wrong, and take snapshots of the steps around it."""

import json
from dataclasses import dataclass

from autograder.feedback.failure import Failure
from autograder.sandbox.inside.protocol import Ending
from autograder.student.attempt import Attempt
from autograder.student.runs import Conversation
from autograder.tracing.evidence import Rerun, is_one_reply
from autograder.tracing.trace import Trace, record_trace

MOST_STEPS = 50_000  # that are followed in one call, or between two lines of a conversation
MOST_SNAPSHOTS = 1500
MOST_REPLIES = 60  # the latest of a conversation
MOST_BYTES = 1_500_000  # of nodes. The tracer stops well short of this, unless it is tampered with.


@dataclass(frozen=True)
class WrongStep:
    """The step that the page opens at, and a sentence on what happens there."""

    step: int
    sentence: str


@dataclass(frozen=True)
class TraceWindow:
    """The part of a run that the trace page shows."""

    trace: Trace
    wrong: WrongStep | None
    earlier_screen: str  # as it was when the tracing began
    notes: list[str]  # on what is left out


def first_reply(attempt: Attempt, failure: Failure | None) -> int:
    """Return where the part worth watching starts, among the replies of the attempt's process."""
    assert attempt.recording
    replies = attempt.recording.replies
    if not is_one_reply(attempt):
        wanted = MOST_REPLIES
    elif failure or attempt.slips or hasattr(attempt, "screening"):
        wanted = 1  # the call at fault, or a whole test
    else:
        wanted = attempt.series or replies  # all the moves of a game, or all the calls of a test
    return max(replies - wanted, 0)


def record_window(attempt: Attempt, failure: Failure | None) -> TraceWindow:
    """Rerun an attempt until there are snapshots of the steps around the wrong one."""
    rerun = _rerun(attempt, failure, range(MOST_SNAPSHOTS))
    wrong = _wrong_step(rerun, failure)
    trace = rerun.trace
    # Large values use up the tracer's allowance, so try fewer steps until the wrong one is there.
    for size in (MOST_SNAPSHOTS, MOST_SNAPSHOTS // 10, 8):
        if wrong is None:
            break
        soon_after = min(wrong.step + size // 10, len(rerun.trace.lines) - 1)
        if any(snapshot.step == soon_after for snapshot in trace.snapshots):
            break
        first = max(wrong.step - size * 3 // 4, 0)
        trace = _rerun(attempt, failure, range(first, first + size)).trace
    return TraceWindow(trace, wrong, rerun.earlier_screen, _notes(rerun, trace))


def _rerun(attempt: Attempt, failure: Failure | None, window: range) -> Rerun:
    since = first_reply(attempt, failure)
    trace, outcome = record_trace(
        attempt,
        "snapshots",
        MOST_STEPS,
        first_reply=since,
        window=[window.start, window.stop],
        halt=attempt.ending.is_limit,
    )
    del trace.snapshots[MOST_SNAPSHOTS + 1 :]
    if len(json.dumps(trace.nodes)) > MOST_BYTES:
        trace.nodes = []
        trace.snapshots = []
    return Rerun(attempt, trace, outcome, since)


def _is_endless(attempt: Attempt) -> bool:
    return attempt.ending.is_limit or attempt.outcome.error == "RecursionError"


def _wrong_step(rerun: Rerun, failure: Failure | None) -> WrongStep | None:
    """Return the step where the failure shows, or without one where a slip does."""
    attempt = rerun.attempt
    trace = rerun.trace
    if not trace.lines:
        return None
    if _is_endless(attempt):
        named = [place.line for place in failure.places] if failure else []
        start = _start_of_cycle(trace.lines, named)
        return WrongStep(start, "From here on, the same lines run again and again.")
    if not rerun.faithful:
        return None
    if failure:
        clues = rerun.clues_to(failure)
    else:
        clues = [clue for slip in attempt.slips for clue in rerun.printing(slip.line, slip.word)]
    for sentence, event in clues:
        # Once the steps have run out, a print no longer knows which step it belongs to.
        if event.step >= 0 and not (trace.ran_out and event.text):
            return WrongStep(event.step, sentence.replace("{}", "here").replace("`", "") + ".")
    if not failure:
        return None
    if trace.unwound and attempt.ending is Ending.CRASHED:
        return WrongStep(trace.unwound[0].step, "It crashes here.")
    if trace.unwound and attempt.ending is Ending.EXITED:
        return WrongStep(trace.unwound[0].step, "It exits here.")
    sentence = "This is where the test stopped. Step back to see what led to it."
    return WrongStep(len(trace.lines) - 1, sentence)


def _start_of_cycle(lines: list[int], named: list[int]) -> int:
    """Return the step from which only the lines of the run's second half come up.

    If one of the `named` lines is among them, return the first such step on that line.
    """
    cycle = set(lines[len(lines) // 2 :])
    start = len(lines)
    while start > 0 and lines[start - 1] in cycle:
        start -= 1
    for line in named:
        if line in cycle:
            return lines.index(line, start)
    return start


def _notes(rerun: Rerun, shown: Trace) -> list[str]:
    """Return a sentence on each way in which the page falls short of the graded run."""
    if not shown.snapshots:
        return ["There are no steps to show: no line of yours ran, or the run couldn't be watched."]
    attempt = rerun.attempt
    steps = len(rerun.trace.lines)
    notes = []
    if isinstance(attempt, Conversation) and rerun.earlier_screen:
        notes.append("The start of this run is left out.")
    if len(shown.snapshots) < steps:
        if _is_endless(attempt):
            whole = "a run that had to be stopped"
        elif shown.ran_out:
            whole = f"its more than {steps - 1:,}"
        else:
            whole = f"its {steps:,}"
        notes.append(f"This page has {len(shown.snapshots):,} steps of {whole}.")
    if not (rerun.faithful or _is_endless(attempt)):
        notes.append("This run ended otherwise than the graded one did.")
    return notes
