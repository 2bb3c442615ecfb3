"""Add to a failure or a slip what a traced rerun shows: the lines behind it, and their variables.

An assignment's own Failure gets these through `Attempt.blame`.
"""

from typing import NamedTuple

from autograder.course.source_index import Function, index_of
from autograder.feedback.crashes import as_place, place
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened
from autograder.feedback.none_sources import nones_used
from autograder.results.sheet import Place, Result
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame
from autograder.student.attempt import Attempt
from autograder.submission.submission import Submission
from autograder.tracing.evidence import Clue, Rerun
from autograder.tracing.source_lines import SourceLines
from autograder.tracing.trace import Event

MOST_VARIABLES = 6
FROM_PROVIDED_CODE = (
    "That came from the provided code, so look at what your functions did before it."
)


class Pointer(NamedTuple):
    """A line of the student's that a clue points to, and the paragraph that says so."""

    frame: Frame
    place: Place
    text: str


def trace_once(failure: Failure) -> None:
    """Trace a failure's attempt now, so that the same rerun says which functions ran."""
    if failure.evidence and failure.attempt and failure.attempt.recording:
        failure.attempt.outcome.used = Rerun.of(failure.attempt).trace.used


def add_evidence(failure: Failure) -> None:
    """Add the variables at a failure's crash, and the lines that led to it."""
    attempt = failure.attempt
    if not (attempt and attempt.recording):
        return
    is_blamed = attempt.blamed_line is not None
    if (failure.evidence or is_blamed) and not attempt.ending.is_limit:
        rerun = Rerun.of(attempt)
        _add_variables(failure, rerun)
        _add_clues(failure, rerun)
    if attempt.ending.is_limit or (is_blamed and attempt.ending is not Ending.WAITING):
        _add_last_line(failure, attempt)


def point_to_slips(result: Result, attempts: list[Attempt]) -> None:
    """Name the line that printed each slip for which this test lost points."""
    if not result.slipped:
        return
    for attempt in attempts:
        for slip in filter(result.shows, attempt.slips):
            rerun = Rerun.of(attempt)
            for pointer in _pointers(rerun.printing(slip.line, slip.word), rerun.lines):
                if why := _why_none_is_printed(pointer.frame, attempt.context.submission):
                    slip.explanation.advice.append(why)
                slip.explanation.advice.append(pointer.text)
                result.places.append(pointer.place)


def _why_none_is_printed(frame: Frame, submission: Submission) -> str:
    """Return why a line shows `None`, as `input(print(...))` does, or "" if it doesn't."""
    tree = submission.tree_of(frame.file)
    scope = index_of(tree).function_at(frame.line) or tree
    return next((why for line, why in nones_used(scope, tree) if line == frame.line), "")


def _add_variables(failure: Failure, rerun: Rerun) -> None:
    outcome = rerun.attempt.outcome
    # How deep a recursion gets depends on the machine.
    if outcome.ending is not Ending.CRASHED or outcome.error == "RecursionError":
        return
    frame = rerun.lines.innermost_own(outcome.frames)
    events = [event for event in rerun.trace.unwound if event.frames == [frame]]
    if not (rerun.faithful and frame and events):
        return
    if values := _values(rerun.lines.names_read(frame), events[0]):
        where = rerun.lines.submission.where(frame.file, frame.line)
        failure.variables = f"The variables at {where}:{values}"


def _add_clues(failure: Failure, rerun: Rerun) -> None:
    clues = rerun.clues_to(failure)
    pointers = _pointers(clues, rerun.lines)
    for pointer in pointers:
        named = {(each.file, each.line) for each in failure.places}
        if (pointer.frame.file, pointer.frame.line) in named:
            continue
        # A `def` says only that the fault is somewhere in the function.
        if named and isinstance(rerun.lines.statement(pointer.frame), Function):
            continue
        failure.advise(pointer.text, pointer.place)
    was_printed = any(clue.event.frames and clue.event.text for clue in clues)
    if was_printed and not (pointers or failure.places):
        failure.advise(FROM_PROVIDED_CODE)


def _add_last_line(failure: Failure, attempt: Attempt) -> None:
    """Make the line on which the attempt ended the failure's place, if it has no other."""
    submission = attempt.context.submission
    lines = SourceLines(attempt.context.assignment, submission)
    frame = lines.innermost_own(attempt.outcome.frames)
    if not frame:
        return
    if attempt.ending is Ending.FLOODED:  # the words for other endings name it already
        failure.advise(f"It was printing here:\n{place(frame, submission)}")
    if not failure.places:
        failure.places = [as_place(frame, submission)]


def _pointers(clues: list[Clue], lines: SourceLines) -> list[Pointer]:
    """Put clues into words. Provided code is left out, as the wrong place to look."""
    pointers = []
    for clue in clues:
        frames = clue.event.frames
        frame = lines.responsible(frames)
        if not frame:
            continue
        callees = frames[frames.index(frame) + 1 :]
        here = f"through {shortened(callees[0].function)}, called here" if callees else "here"
        sentence = clue.sentence.replace("{}", here)
        text = f"{sentence}:\n{place(frame, lines.submission)}"
        if values := _values(lines.deciding_names(frame), clue.event):
            text += f"\nAt that moment:{values}"
        pointers.append(Pointer(frame, as_place(frame, lines.submission, f"{sentence}."), text))
    return pointers


def _values(names: list[str], event: Event) -> str:
    """Return a line for each of these variables whose value at the event is known."""
    known = [name for name in names if name in event.variables]
    lines = []
    for name in known[:MOST_VARIABLES]:
        variable = event.variables[name]
        text = shortened(variable.text)
        if variable.items == 1:
            lines.append(f"`{name}` has 1 item: {text}")
        elif variable.items:
            lines.append(f"`{name}` has {variable.items:,} items: {text}")
        else:
            lines.append(f"`{name} = {text}`")
    return "".join(f"\n  {line}" for line in lines)
