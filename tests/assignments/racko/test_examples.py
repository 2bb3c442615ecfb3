"""A few example submissions, on every Python. test_snapshots.py checks them all on one."""

import pytest
from examples import check_example, example
from helpers import grade_source

QUICK = ("b_rebinds_the_deck", "load_curly_quotes", "load_missing_colon", "no_main_guard")


@pytest.mark.parametrize("name", QUICK)
def test_example(name):
    _, assignment, source = example(name)
    check_example(name, grade_source(assignment, source))
