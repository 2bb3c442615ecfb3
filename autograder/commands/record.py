"""`racko-kit record`: bring the template and the goldens up to date with the reference."""

import shlex
import sys
from argparse import Namespace

from autograder.authoring.derived import derive, write_derived
from autograder.authoring.goldens import Case, new_entry, running_reference
from autograder.commands.arguments import Parser
from autograder.course.assignment import ENGINE, Assignment
from autograder.course.transcripts import read_entries
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.results.views.terminal import say
from autograder.student.student import Student
from autograder.writing import kept_notices, recover

CURRENT = "Everything is current."


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_assignment()
    parser.add_argument("--check", action="store_true", help="only say whether they are current")
    parser.add_argument("--add", metavar="NAME", help="add a case by playing the reference")
    parser.add_argument("--args", default="", help="the new case's arguments: --args='--seed 3'")
    parser.add_argument("--title", help="what the new case shows")
    parser.add_argument("--hidden", action="store_true", help="keep the new case from students")


def run(options: Namespace) -> int:
    """Rewrite whatever is out of date, or with --check only name it."""
    assignment: Assignment = options.assignment
    root = assignment.course.root
    if not options.add and (options.args or options.title or options.hidden):
        raise KitError("--args, --title and --hidden describe a new case. Name it with --add NAME.")
    if options.check and options.add:
        raise KitError("--check changes nothing, so it can't --add. Use one of them.")
    if options.check:
        stale = derive(assignment).stale()
        for path in stale:
            say(f"Out of date: {path}")
        say(f"Run `racko-kit record {assignment.name}`." if stale else CURRENT)
        return 1 if stale else 0
    if root.is_relative_to(ENGINE):
        raise KitError("The installed course can't be changed. Make your own: racko-kit init DIR")

    copies = recover(root)
    added = _play(assignment, options) if options.add else None
    derived = derive(assignment, added)
    stale = derived.stale()
    # Even with nothing stale, the ledger may have files to learn. The kit's own course has none.
    if stale or root != ENGINE.parent:
        copies += write_derived(root, derived)
    for path in stale:
        verb = "Removed" if path in derived.obsolete else "Wrote"
        say(f"{verb} {path.relative_to(root).as_posix()}")
    for notice in kept_notices(copies):
        say(notice)
    if added and added.entry.hidden and not options.hidden:
        say(f"As its name says, {added.name} is hidden from students.")
    if not stale:
        say(CURRENT)
    return 0


def _play(assignment: Assignment, options: Namespace) -> Case:
    """Let the user play the reference, and return that as a new case."""
    name = options.add
    try:
        args = shlex.split(options.args)
    except ValueError as error:
        raise KitError(f"Mend --args: {error}.") from None
    entry = new_entry(name, options.title, args, options.hidden)
    if name in read_entries(assignment.sample_io) or (assignment.sample_io / f"{name}.in").exists():
        raise KitError(f"There is already a case called {name}. Choose another name.")
    with running_reference(assignment) as reference:
        typed, status = _converse(reference, args)
    if status and assignment.settings.output.error_exit_is_refusal:
        if not typed:
            raise KitError("Nothing was recorded: the reference refused those arguments.")
        # Lines left unread behind the invalid one catch a program that asks again.
        typed += typed[:-1] or typed
    return Case(name, entry, typed)


def _converse(reference: Student, args: list[str]) -> tuple[list[str], int]:
    """Pass the keyboard and the screen to the reference. Return the lines typed and its status."""
    typed: list[str] = []
    talk = reference.converse(args)
    print(talk.latest, end="", flush=True)
    while talk.waiting:
        line = sys.stdin.readline()
        if not line:
            break
        typed.append(line.rstrip("\r\n"))
        if not sys.stdin.isatty():
            print(typed[-1])
        reference.session.restart_budget()
        talk.type(typed[-1])
        print(talk.latest, end="", flush=True)
    print(talk.outcome.stderr)
    try:
        talk.expect_no_accident()
    except Failure as failure:
        raise KitError(f"Nothing was recorded. {failure.message}") from None
    return typed, talk.outcome.status
