import os
import pickle
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

import pytest
from helpers import assignment

from autograder.course.assignment import ENGINE
from autograder.run import interpreters, spawn  # noqa: F401  (out of reach after the drop)
from autograder.run.scratch import User, is_root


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
    shutil.copytree(ENGINE / "run", commons / "kit" / "run")
    return home


@pytest.fixture
def with_own_python(own_python, commons, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(own_python / "bin" / "python"))
    monkeypatch.setattr(interpreters, "ENGINE", commons / "kit")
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


def as_ordinary_user(work):
    user, (answers, say) = User(), os.pipe()
    assignment("checkpoint-a").functions  # noqa: B018  (read while it can be)
    if not (child := os.fork()):
        try:
            os.setgroups([])
            os.setgid(user.id)
            os.setuid(user.id)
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
    user.release()
    assert not error, error
    return value
