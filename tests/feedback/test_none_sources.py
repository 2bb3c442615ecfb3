"""A None is traced to its call only where there is no doubt."""

import ast

import pytest

from autograder.feedback.none_sources import nones_used


@pytest.mark.parametrize(("module", "is_none"), [("random", True), ("numpy", False)])
def test_another_modules_sort_is_not_said_to_give_none(module, is_none):
    tree = ast.parse(f"import {module} as m\nordered = cards.sort()")
    assert bool(list(nones_used(tree, tree))) == is_none


@pytest.mark.parametrize(
    ("body", "lines"),
    [("print(1)", [3]), ("return", [3]), ("return 1", []), ("raise ValueError", [])],
)
def test_the_result_of_a_function_that_has_none(body, lines):
    tree = ast.parse(f"def top():\n    {body}\ncard = top()\ntop()")
    assert [found.line for found in nones_used(tree, tree)] == lines
