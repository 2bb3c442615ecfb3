"""The student is charged for their own time, and never for the machine's or the kit's."""

import json
import os
import signal
import threading
import time

import pytest
from helpers import assignment, limited, reference, spawning_once, student_of

from autograder.api import Ending
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.results.policy import submission_count
from autograder.results.views.gradescope import results_json, unfinished_json
from autograder.sandbox import interpreters
from autograder.student.session import Session
from autograder.submission.metadata import read_metadata
from autograder.submission.submission import submission_of

A = assignment("checkpoint-a")
FIRST = Scope(only=("1", "2"))
WORK = """
import os, select, time
def pid(): return os.getpid()
def work(computing, waiting):
    start = time.process_time()
    while time.process_time() - start < computing: pass
    select.select([], [], [], waiting)
"""


def graded(subject, source=None):
    return grade(subject, submission_of(subject, source or reference("checkpoint-a")), FIRST)


@pytest.mark.once
@pytest.mark.usefixtures("either_way")
def test_computing_and_waiting_have_a_limit_each():
    with student_of(WORK) as student:
        assert student.call("work", 0.3, 1.8).ending is Ending.RETURNED
        assert 1.5 < student.limits.total_seconds - student.seconds_left < 3


@pytest.mark.once
@pytest.mark.usefixtures("either_way")
def test_waiting_for_ever_is_stopped_at_its_line():
    with student_of(WORK) as student:
        outcome = student.call("work", 0, 600).outcome
        assert (outcome.ending, outcome.frames[-1].line) == (Ending.TIMEOUT, 7)


@pytest.mark.once
def test_time_without_a_cpu_is_not_the_students(monkeypatch):
    """A stopped process stands for one that a busy machine leaves in the queue."""
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces")  # or its id would be another process's
    with student_of(WORK) as student:
        pid = student.call("pid").returned
        began = time.monotonic()
        for delay, number in [(0.1, signal.SIGSTOP), (2.1, signal.SIGCONT)]:
            threading.Timer(delay, os.kill, [pid, number]).start()
        assert student.call("work", 0.3, 0).ending is Ending.RETURNED
        assert student.limits.total_seconds - student.seconds_left < 1
        assert time.monotonic() - began > 2, "it should have been stopped meanwhile"


@spawning_once
@pytest.mark.usefixtures("either_way")
def test_a_python_that_starts_slowly_costs_nothing(monkeypatch):
    slow = "import time\nwhile time.process_time() < 0.6: pass\n"
    monkeypatch.setattr(interpreters, "BOOT", slow + interpreters.BOOT)
    assert graded(limited(A.name, load_seconds=0.5, seconds=0.05, total_seconds=0.3)).passed


@pytest.mark.usefixtures("either_way")
def test_a_python_that_dies_at_the_start_is_the_machines_fault(monkeypatch):
    monkeypatch.setattr(interpreters, "BOOT", "raise SystemExit(1)")
    sheet = graded(A)
    assert (sheet.problem, sheet.interrupted) == (
        "",
        "Python did not start on the grading machine.",
    )
    assert sheet.faults


def test_a_machine_that_is_too_slow_says_so_and_blames_nobody(monkeypatch):
    original = Session.end_cases

    def slowly(session):
        session.deadline = time.monotonic() - 1
        original(session)

    monkeypatch.setattr(Session, "end_cases", slowly)
    results = json.loads(results_json(graded(A)))
    assert "machine was too slow" in results["output"]
    assert "no fault of your code" in results["output"]
    assert "tests" not in results
    assert "too slow" in results["extra_data"]["for_staff"]["About the grader"]
    assert results["extra_data"]["racko_kit"]["counts"] is False


@pytest.mark.parametrize("whole_history", [True, False])
def test_runs_that_the_kit_failed_do_not_count_towards_the_limit(tmp_path, whole_history):
    """Gradescope's documentation gives `results` for the latest submission alone."""
    path, earlier = tmp_path / "metadata.json", []

    def submit(day):
        path.write_text(
            json.dumps({"created_at": f"2025-03-0{day}T00:00:00Z", "previous_submissions": earlier})
        )
        return read_metadata(path)

    released = {"output": "The autograder stopped ..., so this is not your real score."}
    for day, score in enumerate([0, 0, None, 0, 55], 1):
        uncounted = submit(day).uncounted
        results = json.loads(
            results_json(graded(A), uncounted=uncounted) if score else unfinished_json(uncounted)
        )
        for submission in [] if whole_history else earlier:
            submission.pop("results", None)
        results = released if day == 1 else results
        earlier.append(
            {"submission_time": f"2025-03-0{day}T00:00:00Z", "score": score, "results": results}
        )
    assert submit(6).earlier_scores == [55]
    assert submission_count(2, submit(6)) == (None, "This is submission 2 of the 2 allowed.")


def test_a_timer_that_runs_ahead_on_a_busy_machine_kills_nothing_early():
    source = """
import signal, time
def hurried():
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
    start = time.process_time()
    while time.process_time() - start < 0.5: pass
def one_long_call(): sum(range(10**13))
"""
    with student_of(source, seconds=0.7) as student:
        assert student.call("hurried").ending is Ending.RETURNED
        assert student.call("one_long_call").ending is Ending.TIMEOUT
