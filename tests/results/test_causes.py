"""Which failure comes first, and which follow from it."""

from itertools import combinations

import pytest

from autograder.results.causes import join_by_line, link_to_causes
from autograder.results.sheet import VISIBILITIES, Place, Result


def failed(name, subject, *used, visibility="visible"):
    return Result(name, "1", name, 1, visibility, subject=subject, used=list(used), symptom=name)


def test_a_helper_comes_before_its_caller_and_the_whole_program():
    results = [
        failed("game", "", "turn", "draw"),
        failed("turn", "turn", "draw"),
        failed("draw", "draw"),
    ]
    link_to_causes(results)
    assert [result.follows for result in results] == ["draw", "draw", ""]


@pytest.mark.parametrize(("sooner", "later"), list(combinations(VISIBILITIES, 2)))
def test_no_failure_follows_from_one_that_students_see_later(sooner, later):
    results = [
        failed("draw", "draw", visibility=later),
        failed("turn", "turn", "draw", visibility=sooner),
    ]
    link_to_causes(results)
    for result in results:
        result.places = [Place("a.py", 1, proven=True)]
    join_by_line(results)
    assert [result.follows for result in results] == ["turn", ""]
