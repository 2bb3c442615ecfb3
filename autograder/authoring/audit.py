"""Plant bugs in the reference, and find those that the tests miss."""

import math
import random
from dataclasses import dataclass
from functools import partial

from autograder.authoring.pool import chunks, on_all_cores
from autograder.course.assignment import Assignment
from autograder.course.generated import PROGRAM, read_generated
from autograder.course.markers import solution_blocks
from autograder.course.mutants import Bug, plant_bugs
from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.grading.grade import grade, grade_each
from autograder.grading.scope import Scope
from autograder.submission.submission import submission_of


@dataclass
class Audit:
    """What came of grading some planted bugs."""

    possible: int
    tried: int
    survivors: list[Bug]  # those that lost no points
    broken_hints: list[str]  # the errors that hints raised on the others


def audit(assignment: Assignment, most: int, jobs: int | None, to_beat: float = math.inf) -> Audit:
    """Grade at most `most` planted bugs. `to_beat` is the reference's score, if not full marks."""
    bugs = possible_bugs(assignment) if most else []
    tried = random.Random(0).sample(bugs, min(most, len(bugs)))
    grade_batch = partial(_grade_bugs, assignment, to_beat)
    surviving = []
    broken_hints = set()
    for batch in on_all_cores(grade_batch, chunks(tried, jobs), "Planting bugs", jobs):
        surviving += batch.survivors
        broken_hints.update(batch.broken_hints)
    return Audit(len(bugs), len(tried), sorted(surviving), sorted(broken_hints))


def possible_bugs(assignment: Assignment, used: set[str] | None = None) -> list[Bug]:
    """Return the bugs that fit in what the student writes, in the functions that the tests run."""
    own_planter = assignment.module("hidden_bugs")
    if own_planter:
        planted = own_planter.plant_bugs(read_text(assignment.reference))
        # Copied, since a course's own class couldn't be sent to another process.
        return [Bug(bug.line, bug.function, bug.change, bug.source) for bug in planted]

    used = used or grade(assignment, assignment.reference, Scope(observe=True)).used
    subjects = {case.subject for case in read_generated(assignment.sample_io).graded}
    runs_program = assignment.settings.run_only or PROGRAM in subjects
    bugs = []
    for file, prefix in assignment.prefixes.items():
        path = assignment.reference.parent / file
        source = read_text(path)
        marked_lines = {line for block in solution_blocks(source, path) for line in block}
        for bug in plant_bugs(source, is_run=runs_program and not prefix):
            is_run = not used or bug.function in (*used, "<module>")
            is_students_work = not marked_lines or bug.line in marked_lines
            if is_run and is_students_work:
                bugs.append(bug._replace(function=prefix + bug.function))
    return bugs


def survivors(assignment: Assignment, bugs: list[Bug]) -> list[Bug]:
    """Return those of the bugs that keep full marks, grading them in this process."""
    return _grade_bugs(assignment, math.inf, bugs).survivors


def _grade_bugs(assignment: Assignment, to_beat: float, bugs: list[Bug]) -> Audit:
    mutants = (submission_of(assignment, {_file_of(bug, assignment): bug.source}) for bug in bugs)
    scope = Scope(until_failure=to_beat == math.inf, search=False, witness=False)
    found = Audit(len(bugs), len(bugs), [], [])
    for bug, sheet in zip(bugs, grade_each(assignment, mutants, scope), strict=True):
        if sheet.faults:
            raise KitError(f"With {bug.change} on line {bug.line}, a test broke. {sheet.faults[0]}")
        if sheet.score >= min(to_beat, sheet.max_score):
            found.survivors.append(bug)
        found.broken_hints += sheet.broken_hints
    return found


def _file_of(bug: Bug, assignment: Assignment) -> str:
    """Return the file that a bug is in. Outside the main one, a function is like cart.total."""
    files = {prefix: file for file, prefix in assignment.prefixes.items()}
    return files.get(bug.function.rpartition(".")[0] + ".", assignment.settings.file)
