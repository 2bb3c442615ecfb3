"""Take snapshots of the steps around the one at which an attempt goes wrong.

A *step* is one event of the tracer, such as a line or a return. A *snapshot* has the variables at
one step. Snapshots are costly, so only a *window* of steps gets them. A *reply* is one answer from
the sandbox: to a call, or to a line typed in a conversation.
"""

import json
from dataclasses import dataclass, replace

from autograder.feedback.failure import Failure
from autograder.results.sheet import Place
from autograder.student.attempt import Attempt
from autograder.student.calls import Call
from autograder.student.runs import Conversation
from autograder.tracing.evidence import Rerun
from autograder.tracing.opening_step import is_endless, opening_step, wrong_print
from autograder.tracing.trace import Snapshot, Trace, record_trace

MOST_STEPS = 50_000  # that are followed in one call, or between two lines of a conversation
MOST_SNAPSHOTS = 1500
MOST_REPLIES = 60  # the latest of a conversation
MOST_BYTES = 1_500_000  # of Trace.nodes as JSON. Only a tampered tracer gets near this.


@dataclass(frozen=True)
class TraceWindow:
    """The part of a run that the trace page shows."""

    trace: Trace
    notes: list[str]  # on what is left out
    earlier_screen: str = ""  # as it was when the tracing began
    wrong_index: int | None = None  # of the snapshot that the page opens at
    wrong_sentence: str = ""  # on what happens there
    print_step: int | None = None  # at which the first wrong line is printed


def first_reply(attempt: Attempt, failure: Failure | None) -> int:
    """Return where the part worth watching starts, among the replies of the attempt's process."""
    assert attempt.recording
    replies = attempt.recording.replies
    if not isinstance(attempt, Call):
        wanted = MOST_REPLIES
    elif failure or attempt.slips:
        wanted = 1  # the call at fault
    else:
        wanted = attempt.series or replies  # all the moves of a game, or all the calls of a test
    return max(replies - wanted, 0)


def record_window(attempt: Attempt, failure: Failure | None, places: list[Place]) -> TraceWindow:
    """Rerun an attempt until there are snapshots around the step of the best of `places`."""
    rerun = _rerun(attempt, failure, range(MOST_SNAPSHOTS))
    trace = rerun.trace
    wrong = opening_step(rerun, failure, places)
    if not wrong:
        return TraceWindow(trace, _notes(rerun, trace), rerun.earlier_screen)
    # Large values use up the tracer's allowance, so try fewer steps until the wrong one is there.
    for size in (MOST_SNAPSHOTS, MOST_SNAPSHOTS // 10, 8):
        # The window starts 3/4 of its size before the wrong step, and must reach 1/8 past it.
        soon_after = min(wrong.step + size // 8, len(rerun.trace.steps) - 1)
        if any(snapshot.step == soon_after for snapshot in trace.snapshots):
            break
        first = max(wrong.step - size * 3 // 4, 0)
        trace = _rerun(attempt, failure, range(first, first + size)).trace
    notes = _notes(rerun, trace)
    printed = wrong_print(rerun, failure)
    return TraceWindow(
        trace,
        notes,
        rerun.earlier_screen,
        _show_effect(trace.snapshots, wrong.step),
        wrong.sentence,
        printed.step if printed else None,
    )


def runs_any_of(places: list[Place], attempt: Attempt, failure: Failure | None) -> bool:
    """Return whether the part of an attempt that the page would show runs one of these lines."""
    ran = {(site.file, site.line) for site in _rerun(attempt, failure, range(0)).trace.sites}
    return any((place.file, place.line) in ran for place in places)


def _show_effect(snapshots: list[Snapshot], step: int) -> int | None:
    """Return the index of the snapshot that shows what a step did, adding one if need be.

    A snapshot is taken before its line runs, so the line's effect is only seen beside the next.
    """
    index = next((index for index, each in enumerate(snapshots) if each.step == step), None)
    if index is None or index + 1 == len(snapshots):
        return index
    before = snapshots[index]
    after = snapshots[index + 1]
    if before.event != "line" or (after.step, after.depth) != (step + 1, before.depth):
        return index
    if after.event == "line" or after.line != before.line:
        ran = replace(after, step=step, event="ran", line=before.line, result=-1)
        snapshots.insert(index + 1, ran)
    return index + 1


def _rerun(attempt: Attempt, failure: Failure | None, window: range) -> Rerun:
    """Repeat the attempt under the tracer, with snapshots of the steps in `window`."""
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


def _notes(rerun: Rerun, shown: Trace) -> list[str]:
    """Return a sentence on each way in which the page falls short of the graded run."""
    if not shown.snapshots:
        return ["There are no steps to show: no line of yours ran, or the run couldn't be watched."]
    attempt = rerun.attempt
    steps = len(rerun.trace.steps)
    notes = []
    if isinstance(attempt, Conversation) and rerun.earlier_screen:
        notes.append("The start of this run is left out.")
    calls_ended = sum(each.depth == 1 and each.event == "return" for each in shown.snapshots[:-1])
    if isinstance(attempt, Call) and calls_ended:
        notes.append("The steps are of all the calls that this test makes, one after another.")
    if len(shown.snapshots) < steps:
        if is_endless(attempt):
            whole = "a run that had to be stopped"
        elif shown.ran_out:
            whole = f"its more than {steps - 1:,}"
        else:
            whole = f"its {steps:,}"
        notes.append(f"This page has {len(shown.snapshots):,} steps of {whole}.")
    if not (rerun.faithful or is_endless(attempt)):
        notes.append("This run ended otherwise than the graded one did.")
    return notes
