"""Without fork, a sealed interpreter serves the next case only if nothing of the last is left."""

import pytest
from helpers import student_of

PROGRAM = """
import builtins, collections, gc, math, os, random, sys, threading
seen = []
class Memory: count = 0
def remember(default=[]):
    import colorsys
    colorsys.marks = getattr(colorsys, "marks", 0) + 1
    seen.append(1), default.append(1)
    Memory.count += 1
    return [len(seen), len(default), Memory.count, colorsys.marks, random.random()], os.getpid()
def do(statement): exec(statement)
"""
LEAVING_A_MARK = [
    "math.memory = 1",
    "math.pi = 3",
    "builtins.memory = 1",
    "collections.Counter.memory = 1",
    "os.environ['MEMORY'] = '1'",
    "sys.setrecursionlimit(5000)",
    "sys.modules['memory'] = type(sys)('memory')",
    "sys.path.append('memory')",
    "gc.disable()",
    "threading.Thread(target=threading.Event().wait).start()",
]


@pytest.fixture(autouse=True)
def without_fork(monkeypatch):
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")


def next_case(student):
    student.restart(5)
    return student.call("remember").returned


def test_each_game_has_fresh_module_state_in_one_interpreter(monkeypatch):
    with student_of(PROGRAM, "checkpoint-c") as student:
        games = [next_case(student) for _ in range(5)]
    assert games == [games[0]] * 5
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "")
    with student_of(PROGRAM, "checkpoint-c") as student:
        assert next_case(student)[0] == games[0][0]
        assert games[0][0][:4] == [1, 1, 1, 1]


def test_a_case_that_leaves_a_mark_takes_its_interpreter_with_it():
    with student_of(PROGRAM, "checkpoint-c") as student:
        for statement in LEAVING_A_MARK:
            before = next_case(student)[1]
            assert next_case(student)[1] == before
            student.call("do", statement).expect_finished()
            assert next_case(student)[1] != before, statement


def test_an_assignment_that_is_not_sealed_never_shares_an_interpreter():
    with student_of(PROGRAM) as student:
        assert next_case(student)[1] != next_case(student)[1]
