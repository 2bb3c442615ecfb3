"""Find a way to import the student's file, or say why there is none."""

from autograder.errors import Ungradable
from autograder.explain.endings import explain_ending
from autograder.explain.syntax import explain_syntax, too_new_lines
from autograder.run.inside.protocol import Ending
from autograder.run.outcome import Outcome
from autograder.run.packages import import_name
from autograder.run.worker import Worker

MAX_SKIPPED = 40
MAX_TIMEOUTS = 2
GUARD = (
    "{file} starts running at line {line} as soon as it is imported. Put such lines under the "
    'guard `if __name__ == "__main__":` at the end of the file.'
)
NOT_HERE = (
    "Your code imports {name}, and this Python doesn't have it. Install it with "
    "`python -m pip install {name}`, or remove the import if you don't use it. "
    "Gradescope has {name}, so either way is fine there."
)
TOO_NEW = (
    "Line {line} needs Python 3.12, and Gradescope may have 3.10. Inside an f-string's braces, "
    "use the other kind of quotes, and no backslash."
)


def load(worker: Worker) -> list[str]:
    """Returns notes for the student, or raises Ungradable.

    Top-level statements that start the program are left out of later imports, so that a
    missing guard doesn't stop the functions from being tested.
    """
    outline = worker.outline()
    if outline.ending is not Ending.RETURNED:
        raise _problem(outline, worker, compiling=True)
    statements = [(range(first, last + 1), kind) for first, last, kind in outline.seen["outline"]]
    fixed = {lines.start for lines, kind in statements if kind == "definition"}
    skippable = [(lines, kind) for lines, kind in statements if lines.start not in fixed]
    run_only = worker.assignment.settings.run_only
    if not run_only:
        worker.skipped = [lines.start for lines, kind in skippable if kind == "main"][:MAX_SKIPPED]
    timeouts = 0
    while (outcome := worker.load()).ending is not Ending.RETURNED:
        timeouts += outcome.ending in (Ending.TIMEOUT, Ending.MEMORY)
        if run_only or timeouts > MAX_TIMEOUTS or len(worker.skipped) >= MAX_SKIPPED:
            raise _problem(outcome, worker)
        culprit = _culprit(outcome, skippable, worker)
        if culprit is None or culprit in worker.skipped:
            raise _problem(outcome, worker)
        worker.skipped = [*worker.skipped, culprit]
    notes = [TOO_NEW.format(line=line) for line in too_new_lines(worker.submission.source())[:1]]
    if worker.skipped:
        notes.append(GUARD.format(file=worker.submission.main, line=min(worker.skipped)))
    return notes


def _culprit(outcome: Outcome, skippable: list[tuple[range, str]], worker: Worker) -> int | None:
    """The first line of the statement to leave out, if leaving one out is fair."""
    if not outcome.frames or outcome.column or outcome.error == "ModuleNotFoundError":
        return None
    for lines, kind in skippable:
        if outcome.frames[0].file == worker.submission.main and outcome.frames[0].line in lines:
            # A crash in a plain assignment is a real fault, unless it needed a skipped line.
            real_fault = (
                kind == "assignment" and outcome.ending is Ending.CRASHED and not worker.skipped
            )
            return None if real_fault else lines.start
    return None


def _problem(outcome: Outcome, worker: Worker, compiling: bool = False) -> Ungradable:
    submission = worker.submission
    if outcome.column and outcome.frames:
        return explain_syntax(outcome, submission)
    if compiling:
        message = f"Python can't read {submission.main}: its code is nested past Python's limit."
        return Ungradable(f"{message} Split it into simpler steps.", "Syntax error")
    failure = explain_ending(f"Loading {submission.main}", outcome, submission, worker.limits)
    missing = outcome.error == "ModuleNotFoundError"
    for name in map(import_name, worker.assignment.settings.packages):
        if missing and outcome.detail == f"No module named '{name}'":
            return Ungradable(NOT_HERE.format(name=name), f"{name} not installed")
    return Ungradable(failure.message, "Import not installed" if missing else failure.mistake)
