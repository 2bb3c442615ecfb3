"""Chance repeats, and a pause costs no time, yet shows on the student's clocks."""

import pytest
from helpers import student_of

from autograder.sandbox.inside.determinism import is_console_command

PROGRAM = """
import queue, threading, time

class Timer:
    def measure(self, clock):
        Timer.clock = getattr(time, clock)
        start = self.clock()
        time.sleep(30)
        return self.clock() - start

def measure(clock):
    return Timer().measure(clock)

def relay():
    items = queue.Queue()
    def produce():
        for number in range(3):
            time.sleep(100)
            items.put(number)
    threading.Thread(target=produce).start()
    return [items.get(timeout=101) for _ in range(3)]
"""


def test_a_stopwatch_sees_a_pause_and_a_time_out_does_not():
    with student_of(PROGRAM) as student:
        for clock in ("time", "monotonic", "perf_counter"):
            assert student.call("measure", clock).returned == pytest.approx(35, abs=5.01), clock
        assert student.call("relay").returned == [0, 1, 2]


CHANCE = """
import random
def f():
    first = [random.random(), random.Random().random()]
    random.seed()
    return [*first, random.random(), random.SystemRandom().random()], list(set("abcdefgh"))
"""


@pytest.mark.usefixtures("either_way")
def test_chance_and_hash_order_repeat():
    with student_of(CHANCE) as one, student_of(CHANCE) as other:
        numbers, order = one.call("f").returned
        assert (numbers, order) == other.call("f").returned
    assert len(set(numbers)) == 4


def test_only_a_line_of_console_commands_is_skipped():
    assert all(map(is_console_command, ["cls", " CLEAR", "cls||clear", "pause >nul", "color 0a"]))
    assert not any(map(is_console_command, ["clear; echo hi", "clsx", "echo cls", "cls & dir"]))
