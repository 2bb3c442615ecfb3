"""Add `--student-tests` to the draft of a new assignment."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.authoring.draft import Draft
from autograder.authoring.student_tests import HIDDEN_COPY, bugs_toml, choose_bugs, graded_copy
from autograder.authoring.trial import staged, trial_limits
from autograder.course import planted_bugs
from autograder.course.markers import derive_template
from autograder.course.planted_bugs import PlantedBugs
from autograder.course.settings import PROGRAM_NAME
from autograder.course.source_index import index_of
from autograder.course.text import as_run, decode, parse
from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.results.sheet import total
from autograder.sandbox.inside.stack import module_name
from autograder.sandbox.temporary import temporary_folder

PASS_FILE = "test_their_program.py"
PASS_TEST = '''\
"""Runs the student's tests on their own program. check.py can do that too."""

from gradescope_utils.autograder_utils.decorators import weight

from autograder.api import check_tests_pass


@weight(0)
def test_own_tests_pass(student):
    """Your tests pass on your program"""
    check_tests_pass(student)
'''
BUGS_FILE = "test_secret_bugs.py"
BUGS_TEST = '''\
"""Runs the student's tests on the reference, and on the bugs in planted_bugs.toml."""

from gradescope_utils.autograder_utils.decorators import partial_credit

from autograder.api import check_bugs_caught

POINTS = {points:g}


@partial_credit(POINTS)
def test_own_tests_catch_bugs(student, set_score=None):
    """Your tests catch planted bugs"""
    check_bugs_caught(student, POINTS, set_score)
'''
TEMPLATE = '''\
"""Write your tests of {program} here, and hand this file in with it.

Your tests must pass on a correct program. Then they are run on copies of it
that each have one bug, and earn points for each copy on which a test fails.
"""

{imports}
# A test is a function whose name starts with test_, like this:
#
# def test_upper():
#     assert "a".upper() == "A"
'''


@contextlib.contextmanager
def program_tests(tests: list[Path], student_tests: Path | None) -> Iterator[list[Path]]:
    """Yield the files that grade the program. `student_tests` is among them only as a copy."""
    if not student_tests:
        yield tests
        return
    others = [path for path in tests if path.resolve() != student_tests.resolve()]
    if tests and len(others) == len(tests):  # --tests was given, and doesn't name it
        yield tests
        return
    with temporary_folder() as folder:
        copy = graded_copy(_source(student_tests), student_tests.name)
        (folder / HIDDEN_COPY).write_bytes(copy.encode())
        yield [*others, folder / HIDDEN_COPY]


def add_student_tests(draft: Draft, path: Path) -> PlantedBugs:
    """Have students hand in a file like the one at `path`, worth as much as their program."""
    name = path.name
    source = _source(path)
    if name in (*draft.package, *draft.files, PASS_FILE, BUGS_FILE):
        raise KitError(f"Students will write {name}, but another file has that name. Rename one.")
    for file in (PASS_FILE, BUGS_FILE):
        if file in draft.package:
            raise KitError(f"Rename your {file}: the kit needs that name for itself.")
    with staged(draft) as assignment:
        points = total([test.max_score for test in list_tests(assignment)])

    template = derive_template(source, path) or _template(draft)
    draft.template.setdefault(name, template.encode())
    if name in draft.provided:
        draft.provided.remove(name)
    draft.reference[name] = source.encode()
    draft.files.append(name)
    draft.student_tests = name
    draft.package[PASS_FILE] = PASS_TEST.encode()
    draft.package[BUGS_FILE] = BUGS_TEST.format(points=points).encode()
    draft.tests += [PASS_FILE, BUGS_FILE]

    with staged(replace(draft, limits=trial_limits(draft))) as assignment:
        bugs = choose_bugs(assignment)
    draft.sample_io[planted_bugs.FILE] = bugs_toml(bugs).encode()
    return bugs


def remarks_on_bugs(draft: Draft, bugs: PlantedBugs) -> list[str]:
    """Return the lines that tell the instructor how students' tests will be graded."""
    name = draft.student_tests
    lines = [
        f"Your {name} catches {len(bugs.bug)} of the {bugs.tried} planted bugs that were tried. "
        f"A student's earns the share of those {len(bugs.bug)} that it catches."
    ]
    if HIDDEN_COPY in draft.tests:
        lines.append("It also grades their program. Those results are hidden: they'd give it away.")
    return lines


def _source(path: Path) -> str:
    if not path.is_file():
        raise KitError(f"There is no file {path}. Give --student-tests your version of their file.")
    if not PROGRAM_NAME.fullmatch(path.name):
        raise KitError(f"Rename {path} to something like test_game.py.")
    source = decode(as_run(path))
    parse(source, path)  # to name a syntax error now
    return source


def _template(draft: Draft) -> str:
    """Return a test file that imports what the programs' templates define."""
    imports = ""
    for file in draft.code:
        definitions = index_of(parse(decode(draft.template[file]), file)).definitions
        names = [name for name in definitions if name != "main" and not name.startswith("_")]
        module = module_name(file)
        if names and "-" not in module and not draft.run_only:
            imports += f"from {module} import {', '.join(names)}\n"
    return TEMPLATE.format(program=" and ".join(draft.code), imports=imports)
