"""Work is spread over processes, and an accident is tried again."""

import os
import signal
from functools import partial

import pytest

from autograder.authoring.pool import KILLED, chunks, on_all_cores
from autograder.errors import KitError, MachineFault


def unlucky(log, how, times, items):
    """Item 3 fails the first `times` times that it is reached."""
    if 3 in items:
        with log.open("a") as file:
            file.write("x")
        if log.stat().st_size <= times:
            if isinstance(how, Exception):
                raise how
            os.kill(os.getpid(), how)
    return items


def answers(work, batches):
    found = on_all_cores(work, batches, "", 2, lambda item, why: [why])
    return sorted(str(item) for some in found for item in some)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, MachineFault(KILLED)], ids=repr)
@pytest.mark.parametrize(("times", "answer"), [(1, "3"), (2, KILLED)])
def test_an_accident_is_tried_once_more(tmp_path, how, times, answer):
    work = partial(unlucky, tmp_path / "log", how, times)
    assert answers(work, [[1, 2], [3]]) == ["1", "2", answer]
    assert (tmp_path / "log").read_text() == "xx"


def test_an_error_costs_only_its_own_item(tmp_path):
    work = partial(unlucky, tmp_path / "log", KeyError("oops"), 99)
    assert answers(work, [[1, 2, 3, 4]]) == ["1", "2", "4", "KeyError: 'oops'"]
    with pytest.raises(KitError, match="oops"):
        list(on_all_cores(work, [[3]], "", 1))


@pytest.mark.parametrize("size", [0, 1, 7, 500])
def test_chunks_hold_every_item_once(size):
    batches = chunks(range(size), 2, most=20)
    assert [item for batch in batches for item in batch] == list(range(size))
    assert all(1 <= len(batch) <= 20 for batch in batches)


def test_each_job_gets_an_equal_batch_and_the_last_ones_are_small():
    assert [len(batch) for batch in chunks(range(100), 2)] == [45, 45, 4, 4, 2]


def test_one_job_starts_no_more_processes_than_it_must():
    assert [len(batch) for batch in chunks(range(27), 1, most=20)] == [20, 7]
