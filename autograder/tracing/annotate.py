"""Say which line printed, returned or changed what was wrong, and what a crash's variables held.

An assignment's own Failure gets these through `Attempt.blame`.
"""

from autograder.course.source_index import Function, index_of
from autograder.feedback.crashes import as_place, place
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened
from autograder.feedback.none_sources import nones_used
from autograder.results.sheet import Place, Result
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame
from autograder.student.attempt import Attempt
from autograder.student.session import Session
from autograder.tracing.evidence import Clue, Rerun
from autograder.tracing.source_lines import SourceLines
from autograder.tracing.trace import Event

MOST_VARIABLES = 6
FROM_PROVIDED_CODE = (
    "That came from the provided code, so look at what your functions did before it."
)


def trace_once(failure: Failure) -> None:
    """Have the rerun that finds the facts also answer whoever asks which functions ran."""
    if failure.evidence and failure.attempt and failure.attempt.recording:
        failure.attempt.outcome.used = Rerun.of(failure.attempt).trace.used


def add_evidence(failure: Failure, session: Session) -> None:
    """Append what a watched rerun shows to the failure's message and places."""
    session.forfeits.attach_move(failure)
    attempt = failure.attempt
    if not (attempt and attempt.recording):
        return
    if (failure.evidence or attempt.blamed_line is not None) and not attempt.ending.is_limit:
        moments = Rerun.of(attempt)
        _add_variables(failure, moments)
        _add_moments(failure, moments)
    # A message about how it ended has named the line already, unless it is about a flood.
    if frame := SourceLines(session.assignment, session.submission).innermost_own(
        attempt.outcome.frames
    ):
        if attempt.ending is Ending.FLOODED:
            failure.advise(f"It was printing here:\n{place(frame, session.submission)}")
        is_about_the_ending = attempt.ending.is_limit or attempt.blamed_line is not None
        if is_about_the_ending and attempt.ending is not Ending.WAITING and not failure.places:
            failure.places = [as_place(frame, session.submission)]


def point_to_slips(result: Result, attempts: list[Attempt]) -> None:
    """Name the line that printed each slip for which this test lost points."""
    for attempt in attempts if result.slipped else []:
        for slip in filter(result.shows, attempt.slips):
            moments = Rerun.of(attempt)
            for found, words in _in_words(moments.printing(slip.line, slip.word), moments.lines):
                slip.explanation.advice += [*_nones_on(found, moments.lines), words]
                result.places.append(found)


def _nones_on(found: Place, lines: SourceLines) -> list[str]:
    """A `None` on the screen looks like a debugging print, as after `input(print(...))`."""
    tree = lines.submission.tree_of(found.file)
    nones = nones_used(index_of(tree).function_at(found.line) or tree, tree)
    return [why for line, why in nones if line == found.line][:1]


def _add_variables(failure: Failure, moments: Rerun) -> None:
    attempt, lines = moments.attempt, moments.lines
    frame = lines.innermost_own(attempt.outcome.frames)
    # How deep a recursion gets depends on the machine.
    crashed = attempt.ending is Ending.CRASHED and attempt.outcome.error != "RecursionError"
    spots = [spot for spot in moments.trace.unwound if spot.frames == [frame]]
    if not (crashed and moments.faithful and frame and spots):
        return
    if values := _values(lines.names_read(frame), spots[0]):
        where = lines.submission.where(frame.file, frame.line)
        failure.variables = f"The variables at {where}:{values}"


def _add_moments(failure: Failure, moments: Rerun) -> None:
    behind = moments.clues_to(failure)
    told = _in_words(behind, moments.lines)
    for found, words in told:
        # A `def` says only that the fault is somewhere in the function.
        is_vague = isinstance(moments.lines.statement(Frame(found.file, found.line, "")), Function)
        known = {(each.file, each.line) for each in failure.places}
        if (found.file, found.line) not in known and not (is_vague and known):
            failure.advise(words, found)
    if not (told or failure.places) and any(spot.frames and spot.text for _, spot in behind):
        failure.advise(FROM_PROVIDED_CODE)


def _in_words(moments: list[Clue], lines: SourceLines) -> list[tuple[Place, str]]:
    """Each moment's place and sentence. Provided code is left out, as the wrong place to look."""
    told = []
    for says, spot in moments:
        if frame := lines.responsible(spot.frames):
            inner = spot.frames[spot.frames.index(frame) + 1 :]
            here = f"through {shortened(inner[0].function)}, called here" if inner else "here"
            sentence = says.replace("{}", here)
            words = f"{sentence}:\n{place(frame, lines.submission)}"
            if values := _values(lines.deciding_names(frame), spot):
                words += f"\nAt that moment:{values}"
            told.append((as_place(frame, lines.submission, f"{sentence}."), words))
    return told


def _values(names: list[str], event: Event) -> str:
    """Return a line for each of these variables whose value at the event is known."""
    lines = []
    for name in [name for name in names if name in event.variables][:MOST_VARIABLES]:
        variable = event.variables[name]
        text = shortened(variable.text)
        if variable.items == 1:
            lines.append(f"`{name}` has 1 item: {text}")
        elif variable.items:
            lines.append(f"`{name}` has {variable.items:,} items: {text}")
        else:
            lines.append(f"`{name} = {text}`")
    return "".join(f"\n  {line}" for line in lines)
