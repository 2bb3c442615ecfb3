"""When two values count as the same."""

import pytest

from autograder.student.compare_values import same


@pytest.mark.parametrize(
    ("expected", "actual", "alike"),
    [
        (1.0, 1.1, True),
        (1.0, 1.11, False),
        (4, 4.0, True),
        ([1, 2], [1, 3], False),
        (1.0, True, False),
        (1.0, "1.0", False),
        (1.0, float("nan"), False),
        (float("inf"), float("inf"), True),
        (1.0, 10**400, False),
    ],
    ids=lambda value: str(value)[:9],
)
def test_a_tolerance_is_for_numbers_only(expected, actual, alike):
    assert same(expected, actual, within=0.1) == alike


@pytest.mark.parametrize("pair", [(True, 1), (4, 4.0), ([1], (1,)), ([[1]], [[True]]), (4, "4")])
def test_lookalike_values_differ(pair):
    assert not same(*pair)


@pytest.mark.parametrize("pair", [({1, 2}, {True, 2.0}), ({1: 0}, {True: 0}), ({(1,)}, {(1.0,)})])
def test_lookalikes_differ_inside_sets_and_keys(pair):
    assert pair[0] == pair[1]
    assert not same(*pair)


def test_a_whole_number_will_do_for_an_equal_decimal():
    assert same(4.0, 4)
    assert same([0.0], [sum([])])
    assert not same(4.5, 4)
    assert not same(1.0, True)
