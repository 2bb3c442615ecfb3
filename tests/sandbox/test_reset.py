"""Without fork, an interpreter serves the next case only if nothing of the last is left."""

import pytest
from helpers import student_of

PROGRAM = """
import argparse, collections.abc, math, random, re, sys, time, typing
seen: typing.List[int] = []
os = sys.modules["os"]
class Memory: count = 0
def remember(default=[]):
    colorsys = __import__("colorsys")
    colorsys.marks = getattr(colorsys, "marks", 0) + 1
    seen.append(1), default.append(1)
    Memory.count += 1
    return [len(seen), len(default), Memory.count, colorsys.marks, random.random()], os.getpid()
def hook(event, args): pass
def do(statement): exec(statement)
def look(expression): return repr(eval(expression))
if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*")
    print(parser.parse_args().words, sys.stdin.read(1), os.getpid())
"""
# A way to leave a mark, and a way to see it.
ERASED = {
    "math.memory = 1": "hasattr(math, 'memory')",
    "math.pi = 3": "math.pi",
    "del math.e": "hasattr(math, 'e')",
    "__builtins__['memory'] = 1": "'memory' in __builtins__",
    "sys.modules['colorsys'] = random": "'colorsys' in sys.modules",
    "sys.path.append('memory')": "sys.path[-1]",
    "sys.path_importer_cache['memory'] = 1": "'memory' in sys.path_importer_cache",
    "re.compile('memory')": "any('memory' in key for key in re._cache)",
    "sys.stdout.memory = 1": "hasattr(sys.stdout, 'memory')",
    "sys.stdout = None": "sys.stdout is None",
    "random.gauss(0, 1)": "random.gauss(0, 1)",
    "random.sample([1], 1); collections.Counter([1]); open(__file__).close()": "0",
    "collections.abc.Sequence.register(Memory)": "issubclass(Memory, collections.abc.Sequence)",
    "sys.setrecursionlimit(5000)": "sys.getrecursionlimit()",
    "os.supports_fd.add(1)": "1 in os.supports_fd",
}
TOO_DEEP = {
    "collections.Counter.memory = 1": "hasattr(collections.Counter, 'memory')",
    "random.shuffle.__func__.memory = 1": "hasattr(random.shuffle, 'memory')",
    "os.environ['MEMORY'] = '1'": "'MEMORY' in os.environ",
    "os.umask(0o77)": "os.umask(0o22)",
    "sys.modules['contextvars'].ContextVar('memory').set(1)": (  # as decimal's settings do
        "len(sys.modules['contextvars'].copy_context())"
    ),
    "sys.modules['memory'] = type(sys)('memory')": "'memory' in sys.modules",
    "sys.addaudithook(hook)": "0",
    "sys.modules['gc'].disable()": "sys.modules['gc'].isenabled()",
    "t = __import__('threading'); t.Thread(target=t.Event().wait).start()": "0",
}


@pytest.fixture(autouse=True)
def without_fork(monkeypatch):
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")


def next_case(student):
    student.restart(5)
    return student.call("remember").returned


@pytest.mark.parametrize("assignment", ["checkpoint-a", "checkpoint-c"])
def test_each_case_has_fresh_module_state_in_one_interpreter(monkeypatch, assignment):
    with student_of(PROGRAM, assignment) as student:
        games = [next_case(student) for _ in range(5)]
    assert games == [games[0]] * 5
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "")
    with student_of(PROGRAM, assignment) as student:
        assert next_case(student)[0] == games[0][0]
        assert games[0][0][:4] == [1, 1, 1, 1]


def test_a_mark_is_erased_or_takes_its_interpreter_with_it():
    with student_of(PROGRAM) as student:
        for statement, sign in (ERASED | TOO_DEEP).items():
            student.restart()
            clean, before = student.call("look", sign).returned, next_case(student)[1]
            student.call("do", statement).expect_finished()
            assert (next_case(student)[1] == before) == (statement in ERASED), statement
            student.restart()
            assert student.call("look", sign).returned == clean, statement


def test_a_run_leaves_no_arguments_or_unread_input_for_the_next():
    with student_of(PROGRAM) as student:
        first = student.run(["a"], ["xyz"]).printed.split()
        second = student.run(["b"], ["uvw"]).printed.split()
    assert (first, second) == (["['a']", "x", first[2]], ["['b']", "u", first[2]])


def test_a_program_that_can_change_its_process_never_shares_an_interpreter():
    with student_of("import os\n" + PROGRAM) as student:
        assert next_case(student)[1] != next_case(student)[1]


def test_the_cpu_clock_starts_again():
    with student_of(PROGRAM) as student:
        student.call("do", "while time.process_time() < 0.2: pass").expect_finished()
        student.restart()
        assert float(student.call("look", "time.process_time()").returned) < 0.2


def test_the_keyboard_is_unused_with_fork_too(monkeypatch):
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "")
    with student_of(PROGRAM) as student:
        student.call("do", "sys.stdin.reconfigure(encoding='utf-8')").expect_returned(None)
