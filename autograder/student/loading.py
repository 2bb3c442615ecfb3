"""Find a way to import the student's file, or say why there is none."""

from contextlib import closing
from typing import NamedTuple

from autograder.course.graded_files import has_only_ordinary_tests
from autograder.errors import Ungradable
from autograder.feedback.broken_source import first_call
from autograder.feedback.endings import explain_ending
from autograder.feedback.failure import LoadProblem
from autograder.sandbox.inside.protocol import Ending, ToolRequest
from autograder.sandbox.outcome import Outcome
from autograder.sandbox.packages import import_name
from autograder.sandbox.worker import Worker

MAX_SKIPPED = 40  # top-level statements
MAX_TIMEOUTS = 2  # while finding them
TOO_DEEP = (
    "Python can't read {file}: its code is too long, or nested past Python's limit. "
    "Split it into simpler steps."
)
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


class Statement(NamedTuple):
    """One top-level statement of the program, as the sandbox outlined it."""

    lines: range
    kind: str  # such as "definition", "assignment", or "main" for one that starts the program


def load(worker: Worker) -> list[str]:
    """Import the program, and return notes for the student. Raises Ungradable.

    Top-level statements that start the program are left out of later imports, so that a
    missing guard doesn't stop the functions from being tested.
    """
    skippable = _skippable_statements(worker)
    if not worker.assignment.settings.run_only:
        starters = [each.lines.start for each in skippable if each.kind == "main"]
        worker.skipped = starters[:MAX_SKIPPED]
    submission, notes = worker.submission, []
    # Ordinary tests import it themselves, perhaps with their own mocks in place.
    if not has_only_ordinary_tests(worker.assignment):
        crash = _skip_until_it_loads(worker, skippable)
        if crash:
            notes.append(f"{crash}\nThe tests of your functions leave that line out.")
        elif worker.skipped and submission.main not in submission.notebooks:
            notes.append(GUARD.format(file=submission.main, line=min(worker.skipped)))
    if line := first_call(submission.source(), "breakpoint"):
        notes.append(PAUSE.format(where=submission.where(submission.main, line)))
    return notes


def gradescope_alerts(worker: Worker) -> list[str]:
    """Return what would fail on Gradescope's Python, in a program that has loaded here."""
    # Only check.py asks this, and these modules bring large tables.
    from autograder.feedback.portability import gradescope_warnings
    from autograder.feedback.stdlib_versions import RUNNING, Python

    settings, submission = worker.assignment.settings, worker.submission
    there = Python(int(settings.gradescope_python.partition(".")[2]))
    if there == RUNNING:
        return []
    given = (submission.main, *settings.provided)
    helpers = [name for name in submission.files if name.endswith(".py") and name not in given]
    names = [submission.main, *_those_that_compile(helpers, worker)]
    trees = {name: submission.tree_of(name) for name in names}
    return gradescope_warnings(submission, trees, there)


def _skippable_statements(worker: Worker) -> list[Statement]:
    """Compile the program, and return the statements that share no line with a definition."""
    outcome = worker.outline()
    if outcome.ending is not Ending.RETURNED:
        if _is_syntax_error(outcome):
            raise _problem(outcome, worker)
        raise Ungradable(TOO_DEEP.format(file=worker.submission.main), "Syntax error")
    outline = outcome.seen["outline"]
    statements = [Statement(range(first, last + 1), kind) for first, last, kind in outline]
    definitions = {each.lines.start for each in statements if each.kind == "definition"}
    return [each for each in statements if each.lines.start not in definitions]


def _skip_until_it_loads(worker: Worker, skippable: list[Statement]) -> Ungradable | None:
    """Leave out each statement that stops the import. Return the crash that is a real fault."""
    timeouts, crash = 0, None
    while True:
        outcome = worker.load()
        if outcome.ending is Ending.RETURNED:
            return crash
        if outcome.ending in (Ending.TIMEOUT, Ending.MEMORY):
            timeouts += 1
        tried_enough = timeouts > MAX_TIMEOUTS or len(worker.skipped) >= MAX_SKIPPED
        culprit = _culprit(outcome, skippable, worker)
        if tried_enough or worker.assignment.settings.run_only or culprit is None:
            raise _problem(outcome, worker)
        # Input is at its end here, and a line may need one that was left out.
        if outcome.ending is Ending.CRASHED and outcome.error != "EOFError" and not worker.skipped:
            crash = _problem(outcome, worker)
        worker.skipped = [*worker.skipped, culprit]


def _culprit(outcome: Outcome, skippable: list[Statement], worker: Worker) -> int | None:
    """Return the first line of the statement to leave out, if leaving one out is fair."""
    if not outcome.frames or _is_syntax_error(outcome) or outcome.error == "ModuleNotFoundError":
        return None
    outermost = outcome.frames[0]
    statement = next((each for each in skippable if outermost.line in each.lines), None)
    if outermost.file != worker.submission.main or not statement:
        return None
    # A crash in a plain assignment is a real fault, unless it needed a line that was left out.
    if statement.kind == "assignment" and outcome.ending is Ending.CRASHED and not worker.skipped:
        return None
    return None if statement.lines.start in worker.skipped else statement.lines.start


def _is_syntax_error(outcome: Outcome) -> bool:
    return bool(outcome.column and outcome.frames)


def _problem(outcome: Outcome, worker: Worker) -> Ungradable:
    """Return why the program can't be imported."""
    submission = worker.submission
    if _is_syntax_error(outcome):
        # Imported only now, since it is large and a program that loads needs none of it.
        from autograder.feedback.syntax import explain_syntax

        return explain_syntax(outcome, submission)
    what = f"Loading {submission.main}"
    failure = explain_ending(what, outcome, submission, worker.limits, worker.assignment)
    if outcome.error != "ModuleNotFoundError":
        return LoadProblem(failure.message, failure.mistake, failure.places)
    for name in map(import_name, worker.assignment.settings.packages):
        if outcome.detail == f"No module named '{name}'":
            return Ungradable(NOT_HERE.format(name=name), f"{name} not installed")
    return LoadProblem(failure.message, "Import not installed", failure.places)


def _those_that_compile(names: list[str], worker: Worker) -> list[str]:
    """Return the files that compile in a fresh case, where no student code can forge the answer."""
    if not names:
        return []
    request: ToolRequest = {"do": "tool", "tool": "compiled", "body": {"files": names}}
    with closing(worker.new_case()) as case:
        compiled = case.ask(request, worker.limits.load_seconds).seen.get("compiled", [])
    return [name for name in names if name in compiled]
