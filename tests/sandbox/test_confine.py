"""Each way out of a case, tried against files, servers and processes that the test sets up."""

import contextlib
import glob
import os
import re
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest
from helpers import ROOT, needs_root, once, student_of

from autograder.feedback.failure import Failure
from autograder.sandbox.inside.linux import landlock
from autograder.sandbox.protection import WAYS_OUT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the layers are Linux's")

# The columns of the manual's table, each with the layers that such a machine lacks.
MACHINES = {
    "Namespaces": "",
    "Landlock": "namespaces",
    "seccomp alone": "namespaces,landlock",
    "No layer": "namespaces,landlock,seccomp",
}
TRIES = """
import os, select, socket
def read(path): return open(path).read()
def write(path): os.close(os.open(path, os.O_WRONLY | os.O_TRUNC))
def network(port): socket.create_connection(("127.0.0.1", port), 5).close()
def sockets(path): socket.socket(socket.AF_UNIX).connect(path)
def signals(process): os.kill(process, 0)
def memory(megabytes):
    for _ in range(5):
        if not os.fork():
            held = b"x" * (megabytes << 20)
            break
    select.select([], [], [], 600)
def chmod(path): os.chmod(path, 0o777)
"""
ORDINARY_WORK = """
import asyncio, multiprocessing, os, pathlib, shutil, subprocess, sys, tempfile, threading
def square(n): return n * n
def files(log):
    with open(log, "a") as file:
        file.write("x")
    os.makedirs("a/b")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(log, folder + "/copy")
        os.rename(shutil.move(folder + "/copy", "a/b"), "a/moved")
    return pathlib.Path(log).read_text(), open("a/moved").read(), os.path.getsize(log)
def stores(path):
    import glob, shelve, sqlite3
    with sqlite3.connect(database=path + ".sql") as base, shelve.open(path + ".shelf") as shelf:
        base.execute("create table cards (number)")
        shelf["card"] = 7
    with open(file=path + ".txt", mode="w") as file:
        file.write("long")
    os.truncate(shutil.copy2(path + ".txt", path + ".copy"), 2)
    os.symlink(path + ".copy", path + ".link")
    with shelve.open(path + ".shelf") as shelf:
        return shelf["card"], open(path + ".link").read(), len(glob.glob(path + ".sq*"))
def others():
    import xml.dom.minidom
    thread = threading.Thread(target=asyncio.run, args=[asyncio.sleep(0, 1)])
    thread.start()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        squares = pool.map(square, [2, 3])
    child = subprocess.run([sys.executable, "-c", "import decimal; print(6 * 7)"], stdout=-1)
    return squares, child.stdout, subprocess.check_output("echo hi | cat >/dev/null", shell=True)
"""


@contextlib.contextmanager
def targets():
    """Things of the judge's own, and open to all, so that only a layer can be what refuses."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        (folder / "notes").write_text("private")
        server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        service = stack.enter_context(socket.socket(socket.AF_UNIX))
        service.bind(str(folder / "service"))
        service.listen()
        for name in ("notes", "service"):
            (folder / name).chmod(0o666)
        process = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        notes = f"/.{folder}/notes"  # spelt so that it isn't taken for the case's own /tmp
        yield {
            **dict.fromkeys(["read", "write"], notes),
            "network": server.getsockname()[1],
            "sockets": str(folder / "service"),
            "signals": process.pid,
        }


def try_every_way():
    with targets() as aims, student_of(TRIES, memory_mb=32, seconds=5) as student:
        refused = {way for way, aim in aims.items() if student.call(way, aim).outcome.error}
        student.call("chmod", aims["write"])
        kept = os.stat(aims["write"]).st_mode & 0o777 == 0o666
        if student.call("memory", 12).ending == "memory":
            refused.add("memory")
        return refused, kept, student.session.sheet, bool(student.session.worker.user)


def promised(column, own_user):
    """The ways that the manual's table calls closed."""
    table = (ROOT / "docs/isolation.md").read_text(encoding="utf-8")
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]
    heads = next(row for row in rows if column in row)
    cells = {
        way: row[heads.index(column)]
        for row in rows
        for way in WAYS_OUT
        if row[1:2] == [f"`{way}`"]
    }
    assert set(cells) == set(WAYS_OUT)

    def holds(cell):
        version = re.search(r"version (\d+)", cell)
        new_enough = version and landlock.version() >= int(version[1])
        return cell == "yes" or new_enough or (own_user and "as root" in cell)

    return {way for way, cell in cells.items() if holds(cell)}


def require(machine, as_judge):
    """Asks the system, and not the kit, so that a layer that broke can't pass for a missing one."""
    probe = ["unshare", "-mpnf", "--mount-proc"]
    if machine == "Namespaces":
        if as_judge(lambda: subprocess.call([*probe, "-r" if os.geteuid() else "-m", "true"])):
            pytest.skip("this machine gives no namespaces")
    elif machine == "Landlock" and not landlock.version():
        pytest.skip("this machine has no Landlock")


@pytest.mark.parametrize("machine", MACHINES)
def test_what_is_closed_is_what_is_reported_and_what_the_manual_says(
    machine, as_judge, monkeypatch
):
    require(machine, as_judge)
    monkeypatch.setenv("RACKO_KIT_WITHOUT", MACHINES[machine] + ",guard")
    refused, mode_kept, sheet, own_user = as_judge(try_every_way)
    assert refused == set(sheet.enforced) == promised(machine, own_user)
    assert mode_kept == ("write" in refused or own_user)
    assert len(sheet.warnings) == (set(sheet.enforced) != set(WAYS_OUT))
    assert all(len(line) < 150 and "/" not in line for line in sheet.warnings)


def test_without_fork_landlock_still_holds(as_judge, monkeypatch):
    require("Landlock", as_judge)
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "guard")
    refused, _, sheet, own_user = as_judge(try_every_way)
    assert refused == set(sheet.enforced) == promised("Landlock", own_user)


@needs_root
@pytest.mark.parametrize("lacking", [21, 18], ids=["no unshare", "refused halfway, at chroot"])
def test_a_container_that_refuses_namespaces_gets_landlock(lacking, in_a_container, monkeypatch):
    require("Landlock", None)
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "guard")
    refused, _, sheet, own_user = in_a_container([lacking], try_every_way)
    assert refused == set(sheet.enforced) == promised("Landlock", own_user)


def do_ordinary_work():
    log, answers = f"/tmp/racko-kit-log-{uuid.uuid4()}", []
    with student_of(ORDINARY_WORK) as one, student_of(ORDINARY_WORK) as other:
        for student in (one, other, one):
            student.restart()
            answers.append(student.call("files", log).returned)
        one.session.seconds_for = lambda name: 10
        answers += [one.call("stores", log).returned, one.call("others").returned]
        return answers, glob.glob(log + "*")


@pytest.mark.parametrize("machine", ["Namespaces", "Landlock", once("No layer")])
def test_ordinary_programs_work_whichever_layers_there_are(machine, as_judge, monkeypatch):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", MACHINES[machine] + ",guard")  # it refuses `cat`
    expected = [*[("x", "x", 1)] * 3, (7, "lo", 1), ([4, 9], b"42\n", b"")]
    assert as_judge(do_ordinary_work) == (expected, [])


@needs_root
@pytest.mark.parametrize("without", ["", "namespaces"])
def test_a_python_that_only_root_can_enter_stays_in_reach(without, with_own_python, monkeypatch):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", without)
    closed = with_own_python.parent
    [library] = (with_own_python / "lib").glob("python3*")
    try:
        closed.chmod(0o700)
        with student_of(ORDINARY_WORK) as student:
            student.session.seconds_for = lambda name: 10
            assert student.call("others").returned[1] == b"42\n"
            assert student.session.worker.user
        # As matplotlib does to open its fonts.
        reading = "import email, os\ndef f(): return open(os.path.realpath(email.__file__)).read()"
        with student_of(reading) as student:
            assert student.call("f").returned == (library / "email/__init__.py").read_text()
        assert closed.stat().st_mode & 0o777 == 0o700
        # If even the library's own files are private, the user is given up, but not the layers.
        library.chmod(0o700)
        with student_of(ORDINARY_WORK) as student:
            assert student.call("files", "log").returned == ("x", "x", 1)
            assert not student.session.worker.user
            assert ("read" in student.session.sheet.enforced) or not landlock.version()
    finally:
        closed.chmod(0o755)
        library.chmod(0o755)


@pytest.mark.parametrize("machine", ["Namespaces", "Landlock"])
def test_a_kit_installed_beside_an_allowed_package_is_hidden(
    machine, as_judge, commons, monkeypatch
):
    require(machine, as_judge)
    monkeypatch.setenv("RACKO_KIT_WITHOUT", MACHINES[machine])
    installed = commons / "site-packages"
    answers = installed / "autograder" / "material" / "racko.py"
    answers.parent.mkdir(parents=True, exist_ok=True)
    answers.write_text("the answers")
    (installed / "allowed.py").write_text("VALUE = 7")
    monkeypatch.setattr(
        "autograder.sandbox.worker_setup.package_folders", lambda _: [str(installed)]
    )
    (installed / "allowed.py").chmod(0o666)

    def work():
        with student_of(TRIES + "def value(): return __import__('allowed').VALUE") as student:
            assert student.call("value").returned == 7
            assert student.call("read", str(answers)).outcome.error
            assert student.call("read", f"{installed}/../site-packages/allowed.py").returned
            assert student.call("write", str(installed / "allowed.py")).outcome.error

    as_judge(work)


def test_the_machine_is_left_as_it_was(as_judge, commons):
    def work():
        mounts = Path("/proc/self/mountinfo").read_text()
        with student_of(ORDINARY_WORK) as student:
            student.call("files", "/tmp/log").expect_finished()
            during = Path("/proc/self/mountinfo").read_text()
            home = student.session.worker.scratch.home
        return during == mounts, home.exists()

    assert as_judge(work) == (True, False)


REFUSED = """
import os, socket, urllib.request
def connect(port): socket.create_connection(("127.0.0.1", port))
def fetch(port): urllib.request.urlopen(f"http://127.0.0.1:{port}/")
def use(path, mode): open(path, mode)
def signal(process): os.kill(process, 0)
def big(): open("big", "wb").write(bytes(6_000_000))
"""


def told(call):
    with pytest.raises(Failure) as failure:
        call.expect_finished()
    return failure.value.message


@pytest.mark.parametrize("without", ["", "namespaces", "namespaces,landlock,seccomp"])
def test_a_refusal_is_put_in_words(without, commons, monkeypatch):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", without)
    (commons / "notes.txt").write_text("private")
    notes = f"/.{commons}/notes.txt"
    with student_of(REFUSED) as student, socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        for name, args, words in [
            ("connect", [port], "can't use the network"),
            ("fetch", [port], "can't use the network"),
            ("use", [notes, "r"], "only the files in its own folder"),
            ("use", [notes, "a"], "only the files in its own folder"),
            ("use", ["../beside", "w"], "only the files in its own folder"),
            ("signal", [os.getpid()], "programs that it didn't start"),
            ("big", [], "past 5 MB"),
        ]:
            assert words in told(student.call(name, *args)), (name, args)
        assert "own folder" not in told(student.call("use", "missing.txt", "r"))
