"""Grade a draft in a temporary course, and fill in the settings that only running it can give."""

import contextlib
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.authoring.draft import Draft, course_files, stubs_of
from autograder.authoring.folders import fill_folder
from autograder.authoring.mentions import file_patterns
from autograder.authoring.zips import Handout, handout_of
from autograder.course.assignment import Assignment, Course
from autograder.course.file_patterns import spells_out
from autograder.course.settings import Limits
from autograder.course.text import decode
from autograder.errors import KitError, MachineFault
from autograder.grading.cell_faults import explain_cells
from autograder.grading.grade import grade, without_faults
from autograder.grading.scope import EVERYTHING, Scope
from autograder.grading.suite import Suite, with_suite
from autograder.results.sheet import ScoreSheet
from autograder.results.views.words import counted
from autograder.sandbox.temporary import temporary_folder
from autograder.student.session import Session

TRIAL_SECONDS = 30  # for one call of the solution
HEADROOM = 4  # a student's call may take this many times as long as all of the solution's
FEWEST_SECONDS = 2
MOST_SECONDS = 120
ONLY_SCORES = Scope(explain=False, witness=False)


@dataclass
class Trial:
    """How the solution and the template did."""

    solution: ScoreSheet
    template: ScoreSheet


def try_draft(draft: Draft) -> Trial:
    """Complete a draft's settings. Raises KitError if the solution fails or an answer leaks."""
    draft.limits = trial_limits(draft)
    with staged(draft) as assignment:
        solution, template, spent = _grade_solution_and_template(assignment)
        _check_solution(solution)
        handout = handout_of(assignment, solution.results)

    draft.limits["seconds"] = min(max(math.ceil(HEADROOM * spent), FEWEST_SECONDS), MOST_SECONDS)
    draft.has_check = handout.has_check
    draft.private += _data_of_hidden_tests(draft, handout, solution)
    draft.template_points = _points_for_nothing(draft, template)
    if not solution.passed:
        draft.reference_points = solution.score
    return Trial(solution, template)


def trial_limits(draft: Draft) -> dict[str, float]:
    """Return the generous limits under which the solution is first run."""
    limits: dict[str, float] = {"seconds": TRIAL_SECONDS}
    if draft.packages:
        limits |= {"load_seconds": 5 * Limits.load_seconds, "memory_mb": 512}
    return limits


@contextlib.contextmanager
def staged(draft: Draft) -> Iterator[Assignment]:
    """Yield a draft as an assignment in a course of its own. Errors lose that course's path."""
    with temporary_folder() as root:
        fill_folder(root, course_files(draft))
        assignment = Course.at(root).assignment(draft.name)
        try:
            yield assignment
        except KitError as error:
            said = str(error).replace(f"{assignment.package}{os.sep}", "")
            said = said.replace(f"{root}{os.sep}", "")
            raise type(error)(f"Nothing was made. {said}") from None


def _grade_solution_and_template(assignment: Assignment) -> tuple[ScoreSheet, ScoreSheet, float]:
    """Return both score sheets, and the seconds that the solution's code took."""
    with (
        Session(assignment, assignment.reference) as solution,
        Session(assignment, assignment.template) as template,
    ):

        def grade_both(suite: Suite) -> None:
            suite.grade(solution, EVERYTHING)
            explain_cells(solution)
            suite.grade(template, EVERYTHING)

        with_suite(assignment, practice=False, work=grade_both)
    spent = sum(worker.spent for worker in solution.workers)
    return without_faults(solution.sheet), template.sheet, spent


def _check_solution(sheet: ScoreSheet) -> None:
    """Raise KitError unless the solution passes each test, or gets part marks with no failure."""
    if sheet.problem:
        raise KitError(f"The solution can't be loaded.\n{sheet.problem}")
    failed = []
    for result in sheet.results:
        has_only_part_marks = result.score and result.symptom == result.id
        if not result.passed and not has_only_part_marks:
            failed.append(result)
    if failed:
        count = f"{len(failed)} of {counted(len(sheet.results), 'test')}"
        first = failed[0]
        verdict = f'The solution fails {count}, first "{first.title}":\n{first.message}'
        raise KitError("\n".join([verdict, *sheet.notes]))


def _points_for_nothing(draft: Draft, template: ScoreSheet) -> float:
    """Return what the template may earn: no more than bare stubs, which can hold no answer."""
    if not template.score or set(draft.stubs) == set(draft.files):
        return template.score
    blank = dict.fromkeys(draft.files, b"") | stubs_of(draft, list(draft.code))
    with staged(replace(draft, template=draft.template | blank)) as assignment:
        return min(template.score, grade(assignment, assignment.template, ONLY_SCORES).score)


def _data_of_hidden_tests(draft: Draft, handout: Handout, solution: ScoreSheet) -> list[str]:
    """Return the data that is still in the handout though only hidden tests use it.

    Reading the tests can't settle that where they share a helper that opens f"case{n}.txt".
    So spoil the files in doubt, and see which tests notice.
    """
    if all(result.visible for result in solution.results):
        return []
    code = [name for name in handout.package if name.endswith(".py") or name in draft.tests]
    patterns = file_patterns(decode(handout.package[name]) for name in code)
    in_doubt = []
    for name in sorted(handout.package.keys() - {"settings.toml", *code, *draft.provided}):
        if not spells_out(name, patterns):
            in_doubt.append(name)

    unneeded = _unneeded_by_visible_tests(draft, in_doubt, solution)
    if unneeded and _scores_with_spoilt(draft, unneeded) != _scores(solution):
        return unneeded
    return []


def _unneeded_by_visible_tests(draft: Draft, names: list[str], solution: ScoreSheet) -> list[str]:
    """Return those of the files that no visible test notices the loss of, found by halving."""
    if not names:
        return []
    visible = {result.id: result.score for result in solution.results if result.visible}
    if _scores_with_spoilt(draft, names).items() >= visible.items():
        return names
    if len(names) == 1:
        return []
    middle = len(names) // 2
    first_half = _unneeded_by_visible_tests(draft, names[:middle], solution)
    return first_half + _unneeded_by_visible_tests(draft, names[middle:], solution)


def _scores_with_spoilt(draft: Draft, names: list[str]) -> dict[str, float]:
    """Return the solution's score on each test when some data files hold nonsense."""
    # Not deleted, since a loop over a folder would then pass without testing anything.
    spoilt = {name: b"\xff\xfe\xfd" + Path(name).name.encode() for name in names}
    try:
        with staged(replace(draft, package=draft.package | spoilt)) as assignment:
            return _scores(grade(assignment, assignment.reference, ONLY_SCORES))
    except MachineFault:
        raise
    except KitError:
        return {}  # the tests can't even be listed without them


def _scores(sheet: ScoreSheet) -> dict[str, float]:
    return {result.id: result.score for result in sheet.results}
