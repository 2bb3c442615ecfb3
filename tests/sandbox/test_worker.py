"""What student code can't do to the grader, the machine or the next case."""

import ast
import tracemalloc
import uuid
from pathlib import Path

import pytest
from examples import example
from helpers import assignment, grade_source, limited, mostly_once, needs_root, student_of

from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.results.views.gradescope import results_json
from autograder.sandbox import scratch
from autograder.student.session import Session
from autograder.submission.submission import submission_of

A = assignment("checkpoint-a")


@pytest.fixture(params=["dropped", "same user"])
def either_user(request, monkeypatch):
    if request.param == "same user":
        monkeypatch.setattr(scratch, "is_root", lambda: False)
    elif not scratch.is_root():
        pytest.skip("only root can become another user")


def value_of(expression, imports="os, sys"):
    with student_of(f"import {imports}\ndef f(): return {expression}") as student:
        return student.call("f").returned


def processes_with(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if mark.encode() in path.read_bytes():
                found.append(path)
        except OSError:
            continue
    return found


@pytest.mark.usefixtures("either_way")
def test_a_worker_holds_nothing_of_the_grader(monkeypatch):
    monkeypatch.setenv("STAFF_TOKEN", "secret")
    modules, environment = value_of("list(sys.modules), dict(os.environ)")
    assert not [
        name for name in modules if name.startswith(("autograder", "inside", "pytest", "_pytest"))
    ]
    assert "STAFF_TOKEN" not in environment


@pytest.mark.usefixtures("either_way")
def test_nothing_carries_over_to_the_next_case():
    source = """
import os
seen = []
def f():
    seen.append(sorted(os.listdir()) + [len(open("racko.py").read()) > 100])
    os.makedirs("deep/er", exist_ok=True)
    open("racko.py", "w").close()
    return seen
"""
    with student_of(source) as student:
        for _ in range(3):
            assert student.call("f").returned == [["racko.py", True]]
            student.restart()
        folder = student.session.worker.scratch.folder
    assert not folder.exists()


@pytest.mark.usefixtures("either_way", "either_user")
def test_children_do_not_outlive_their_case():
    mark = f"600.{uuid.uuid4().int % 10**12}"
    source = f"""
import subprocess
def f():
    subprocess.Popen(["sleep", "{mark}"])
    subprocess.Popen(["sleep", "{mark}"], start_new_session=True)
def g(): pass
"""
    with student_of(source) as student:
        student.call("f").expect_finished()
        assert len(processes_with(mark)) == 2
        student.restart()
        student.call("g").expect_finished()
        assert processes_with(mark) == []


@needs_root
def test_the_number_of_processes_is_limited():
    source = """
import os, signal
def f():
    for count in range(100):
        try:
            if not os.fork():
                signal.pause()
        except OSError:
            return count
"""
    with student_of(source) as student:
        assert student.call("f").returned == A.settings.limits.processes - 1


def test_unconfined_killing_the_worker_costs_only_that_case(monkeypatch):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock,guard")
    monkeypatch.setattr(scratch, "is_root", lambda: False)
    source = "import os\ndef f(): os.kill(os.getppid(), 9); os.abort()\ndef g(): return 7"
    with student_of(source) as student:
        assert student.call("f").outcome.ending == "died"
        assert student.call("g").returned == 7


def test_unconfined_killing_the_starter_spares_the_next_submission(monkeypatch):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock,guard")
    monkeypatch.setattr(scratch, "is_root", lambda: False)
    killer = """
import os
def f():
    starter = int(open(f"/proc/{os.getppid()}/stat").read().split()[3])
    assert b"inside.fork_server" in open(f"/proc/{starter}/cmdline", "rb").read()
    os.kill(starter, 9)
"""
    with student_of(killer) as first:
        first.call("f").expect_finished()
        with student_of("def g(): return 7") as second:
            assert second.call("g").returned == 7


@needs_root
@pytest.mark.usefixtures("either_way")
def test_workers_that_run_together_are_different_unprivileged_users():
    source = "import os\ndef f(): return [*os.getresuid(), *os.getresgid(), *os.getgroups()]"
    with student_of(source) as one, student_of(source) as other:
        [first], [second] = set(one.call("f").returned), set(other.call("f").returned)
    assert 0 != first != second != 0


@pytest.mark.once
def test_looping_in_every_function_gets_few_full_time_limits(monkeypatch):
    """The waiting is counted in granted seconds, not timed. The limits are cut to keep it quick."""
    b = assignment("checkpoint-b")
    quick = limited(b.name, seconds=0.1)
    tree = ast.parse(b.template.read_text())
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and isinstance(node.body[-1], ast.Raise):
            node.body = ast.parse("while True:\n try:\n  while True: pass\n except: pass").body
    granted, original = [], Session.seconds_for
    monkeypatch.setattr(
        Session, "seconds_for", lambda *a: granted.append(original(*a)) or granted[-1]
    )
    sheet = grade(quick, submission_of(quick, ast.unparse(tree)), Scope(search=False))
    assert sheet.score == 0
    assert {result.mistake for result in sheet.results} == {"Endless loop"}
    assert sum(granted) / 0.1 * b.settings.limits.seconds < 12


def test_the_total_budget_ends_a_slow_submission(course):
    course.configure("[limits]\ntotal_seconds = 1\nseconds = 1.1")
    course.write("test_more.py", "def test_more(student):\n    student.call('half', 2).returned\n")
    _, results = course.grade("def half(number):\n    while True: pass")
    assert "time limit (1.1 s)" in results["tests"][0]["output"]
    assert "the total time limit (1 s)" in results["tests"][1]["output"]


@pytest.mark.usefixtures("either_way")
def test_the_graders_memory_does_not_grow_with_what_is_printed():
    def peak(size):
        with student_of(f"def f():\n    for _ in range(5): print('x' * {size})") as student:
            tracemalloc.start()
            assert student.call("f").outcome.ending == "flooded"
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return most

    assert peak(50_000_000) < 2 * peak(200_000) < 4_000_000


@pytest.mark.parametrize(
    "name",
    mostly_once(
        [
            "endless_loop",
            "endless_print",
            "endless_recursion",
            "list_doubles_for_ever",
            "list_grows_for_ever",
            "load_curly_quotes",
            "no_guard_other_name",
            "os_exit_in_function",
            "runs_off_the_end",
            "sleeps_and_clears_the_screen",
        ],
        quick=["load_curly_quotes", "runs_off_the_end"],
    ),
)
def test_spawning_gives_the_same_results_as_forking(name, monkeypatch):
    _, checkpoint, source = example(name)
    only = ("1", "3", "4", "16.1")
    forked = grade_source(checkpoint, source, only=only)
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    assert forked.results
    assert results_json(grade_source(checkpoint, source, only=only)) == results_json(forked)
