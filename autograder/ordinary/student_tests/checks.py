"""The two checks of a student's test file that graded tests make."""

import ast
from collections import Counter
from collections.abc import Callable

from autograder.course.assignment import Assignment
from autograder.course.mutants import Bug
from autograder.course.planted_bugs import FILE, Site, is_current, possible_bugs, read_planted_bugs
from autograder.course.source_index import Function
from autograder.course.text import parse
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.ordinary.attempts import TestAttempt
from autograder.ordinary.failures import Explainer
from autograder.ordinary.student_tests.mutation import (
    expect_tests,
    mutation_tester,
    place_of,
    script_of,
)
from autograder.ordinary.student_tests.run import Failed, ScriptRunner
from autograder.results.views.words import counted
from autograder.student.student import Student

THE_REST = (
    "Your tests earn their points on Gradescope. There they must pass on a correct program, "
    "and fail on copies of it that each have one bug."
)
TRY_MORE = "Add tests of those: try each kind of input, and the values where the answer changes."
NONE_CAUGHT = "Import the functions from {}, call them, and assert what each should give."

# The bugs that each test file missed. `audit` and the search for a faulty line grade many
# programs that come with the same tests.
_missed: dict[int, list[Site]] = {}


def check_tests_pass(student: Student) -> None:
    """Fail unless the student's own tests pass on their own program.

    Example:
        def test_own_program(student):
            check_tests_pass(student)
    """
    if not student.assignment.reference.is_file():
        student.note(THE_REST)
    script = script_of(student.assignment, student.session.submission)
    baseline = ScriptRunner(student.session, script).baseline({}, records=True)
    if isinstance(baseline, Failed):
        place = place_of(baseline, script)
        message = f"{place} fails on your own program. Either of them may be wrong."
        failure = Failure(message, "Own test fails")
        attempt = TestAttempt(student.context, "", baseline.report.outcome)
        failure.quote(Explainer(attempt, baseline.report).failure())
        raise failure
    expect_tests(script, baseline)


def check_bugs_caught(student: Student, points: float, set_score: Callable[[float], None]) -> None:
    """Give the student's tests the share of `points` that they catch of the planted bugs.

    Example:
        @partial_credit(10)
        def test_bugs(student, set_score=None):
            check_bugs_caught(student, 10, set_score)
    """
    assignment = student.assignment
    digest, bugs = _planted_bugs(assignment)
    submission = student.session.submission
    programs = assignment.prefixes  # by file. The reference takes their place
    others = [(name, data) for name, data in submission.files.items() if name not in programs]
    key = hash((digest, *bugs, *others, *submission.missing))
    if key not in _missed:
        with mutation_tester(assignment, submission) as tester:
            missed = []
            for site, bug in bugs.items():
                student.check_budget()
                if not tester.catches(site, bug):
                    missed.append(site)
        _missed[key] = missed

    caught = len(bugs) - len(_missed[key])
    set_score(points * caught / len(bugs))
    if caught == len(bugs):
        return
    message = f"Your tests catch {caught} of {counted(len(bugs), 'planted bug')}."
    failure = Failure(message, "Tests miss bugs")
    places = Counter(_place(assignment, site, bugs[site]) for site in _missed[key])
    for place, count in sorted(places.items()):
        failure.details.append(f"{counted(count, 'bug')} in {place} got past them.")
    failure.advise(TRY_MORE if caught else NONE_CAUGHT.format(assignment.settings.file))
    raise failure


def _planted_bugs(assignment: Assignment) -> tuple[str, dict[Site, Bug]]:
    """Return the stored digest and bugs. Raises KitError if they are out of date."""
    stored = read_planted_bugs(assignment)
    possible = possible_bugs(assignment)
    if not is_current(stored, assignment, possible):
        raise KitError(f"{FILE} is out of date. Run `racko-kit record {assignment.name}`")
    return stored.digest, {site: possible[site] for site in stored.bug}


def _place(assignment: Assignment, site: Site, bug: Bug) -> str:
    """Return the function that a bug is in, or the file if students don't know that function."""
    template = parse(assignment.template_file(site.file), site.file)
    for node in ast.walk(template):
        if isinstance(node, Function) and node.name == bug.function:
            return bug.function
    return site.file
