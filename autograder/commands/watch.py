"""For --trace and --debug: find the one call or game that a name stands for, and show it."""

import os
import sys
import webbrowser
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from autograder.commands.names import Names, result_of
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.grading.faulty_line import point_to_faults
from autograder.grading.scope import Scope
from autograder.grading.scoring import Evidence
from autograder.grading.suite import Suite, with_suite
from autograder.results.causes import followers
from autograder.results.explanation import Explanation
from autograder.results.sheet import Result
from autograder.results.views.terminal import Style, feedback, say, say_warnings, wrapped
from autograder.results.views.words import causes_of
from autograder.student.attempt import Attempt
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.tracing.page import write_problem, write_trace
from autograder.tracing.trace_window import runs_any_of
from autograder.writing import is_unchanged, kept_notices, replace_files

Debug = Callable[[Attempt, Failure | None], None]

MOST_CALLS_TRIED = 6  # in looking for a failing one that runs the proven line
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
    practice: bool,
    page: Path | None = None,
    debug: Debug | None = None,
) -> int:
    """Show the first thing to fix among what is named, or among all tests. Return the status.

    It is written to `page` and given to `debug`, for each that is there.
    """
    if page:
        remove_old_page(page)
    if len(names.cases) + len(names.words) > 1:
        raise KitError("Name just one case, function or test number to watch.")
    with Session(assignment, path) as session:
        if not session.load():
            say(feedback(session.sheet, "", Style.of(sys.stdout)))
            chosen = _crash_at_start(session)
        elif names.cases and names.is_own(names.cases[0]):
            chosen = _announce(_replay_case(session, names), session, names)
        else:
            searches = bool(page) and assignment.settings.find_faulty_line
            run = partial(_run_tests, session=session, names=names, searches=searches)
            chosen = _announce(with_suite(assignment, practice, run), session, names)
        if page and chosen.attempt:
            show_page(chosen, page)
        elif page and session.workers:  # a file was found, but none of it ran
            _open(page, write_problem(session.sheet, session.submission, page))
        if debug and chosen.attempt:
            debug(chosen.attempt, chosen.failure)
    if not practice:
        say_warnings(session.sheet.warnings)
    return 0 if chosen.result.passed else 1


def remove_old_page(page: Path) -> None:
    """Delete the kit's last page, so that a command which writes none leaves no stale one."""
    if is_unchanged(page.parent, page.name):
        replace_files(page.parent, {}, remove=[page.name])


def show_page(chosen: Chosen, page: Path) -> None:
    """Write the trace page of an attempt, and open it."""
    assert chosen.attempt
    _open(page, write_trace(chosen.result, chosen.attempt, chosen.failure, page))


def choose_attempt(result: Result, results: list[Result], evidence: dict[str, Evidence]) -> Chosen:
    """Return what to show for a test: the call that it failed on, with the lines proven for it.

    One change may mend several tests. If this test's call never runs the proven line and the
    call of one that follows from it does, that one is shown.
    """
    cause = next((each for each in results if each.id == result.follows), result)
    proven = [place for place in cause.places if place.proven]
    chosen = _attempt_of(result, evidence[result.id])
    if proven:
        for each in [result, *followers(result, results)][:MOST_CALLS_TRIED]:
            other = _attempt_of(each, evidence[each.id])
            can_show = each.traceable and each.secrecy <= result.secrecy
            if can_show and other.attempt and runs_any_of(proven, other.attempt, other.failure):
                chosen = other
                break
    if proven and chosen.result.id != cause.id:
        places = proven + chosen.result.places
        chosen = chosen._replace(result=replace(chosen.result, leads=cause.leads, places=places))
    return chosen


def _attempt_of(result: Result, evidence: Evidence) -> Chosen:
    """Return the attempt that a test failed or slipped on, or else the one that it is about."""
    if result.passed and result.slips:  # another test has paid for them
        result = replace(result, passed=False, charged=result.slips[:1])
    if evidence.failure:
        attempt = evidence.failure.attempt
    else:
        attempt = next((each for each in evidence.attempts if each.slips), None)
    if not attempt and result.case and evidence.attempts:
        attempt = evidence.attempts[0]  # the game itself; a test may check more after it
    return Chosen(result, attempt or evidence.latest, evidence.failure)


def _announce(chosen: Chosen, session: Session, names: Names) -> Chosen:
    """Print the verdict, and return the choice with a plain run if its test made no attempt."""
    result = chosen.result
    mark = Style.of(sys.stdout).mark(result.passed)
    say(f"{mark} {result.title}\n{wrapped(result.message, 4)}".rstrip() + "\n")
    session.restart_budget()
    if not chosen.attempt:
        say(wrapped(NO_RUN))
        return Chosen(result, Student(session).converse(), None)
    if result.passed and not names.cases:
        say("No test of these fails, so what follows is the first of them.")
    return chosen


def _open(page: Path, kept: list[Path]) -> None:
    """Say where the page is, and open it if someone is there to look."""
    for notice in kept_notices(kept):
        say(notice)
    say(f"To step through it, open {page} in a browser.")
    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if sys.stdout.isatty() and has_desktop:
        webbrowser.open(page.resolve().as_uri())


def _crash_at_start(session: Session) -> Chosen:
    """Return the verdict on a file that can't be loaded, with a run if any line of it ran."""
    sheet = session.sheet
    result = Result("", "", sheet.title, 0, explanation=Explanation(sheet.problem))
    if session.workers:  # a file was found
        run = Student(session).run()
        is_syntax_error = bool(run.outcome.column)
        if run.outcome.frames and not is_syntax_error:
            return Chosen(result, run, Failure(sheet.problem))
    return Chosen(result, None, None)


def _replay_case(session: Session, names: Names) -> Chosen:
    """Replay one of the assignment's own cases, or a transcript that no test uses."""
    [name] = names.cases
    student = Student(session)
    attempt, failure = names.play(name, student)
    result = result_of(name, student, failure)
    return _attempt_of(result, Evidence(student.log.attempts, failure, attempt))


def _run_tests(suite: Suite, session: Session, names: Names, searches: bool) -> Chosen:
    """Run the tests that are named, and choose the first thing to fix, or else the first test.

    With `searches`, the faulty line is looked for too.
    """
    only = [blank.id for blank in suite.blanks if blank.case in names.cases] + names.words
    if names.cases and not only:
        return _replay_case(session, names)
    named = [blank.id for blank in suite.blanks if Scope(only=tuple(only)).includes(blank)]
    if not named:
        raise names.unknown()
    # Which line is proven depends on the other tests, so run those that check.py went by.
    others = [blank.id for blank in suite.blanks if searches and _is_used_by_search(blank)]
    evidence = suite.grade(session, Scope(only=(*named, *others)))
    sheet = session.sheet
    if sheet.interrupted:
        raise KitError(f"{sheet.interrupted} Close other programs, and run this again.")
    results = [result for result in sheet.results if result.id in named]
    failed = [result for result in results if not result.passed]
    if failed and searches:
        point_to_faults(suite, session, evidence)
    result = (causes_of(results) or failed or results)[0]
    if evidence[result.id].latest and not result.traceable:
        raise KitError(f"Test {result.number} keeps its details secret, so it can't be shown.")
    session.restart_budget()
    return choose_attempt(result, sheet.results, evidence)


def _is_used_by_search(test: Result) -> bool:
    """Return whether check.py has this test, and uses it in looking for the faulty line."""
    return test.visible and not (test.is_secret or test.is_practice)
