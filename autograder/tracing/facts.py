"""Say which line printed, returned or changed what was wrong, and what a crash's variables held.

An assignment's own Failure gets these through `Attempt.blame`.
"""

from autograder.feedback.crashes import as_place, place
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import shortened
from autograder.feedback.none_sources import nones_used
from autograder.feedback.scopes import Function, function_at
from autograder.results.sheet import Place, Result
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame
from autograder.student.attempt import Attempt
from autograder.student.session import Session
from autograder.tracing.evidence import Moment, Moments
from autograder.tracing.source_lines import Lines
from autograder.tracing.trace_events import Spot, of_kind

MOST_VARIABLES = 6
PROVIDED = "That came from the provided code, so look at what your functions did before it."


def rerun_once(failure: Failure) -> None:
    """Have the rerun that finds the facts also answer whoever asks which functions ran."""
    if failure.evidence and failure.attempt and failure.attempt.recording:
        failure.attempt.outcome.used = Moments.of(failure.attempt).seen.used


def add_facts(failure: Failure, session: Session) -> None:
    """Append what a watched rerun shows to the failure's message and places."""
    failure.attempt = attempt = failure.attempt or _quoted_move(failure, session)
    if not (attempt and attempt.recording):
        return
    if (failure.evidence or attempt.blamed_line is not None) and not attempt.ending.is_limit:
        moments = Moments.of(attempt)
        _add_variables(failure, moments)
        _add_moments(failure, moments)
    # A message about how it ended has named the line already, unless it is about a flood.
    if frame := Lines(session).own(attempt.outcome.frames):
        where = place(frame, session.submission)
        if attempt.ending is Ending.FLOODED and where not in failure.message:
            failure.message += f"\nIt was printing here:\n{where}"
        if where in failure.message and not failure.places:
            failure.places = [as_place(frame, session.submission)]


def point_to_slips(result: Result, attempts: list[Attempt]) -> None:
    """Name the line that printed each slip for which this test lost points."""
    for attempt in attempts if result.slipped else []:
        for slip, line, word in attempt.slips:
            if slip.message not in result.message:
                continue
            moments = Moments.of(attempt)
            for found, words in _in_words(moments.printing(line, word), moments.lines):
                told = "\n".join([slip.message, *_nones_on(found, moments.lines), words])
                result.message = result.message.replace(slip.message, told, 1)
                result.places.append(found)


def _nones_on(found: Place, lines: Lines) -> list[str]:
    """A `None` on the screen looks like a debugging print, as after `input(print(...))`."""
    tree = lines.submission.tree_of(found.file)
    nones = nones_used(function_at(tree, found.line) or tree, tree)
    return [why for line, why in nones if line == found.line][:1]


def _quoted_move(failure: Failure, session: Session) -> Attempt | None:
    """A failure that quotes a forfeit is about the move that caused it."""
    quoted = [message for message in session.forfeits if message and message in failure.message]
    return session.forfeits[max(quoted, key=len)] if quoted else None


def _add_variables(failure: Failure, moments: Moments) -> None:
    attempt, lines = moments.attempt, moments.lines
    frame = lines.own(attempt.outcome.frames)
    # How deep a recursion gets depends on the machine.
    crashed = attempt.ending is Ending.CRASHED and attempt.outcome.error != "RecursionError"
    spots = [spot for spot in moments.seen.unwound if spot.frames == [frame]]
    if not (crashed and moments.holds and frame and spots):
        return
    crash = attempt.accident("It").message.partition("\n")[2]
    values = _values(lines.names(frame), spots[0])
    if values and place(frame, lines.submission) in failure.message:
        words = f"\nThe variables at {lines.submission.where(frame.file, frame.line)}:{values}"
        before, crash, after = failure.message.partition(crash)
        failure.message = before + crash + words + after


def _add_moments(failure: Failure, moments: Moments) -> None:
    behind = moments.behind(failure)
    told = _in_words(behind, moments.lines)
    for found, words in told:
        # A `def` says only that the fault is somewhere in the function.
        is_vague = isinstance(moments.lines.statement(Frame(found.file, found.line, "")), Function)
        known = {(each.file, each.line) for each in failure.places}
        if (found.file, found.line) not in known and not (is_vague and known):
            failure.places = [*failure.places, found]
            failure.message += "\n" + words
    if not (told or failure.places) and any(spot.frames and spot.text for _, spot in behind):
        failure.message += "\n" + PROVIDED


def _in_words(moments: list[Moment], lines: Lines) -> list[tuple[Place, str]]:
    """Each moment's place and sentence. Provided code is left out, as the wrong place to look."""
    told = []
    for says, spot in moments:
        if frame := lines.responsible(spot.frames):
            inner = spot.frames[spot.frames.index(frame) + 1 :]
            here = f"through {shortened(inner[0].function)}, called here" if inner else "here"
            sentence = says.replace("{}", here)
            words = f"{sentence}:\n{place(frame, lines.submission)}"
            if values := _values(lines.deciding(frame), spot):
                words += f"\nAt that moment:{values}"
            told.append((as_place(frame, lines.submission, f"{sentence}."), words))
    return told


def _values(names: list[str], spot: Spot) -> str:
    variables, said = of_kind(dict, spot.variables), []
    for name in names:
        match variables.get(name):
            case [str(text), int(size)] if size > 0:
                items = f"{size:,} item" + "s" * (size > 1)
                said.append(f"`{name}` has {items}: {shortened(text)}")
            case [str(text), int()]:
                said.append(f"`{name} = {shortened(text)}`")
    return "".join(f"\n  {each}" for each in said[:MOST_VARIABLES])
