"""`racko-kit replay`"""

import difflib
import sys
from argparse import Namespace
from pathlib import Path

from autograder.checks.student import Student
from autograder.commands.arguments import Parser
from autograder.course.assignment import Assignment
from autograder.course.transcripts import Transcript
from autograder.errors import KitError
from autograder.exam.exam import Exam
from autograder.explain.failure import Failure
from autograder.show.replay import replayed
from autograder.show.terminal import Style, feedback, say, wrapped
from autograder.show.words import printable


def add_arguments(parser: Parser) -> None:
    parser.add_assignment("path")
    parser.add_argument(
        "cases", nargs="*", default=[], metavar="CASE", help="default: all, in brief"
    )


def run(options: Namespace) -> int:
    return replay(options.assignment, options.path, options.cases)


def replay(assignment: Assignment, path: Path, cases: list[str]) -> int:
    """Show the named cases in full, or every transcript in brief."""
    transcripts = {transcript.name: transcript for transcript in assignment.transcripts}
    names = [Path(case).stem for case in cases] or list(transcripts)
    for name in names or [""]:
        if not can_replay(assignment, name):
            raise KitError(no_such_case(assignment, name))
    style = Style.of(sys.stdout)
    with Exam(assignment, path) as exam:
        if not exam.load():
            say(feedback(exam.sheet, "", style))
            return 1
        for note in exam.sheet.notes:
            say(wrapped(f"Note: {note}"))
        passed = 0
        for name in names:
            if name in transcripts and not _has_own_replay(assignment, name):
                passed += _transcript(Student(exam), transcripts[name], style, bool(cases))
            else:
                passed += _own_case(Student(exam), name)
    if len(names) > 1:
        say(f"{passed} of {len(names)} are right. Name one to see its whole screen.")
    return 0 if passed == len(names) else 1


def can_replay(assignment: Assignment, name: str) -> bool:
    recorded = any(transcript.name == name for transcript in assignment.transcripts)
    return recorded or _has_own_replay(assignment, name)


def no_such_case(assignment: Assignment, name: str) -> str:
    known = [t.name for t in assignment.transcripts if not _has_own_replay(assignment, t.name)]
    known = difflib.get_close_matches(name, known, n=5, cutoff=0.5) or known
    own = assignment.module("replays")
    choices = ", ".join(known + ([own.CASES] if own else []))
    problem = f"There is no case {name!r}." if name else "Name a case."
    return f"{problem} Try: {choices}." if choices else f"{assignment.name} has nothing to replay."


def _has_own_replay(assignment: Assignment, name: str) -> bool:
    own = assignment.module("replays")
    return bool(own and own.knows(name))


def _transcript(student: Student, transcript: Transcript, style: Style, whole: bool) -> bool:
    run, failure = student.run(transcript.args, transcript.dialogue.typed), None
    try:
        run.expect_dialogue(transcript.dialogue)
    except Failure as found:
        failure = found
    say(replayed(transcript, run, failure, style, whole))
    return failure is None


def _own_case(student: Student, name: str) -> bool:
    """An assignment's replays.py yields the lines to show, and raises Failure for a fault."""
    own = student.assignment.module("replays")
    assert own
    try:
        for line in own.replay(student, name):
            say(printable(line))
    except Failure as failure:
        say(wrapped(failure.message))
        return False
    return True
