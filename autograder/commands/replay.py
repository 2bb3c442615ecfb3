"""`racko-kit replay`"""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.commands.arguments import Parser
from autograder.commands.names import Names
from autograder.commands.replay_view import replayed
from autograder.course.assignment import Assignment
from autograder.course.transcripts import Transcript
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.grading.grade import grade, without_faults
from autograder.grading.scope import Scope
from autograder.results.sheet import Result
from autograder.results.views.terminal import Style, Warn, closing, feedback, ignore, say, wrapped
from autograder.results.views.words import causes_of, counted, printable
from autograder.student.calls import Call
from autograder.student.runs import Conversation, Run
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.tracing.annotate import add_evidence

if TYPE_CHECKING:
    from autograder.grading.suite import Evidence, Suite

Graded = list[tuple[Result, "Evidence"]]

NAME = "a case to replay, or a function's name or a test's number to run just those tests"
TRACE = "write trace.html, a page that steps through it"


def add_arguments(parser: Parser) -> None:
    parser.add_assignment("path")
    meaning = f"{NAME} (default: all cases, in brief)"
    parser.add_argument("cases", nargs="*", default=[], metavar="CASE", help=meaning)
    parser.add_argument("--trace", action="store_true", help=TRACE)


def run(options: Namespace) -> int:
    assignment, path = options.assignment, options.path
    warnings: dict[str, None] = {}

    def warn(lines: list[str]) -> None:
        warnings.update(dict.fromkeys(lines))

    if getattr(options, "trace", False):
        from autograder.commands.watch import to_page, watch

        names, show = Names(assignment, options.cases), to_page(Path("trace.html"))
        status = watch(assignment, path, names, show, practice=False, warn=warn)
    else:
        status = replay(assignment, path, options.cases, warn)
    for warning in warnings:
        say(f"Warning: {warning}", sys.stderr)
    return status


def replay(assignment: Assignment, path: Path, cases: list[str], warn: Warn = ignore) -> int:
    """Show the named cases in full and run the named tests, or show every case in brief."""
    names = Names(assignment, cases)
    if not (names.cases or names.words or names.transcripts):
        raise KitError(names.no_such_case(""))
    status = _cases(assignment, path, names, warn) if names.cases or not names.words else 0
    if names.words:
        sheet = grade(assignment, path, Scope(only=tuple(names.words)))
        if not sheet.results:
            raise names.unknown()
        warn(sheet.warnings)
        style = Style.of(sys.stdout)
        say(f"{feedback(sheet, '', style)}\n\n{closing(sheet, style, 'These tests')}")
        status |= not without_faults(sheet).passed
    return status


def no_such_case(assignment: Assignment, name: str) -> str:
    return Names(assignment).no_such_case(name)


def _cases(assignment: Assignment, path: Path, names: Names, warn: Warn) -> int:
    style, cases = Style.of(sys.stdout), names.cases or list(names.transcripts)
    with Session(assignment, path) as session:
        # Imported only now, so that the worker warms up meanwhile.
        from autograder.grading.suite import with_suite

        loaded = session.load()
        warn(session.sheet.warnings)
        if not loaded:
            say(feedback(session.sheet, "", style))
            return 1
        for note in session.sheet.notes:
            say(wrapped(f"Note: {note}"))
        graded: Graded = []
        if not (names.cases and all(map(names.is_own, cases))):
            graded = with_suite(assignment, False, lambda suite: _graded(suite, session, names))
        passed = 0
        told: dict[str, str] = {}  # by each cause, the case that has shown it
        for name in cases:
            session.restart_budget()
            tests = [(result, proof) for result, proof in graded if result.case == name]
            cause = "" if names.cases else _cause(tests)
            if names.is_own(name):
                passed += _own_case(Student(session), name, bool(names.cases) or len(cases) == 1)
            elif cause and told.setdefault(cause, name) != name:
                title = names.transcripts[name].title
                say(f"{style.mark(False)} {name}: {title} (see {told[cause]})")
            else:
                passed += _transcript(session, names.transcripts[name], tests, bool(names.cases))
                for first in [r for r, _ in graded if r.id == cause and r.case != name]:
                    say(f'    Fix test {first.number} first: "{first.title}".')
    games = [result for result, proof in graded if _is_game(result, proof)]
    others = [result for result in games if not result.passed and result.case not in cases]
    if others and passed == len(cases):
        say(f"\nThose hold, but the program fails {counted(len(others), 'other test')}:")
        for result in causes_of(others) or others[:1]:
            say(f"{style.mark(False)} {result.title}\n{wrapped(result.message, 4)}")
            say(f"    To see it, name {result.case or result.number}.")
    elif len(cases) > 1:
        say(f"{passed} of {len(cases)} are right. Name one to see its whole screen.")
    return 0 if passed == len(cases) and not others else 1


def _is_game(result: Result, proof: "Evidence") -> bool:
    """Whether it tests the whole program, rather than one function or a written answer."""
    only_looked = proof.attempts and not any(
        isinstance(each, Call | Run | Conversation) for each in proof.attempts
    )
    return bool(result.case or not (result.subject or only_looked))


def _graded(suite: "Suite", session: Session, names: Names) -> Graded:
    """The verdicts come from the real tests: those of the named cases, or else all."""
    only = tuple(blank.id for blank in suite.blanks if blank.case in names.cases)
    if names.cases and not only:
        return []
    evidence = suite.grade(session, Scope(only=only))
    return [(result, evidence[result.id]) for result in without_faults(session.sheet).results]


def _cause(tests: Graded) -> str:
    """Equal for cases that fail for one reason, and empty if they pass."""
    faults = [r.follows or r.id for r, _ in tests if not (r.passed or r.slipped)]
    return "\n".join(faults or sorted({slip.key for result, _ in tests for slip in result.slips}))


def _transcript(session: Session, transcript: Transcript, tests: Graded, whole: bool) -> bool:
    runs = [each for _, proof in tests for each in proof.attempts if isinstance(each, Run)]
    run = runs[0] if runs else Student(session).run(transcript.args, transcript.dialogue.typed)
    # A slip may have been charged to another test.
    faults = [result for result, _ in tests if not result.passed]
    slips = [slip for result, _ in tests for slip in result.slips]
    explanation = faults[0].whole() if faults else None
    if not tests:
        try:
            run.expect_dialogue(transcript.dialogue)
        except Failure as failure:
            add_evidence(failure, session)
            explanation = failure.parts()
        slips = run.context.log.slips
    if slips and not explanation:
        explanation = slips[0].explanation
    say(replayed(transcript, run, explanation, Style.of(sys.stdout), whole))
    return not explanation


def _own_case(student: Student, name: str, whole: bool) -> bool:
    """An assignment's replays.py yields the lines to show, and raises Failure for a fault.

    It may also yield the attempt that they are about, for --trace and --debug.
    """
    own = student.assignment.module("replays")
    assert own
    mark = Style.of(sys.stdout).mark
    try:
        for line in own.replay(student, name):
            if whole and isinstance(line, str):
                say(printable(line))
    except Failure as failure:
        add_evidence(failure, student.session)
        say(
            wrapped(failure.message)
            if whole
            else f"{mark(False)} {name}\n{wrapped(failure.message, 4)}"
        )
        return False
    if not whole:
        say(f"{mark(True)} {name}")
    return True
