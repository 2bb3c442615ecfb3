"""For --trace and --debug: find the one call or game that a name stands for, and show it."""

import os
import sys
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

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
from autograder.writing import kept_notices

Show = Callable[[Attempt, Failure | None], None]

NO_RUN = "This test only reads your file. What follows is a run of it, with nothing typed."


class Chosen(NamedTuple):
    """The verdict on what was named, and the attempt to show for it, if any code ran."""

    result: Result
    attempt: Attempt | None
    failure: Failure | None


def watch(
    assignment: Assignment,
    path: Path,
    names: Names,
    show: Show,
    practice: bool,
    warn: Warn = ignore,
) -> int:
    """Show the first thing to fix among what is named, or among all tests. Return the status."""
    if len(names.cases) + len(names.words) > 1:
        raise KitError("Name just one case, function or test number to watch.")
    style = Style.of(sys.stdout)
    with Session(assignment, path) as session:
        loaded = session.load()
        warn(session.sheet.warnings)
        if not loaded:
            say(feedback(session.sheet, "", style))
            _show_crash_at_start(session, show)
            return 1
        if names.cases and names.is_own(names.cases[0]):
            chosen = _replay_case(session, names)
        else:
            chosen = with_suite(
                assignment, practice, lambda suite: _run_tests(suite, session, names)
            )
        result = chosen.result
        verdict = f"{style.mark(result.passed)} {result.title}\n{wrapped(result.message, 4)}"
        say(verdict.rstrip() + "\n")
        session.restart_budget()
        if chosen.attempt:
            if result.passed and not names.cases:
                say("No test of these fails, so what follows is the first of them.")
            show(chosen.attempt, chosen.failure)
        else:
            say(wrapped(NO_RUN))
            show(Student(session).converse(), None)
    return 0 if result.passed else 1


def to_page(path: Path) -> Show:
    """Return a way to show an attempt: write its trace page there, and open it if someone looks."""

    def show(attempt: Attempt, failure: Failure | None) -> None:
        for notice in kept_notices(write_trace(attempt, failure, path)):
            say(notice)
        say(f"To step through it, open {path} in a browser.")
        has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
        if sys.stdout.isatty() and has_desktop:
            webbrowser.open(path.resolve().as_uri())

    return show


def _show_crash_at_start(session: Session, show: Show) -> None:
    """Show a run of a file that can't be loaded, if any line of it ran."""
    if not session.workers:  # no file was found
        return
    run = Student(session).run()
    is_syntax_error = bool(run.outcome.column)
    if run.outcome.frames and not is_syntax_error:
        show(run, Failure(session.sheet.problem))


def _replay_case(session: Session, names: Names) -> Chosen:
    """Replay one of the assignment's own cases, or a transcript that no test uses."""
    [name] = names.cases
    replays = session.assignment.module("replays")
    result = Result(name, "", name, 0, passed=True)
    student = Student(session)
    attempt = None
    try:
        if replays and names.is_own(name):
            for line_or_attempt in replays.replay(student, name):
                if isinstance(line_or_attempt, Attempt):
                    attempt = line_or_attempt
        else:
            student.replay(names.transcripts[name])
    except Failure as failure:
        session.forfeits.attach_move(failure)
        add_evidence(failure)
        result.passed = False
        result.explanation = failure
        return Chosen(result, failure.attempt or attempt or student.log.latest(), failure)
    attempt = attempt or student.log.latest()
    if attempt and attempt.subject:
        attempt.what = name  # the page shows all the moves of the game, and not just this one
    return Chosen(result, attempt, None)


def _run_tests(suite: Suite, session: Session, names: Names) -> Chosen:
    """Run the tests that are named, and choose the first thing to fix, or else the first test."""
    only = [blank.id for blank in suite.blanks if blank.case in names.cases] + names.words
    if names.cases and not only:
        return _replay_case(session, names)
    all_evidence = suite.grade(session, Scope(only=tuple(only)))
    sheet = session.sheet
    if sheet.interrupted:
        raise KitError(f"{sheet.interrupted} Close other programs, and run this again.")
    if not sheet.results:
        raise names.unknown()
    result = (causes_of(sheet.results) or sheet.results)[0]
    evidence = all_evidence[result.id]
    if evidence.failure:
        attempt = evidence.failure.attempt
    else:
        attempt = next((each for each in evidence.attempts if each.slips), None)
    attempt = attempt or evidence.latest
    if attempt and not result.traceable:
        raise KitError(f"Test {result.number} keeps its details secret, so it can't be shown.")
    return Chosen(result, attempt, evidence.failure)
