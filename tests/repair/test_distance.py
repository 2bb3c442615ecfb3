"""Nearer values rank before farther ones."""

import pytest

from autograder.repair.distance import WRONG, doubt_by_message, value_distance
from autograder.sandbox.inside.protocol import Ending
from autograder.sandbox.outcome import Outcome


@pytest.mark.parametrize(
    ("expected", "nearer", "farther"),
    [
        (5, 6, 60),
        (5, 60, None),
        ([1, 2, 3], [3, 2, 1], [7, 8, 9]),
        ([1, 2, 3], (1, 2, 3), [1, 2]),
        ({"a": 1, "b": 2}, {"a": 1, "b": 3}, {"c": 0}),
        ("hello", "hellp", "world"),
    ],
)
def test_a_nearer_value_has_the_smaller_distance(expected, nearer, farther):
    assert WRONG <= value_distance(expected, nearer) < value_distance(expected, farther) <= 1


def test_a_result_that_the_tests_message_quotes_is_the_least_doubtful():
    old, quoted, other, text = (Outcome(Ending.RETURNED, value) for value in (3, 12, 13, "13"))
    doubts = [doubt_by_message(old, new, "It should be 12") for new in (quoted, other, text)]
    assert doubts[0] == 0 < doubts[1] < doubts[2]
