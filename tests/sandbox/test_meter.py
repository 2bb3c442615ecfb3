"""Memory and disk count for the whole case."""

import resource
import sys

import pytest
from helpers import needs_root, student_of

from autograder.sandbox import interpreters
from autograder.sandbox.inside import meter

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they fork")

# The meter looks at intervals, so what it must see is held until it has had the time to look.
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
    os.mkdir("closed")
    files(8, "closed")
    os.chmod("closed", 0)
def empty_files(count):
    for number in range(count):
        open(str(number), "w").close()
def rows():
    big = []
    while True:
        big.append([0] * 100000)
def mapped():
    global held
    held = mmap.mmap(-1, 120 << 20)
    for _ in range(120):
        held.write(bytes(1 << 20))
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


def test_memory_counts_for_the_whole_case_by_real_use(greedy):
    assert greedy.call("then_wait", "children", [1, 30], 0.1).ending == "returned"
    greedy.restart()
    assert greedy.call("then_wait", "children", [4, 30], 30).ending == "memory"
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
        assert greedy.call("then_wait", name, args, 30).ending == "disk", name
        assert greedy.call("then_wait", "listing", [], 0.06).ending == "returned"
        assert greedy.call("listing").returned == ["racko.py"]


def test_without_rss_anon_memory_is_not_claimed_and_a_hog_is_still_seen(monkeypatch):
    """gVisor's /proc gives only totals."""
    resident = {"/proc/1/status": 90, "/proc/2/status": 600, "/proc/self/status": 10}
    monkeypatch.setattr(meter, "_contents", lambda path: b"VmRSS: %d kB" % (resident[path] << 10))
    assert not meter.can_add_up_memory()
    assert meter.over_memory([1, 2], 256 << 20)
    assert not meter.over_memory([1, 1, 1, 1], 256 << 20)


def test_without_a_kernel_limit_one_long_built_in_call_is_caught(monkeypatch):
    """On macOS, nothing limits the process or measures it from outside."""
    as_on_macos = "import resource; resource.setrlimit = lambda *args: None; "
    monkeypatch.setattr(interpreters, "BOOT", as_on_macos + interpreters.BOOT)
    monkeypatch.setattr(meter, "over_memory", lambda *args: False)
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    # A process may begin at the peak of the one that started it.
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024 + 100
    with student_of("def f(n): return len(b'x' * (n << 20))", memory_mb=64, seconds=10) as student:
        assert student.call("f", 10).ending == "returned"
        assert student.call("f", megabytes).ending == "memory"
