"""`racko-kit replay`: show a program's games, with the verdicts of the real tests."""

import sys
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from autograder.commands.arguments import Parser
from autograder.commands.names import Names, result_of
from autograder.commands.replay_view import replayed
from autograder.course.assignment import Assignment
from autograder.errors import KitError
from autograder.grading.grade import grade, without_faults
from autograder.grading.scope import Scope
from autograder.ordinary.attempts import TestAttempt
from autograder.results.explanation import Explanation
from autograder.results.sheet import Result
from autograder.results.views.terminal import Style, closing, feedback, say, say_warnings, wrapped
from autograder.results.views.words import causes_of, counted, printable
from autograder.student.attempt import Attempt
from autograder.student.runs import Run
from autograder.student.session import Session
from autograder.student.student import Student

NAME = "a case to replay, or a function's name or a test's number to run just those tests"
TRACE = "write trace.html, a page that steps through it"


@dataclass
class Verdict:
    """One test's result, and what it did with the student's program."""

    result: Result
    attempts: list[Attempt]

    @property
    def is_of_whole_program(self) -> bool:
        """Return whether the test is of more than one function or a written answer."""
        if self.result.case:
            return True
        if self.result.subject:
            return False
        return not self.attempts or any(map(_ran_code, self.attempts))


def _ran_code(attempt: Attempt) -> bool:
    """Return False for an ordinary test that only looked at the program's variables."""
    if isinstance(attempt, TestAttempt):
        return bool(attempt.printed or attempt.used)
    return True


def add_arguments(parser: Parser) -> None:
    """Add the command's arguments."""
    parser.add_assignment("path")
    meaning = f"{NAME} (default: all cases, in brief)"
    parser.add_argument("cases", nargs="*", default=[], metavar="CASE", help=meaning)
    parser.add_argument("--trace", action="store_true", help=TRACE)


def run(options: Namespace) -> int:
    """Replay or trace what is named."""
    assignment: Assignment = options.assignment
    if not options.trace:
        return replay(assignment, options.path, options.cases)
    # Imported here, so that a plain replay or check starts sooner.
    from autograder.commands.watch import watch

    names = Names(assignment, options.cases)
    return watch(assignment, options.path, names, practice=False, page=Path("trace.html"))


def replay(assignment: Assignment, path: Path, cases: list[str], practice: bool = False) -> int:
    """Show the named cases in full and run the named tests, or show every case in brief.

    Returns the exit status, which is 1 if anything failed. In `practice`, which is a student's
    check.py, the warnings for staff are left out.
    """
    names = Names(assignment, cases)
    if not (names.cases or names.words or names.transcripts):
        raise KitError(names.no_such_case(""))
    passed = True
    warnings = []
    if names.cases or not names.words:
        with Session(assignment, path) as session:
            passed = _show_cases(session, names)
        warnings += session.sheet.warnings
    if names.words:
        sheet = grade(assignment, path, Scope(only=tuple(names.words)))
        if not sheet.results:
            raise names.unknown()
        style = Style.of(sys.stdout)
        say(f"{feedback(sheet, '', style)}\n\n{closing(sheet, style, 'These tests')}")
        passed = without_faults(sheet).passed and passed
        warnings += sheet.warnings
    if not practice:
        say_warnings(warnings)
    return 0 if passed else 1


def _show_cases(session: Session, names: Names) -> bool:
    """Show the named cases, or else all, and return whether the program is right."""
    if not session.load():
        say(feedback(session.sheet, "", Style.of(sys.stdout)))
        return False
    for note in session.sheet.notes:
        say(wrapped(f"Note: {note}"))

    verdicts = _run_tests(session, names)
    cases = names.cases or list(names.transcripts)
    shown_causes: dict[str, str] = {}
    right = 0
    for name in cases:
        session.restart_budget()
        if names.is_own(name):
            is_right = _show_own_case(session, names, name, bool(names.cases) or len(cases) == 1)
        elif names.cases:
            is_right = _show_transcript(session, names, name, verdicts)
        else:
            is_right = _show_in_brief(session, names, name, verdicts, shown_causes)
        if is_right:
            right += 1

    if right == len(cases) and (failures := _other_failures(verdicts, cases)):
        _show_other_failures(failures)
        return False
    if len(cases) > 1:
        say(f"{right} of {len(cases)} are right. Name one to see its whole screen.")
    return right == len(cases)


def _run_tests(session: Session, names: Names) -> list[Verdict]:
    """Run the tests of the named cases, or every test if none is named."""
    # Imported here because it brings pytest, which check.py loads while its sandbox starts.
    from autograder.grading.suite import Suite, with_suite

    def run_suite(suite: Suite) -> list[Verdict]:
        only = tuple(blank.id for blank in suite.blanks if blank.case in names.cases)
        if names.cases and not only:
            return []
        evidence = suite.grade(session, Scope(only=only))
        results = without_faults(session.sheet).results
        return [Verdict(result, evidence[result.id].attempts) for result in results]

    if names.cases and all(map(names.is_own, names.cases)):
        return []
    return with_suite(session.assignment, False, run_suite)


def _show_in_brief(
    session: Session, names: Names, name: str, verdicts: list[Verdict], shown_causes: dict[str, str]
) -> bool:
    """Show a transcript's fault, or refer to the case in `shown_causes` that has shown it."""
    results = [verdict.result for verdict in verdicts]
    cause = _cause([result for result in results if result.case == name])
    if cause in shown_causes:
        mark = Style.of(sys.stdout).mark(False)
        say(f"{mark} {name}: {names.transcripts[name].title} (see {shown_causes[cause]})")
        return False
    if cause:
        shown_causes[cause] = name
    is_right = _show_transcript(session, names, name, verdicts)
    for result in results:
        if result.id == cause and result.case != name:
            say(f'    Fix test {result.number} first: "{result.title}".')
    return is_right


def _cause(results: list[Result]) -> str:
    """Return a key that is equal for cases that fail for one reason, or "" if the tests pass."""
    failed = [result for result in results if not result.passed and not result.slipped]
    if failed:
        return "\n".join(result.follows or result.id for result in failed)
    slip_keys = {slip.key for result in results for slip in result.slips}
    return "\n".join(sorted(slip_keys))


def _show_transcript(session: Session, names: Names, name: str, verdicts: list[Verdict]) -> bool:
    """Show the run of a transcript, in full if it was named, and return whether it is right."""
    own = [verdict for verdict in verdicts if verdict.result.case == name]
    results = [verdict.result for verdict in own]
    runs = [each for verdict in own for each in verdict.attempts if isinstance(each, Run)]
    if not runs:
        student = Student(session)
        _, failure = names.play(name, student)
        runs = [each for each in student.log.attempts if isinstance(each, Run)]
        results = results or [result_of(name, student, failure)]
    fault = _first_fault(results)
    say(replayed(names.transcripts[name], runs[0], fault, Style.of(sys.stdout), bool(names.cases)))
    return fault is None


def _first_fault(results: list[Result]) -> Explanation | None:
    """Return the first failure, or else the first slip, which another test may have paid for."""
    for result in results:
        if not result.passed:
            return result.whole()
    for result in results:
        if result.slips:
            return result.slips[0].explanation
    return None


def _show_own_case(session: Session, names: Names, name: str, in_full: bool) -> bool:
    """Show a case of the assignment's replays.py, and return whether it is right."""
    show = (lambda line: say(printable(line))) if in_full else None
    _, failure = names.play(name, Student(session), show)
    if not in_full:
        say(f"{Style.of(sys.stdout).mark(not failure)} {name}")
    if failure:
        say(wrapped(failure.message, 0 if in_full else 4))
    return not failure


def _other_failures(verdicts: list[Verdict], cases: list[str]) -> list[Result]:
    """Return the failed tests of the whole program that none of these cases shows."""
    results = [verdict.result for verdict in verdicts if verdict.is_of_whole_program]
    return [result for result in results if not result.passed and result.case not in cases]


def _show_other_failures(failures: list[Result]) -> None:
    mark = Style.of(sys.stdout).mark(False)
    say(f"\nThose hold, but the program fails {counted(len(failures), 'other test')}:")
    for result in causes_of(failures) or failures[:1]:
        say(f"{mark} {result.title}\n{wrapped(result.message, 4)}")
        say(f"    To see it, name {result.case or result.number}.")
