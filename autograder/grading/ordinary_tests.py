"""Give each ordinary test its title and points, and turn its verdict into a score."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import partial

from autograder.course.assignment import Assignment
from autograder.grading.decorators import share_of, standing_of
from autograder.grading.scope import Scope
from autograder.grading.verdicts import GradedTest, TestRun
from autograder.ordinary.baseline import OrdinaryTest
from autograder.ordinary.verdicts import Grading, Options, OrdinarySuite
from autograder.results.sheet import Result
from autograder.student.session import Session
from autograder.student.student import Student


class OrdinaryTests:
    """They share one process, so `begin` is told of all that are wanted before any runs."""

    def __init__(self, assignment: Assignment, files: Collection[str]) -> None:
        self.suite = OrdinarySuite(assignment)
        self.graded: list[GradedTest] = []
        by_function = defaultdict(list)
        for test in self.suite.baseline.tests:
            if test.file in files:
                by_function[_function(test)].append(test)
        for cases in by_function.values():
            for index, test in enumerate(cases):
                blank = _blank(test, index, len(cases))
                run = partial(self._run, test, blank.max_score, len(cases))
                self.graded.append(GradedTest(blank, run, test.hide_errors))

    def begin(self, session: Session, scope: Scope, wanted: Collection[str]) -> None:
        """Start on a submission. `wanted` holds the ids of the tests to grade."""
        keys = {test.key for test in self.suite.baseline.tests if test.id in wanted}
        options = Options(keys, scope.explain, scope.until_failure, scope.witness)
        self._grading = Grading(self.suite, session, options)

    def _run(self, test: OrdinaryTest, points: float, cases: int, student: Student) -> TestRun:
        verdict = self._grading.verdict(test, student.context)
        score = verdict.score
        if score is not None:  # as under gradescope-utils, it may be above the weight or below 0
            score = round(score * points / test.weight if test.weight else score / cases, 2)
        standing = None
        if test.leaderboard_column is not None:
            order = test.leaderboard_sort_order or "desc"
            standing = standing_of(test.leaderboard_column, verdict.leaderboard, order)
        return TestRun(verdict.failure, score, standing)


def _function(test: OrdinaryTest) -> str:
    return test.id.partition("[")[0]


def _blank(test: OrdinaryTest, index: int, count: int) -> Result:
    """Return the result for case `index` of a test's `count`."""
    name = _function(test).rpartition("::")[2]
    title = (test.doc or name).split("\n")[0].strip()
    if test.weight is not None:
        points = share_of(test.weight, index, count, name)
    elif test.leaderboard_column is not None:
        points = 0.0
    else:
        points = 1.0  # for each case, as pytest counts them
    result = Result(test.id, test.number or "", title, points, test.visibility, test.tags)
    result.test_number = result.number
    result.test_title = title
    if test.parameters:
        result.number += f".{index + 1}"
        result.title += f": {_case_name(test) or f'case {index + 1}'}"
    return result


def _case_name(test: OrdinaryTest) -> str:
    # pytest writes a list as `numbers0`, which says nothing.
    made_up = re.compile(rf"({'|'.join(test.parameters)})\d+")
    parts = test.id.partition("[")[2].removesuffix("]").split("-")
    return "-".join(part for part in parts if not made_up.fullmatch(part))
