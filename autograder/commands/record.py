"""`racko-kit record`"""

import shlex
import sys
from argparse import Namespace

from autograder.authoring.goldens import reference_at_work, stale_files
from autograder.commands.arguments import Parser
from autograder.course.assignment import ENGINE, Assignment
from autograder.course.transcripts import Entry, check_name, read_entries
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.results.views.terminal import say
from autograder.student.student import Student
from autograder.writing import write_whole


def add_arguments(parser: Parser) -> None:
    parser.add_assignment()
    parser.add_argument("--check", action="store_true", help="only say whether they are current")
    parser.add_argument("--add", metavar="NAME", help="add a case by playing the reference")
    parser.add_argument("--args", default="", help="the new case's arguments: --args='--seed 3'")
    parser.add_argument("--title", help="what the new case shows")
    parser.add_argument("--hidden", action="store_true", help="keep the new case from students")


def run(options: Namespace) -> int:
    assignment: Assignment = options.assignment
    if not options.add and (options.args or options.title or options.hidden):
        raise KitError("--args, --title and --hidden describe a new case. Name it with --add NAME.")
    if options.check and options.add:
        raise KitError("--check changes nothing, so it can't --add. Use one of them.")
    if options.check:
        stale = stale_files(assignment)
        for path in stale:
            say(f"Out of date: {path}")
        say(f"Run `racko-kit record {assignment.name}`." if stale else "Everything is current.")
        return 1 if stale else 0
    if assignment.course.root.is_relative_to(ENGINE):
        raise KitError("The installed course can't be changed. Make your own: racko-kit init DIR")
    new = _play(assignment, options) if options.add else None
    stale = stale_files(assignment, new)
    for path, text in stale.items():
        write_whole(path, text)
        say(f"Wrote {path.relative_to(assignment.course.root).as_posix()}")
    if not stale:
        say("Everything is current.")
    return 0


def _play(assignment: Assignment, options: Namespace) -> tuple[str, Entry, list[str]]:
    name = options.add
    check_name(name)
    if name in read_entries(assignment.sample_io) or (assignment.sample_io / f"{name}.in").exists():
        raise KitError(f"There is already a case called {name}. Choose another name.")
    try:
        args = shlex.split(options.args)
    except ValueError as error:
        raise KitError(f"Mend --args: {error}.") from None
    with reference_at_work(assignment) as student:
        typed = _converse(student, args)
    title = options.title or name.replace("-", " ").replace("_", " ")
    return name, Entry(title, args, options.hidden), typed


def _converse(student: Student, args: list[str]) -> list[str]:
    """Pass the keyboard and the screen through to the reference."""
    typed: list[str] = []
    talk = student.converse(args)
    while True:
        print(talk.latest, end="", flush=True)
        if not (talk.waiting and (line := sys.stdin.readline())):
            break
        typed.append(line.rstrip("\r\n"))
        if not sys.stdin.isatty():
            print(typed[-1])
        student.session.restart_budget()
        talk.type(typed[-1])
    print(talk.outcome.stderr)
    try:
        talk.expect_no_accident()
    except Failure as failure:
        raise KitError(f"Nothing was recorded. {failure.message}") from None
    refused = talk.outcome.status and student.assignment.settings.output.error_exit_is_refusal
    if refused and not typed:
        raise KitError("Nothing was recorded: the reference refused those arguments.")
    if refused:
        # Lines left unread behind the invalid one catch a program that asks again.
        typed += typed[:-1] or typed
    return typed
