"""Nothing of a test reaches one that students see sooner."""

import json
import random

import pytest
from helpers import HALVES, mostly_once

from autograder.results.views.gradescope import results_json

SECRET = "zebra"
VISIBLE = "def test_{0}(student):\n    student.call('half', {0}).expect_returned({0} // 2)\n"
SECRET_LINES = [
    f"student.note({SECRET!r})",
    f"student.say({SECRET!r})",
    f"student.call('half', {SECRET!r}).expect_returned(1)",
    f"student.run(typed=[{SECRET!r}]).expect_printed({SECRET!r})",
    f"student.call('half', 4).fail({SECRET!r}, {SECRET!r})",
    f"raise KeyError({SECRET!r})",
]
PROGRAMS = [
    HALVES,
    "def half(number):\n    return 0\n",
    "def half(number):\n    if number != 4:\n        print(number)\n    return 2\n",
]


def seen_by(results, visibilities):
    tests = [test for test in results["tests"] if test["visibility"] in visibilities]
    return json.dumps([results["output"], results["leaderboard"], tests])


@pytest.mark.parametrize("seed", mostly_once(range(6), [1, 2]))
def test_a_hidden_test_shows_in_no_result_that_is_seen_sooner(course, seed):
    chance = random.Random(seed)
    course.configure('show_hidden = "hidden"\n[output]\nprint_points = 1')
    later = '@visibility("after_published")\n'
    course.write("test_half.py", VISIBLE.format(4) + later + VISIBLE.format(6))
    hidden = [
        f'def test_{number}(student):\n    """{SECRET}"""\n    {line}\n'
        for number, line in enumerate(chance.sample(SECRET_LINES, len(SECRET_LINES)))
    ]
    course.write("test_a_hidden.py", "".join(hidden))
    results = json.loads(results_json(course.sheet(PROGRAMS[seed % len(PROGRAMS)], search=True)))
    assert SECRET in seen_by(results, ["hidden"])
    assert SECRET not in seen_by(results, ["visible", "after_published"])


def test_only_a_test_that_runs_code_offers_to_step_through_it(course):
    course.write("test_later.py", "def test_it(student):\n    assert 'x' in student.source\n")
    sheet = course.sheet("def half(number):\n    return 0\n")
    assert [result.traceable for result in sheet.results] == [True, False]
