"""planted_bugs.toml: the bugs that students' own tests should catch. See docs/student-tests.md.

It lies in sample_io/NAME/, and holds no code to run: each bug is found again in the reference.
"""

import hashlib
from collections import Counter
from dataclasses import dataclass, field

from autograder.course.assignment import Assignment
from autograder.course.mutants import Bug, plant_bugs
from autograder.course.text import read_text
from autograder.course.toml_tables import fill, read_toml, take_version

FILE = "planted_bugs.toml"
VERSION = 1


@dataclass(frozen=True)
class Site:
    """Where a bug is planted. Unlike its code, this is the same in every version of Python."""

    file: str
    line: int
    number: int  # among the bugs of that line
    change: str = field(default="", compare=False)  # for people


@dataclass(frozen=True)
class PlantedBugs:
    """The whole file."""

    digest: str = ""  # see `digest_of`
    tried: int = 0
    bug: list[Site] = field(default_factory=list)  # those that the instructor's tests catch


def read_planted_bugs(assignment: Assignment) -> PlantedBugs:
    """Return what is stored, which is no bugs if there is no file."""
    path = assignment.sample_io / FILE
    if not path.is_file():
        return PlantedBugs()
    table = read_toml(path)
    take_version(table, VERSION, path)
    return fill(PlantedBugs, table, path)


def reference_programs(assignment: Assignment) -> dict[str, str]:
    """Return the reference's source for each Python file to hand in, but the test file."""
    return {file: read_text(assignment.reference.parent / file) for file in assignment.prefixes}


def instructors_tests(assignment: Assignment) -> str:
    """Return the instructor's version of the test file that students write."""
    return read_text(assignment.reference.parent / assignment.settings.student_tests)


def possible_bugs(assignment: Assignment) -> dict[Site, Bug]:
    """Return every bug that can be planted in the reference."""
    bugs = {}
    for file, source in reference_programs(assignment).items():
        counts: Counter[int] = Counter()
        for bug in plant_bugs(source):
            counts[bug.line] += 1
            bugs[Site(file, bug.line, counts[bug.line], bug.change)] = bug
    return bugs


def digest_of(assignment: Assignment, possible: dict[Site, Bug]) -> str:
    """Return a digest of all that decides which bugs the instructor's tests catch."""
    texts = [*reference_programs(assignment).values(), instructors_tests(assignment)]
    texts += [assignment.template_file(name) for name in assignment.settings.provided]
    texts += [f"{site.file}:{site.line}" for site in possible]  # another release may plant others
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def is_current(stored: PlantedBugs, assignment: Assignment, possible: dict[Site, Bug]) -> bool:
    """Return whether the stored bugs were chosen for today's reference and tests."""
    if stored.digest != digest_of(assignment, possible):
        return False
    return bool(stored.bug) and all(site in possible for site in stored.bug)
