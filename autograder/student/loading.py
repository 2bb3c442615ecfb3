"""Find a way to import the student's file, or say why there is none."""

from autograder.errors import Ungradable
from autograder.feedback.failure import LoadProblem
from autograder.sandbox.inside.protocol import Ending, ToolRequest
from autograder.sandbox.outcome import Outcome
from autograder.sandbox.packages import import_name
from autograder.sandbox.worker import Worker

MAX_SKIPPED = 40
MAX_TIMEOUTS = 2
GUARD = (
    "{file} starts running at line {line} as soon as it is imported. Put such lines under the "
    'guard `if __name__ == "__main__":` at the end of the file.'
)
PAUSE = (
    "{where} calls breakpoint(). That prints (Pdb), which can cost points, and it stops your "
    "program for anyone who runs it. Delete it before you hand in."
)
NOT_HERE = (
    "Your code imports {name}, and this Python doesn't have it. Install it with "
    "`python -m pip install {name}`, or remove the import if you don't use it. "
    "Gradescope has {name}, so either way is fine there."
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
    timeouts, crash = 0, ""
    while (outcome := worker.load()).ending is not Ending.RETURNED:
        timeouts += outcome.ending in (Ending.TIMEOUT, Ending.MEMORY)
        if run_only or timeouts > MAX_TIMEOUTS or len(worker.skipped) >= MAX_SKIPPED:
            raise _problem(outcome, worker)
        culprit = _culprit(outcome, skippable, worker)
        if culprit is None or culprit in worker.skipped:
            raise _problem(outcome, worker)
        # Input is at its end here, and a line may need one that was left out.
        if outcome.ending is Ending.CRASHED and outcome.error != "EOFError" and not worker.skipped:
            crash = str(_problem(outcome, worker))
        worker.skipped = [*worker.skipped, culprit]
    notes, submission = [], worker.submission
    if crash:
        notes.append(f"{crash}\nThe tests of your functions leave that line out.")
    elif worker.skipped:
        first = submission.line(submission.main, min(worker.skipped))
        notes.append(GUARD.format(file=submission.main, line=first))
    if "breakpoint" in submission.source():
        from autograder.feedback.broken_source import first_call

        if line := first_call(submission.source(), "breakpoint"):
            notes.append(PAUSE.format(where=submission.where(submission.main, line)))
    return notes


def gradescope_alerts(worker: Worker) -> list[str]:
    """For a program that has loaded: what in it would fail on Gradescope's Python."""
    from autograder.feedback.stdlib_versions import RUNNING, Python

    settings, submission = worker.assignment.settings, worker.submission
    there = Python(int(settings.gradescope_python.partition(".")[2]))
    if there == RUNNING:
        return []
    from autograder.feedback.portability import gradescope_warnings

    given = (submission.main, *settings.provided)
    helpers = [name for name in submission.files if name.endswith(".py") and name not in given]
    names = [submission.main, *_compiled(helpers, worker)]
    return gradescope_warnings(submission, {n: submission.tree_of(n) for n in names}, there)


def _compiled(names: list[str], worker: Worker) -> list[str]:
    """Those that a fresh case can compile. No student code has run in it to forge the answer."""
    if not names:
        return []
    case = worker.new_case()
    request: ToolRequest = {"do": "tool", "tool": "compiled", "body": {"files": names}}
    done = case.ask(request, worker.limits.load_seconds).seen.get("compiled", [])
    case.close()
    return [name for name in names if name in done]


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
        from autograder.feedback.syntax import explain_syntax

        return explain_syntax(outcome, submission)
    if compiling:
        message = f"Python can't read {submission.main}: its code is too long, or nested past "
        return Ungradable(f"{message}Python's limit. Split it into simpler steps.", "Syntax error")
    from autograder.feedback.endings import explain_ending

    what = f"Loading {submission.main}"
    failure = explain_ending(what, outcome, submission, worker.limits, worker.assignment)
    missing = outcome.error == "ModuleNotFoundError"
    for name in map(import_name, worker.assignment.settings.packages):
        if missing and outcome.detail == f"No module named '{name}'":
            return Ungradable(NOT_HERE.format(name=name), f"{name} not installed")
    mistake = "Import not installed" if missing else failure.mistake
    return LoadProblem(failure.message, mistake, failure.places)
