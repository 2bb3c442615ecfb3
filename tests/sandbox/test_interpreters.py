import pytest

from autograder.sandbox.interpreters import can_fork, shared_starter


@pytest.mark.skipif(not can_fork(), reason="only forked cases have a starter")
def test_workers_share_a_starter_unless_only_one_of_them_runs_pytest():
    with shared_starter() as outer, shared_starter() as inner:
        plain = outer.starter_for({"shared_libraries": []})
        assert inner.starter_for({"shared_libraries": []}) is plain
        assert inner.starter_for({"shared_libraries": ["pytest"]}) is not plain
