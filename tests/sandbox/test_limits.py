"""Memory and disk count for the whole case, and a refusal is put in words."""

import os
import socket
import sys

import pytest
from helpers import needs_root, student_of

from autograder.feedback.failure import Failure
from autograder.sandbox.scratch import Scratch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they fork")

GREEDY = """
import mmap, os, signal, tempfile, threading
def children(count, megabytes, shared=0):
    held = b"x" * (shared << 20)
    for _ in range(count):
        ready, say = os.pipe()
        if not os.fork():
            held = b"x" * (megabytes << 20)
            os.write(say, b"y")
            threading.Event().wait()
        os.read(ready, 1)
def files(count, folder="."):
    for number in range(count):
        with open(f"{folder or tempfile.gettempdir()}/{number}", "wb") as file:
            file.write(bytes(1 << 20))
def nameless(count):
    global held
    held = [tempfile.TemporaryFile() for _ in range(count)]
    for file in held:
        file.write(bytes(1 << 20))
def screen():
    files(3)
    os.write(1, bytes(3 << 20))
def closed():
    os.mkdir("box")
    files(8, "box")
    os.chmod("box", 0)
def empty_files(count):
    for number in range(count):
        open(str(number), "w").close()
def rows():
    big = []
    while True:
        big.append([0] * 100000)
def mapped():
    space = mmap.mmap(-1, 120 << 20)
    for _ in range(120):
        space.write(bytes(1 << 20))
def then_wait(name, args, seconds):
    globals()[name](*args)
    threading.Event().wait(seconds)
def listing(): return os.listdir() + [n for n in os.listdir(tempfile.gettempdir()) if n.isdigit()]
"""


def with_small_limits():
    return student_of(GREEDY, memory_mb=64, disk_mb=5, seconds=10)


@pytest.fixture
def greedy(either_way):
    with with_small_limits() as student:
        yield student


def told(call):
    with pytest.raises(Failure) as failure:
        call.expect_finished()
    return failure.value.message


def test_memory_counts_for_the_whole_case_by_real_use(greedy):
    assert greedy.call("then_wait", "children", [1, 30], 0.1).ending == "returned"
    greedy.restart()
    assert "The limit is 64 MB" in told(greedy.call("then_wait", "children", [4, 30], 30))
    assert greedy.call("then_wait", "mapped", [], 30).ending == "memory"
    assert greedy.call("rows").ending == "memory"


def shared_pages_and_nameless_files():
    with with_small_limits() as student:
        shared = student.call("then_wait", "children", [4, 0, 30], 0.2).ending
        student.restart()
        return shared, student.call("then_wait", "nameless", [8], 30).ending


def test_a_shared_page_counts_once_and_a_nameless_file_counts(as_judge):
    assert as_judge(shared_pages_and_nameless_files) == ("returned", "disk")


@needs_root
def test_so_it_is_where_root_may_not_inspect_other_users(in_a_container):
    assert in_a_container([19, 21], shared_pages_and_nameless_files) == ("returned", "disk")


def test_the_disk_has_a_total(greedy):
    assert greedy.call("then_wait", "files", [4], 0.1).ending == "returned"
    greedy.restart()
    ways = [("files", [8]), ("files", [8, ""]), ("screen", []), ("closed", [])]
    for name, args in [*ways, ("empty_files", [1500])]:
        greedy.session.timeouts.clear()
        assert "more than the 5 MB of files" in told(greedy.call("then_wait", name, args, 30)), name
        assert greedy.call("then_wait", "listing", [], 0.06).ending == "returned"
        assert greedy.call("listing").returned == ["racko.py"]


def test_folders_of_any_depth_and_mode_are_removed(tmp_path):
    (tmp_path / "kept").write_text("not the scratch's")
    scratch = Scratch({"racko.py": b"pass"}, disk_mb=1)
    for finish in (scratch.restore, scratch.remove):
        folder = os.open(scratch.folder, os.O_RDONLY)
        for _ in range(1500):
            os.mkdir("deeper", dir_fd=folder)
            inner = os.open("deeper", os.O_RDONLY, dir_fd=folder)
            os.chmod(folder, 0o500)
            os.close(folder)
            folder = inner
        os.symlink(tmp_path, "link", dir_fd=folder)
        os.close(folder)
        finish()
        if finish == scratch.restore:
            assert sorted(p.name for p in scratch.home.rglob("*")) == [
                "compiled",
                "racko.py",
                "tmp",
                "work",
            ]
    assert not scratch.home.exists()
    assert (tmp_path / "kept").exists()


REFUSED = """
import os, socket, urllib.request
def connect(port): socket.create_connection(("127.0.0.1", port))
def fetch(port): urllib.request.urlopen(f"http://127.0.0.1:{port}/")
def use(path, mode): open(path, mode)
def signal(process): os.kill(process, 0)
def big(): open("big", "wb").write(bytes(6_000_000))
"""


@pytest.mark.parametrize("without", ["", "namespaces"])
def test_a_refusal_is_put_in_words(without, commons, monkeypatch):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", without)
    (commons / "notes.txt").write_text("private")
    notes = f"/.{commons}/notes.txt"
    with student_of(REFUSED) as student, socket.create_server(("127.0.0.1", 0)) as server:
        if student.session.sheet.warnings:
            pytest.skip("this machine refuses less")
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
