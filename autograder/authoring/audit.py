"""Plant bugs in the reference, and find those that the tests miss."""

import math
import random
from dataclasses import dataclass
from functools import partial

from autograder.authoring.pool import chunks, on_all_cores
from autograder.course.assignment import Assignment
from autograder.course.markers import solution_blocks
from autograder.course.mutants import Bug, plant_bugs
from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.grading.grade import grade, grade_each
from autograder.grading.scope import Scope
from autograder.submission.submission import submission_of


@dataclass
class Audit:
    possible: int
    tried: int
    survivors: list[Bug]
    broken_hints: list[str]


def audit(assignment: Assignment, most: int, jobs: int | None, to_beat: float = math.inf) -> Audit:
    """`to_beat` is the reference's score, if that is less than full marks."""
    bugs = possible_bugs(assignment) if most else []
    tried = random.Random(0).sample(bugs, min(most, len(bugs)))
    work = partial(_grade, assignment, to_beat)
    found = list(on_all_cores(work, chunks(tried), "Planting bugs", jobs))
    kept = sorted(bug for some, _ in found for bug in some)
    errors = sorted({error for _, some in found for error in some})
    return Audit(len(bugs), len(tried), kept, errors)


def possible_bugs(assignment: Assignment, used: set[str] | None = None) -> list[Bug]:
    """Bugs in what the student writes, and only in functions that the tests run."""
    if own := assignment.module("hidden_bugs"):
        # A course's own class couldn't be sent to another process.
        planted = own.plant_bugs(read_text(assignment.reference))
        return [Bug(b.line, b.function, b.change, b.source) for b in planted]
    used = used or grade(assignment, assignment.reference, Scope(observe=True)).used
    bugs = []
    for file, prefix in assignment.prefixes.items():
        source = read_text(path := assignment.reference.parent / file)
        marked = {line for block in solution_blocks(source, path) for line in block}
        for bug in plant_bugs(source):
            runs = not used or bug.function in (*used, "<module>")
            if runs and (bug.line in marked or not marked):
                bugs.append(bug._replace(function=prefix + bug.function))
    return bugs


def _file_of(bug: Bug, assignment: Assignment) -> str:
    """A function in another file than the main one is named like cart.total."""
    files = {prefix: file for file, prefix in assignment.prefixes.items()}
    return files.get(bug.function.rpartition(".")[0] + ".", assignment.settings.file)


def survivors(assignment: Assignment, bugs: list[Bug]) -> list[Bug]:
    return _grade(assignment, math.inf, bugs)[0]


def _grade(assignment: Assignment, to_beat: float, bugs: list[Bug]) -> tuple[list[Bug], list[str]]:
    """The bugs that cost nothing, and the errors that hints raised on the others."""
    submissions = (submission_of(assignment, {_file_of(b, assignment): b.source}) for b in bugs)
    sheets = grade_each(
        assignment, submissions, Scope(until_failure=to_beat == math.inf, search=False)
    )
    for bug, sheet in zip(bugs, sheets, strict=True):
        if sheet.faults:
            raise KitError(f"With {bug.change} on line {bug.line}, a test broke. {sheet.faults[0]}")
    pairs = zip(bugs, sheets, strict=True)
    kept = [bug for bug, sheet in pairs if sheet.score >= min(to_beat, sheet.max_score)]
    return kept, [error for sheet in sheets for error in sheet.broken_hints]
