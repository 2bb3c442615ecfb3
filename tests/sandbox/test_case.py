"""A kill from outside is never a score, and a program can't pass its own death off as one."""

import os
import signal
import sys
import threading

import pytest
from helpers import student_of

from autograder.errors import MachineFault

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they send Linux's signals")

PROGRAM = """
import ctypes, os, signal, subprocess, sys, threading
count = 0
def ids(): return os.getpid(), os.getppid()
def add():
    global count
    count += 1
    return count
def wait(): threading.Event().wait(60)
def do(statement): exec(statement)
"""
SUICIDES = [
    "os.kill(os.getpid(), signal.SIGKILL)",
    "os.killpg(0, signal.SIGTERM)",
    "signal.raise_signal(signal.SIGKILL)",
    "signal.pthread_kill(threading.get_ident(), signal.SIGHUP)",
    "os.system(f'kill -9 {os.getpid()}')",
    "ctypes.CDLL(None)['raise'](9)",
    "os.abort()",
    "os.closerange(3, 100)",
]


@pytest.fixture
def student(monkeypatch, either_way):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces")  # or its ids would be other processes'
    with student_of(PROGRAM, seconds=10) as student:
        yield student


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_case_killed_from_outside_is_the_machines_fault(student, number):
    case, _ = student.call("ids").returned
    threading.Timer(0.05, os.kill, [case, number]).start()
    with pytest.raises(MachineFault, match="killed"):
        student.call("wait")
    assert student.call("add").returned == 1


@pytest.mark.parametrize("either_way", ["fork"], indirect=True)
def test_so_is_one_that_is_killed_with_its_server(student):
    for process in reversed(student.call("ids").returned):
        os.kill(process, signal.SIGKILL)
    with pytest.raises(MachineFault, match="killed"):
        student.call("add")
    assert student.call("add").returned == 1


def test_a_program_that_kills_itself_keeps_its_failure(student):
    for statement in SUICIDES:
        assert student.call("do", statement).ending == "died", statement


def test_a_program_may_interrupt_itself(student):
    outcome = student.call("do", "signal.raise_signal(signal.SIGINT)").outcome
    assert outcome.error == "KeyboardInterrupt"


@pytest.mark.once
def test_hanging_up_and_running_on_is_no_accident(student):
    assert student.call("do", "os.closerange(3, 100); wait()").ending == "died"


def test_a_case_that_could_have_killed_itself_but_did_not_goes_on(student):
    student.call("do", "os.system('true')").expect_finished()
    assert student.call("add").returned == 1
    os.kill(student.call("ids").returned[0], signal.SIGKILL)
    assert student.call("add").returned == 2
