"""Edited copies share one process, and none may harm it or another."""

import pytest
from helpers import edited, failures
from repair.labs import (
    MINUS,
    SOLUTION,
    graded,
    proven,
)


@pytest.mark.once
def test_without_fork_it_says_the_same(lab, monkeypatch):
    source = edited(MINUS, "start > 0", "start > 1")
    forked = failures(graded(lab, source))
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    assert failures(graded(lab, source)) == forked


@pytest.mark.once
def test_a_bare_except_cannot_keep_a_copy_running(lab):
    body = "        try:\n            start -= 0\n        except:\n            pass\n"
    assert proven(graded(lab, edited(SOLUTION, "        start -= 1\n", body))) == [16]


def test_a_folder_that_one_copy_made_is_gone_for_the_next(lab):
    source = edited(
        MINUS, "    result = 0", "    __import__('os').mkdir(f'd{len(numbers)}')\n    result = 0"
    )
    assert proven(graded(lab, source)) == [8]


@pytest.mark.once
def test_no_copy_writes_outside_its_folder(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    tmp_path.chmod(0o777)
    trap = (
        f"    if len(numbers) > 99:\n        open({str(tmp_path / 'out')!r}, 'w')\n    result = 0"
    )
    assert proven(graded(lab, edited(MINUS, "    result = 0", trap))) == [9]
    assert not (tmp_path / "out").exists()


@pytest.mark.once
def test_a_copy_that_only_the_clock_can_stop_loses_no_other(lab):
    stuck = "    if False:\n        __import__('timeit').timeit(number=10**9)\n    result = 0"
    assert proven(graded(lab, edited(MINUS, "    result = 0", stuck))) == [9]
