"""Staff's fix is also tried on calls that no test makes."""

import pytest
from helpers import edited
from repair.labs import course_in, graded, proven, repair_of

from autograder.repair.nearby import nearby_arguments

TESTS = """\
def test_it(student):
    for numbers, place in [([2, 6], 1), ([7, 9], 0), ([1, 3], 2), ([1, 5, 9], 1), ([], 0)]:
        student.call("total", numbers, 5).expect_returned(place)
"""
# It has two faults. No test gives it a value that is the first of the numbers.
PLACE = """\
def total(numbers, value):
    if len(numbers) == 0:
        return 1
    if value < numbers[0]:
        return 0
    if value > numbers[-1]:
        return len(numbers)
    for i in range(1, len(numbers)):
        if numbers[i - 1] < value <= numbers[i]:
            return i
"""
PASSING = edited(PLACE, "return 1", "return 0")
RIGHT = edited(PASSING, "value < numbers[0]", "value <= numbers[0]")


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    return course_in(tmp_path_factory.mktemp("course"), TESTS)


def test_a_case_that_no_test_has_is_mended_for_staff_but_not_claimed(places):
    repair = repair_of(places, PLACE)
    assert repair.files == {"lab.py": RIGHT}
    assert repair.odd_call.startswith("total([")
    assert [place.line for fix in repair.fixes for place in fix.places] == [3]
    assert proven(graded(places, PLACE)) == [3]


def test_a_complete_fix_is_left_as_it_is(places):
    repair = repair_of(places, edited(PLACE, "value < numbers[0]", "value <= numbers[0]"))
    assert (repair.files, repair.odd_call) == ({"lab.py": RIGHT}, "")


def test_nearby_arguments_keep_what_every_example_has():
    found = nearby_arguments([([1, 4, 8], 2), ([2, 3], 0), ([5, 6, 7, 9], 3)])
    assert ([4, 8], 0) in found
    for numbers, index in found:
        assert numbers == sorted(set(numbers))
        assert 0 <= index < len(numbers)
