"""Set an assignment up to grade the tests that students write, and keep that current."""

import ast
import random
from collections import defaultdict
from dataclasses import asdict
from itertools import chain, zip_longest
from pathlib import Path

import tomlkit

from autograder.authoring.mentions import DEFINES_TESTS
from autograder.course import planted_bugs
from autograder.course.assignment import Assignment
from autograder.course.mutants import Bug
from autograder.course.planted_bugs import PlantedBugs, Site
from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.ordinary.student_tests.mutation import mutation_tester
from autograder.ordinary.student_tests.script import TestScript
from autograder.submission.submission import submission_of

MOST_BUGS = 30  # each costs every submission two runs of its tests
MOST_TRIED = 200
HIDDEN_COPY = "test_hidden_program.py"  # hidden, since its results would give the tests away
HEADING = "The bugs that students' tests should catch. `racko-kit record` writes this file."


def student_test_files(assignment: Assignment) -> dict[Path, str]:
    """Return the text of each file that follows from the instructor's version of the tests."""
    name = assignment.settings.student_tests
    if not name:
        return {}
    texts = {}
    if HIDDEN_COPY in assignment.settings.tests:
        copy = graded_copy(planted_bugs.instructors_tests(assignment), name)
        texts[assignment.package / HIDDEN_COPY] = copy
    path = assignment.sample_io / planted_bugs.FILE
    stored = planted_bugs.read_planted_bugs(assignment)
    if planted_bugs.is_current(stored, assignment, planted_bugs.possible_bugs(assignment)):
        texts[path] = read_text(path)
    else:
        texts[path] = bugs_toml(choose_bugs(assignment))
    return texts


def graded_copy(source: str, name: str) -> str:
    """Return the instructor's tests as a file that grades programs. Plain asserts are one test."""
    try:
        script = TestScript(name, source)
    except Failure as failure:
        raise KitError(failure.message) from None
    if DEFINES_TESTS.search(source):
        return script.for_pytest(as_script=False)
    imports = []
    body = []
    for statement in ast.parse(script.for_pytest()).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            imports.append(statement)
        else:
            body.append(statement)
    [test] = ast.parse('def test_asserts():\n    """The instructor\'s asserts hold"""').body
    assert isinstance(test, ast.FunctionDef)
    test.body += body
    return ast.unparse(ast.Module([*imports, test], [])) + "\n"


def choose_bugs(assignment: Assignment) -> PlantedBugs:
    """Return bugs that the instructor's tests catch. Raises KitError if those tests won't do."""
    name = assignment.settings.student_tests
    possible = planted_bugs.possible_bugs(assignment)
    caught = []
    tried = 0
    try:
        with mutation_tester(assignment, submission_of(assignment, {})) as tester:
            for site in _in_turn(possible)[:MOST_TRIED]:
                tried += 1
                if tester.catches(site, possible[site]):
                    caught.append(site)
                if len(caught) == MOST_BUGS:
                    break
    except Failure as failure:
        raise KitError(f"A student who handed in your {name} would be told:\n{failure}") from None
    if not caught:
        cure = "It must import the solution, and check what that does."
        raise KitError(f"{name} catches none of the bugs that were planted. {cure}")
    caught.sort(key=list(possible).index)
    return PlantedBugs(planted_bugs.digest_of(assignment, possible), tried, caught)


def bugs_toml(bugs: PlantedBugs) -> str:
    """Return the text of planted_bugs.toml."""
    return f"# {HEADING}\n" + tomlkit.dumps({"version": planted_bugs.VERSION, **asdict(bugs)})


def _in_turn(possible: dict[Site, Bug]) -> list[Site]:
    """Return the sites in a fixed random order, in which the functions take turns."""
    by_function = defaultdict(list)
    for site in random.Random(0).sample(list(possible), len(possible)):
        by_function[site.file, possible[site].function].append(site)
    return [site for site in chain.from_iterable(zip_longest(*by_function.values())) if site]
