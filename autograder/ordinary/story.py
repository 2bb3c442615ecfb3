"""List the steps of a test that bear on its failure."""

from autograder.feedback.formatting import shortened, shown
from autograder.ordinary.running import RunningTest
from autograder.ordinary.steps import FunctionCall, Operation, words_of
from autograder.sandbox.inside.protocol import Ending
from autograder.student.attempt import Attempt

MOST_SHOWN = 8
UNSEEN = ("__repr__", "__hash__")  # mostly the doing of unittest, or of a dictionary


def story(running: RunningTest, told: Attempt | None, steps: int | None = None) -> str:
    """The steps that led up to the one that has been `told`, or else the first `steps`."""
    attempts = running.student.attempts[:steps]
    attempts = attempts[: attempts.index(told)] if told in attempts else attempts
    if not (told and _is_nested(told)):
        attempts = [attempt for attempt in attempts if not _is_nested(attempt)]
    objects = {attempt.gave for attempt in attempts if isinstance(attempt, Operation)}
    involved = [objects & words_of(attempt) for attempt in attempts]
    about = objects & words_of(told) if told else set()
    wanted = _linked(about, involved)
    kept: list[Attempt] = []
    for number, attempt in reversed(list(enumerate(attempts))):
        # An earlier call of the same function is just another case.
        is_alike = isinstance(told, FunctionCall) and attempt.subject == told.subject
        # So is one on other objects, but any of them may have changed a class or a module.
        is_other = involved[number] and (isinstance(told, FunctionCall) or about)
        is_apart = number < running.preamble or is_alike or is_other
        if attempt.subject not in UNSEEN and (involved[number] & wanted or not is_apart):
            kept.append(attempt)
            wanted |= involved[number]
    lines = [shortened(_line(attempt)) for attempt in reversed(kept[:MOST_SHOWN])]
    if (left_out := len(kept) - len(lines)) > 0:
        lines.insert(0, f"... {left_out} earlier step{'s' * (left_out > 1)}")
    heading = "Before that, the test did:" if told else "The test did:"
    return "\n  ".join([f"\n{heading}", *lines]) if lines else ""


def _is_nested(attempt: Attempt) -> bool:
    return isinstance(attempt, FunctionCall | Operation) and attempt.is_nested


def _linked(names: set[str], steps: list[set[str]]) -> set[str]:
    """These objects, and all that a chain of steps joins them to. A bank can change its account."""
    neighbours: dict[str, set[str]] = {}
    for step in steps:
        for name in step:
            neighbours.setdefault(name, set()).update(step)
    found, queue = set(names), list(names)
    for name in queue:  # which grows
        queue += neighbours.get(name, set()) - found
        found |= neighbours.get(name, set())
    return found


def _line(attempt: Attempt) -> str:
    outcome, value = attempt.outcome, attempt.outcome.value
    if isinstance(attempt, Operation):
        if attempt.gave:
            return f"{attempt.gave} = {attempt.what}"
        value = None if attempt.action in ("import", "run") else value
    notes = [f"typed {', '.join(map(repr, attempt.typed))}"] if attempt.typed else []
    notes += [f"printed {shown(attempt.printed)}"] * bool(attempt.printed)
    notes += [f"raised {outcome.error}"] * bool(outcome.error)
    notes += [f"exited with status {outcome.status}"] * (attempt.ending is Ending.EXITED)
    notes += [f"gave {shown(value)}"] * (value is not None)
    return f"{attempt.what}  # {', '.join(notes)}" if notes else attempt.what
