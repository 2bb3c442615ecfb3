import os
import pickle
import shutil
import sys
import tempfile
import traceback
from functools import cache
from pathlib import Path

import pytest
from helpers import student_of

from autograder.course.assignment import ENGINE
from autograder.sandbox import interpreters, scratch
from autograder.sandbox.inside.linux import syscalls
from autograder.sandbox.scratch import User, is_root

PR_CAPBSET_DROP = 24


@pytest.fixture(scope="session")
def commons():
    """A folder that any user can enter, unlike pytest's own."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder).resolve()


@pytest.fixture(scope="session")
def own_python(commons):
    """A copy of Python and of the workers' code, whose modes a test may change."""
    home, library = commons / "closable" / "python", Path(os.__file__).parent
    big = "test site-packages idlelib config-* *.opt-?.pyc ensurepip tkinter lib2to3 _test*"
    shutil.copytree(
        library, home / "lib" / library.name, ignore=shutil.ignore_patterns(*big.split())
    )
    for shared in library.parent.glob("lib*.so.*"):
        if not sys.base_prefix.startswith("/usr") and shared.is_file():
            shutil.copy(shared, home / "lib")
    (home / "bin").mkdir()
    shutil.copy(os.path.realpath(sys.executable), home / "bin" / "python")
    shutil.copytree(ENGINE, commons / "kit" / "autograder")
    return home


@pytest.fixture
def with_own_python(own_python, commons, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(own_python / "bin" / "python"))
    monkeypatch.setattr(interpreters, "ENGINE", commons / "kit" / "autograder")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(own_python / "lib"))
    return own_python


@pytest.fixture(params=["root", "ordinary"])
def as_judge(request):
    """as_judge(work) is work(), done by root or by a user with no privilege."""
    if not is_root():
        if request.param == "root":
            pytest.skip("only root can be root")
        return lambda work: work()
    if request.param == "root":
        return lambda work: work()
    request.getfixturevalue("with_own_python")
    return as_ordinary_user


@cache
def import_what_is_imported_late():
    """The kit and Python may be out of an ordinary user's reach."""
    with student_of("import os, socket, multiprocessing\ndef f(): 1 / 0") as student:
        student.call("f")


def as_ordinary_user(work):
    user = User()
    import_what_is_imported_late()

    def drop_and_work():
        os.setgroups([])
        os.setgid(user.id)
        os.setuid(user.id)
        return work()

    try:
        return in_a_child(drop_and_work)
    finally:
        user.release()


@pytest.fixture
def in_a_container():
    """in_a_container(capabilities, work): root's interpreters lack those, as under Docker."""

    def run(capabilities, work):
        def drop_and_work():
            for capability in capabilities:
                syscalls.prctl(PR_CAPBSET_DROP, capability)
            return work()

        return in_a_child(drop_and_work)

    return run


def in_a_child(work):
    answers, say = os.pipe()
    if not (child := os.fork()):
        try:
            answer = work(), None
        except BaseException:
            answer = None, traceback.format_exc()
        finally:
            os.write(say, pickle.dumps(answer))
            os._exit(0)
    os.close(say)
    with open(answers, "rb") as pipe:
        value, error = pickle.load(pipe)
    os.waitpid(child, 0)
    assert not error, error
    return value


@pytest.fixture
def unconfined(monkeypatch):
    """A machine with no kernel layer and no user id to take, as Windows and macOS are."""
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock,seccomp")
    monkeypatch.setattr(scratch, "is_root", lambda: False)
