"""The sentences that every view shares."""

import pytest

from autograder.results.sheet import Result
from autograder.results.views.words import CHECK, printable, replay_line


@pytest.mark.parametrize(("mistake", "lines"), [("Crash", 2), ("Not written yet", 0)])
def test_an_unwritten_function_has_nothing_to_step_through(mistake, lines):
    result = Result("test_a.py::test_a", "1", "A", 1, mistake=mistake, traceable=True)
    assert len(replay_line(result, CHECK).splitlines()) == lines


def test_nothing_that_could_steer_a_terminal_is_printed():
    assert printable("caf\xe9\t\x1b[2J\r\ud800\n") == "caf\xe9\t\\x1b[2J\\r\\ud800\n"
