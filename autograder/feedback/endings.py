"""Say why student code didn't come to its proper end."""

import ast
import builtins

from autograder.course.assignment import Assignment
from autograder.course.settings import Limits
from autograder.feedback.crashes import as_place, own_frames, place, traceback
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import numbered, plain, shortened
from autograder.feedback.scopes import bound_name, own_nodes
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Frame, Outcome
from autograder.submission.submission import Submission

Loop = ast.While | ast.For
LIMITS = tuple(ending for ending in Ending if ending.is_limit)


def explain_ending(
    what: str,
    outcome: Outcome,
    submission: Submission,
    limits: Limits,
    assignment: Assignment | None = None,
) -> Failure:
    """`what` is the subject of the sentence. With `assignment`, provided lines are passed over."""
    frames = own_frames(outcome, submission, assignment)
    loops: list[tuple[Frame, Loop]] = []
    if outcome.ending in (Ending.TIMEOUT, Ending.MEMORY):
        loops = _suspect_loops(frames, submission, outcome.ending)
        frames = [frame for frame, _ in loops] or frames
    frame = frames[0] if frames else None
    where = f"\n{place(frame, submission)}" if frame else ""
    at = f" It was here:{where}" if frame else ""
    match outcome.ending:
        case Ending.CRASHED:
            # Mistakes are shown without names, and a student may name a class after themselves.
            mistake = f"Crash with {outcome.error}" if hasattr(builtins, outcome.error) else "Crash"
            mistake = "Endless recursion" if outcome.error == "RecursionError" else mistake
            message = f"{what} crashed:\n{traceback(outcome, submission, assignment)}"
        case Ending.TIMEOUT:
            mistake = "Endless loop"
            limit = f"the time limit ({outcome.seconds:g} s)"
            if outcome.seconds < limits.seconds:
                limit = "the shorter time limit that follows repeated time-outs"
            message = f"{what} was still running at {limit}."
            message += f" It was stuck here:{where}" if frame else ""
            if loops and isinstance(loops[0][1], ast.While):
                message += "\nLook for an endless loop: one whose condition never becomes false."
                for other, _ in loops[1:2]:
                    message += f"\nThis one was running too:\n{place(other, submission)}"
            else:
                message += "\nLook for an endless loop, or for work that takes far too long."
        case Ending.MEMORY:
            mistake = "Out of memory"
            growing = f"`{shortened(outcome.detail)}`" if outcome.detail else "Something"
            message = f"{what} used more and more memory.{at}\n"
            if loops:
                message += (
                    f"{growing} keeps growing. Look for a loop that adds to it and never ends."
                )
            elif frame or outcome.detail:
                message += f"{growing} has become far too large."
            else:
                message += f"The limit is {limits.memory_mb} MB, for it and all that it starts."
        case Ending.DISK:
            mistake = "Too many files"
            message = f"{what} wrote more than the {limits.disk_mb} MB of files that it may.\n"
            message += "Look for a loop that writes and never ends."
        case Ending.FLOODED:
            mistake, where = "Endless printing", ""
            start = numbered(plain(outcome.printed[:5000]), 1, 8)
            message = f"{what} printed too much (over {limits.output_kb} kB). It began:\n{start}\n"
            message += "Look for a loop that prints and never ends."
        case Ending.STARVED:
            mistake = "Asks for too much input"
            prompt = plain(outcome.pieces[max(0, outcome.reads - 1)]).rstrip().rpartition("\n")[2]
            message = f"{what} asked for more input than there is"
            message += f", at the prompt `{shortened(prompt)}`.{at}" if prompt else f".{at}"
        case Ending.EXITED:
            mistake = "Ends the program"
            message = f"{what} ended the program with exit status {outcome.status}.{at}"
        case _:
            mistake = "Python stopped"
            message = f"{what} ended the program abruptly: Python itself was stopped."
    failure = Failure(message, mistake, symptom=mistake + where)
    failure.places = [as_place(each, submission) for each in frames[:3] if each.line > 0]
    return failure


def _suspect_loops(
    frames: list[Frame], submission: Submission, ending: Ending
) -> list[tuple[Frame, Loop]]:
    """The likeliest first. Where time runs out within a loop is chance, but its own line isn't."""
    found = [
        (frame._replace(line=loop.lineno), loop)
        for frame in frames
        for loop in _loops_around(frame, submission)
    ]
    # Time may run out in a helper's harmless `for`. A `for` that fills the memory isn't harmless.
    nearest = [each for each in found if each[0].function == found[0][0].function]
    among = found if ending is Ending.TIMEOUT else nearest
    endless = {frame: loop for frame, loop in among if isinstance(loop, ast.While)}
    likeliest = sorted(endless, key=lambda frame: not _stands_still(endless[frame]))
    return [(frame, endless[frame]) for frame in likeliest] or nearest[-1:]


def _loops_around(frame: Frame, submission: Submission) -> list[Loop]:
    """The innermost first."""
    nodes = list(ast.walk(submission.tree)) if frame.file == submission.main else []
    loops = [node for node in nodes if isinstance(node, Loop)][::-1]
    if frame.line:
        return [loop for loop in loops if loop.lineno <= frame.line <= (loop.end_lineno or 0)]
    # A loop's jump back to its start may belong to no line.
    named = [node for node in nodes if getattr(node, "name", "") == frame.function]
    inside = {node for scope in named or nodes[:1] for node in own_nodes(scope)}
    loops = [loop for loop in loops if loop in inside]
    loops = [loop for loop in loops if isinstance(loop, ast.While)] or loops
    return loops if len(loops) == 1 else []


def _stands_still(loop: ast.While) -> bool:
    """Whether its condition reads only variables that no line inside it seems to change."""
    test, body = list(ast.walk(loop.test)), list(ast.walk(loop))
    if any(isinstance(node, ast.Call) and ast.unparse(node.func) != "len" for node in test):
        return False
    read = {node.id for node in test if isinstance(node, ast.Name)}
    changed = set(map(bound_name, body))
    changed |= {getattr(node.value, "id", "") for node in body if isinstance(node, ast.Attribute)}
    return bool(read) and not read & changed
