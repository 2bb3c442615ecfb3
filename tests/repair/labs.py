"""A small lab to search, and short ways to ask what the search found."""

from helpers import edited, grade_source, reference

from autograder.course.assignment import Course
from autograder.grading.faulty_line import point_to_faults
from autograder.grading.grade import grade, grade_each
from autograder.grading.scope import Scope
from autograder.grading.suite import with_suite
from autograder.student.session import Session
from autograder.submission.submission import submission_of

SOLUTION = """\
import sys


def total(numbers):
    result = 0
    for number in numbers:
        result += number
    return result


def count_down(start):
    steps = []
    while start > 0:
        steps.append(start)
        start -= 1
    return steps


def provided():
    return 1
"""


TEMPLATE = """\
import sys


def total(numbers):
    raise NotImplementedError


def count_down(start):
    raise NotImplementedError


def provided():
    return 1
"""


TESTS = """\
from gradescope_utils.autograder_utils.decorators import *

def test_total(student):
    for numbers, right in [([], 0), ([4], 4), ([1, 2, 7], 10)]:
        student.call("total", numbers).expect_returned(right)

def test_count_down(student):
    student.call("count_down", 3).expect_returned([3, 2, 1])
    student.call("count_down", 0).expect_returned([])
"""


MINUS = edited(SOLUTION, "+= number", "-= number")
RACKO = reference("checkpoint-a")


def course_in(folder, tests=TESTS, settings="", files=None, seconds=0.2):
    written = {
        "reference/lab/lab.py": SOLUTION,
        "template/lab/lab.py": TEMPLATE,
        "autograder/assignments/lab/__init__.py": "",
        "autograder/assignments/lab/test_lab.py": tests,
        "autograder/assignments/lab/settings.toml": 'version = 2\ntitle = "Lab"\nfolder = "lab"\n'
        f'file = "lab.py"\n{settings}\n[limits]\nseconds = {seconds}\n',
    }
    for name, text in {**written, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return Course.at(folder).assignment("lab")


def graded(assignment, source, **scope):
    sheet = grade(assignment, submission_of(assignment, source), Scope(**scope))
    assert not sheet.faults
    assert not [warning for warning in sheet.warnings if "search" in warning]
    return sheet


def searched(source, *only):
    """The sheet of some tests of Checkpoint A, with the search on."""
    return grade_source("checkpoint-a", source, only=only, search=True)


def proven(sheet):
    return [place.line for result in sheet.results for place in result.places if place.proven]


def lines_for(assignment, *sources):
    sheets = grade_each(assignment, [submission_of(assignment, source) for source in sources])
    assert not any(sheet.faults or "search" in str(sheet.warnings) for sheet in sheets)
    return list(map(proven, sheets))


def repair_of(assignment, source):
    """What the search finds for staff."""
    with Session(assignment, submission_of(assignment, source)) as session:

        def work(suite):
            return point_to_faults(suite, session, suite.grade(session, Scope()), for_staff=True)

        return with_suite(assignment, False, work)
