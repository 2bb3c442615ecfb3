"""`racko-kit audit`"""

import random
from argparse import Namespace
from functools import partial

from autograder.batch.bugs import Bug, plant_bugs
from autograder.batch.cores import chunks, on_all_cores
from autograder.course.assignment import Assignment
from autograder.course.markers import solution_blocks
from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.find.submission import submission_of
from autograder.judge.grade import check_reference, check_template, grade_each
from autograder.judge.grading import Scope
from autograder.show.terminal import say
from autograder.show.words import counted


def run(options: Namespace) -> int:
    assignment: Assignment = options.assignment
    reference = check_reference(assignment)
    say(f"The reference gets {reference.score:g}/{reference.max_score:g}.")
    say(f"The template gets {check_template(assignment).score:g}.")
    bugs = possible_bugs(assignment, reference.used)
    most = assignment.settings.audit_bugs if options.bugs is None else options.bugs
    tried = random.Random(0).sample(bugs, min(most, len(bugs)))
    work = partial(survivors, assignment)
    found = on_all_cores(work, chunks(tried), "Planting bugs", options.jobs)
    kept = sorted(bug for some in found for bug in some)
    sample = f" of {len(bugs)} possible" if len(tried) < len(bugs) else ""
    say(f"Planted {counted(len(tried), 'bug')}{sample}: {len(tried) - len(kept)} lost points.")
    if kept:
        say(f"{len(kept)} kept full marks. Add a test for any that changes specified behaviour:")
    for bug in kept:
        say(f"  line {bug.line}, in {bug.function}: {bug.change}")
    return 0


def possible_bugs(assignment: Assignment, used: set[str]) -> list[Bug]:
    """Bugs in what the student writes, and only in functions that the tests run."""
    source = read_text(assignment.reference)
    if own := assignment.module("hidden_bugs"):
        return list(own.plant_bugs(source))
    marked = {line for block in solution_blocks(source, assignment.reference) for line in block}
    bugs = [bug for bug in plant_bugs(source) if bug.function in used or not used]
    return [bug for bug in bugs if bug.line in marked or not marked]


def survivors(assignment: Assignment, bugs: list[Bug]) -> list[Bug]:
    submissions = (submission_of(assignment, bug.source) for bug in bugs)
    records = grade_each(assignment, submissions, Scope(until_failure=True))
    for bug, record in zip(bugs, records, strict=True):
        if record.faults:
            raise KitError(
                f"With {bug.change} on line {bug.line}, a test broke. {record.faults[0]}"
            )
    return [bug for bug, r in zip(bugs, records, strict=True) if r.score == r.max_score]
