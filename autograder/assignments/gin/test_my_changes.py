"""Question 5's written part."""

import my_gin
from gradescope_utils.autograder_utils.decorators import number, weight

from .answers import expect_sentence, written


@number("5.1")
@weight(3)
def test_changes_described():
    """Question 5: the change is described"""
    changes = written(my_gin, "QUESTION_5_CHANGES")
    expect_sentence(changes, "QUESTION_5_CHANGES", "what your strategy does differently")
