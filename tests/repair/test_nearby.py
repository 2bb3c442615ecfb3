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
        assert len(numbers) >= 2
        assert numbers == sorted(set(numbers))
        assert 0 <= index < len(numbers)


def lab_of(folder, *cases):
    return course_in(
        folder,
        f"import pytest\n\n@pytest.mark.parametrize('arguments, right', {cases!r})\n"
        "def test_it(student, arguments, right):\n"
        "    student.call('total', *arguments).expect_returned(right)\n",
    )


def test_a_fix_that_leaves_a_nearby_call_wrong_is_known_to_be_incomplete(tmp_path):
    lab = lab_of(tmp_path, ([[1, 1, 2]], [1, 2]), ([[3, 4, 3]], [3, 4]), ([[]], []))
    source = (
        "def total(numbers):\n    return [numbers[0]] + [n for n in numbers if n != numbers[0]]\n"
    )
    repair = repair_of(lab, source)
    assert repair.files
    assert (repair.odd_call.startswith("total(["), repair.mends_odd_call) == (True, False)


def test_of_two_edits_that_pass_the_one_that_changes_less_is_chosen(tmp_path):
    cases = [([[1, 1], 1], 0), ([[1, 2], 1], 1), ([[2, 1], 2], 1), ([[1, 2], 3], 0)]
    lab = lab_of(tmp_path, *cases)
    source = (
        "def total(numbers, value):\n    count = 0\n    for number in numbers:\n"
        "        if number == value:\n            count += 1\n"
        "        if count > 1:\n            return 0\n    return 1\n"
    )
    assert proven(graded(lab, source)) == [8]  # `count != 1` passes too, but not for [1, 2] and 2


def test_an_edit_that_spoils_a_nearby_call_is_not_offered(tmp_path):
    cases = [([[1, 1, 1, 2]], [1, 2]), ([[3, 4, 5, 3]], [3, 4, 5]), ([[]], []), ([[2, 1]], [2, 1])]
    source = (
        "def total(numbers):\n    numbers.sort()\n    i = len(numbers) - 1\n    while i > 0:\n"
        "        if numbers[i] == numbers[i - 1]:\n            numbers.pop(i)\n"
        "        i -= 1\n    return numbers\n"
    )
    # Without the sort, numbers[i - i] passes, and leaves the repeat in [3, 4, 4].
    assert proven(graded(lab_of(tmp_path, *cases), source)) == []


def test_a_pair_that_every_test_has_in_order_need_not_be(tmp_path):
    lab = lab_of(tmp_path, ([[1, 3, 2]], (1, 2)), ([[4, 9, 5]], (4, 5)), ([[2, 1, 7]], (2, 7)))
    source = "def total(numbers):\n    return numbers[0], numbers[1]\n"
    assert repair_of(lab, source).files == {"lab.py": edited(source, "[1]", "[2]")}
