"""For --trace and --debug: find the one call or game that a name stands for, and show it."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from autograder.commands.names import Names
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.grading.scope import Scope
from autograder.grading.suite import Suite, with_suite
from autograder.results.sheet import Result
from autograder.results.views.terminal import Style, Warn, feedback, ignore, say, wrapped
from autograder.results.views.words import causes_of
from autograder.student.attempt import Attempt
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.tracing.annotate import add_evidence
from autograder.tracing.page import write_trace

Show = Callable[[Attempt, Failure | None], None]
Found = tuple[Attempt | None, Failure | None, Result]

NO_RUN = "This test only reads your file. What follows is a run of it, with nothing typed."


def watch(
    assignment: Assignment,
    path: Path,
    names: Names,
    show: Show,
    practice: bool,
    warn: Warn = ignore,
) -> int:
    """Show the first thing to fix among what is named, or among all the tests."""
    if len(names.cases) + len(names.words) > 1:
        raise KitError("Name just one case, function or test number to watch.")
    style = Style.of(sys.stdout)
    with Session(assignment, path) as session:
        loaded = session.load()
        warn(session.sheet.warnings)
        if not loaded:
            say(feedback(session.sheet, "", style))
            run = Student(session).run() if session.workers else None
            if run and run.outcome.frames and not run.outcome.column:  # it did start
                show(run, Failure(session.sheet.problem))
            return 1
        if names.cases and names.is_own(names.cases[0]):
            attempt, failure, result = _case(session, names)
        else:
            attempt, failure, result = with_suite(
                assignment, practice, lambda suite: _test(suite, session, names)
            )
        verdict = f"{style.mark(result.passed)} {result.title}\n{wrapped(result.message, 4)}"
        say(verdict.rstrip() + "\n")
        session.restart_budget()
        if not attempt:
            say(wrapped(NO_RUN))
            attempt, failure = Student(session).converse(), None
        elif result.passed and not names.cases:
            say("No test of these fails, so what follows is the first of them.")
        show(attempt, failure)
    return 0 if result.passed else 1


def to_page(path: Path) -> Show:
    def show(attempt: Attempt, failure: Failure | None) -> None:
        write_trace(attempt, failure, path)
        say(f"To step through it, open {path} in a browser.")
        desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
        if sys.stdout.isatty() and desktop:
            import webbrowser

            webbrowser.open(path.resolve().as_uri())

    return show


def _case(session: Session, names: Names) -> Found:
    """One of the assignment's own, or a transcript that no test uses."""
    [name], own = names.cases, session.assignment.module("replays")
    result = Result(name, "", name, 0, passed=True)
    student, shown = Student(session), None
    try:
        if own and names.is_own(name):
            for each in own.replay(student, name):
                shown = each if isinstance(each, Attempt) else shown
        else:
            student.replay(names.transcripts[name])
    except Failure as failure:
        add_evidence(failure, session)
        result.passed, result.explanation = False, failure
        return failure.attempt or shown or student.log.latest(), failure, result
    if attempt := shown or student.log.latest():
        attempt.what = name if attempt.subject else attempt.what  # all the moves of a game
    return attempt, None, result


def _test(suite: Suite, session: Session, names: Names) -> Found:
    only = [blank.id for blank in suite.blanks if blank.case in names.cases] + names.words
    if names.cases and not only:
        return _case(session, names)
    evidence = suite.grade(session, Scope(only=tuple(only)))
    if session.sheet.interrupted:
        raise KitError(f"{session.sheet.interrupted} Close other programs, and run this again.")
    if not session.sheet.results:
        raise names.unknown()
    result = (causes_of(session.sheet.results) or session.sheet.results)[0]
    failure, attempts = evidence[result.id].failure, evidence[result.id].attempts
    slipped = [attempt for attempt in attempts if attempt.slips]
    attempt = failure.attempt if failure else next(iter(slipped), None)
    attempt = attempt or evidence[result.id].latest
    if attempt and not result.traceable:
        raise KitError(f"Test {result.number} keeps its details secret, so it can't be shown.")
    return attempt, failure, result
