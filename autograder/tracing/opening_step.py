"""Choose the step at which the trace page opens: where the line that the message names runs."""

import ast
from typing import NamedTuple

from autograder.course.source_index import Function
from autograder.feedback.failure import Failure
from autograder.results.sheet import Place
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame
from autograder.student.attempt import Attempt
from autograder.tracing.evidence import Clue, Rerun
from autograder.tracing.trace import Event

LOOK_HERE = "This is the line to look at."
TURN_ENDS = "The output goes wrong after this turn. Step back to see what it did, or left undone."


class WrongStep(NamedTuple):
    """A step of a rerun, and a sentence on what happens there."""

    step: int
    sentence: str


def opening_step(rerun: Rerun, failure: Failure | None, places: list[Place]) -> WrongStep | None:
    """Return the step of the first of `places` that had a part in the run, or else of the symptom.

    Returns None if nothing is wrong, or if the rerun went another way than the graded run.
    """
    trace = rerun.trace
    if not trace.steps:
        return None
    if is_endless(rerun.attempt):
        return _start_of_cycle(rerun, places)
    if not rerun.faithful:
        return None
    symptom = _symptom(rerun, failure)
    if not symptom:
        return None
    suspect = _suspect_steps(rerun, failure)
    for place in places:
        if found := _step_of(place, rerun, symptom, suspect):
            return found
    return symptom


def is_endless(attempt: Attempt) -> bool:
    """Return whether an attempt would have gone on for ever."""
    return attempt.ending.is_limit or attempt.outcome.error == "RecursionError"


def wrong_print(rerun: Rerun, failure: Failure | None) -> Event | None:
    """Return the print that put the first wrong line on the screen, if its step is known."""
    if rerun.trace.ran_out:
        return None
    return next((clue.event for clue in _clues(rerun, failure) if clue.event.text), None)


def _clues(rerun: Rerun, failure: Failure | None) -> list[Clue]:
    if failure:
        return rerun.clues_to(failure)
    return [clue for slip in rerun.attempt.slips for clue in rerun.printing(slip.line, slip.word)]


def _symptom(rerun: Rerun, failure: Failure | None) -> WrongStep | None:
    """Return the step where the failure shows, or without one where a slip does."""
    trace = rerun.trace
    for sentence, event in _clues(rerun, failure):
        # Once the steps have run out, a print no longer knows which step it belongs to.
        if event.step < 0 or (trace.ran_out and event.text):
            continue
        is_provided = event.text and not rerun.lines.innermost_own(event.frames)
        if is_provided and (turn_end := _end_of_turn_before(event, rerun)):
            return turn_end
        return WrongStep(event.step, sentence.replace("{}", "here") + ".")
    if not failure:
        return None
    if trace.unwound and rerun.attempt.ending is Ending.CRASHED:
        return WrongStep(trace.unwound[0].step, "It crashes here.")
    if trace.unwound and rerun.attempt.ending is Ending.EXITED:
        return WrongStep(trace.unwound[0].step, "It exits here.")
    sentence = "This is where the test stopped. Step back to see what led to it."
    return WrongStep(len(trace.steps) - 1, sentence)


def _end_of_turn_before(printed: Event, rerun: Rerun) -> WrongStep | None:
    """Return where the student's function that read the last input before a print returned."""
    reads = [write for write in rerun.trace.writes if write.typed and write.step < printed.step]
    turn = rerun.lines.outermost_own(reads[-1].frames) if reads else None
    if not turn:
        return None
    for step, site in rerun.trace.sites_in(range(reads[-1].step, printed.step)):
        if (site.file, site.function, site.event) == (turn.file, turn.function, "return"):
            return WrongStep(step, TURN_ENDS)
    return None


def _suspect_steps(rerun: Rerun, failure: Failure | None) -> range:
    """Return the steps in which the fault must have struck.

    For a wrong line on the screen, those are the steps since its `print` was last right.
    """
    printed = wrong_print(rerun, failure)
    if not printed:
        return range(len(rerun.trace.steps))
    last_right = rerun.same_print_before(printed)
    return range(last_right.step + 1 if last_right else 0, printed.step + 1)


def _step_of(place: Place, rerun: Rerun, symptom: WrongStep, suspect: range) -> WrongStep | None:
    """Return where a place's line runs, or where the `if` or loop around it passes it by."""
    statements = rerun.lines.statements_around(Frame(place.file, place.line, ""))
    if not statements or isinstance(statements[-1], Function):
        return None
    steps = _steps_on(statements[-1], place.file, rerun, suspect)
    if steps:
        step = _nearest(steps, symptom.step)
        if _is_part_of(statements[-1], place.file, rerun, symptom.step) and not place.proven:
            return symptom
        return WrongStep(step, place.says or LOOK_HERE)
    for statement in reversed(statements[:-1]):
        if isinstance(statement, Function):
            break
        if steps := _steps_on(statement, place.file, rerun, suspect):
            line = rerun.lines.submission.line(place.file, place.line)
            sentence = f"Look at line {line}. Here the program passes it by."
            return WrongStep(_nearest(steps, symptom.step), sentence)
    # The harm may have been done long before it showed.
    if steps := _steps_on(statements[-1], place.file, rerun, range(suspect.start)):
        return WrongStep(steps[-1], place.says or LOOK_HERE)
    return None


def _steps_on(statement: ast.stmt, file: str, rerun: Rerun, among: range) -> list[int]:
    """Return the steps at which a statement's own lines run, as opposed to those of its body."""
    lines = {
        line
        for line in range(statement.lineno, (statement.end_lineno or 0) + 1)
        if rerun.lines.statement(Frame(file, line, "")) is statement
    }
    return [
        step
        for step, site in rerun.trace.sites_in(among)
        if site.event == "line" and site.file == file and site.line in lines
    ]


def _is_part_of(statement: ast.stmt, file: str, rerun: Rerun, step: int) -> bool:
    """Return whether a step is on a statement's own lines."""
    return any(
        site.file == file and rerun.lines.statement(Frame(file, site.line, "")) is statement
        for _, site in rerun.trace.sites_in(range(step, step + 1))
    )


def _nearest(steps: list[int], symptom: int) -> int:
    """Return the last of the steps up to the symptom, or else the first after it."""
    return max((step for step in steps if step <= symptom), default=steps[0])


def _start_of_cycle(rerun: Rerun, places: list[Place]) -> WrongStep:
    """Return the step from which only the lines of the run's second half come up.

    If one of `places` is among them, return the first such step on its line.
    """
    sites = rerun.trace.sites_in(range(len(rerun.trace.steps)))
    lines = [(site.file, site.line) for _, site in sites]
    cycle = set(lines[len(lines) // 2 :])
    start = len(lines)
    while start > 0 and lines[start - 1] in cycle:
        start -= 1
    for place in places:
        if (place.file, place.line) in cycle:
            start = lines.index((place.file, place.line), start)
            break
    return WrongStep(start, "From here on, the same lines run again and again.")
