"""`racko-kit audit`: show that the reference passes, and that the template and bugs don't."""

import math
from argparse import Namespace

from autograder.authoring.audit import audit
from autograder.commands.arguments import Parser, at_least
from autograder.course.assignment import Assignment
from autograder.grading.grade import check_reference, check_template
from autograder.results.views.terminal import say
from autograder.results.views.words import counted


def add_arguments(parser: Parser) -> None:
    """Declare the command's arguments."""
    parser.add_assignment()
    parser.add_argument("--bugs", type=at_least(0), metavar="N", help="try at most this many")
    parser.add_jobs()


def run(options: Namespace) -> int:
    """Grade the reference, the template and planted bugs, and list the bugs that survive."""
    assignment: Assignment = options.assignment
    reference = check_reference(assignment)
    say(f"The reference gets {reference.score:g}/{reference.max_score:g}.")
    say(f"The template gets {check_template(assignment).score:g}.")
    most = assignment.settings.audit_bugs if options.bugs is None else options.bugs
    to_beat = math.inf if reference.passed else reference.score
    found = audit(assignment, most, options.jobs, to_beat)
    sample = f" of {found.possible} possible" if found.tried < found.possible else ""
    caught = found.tried - len(found.survivors)
    say(f"Planted {counted(found.tried, 'bug')}{sample}: {caught} lost points.")
    if found.survivors:
        cure = "Add a test for any that changes specified behaviour:"
        say(f"{len(found.survivors)} kept full marks. {cure}")
    for bug in found.survivors:
        say(f"  line {bug.line}, in {bug.function}: {bug.change}")
    for error in found.broken_hints:
        say(f"A hint raised an error, so it gave no advice. {error}")
    return 0
