"""Say why student code didn't come to its proper end: a crash, a limit or an exit."""

import ast
import builtins
from typing import NamedTuple

from autograder.course.assignment import Assignment
from autograder.course.settings import Limits
from autograder.course.source_index import Definition, SourceIndex, index_of, names_bound, own_nodes
from autograder.feedback.crash_site import CrashSite
from autograder.feedback.crashes import as_place, format_traceback, own_frames, place
from autograder.feedback.exception_causes import source_of_none
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import numbered, plain, shortened
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission

MAX_PLACES = 3
Loop = ast.While | ast.For


class RunningLoop(NamedTuple):
    """A loop that the program was in when it was stopped."""

    frame: Frame  # at the loop's first line
    node: Loop


def explain_ending(
    what: str,
    outcome: Outcome,
    submission: Submission,
    limits: Limits,
    assignment: Assignment | None = None,
) -> Failure:
    """Return the failure for a bad ending. `what` is the subject of its first sentence.

    With an `assignment`, the lines that it provided are passed over for the student's own.
    """
    frames = own_frames(outcome, submission, assignment)
    loops = _suspect_loops(frames, submission, outcome.ending)
    if loops:
        frames = [loop.frame for loop in loops]
    where = place(frames[0], submission) if frames else ""

    match outcome.ending:
        case Ending.CRASHED:
            failure = _crash(what, CrashSite(outcome, submission, assignment), frames)
        case Ending.TIMEOUT:
            failure = _timeout(what, outcome, limits, where)
            _advise_on_loops(failure, loops, submission)
        case Ending.MEMORY:
            failure = _failure_at(where, f"{what} used more and more memory.", "Out of memory")
            failure.advise(_memory_advice(outcome, limits, in_loop=bool(loops)))
        case Ending.DISK:
            headline = f"{what} wrote more than the {limits.disk_mb} MB of files that it may."
            failure = Failure(headline, "Too many files")
            failure.advise("Look for a loop that writes and never ends.")
        case Ending.FLOODED:
            failure = _flood(what, outcome, limits)
        case Ending.STARVED:
            failure = _failure_at(where, _starved(what, outcome), "Asks for too much input")
        case Ending.EXITED:
            headline = f"{what} ended the program with exit status {outcome.status}."
            failure = _failure_at(where, headline, "Ends the program")
        case _:
            headline = f"{what} ended the program abruptly: Python itself was stopped."
            failure = Failure(headline, "Python stopped")

    # Failures at one line are one problem. Where the output runs over its limit is chance.
    if where and outcome.ending is not Ending.FLOODED:
        failure.symptom = f"{failure.mistake}\n{where}"
    failure.places = [
        as_place(frame, submission) for frame in frames[:MAX_PLACES] if frame.line > 0
    ]
    return failure


def _failure_at(where: str, headline: str, mistake: str, lead_in: str = "It was here:") -> Failure:
    """Return a failure that shows its line, if that is known."""
    if not where:
        return Failure(headline, mistake)
    failure = Failure(f"{headline} {lead_in}", mistake)
    failure.details.append(where)
    return failure


def _crash(what: str, site: CrashSite, frames: list[Frame]) -> Failure:
    error = site.outcome.error
    if error == "RecursionError":
        mistake = "Endless recursion"
    elif hasattr(builtins, error):
        mistake = f"Crash with {error}"
    else:
        # Mistakes are shown without names, and a student may name a class after themselves.
        mistake = "Crash"
    failure = Failure(f"{what} crashed:", mistake)
    failure.details.append(format_traceback(site, frames))
    if cause := source_of_none(site):
        failure.advise(cause)
    return failure


def _timeout(what: str, outcome: Outcome, limits: Limits, where: str) -> Failure:
    limit = f"the time limit ({outcome.seconds:g} s)"
    if outcome.seconds < limits.seconds:
        limit = "the shorter time limit that follows repeated time-outs"
    headline = f"{what} was still running at {limit}."
    return _failure_at(where, headline, "Endless loop", lead_in="It was stuck here:")


def _advise_on_loops(failure: Failure, loops: list[RunningLoop], submission: Submission) -> None:
    if not loops or isinstance(loops[0].node, ast.For):
        failure.advise("Look for an endless loop, or for work that takes far too long.")
        return
    failure.advise("Look for an endless loop: one whose condition never becomes false.")
    if len(loops) > 1:
        failure.advise(f"This one was running too:\n{place(loops[1].frame, submission)}")


def _memory_advice(outcome: Outcome, limits: Limits, in_loop: bool) -> str:
    variable = f"`{shortened(outcome.detail)}`" if outcome.detail else "Something"
    if in_loop:
        return f"{variable} keeps growing. Look for a loop that adds to it and never ends."
    if outcome.frames or outcome.detail:
        return f"{variable} has become far too large."
    return f"The limit is {limits.memory_mb} MB, for it and all that it starts."


def _flood(what: str, outcome: Outcome, limits: Limits) -> Failure:
    headline = f"{what} printed too much (over {limits.output_kb} kB). It began:"
    failure = Failure(headline, "Endless printing")
    failure.details.append(numbered(plain(outcome.printed[:5000]), 1, 8))
    failure.advise("Look for a loop that prints and never ends.")
    return failure


def _starved(what: str, outcome: Outcome) -> str:
    """Return the headline for a program that read past the end of its input."""
    before_last_read = plain(outcome.pieces[max(0, outcome.reads - 1)])
    prompt = before_last_read.rstrip().rpartition("\n")[2]
    if prompt:
        return f"{what} asked for more input than there is, at the prompt `{shortened(prompt)}`."
    return f"{what} asked for more input than there is."


def _suspect_loops(
    frames: list[Frame], submission: Submission, ending: Ending
) -> list[RunningLoop]:
    """Return the loops that may have used up the time or the memory, the likeliest first."""
    # Where in a loop a limit is reached is chance, but the loop's own line isn't.
    if ending not in (Ending.TIMEOUT, Ending.MEMORY):
        return []
    running = []
    for frame in frames:
        for node in _loops_around(frame, index_of(submission.tree_of(frame.file))):
            running.append(RunningLoop(frame._replace(line=node.lineno), node))
    nearest = [loop for loop in running if loop.frame.function == running[0].frame.function]

    # Time may run out in a helper's harmless `for`. A `for` that fills the memory isn't harmless.
    candidates = running if ending is Ending.TIMEOUT else nearest
    whiles = {loop.frame: loop.node for loop in candidates if isinstance(loop.node, ast.While)}
    likeliest = sorted(whiles, key=lambda frame: not _condition_never_changes(whiles[frame]))
    return [RunningLoop(frame, whiles[frame]) for frame in likeliest] or nearest[-1:]


def _loops_around(frame: Frame, index: SourceIndex) -> list[Loop]:
    """Return the loops that hold a frame's line, the innermost first."""
    if frame.line:
        return [node for node in index.statements_at(frame.line)[::-1] if isinstance(node, Loop)]

    # A loop's jump back to its start may belong to no line. Then only a lone loop is certain.
    definitions = [node for node in index.nodes if isinstance(node, Definition)]
    scopes: list[ast.AST] = [node for node in definitions if node.name == frame.function]
    nodes = [node for scope in scopes or [index.tree] for node in own_nodes(scope)]
    loops: list[Loop] = [node for node in nodes if isinstance(node, ast.While)]
    if not loops:
        loops = [node for node in nodes if isinstance(node, ast.For)]
    return loops if len(loops) == 1 else []


def _condition_never_changes(loop: ast.While) -> bool:
    """Return whether the condition reads only variables that the loop doesn't seem to change."""
    read = set()
    for node in ast.walk(loop.test):
        if isinstance(node, ast.Call) and ast.unparse(node.func) != "len":
            return False
        if isinstance(node, ast.Name):
            read.add(node.id)
    changed = names_bound(ast.walk(loop))
    for node in ast.walk(loop):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            changed.add(node.value.id)  # as in cards.pop()
    return bool(read) and read.isdisjoint(changed)
