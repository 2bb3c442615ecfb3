"""Finding texts and numbers in what was printed."""

import re

import pytest

from autograder.student.screens import find


@pytest.mark.parametrize(
    ("wanted", "text", "found"),
    [
        ("valid", "It is invalid.", False),
        ("valid", "It is valid.", True),
        ("Total: 5", "Total:5.", True),
        ("Total: 5", "Total: 5.5", False),
        ("5", "-5 15 0.5", False),
        ("a b", "ab", False),
        ("$5", "a$5", True),
        (5, "15 -5 5.5 0.5 .5 5,000", False),
        (5, "It is 5.", True),
        (5, "It is 5.00", True),
        (5, "from 1-5", True),
        (5, "Wait...5", True),
        (5, "[4,5,6]", True),
        (-5, "x=-5", True),
        (1234.5, "$1,234.50", True),
        (10**30 + 1, str(10**30), False),
        (re.compile(r"(?i)^done", re.M), "a\nDONE", True),
    ],
)
def test_text_and_numbers_are_found_whole(wanted, text, found):
    assert bool(find(wanted, text, 0, 0)) == found
