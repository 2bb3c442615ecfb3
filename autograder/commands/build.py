"""`racko-kit build`: check an assignment, and write its Gradescope zip and its handout."""

import sys
from argparse import Namespace
from pathlib import Path

from autograder.authoring.bundle import is_untouched_zip
from autograder.authoring.derived import derive
from autograder.authoring.mentions import unlisted_tests
from autograder.authoring.remarks import remarks_on_tests
from autograder.authoring.zip_check import try_gradescope_zip, try_handout_zip
from autograder.authoring.zips import WHY_NO_CHECK, Handout, gradescope_zip, handout_of, handout_zip
from autograder.commands.arguments import Parser
from autograder.course.assignment import Assignment, Course
from autograder.course.graded_files import package_files
from autograder.course.privacy import data_shared_with_hidden
from autograder.errors import KitError
from autograder.grading.grade import check_reference, check_template, list_tests
from autograder.results.sheet import Result, total
from autograder.results.views.terminal import say, say_warnings
from autograder.writing import kept_notices, replace_files

SHARED_DATA = (
    "students can read {}, which both visible and hidden tests use. Move any hidden cases to a "
    "table or file that only hidden tests use, and build again."
)


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("name", nargs="?", metavar="ASSIGNMENT", help="default: all of them")
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="default: here")


def run(options: Namespace) -> int:
    """Build the assignment that is named, or else each one that passes its checks."""
    course: Course = options.course
    if options.name or not course.names():
        _build(course.assignment(options.name), options.out)
        return 0
    failed = []
    for name in course.names():
        say(f"{name}:")
        try:
            _build(course.assignment(name), options.out)
        except KitError as error:
            say(f"{name} was not built. {error}", sys.stderr)
            failed.append(name)
    if failed:
        raise KitError(f"Mend {', '.join(failed)}, and build again.")
    return 0


def _build(assignment: Assignment, out: Path) -> None:
    _check_current(assignment)
    try:
        tests = list_tests(assignment)
        handout = handout_of(assignment, tests)
        earned = check_template(assignment).score
        zips = _tried_zips(assignment, tests, handout.has_check)
    except KitError:
        check_reference(assignment)  # if it is at fault, that explains the rest
        raise
    most = total([test.max_score for test in tests])
    stated = assignment.settings.reference_points
    best = f"at least {stated:g}" if stated else f"{most:g}"
    say(f"The reference gets {best}/{most:g} and the template {earned:g}.")
    for remark in remarks_on_tests(assignment):
        say(remark)
    _report_handout(assignment, handout, tests)

    # A zip shows for itself whether a person changed it, so the course's ledger is left alone.
    untouched = [name for name in zips if is_untouched_zip(out / name)]
    copies = replace_files(out, zips, no_copy=untouched, no_ledger=zips)
    for name, content in zips.items():
        say(f"Wrote {out / name} ({len(content) / 1e6:.1f} MB)")
    for notice in kept_notices(copies):
        say(notice)


def _check_current(assignment: Assignment) -> None:
    """Raise KitError if `record` has anything to do."""
    cure = f"Run `racko-kit record {assignment.name}`"
    unlisted = unlisted_tests(assignment)
    if unlisted:
        raise KitError(f"{unlisted[0]} isn't graded. {cure} to add it, or list it as `private`.")
    stale = derive(assignment).stale()
    if stale:
        raise KitError(f"{stale[0]} is out of date. {cure}.")


def _tried_zips(assignment: Assignment, tests: list[Result], has_check: bool) -> dict[str, bytes]:
    """Return both zips by their names, once each has passed the reference."""
    for_gradescope = gradescope_zip(assignment)
    try_gradescope_zip(assignment, for_gradescope)
    for_students = handout_zip(assignment, tests)
    if has_check:
        try_handout_zip(assignment, for_students)
    return {
        f"{assignment.name}-gradescope.zip": for_gradescope,
        f"{assignment.name}-handout.zip": for_students,
    }


def _report_handout(assignment: Assignment, handout: Handout, tests: list[Result]) -> None:
    """Say whatever the instructor might not expect of the handout."""
    settings = assignment.settings
    readable = set(settings.provided)
    if handout.has_check:
        readable |= handout.package.keys() - {"settings.toml", *settings.tests}
    else:
        say(f"The handout has no check.py: {WHY_NO_CHECK}")
        if b"check.py" in handout.readme["README.md"]:
            say_warnings([f"{settings.readme} still tells students to run it."])
    if settings.tests and readable:
        say(f"Besides the visible tests, students can read: {', '.join(sorted(readable))}.")
    hidden = [test.id for test in tests if not test.visible]
    if settings.tests and hidden:
        shared = data_shared_with_hidden(package_files(assignment), settings, hidden)
        if shared:
            say_warnings([SHARED_DATA.format(", ".join(shared))])
    replayed = {test.case for test in tests}
    for transcript in assignment.transcripts:
        if transcript.hidden and transcript.name not in replayed:
            unused = f"the hidden case {transcript.name} isn't graded"
            say_warnings([f"{unused}: no hidden test takes `transcript`."])
