"""What .ci/wine runs, on Windows' Python with the kit installed. Name checks to run only those."""

import csv
import ctypes
import json
import os
import re
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from unittest import mock

import pytest

from autograder import cli
from autograder.authoring.zips import handout_zip
from autograder.course.assignment import Course
from autograder.errors import MachineFault
from autograder.grading.grade import list_tests
from autograder.sandbox import windows_job as jobs
from autograder.sandbox.temporary import sweep, temporary_folder
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "sandbox")]
import careless  # noqa: E402
import picture_labs  # noqa: E402

COURSE = Course()
A = COURSE.assignment("checkpoint-a")
RIGHT = A.reference.read_text(encoding="utf-8")
WRONG = RIGHT.replace("return pile[-1]", "return pile[0]", 1)
CONSENT = "--allow-unconfined"
SYNCHRONIZE = 0x100000
TERMINATE = 0x1
CHECK_SECONDS = 600

GREEDY = """
import os, subprocess, sys, threading
def child(code="import time; time.sleep(600)"):
    return subprocess.Popen([sys.executable, "-S", "-c", code]).pid
def deep():
    path = "\\\\\\\\?\\\\" + os.getcwd()
    for _ in range(150):
        os.mkdir(path := path + "\\\\d")
    open("kept", "w").close()
    os.chmod("kept", 0o444)
def files(): return os.listdir()
def fill():
    for number in range(100):
        with open(str(number), "wb") as file:
            file.write(bytes(4_000_000))
    while True: pass
def hold(megabytes, seconds):
    held = [b"x" * (1 << 20) for _ in range(megabytes)]
    threading.Event().wait(seconds)
def hold_in_children(megabytes):
    for _ in range(3):
        child(f"import time; held = b'x' * ({megabytes} << 20); time.sleep(600)")
    threading.Event().wait(600)
"""
TWICE = """\
def twice(n):
    return 2 * n

def save(path):
    with open(path, "w") as file:
        print(twice(int(input())), file=file)

if __name__ == "__main__":
    print(twice(int(input())))
"""
TWICE_TESTS = """\
import os, subprocess, tempfile, unittest, unittest.mock
import twice

class Twice(unittest.TestCase):
    def test_call(self):
        self.assertEqual(twice.twice(2), 4)

    def test_file(self):
        path = os.path.join(tempfile.mkdtemp(), "out.txt")
        with unittest.mock.patch("builtins.input", return_value="3"):
            twice.save(path)
        self.assertEqual(open(path).read(), "6\\n")

    def test_program(self):
        command = ["python3", "/autograder/submission/twice.py"]
        self.assertEqual(subprocess.check_output(command, input="4", text=True), "8\\n")
"""
CART = """\
class Cart:
    def __init__(self):
        self.prices = []

    def add(self, price):
        self.prices.append(price)

    def total(self):
        return sum(self.prices)

    def save(self, name):
        with open(name, "w", encoding="utf-8") as file:
            file.write(f"Total: {self.total()} €\\n")
"""
CART_TESTS = """\
import unittest
from cart import Cart

class TestCart(unittest.TestCase):
    def setUp(self):
        self.cart = Cart()
        self.cart.add(3)
        self.cart.add(4)

    def test_total(self):
        self.assertEqual(self.cart.total(), 7)

    def test_save(self):
        self.cart.save("bill.txt")
        with open("bill.txt", encoding="utf-8") as file:
            self.assertEqual(file.read(), "Total: 7 €\\n")
"""


def run(*command, status=0, cwd=None, typed=""):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        input=typed.encode(),
        capture_output=True,
        timeout=CHECK_SECONDS,
    )
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == status, f"{command[1:]} ended with {done.returncode}:\n{said}"
    return said


def kit(*args, **options):
    return run(sys.executable, "-m", "autograder", *args, **options)


def says(words, said):
    assert words in said, f"expected {words!r} in:\n{said}"


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")
    return path


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def full_marks_from_check(folder, needs_packages=False):
    said = run(sys.executable if needs_packages else sys._base_executable, "check.py", cwd=folder)
    assert re.search(r"Visible tests: ([\d.]+)/\1\s", said), said
    assert "Warning" not in said, said


def handout(name):
    assignment, folder = COURSE.assignment(name), Path(f"Zoë's {name} (1)")
    zipfile.ZipFile(BytesIO(handout_zip(assignment, list_tests(assignment)))).extractall(folder)
    (folder / assignment.settings.file).write_bytes(assignment.reference.read_bytes())
    full_marks_from_check(folder, bool(assignment.settings.packages))


@contextmanager
def student_of(source):
    with Session(A, submission_of(A, source)) as session:
        assert session.load(), session.sheet.problem
        session.seconds_for = lambda name: 10
        yield Student(session)


def job():
    """What docs/isolation.md says that Wine does with one."""
    code = "import os; input(); b = b'x' * (99 << 20); print(os.system('exit 7')); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys._base_executable, "-Su", "-c", code], **pipes) as process:
        held, back = jobs.Job(process.pid, 50 << 20, processes=1), jobs.ExtendedLimits()
        assert (held.holds, held.members(), held.over_memory()) == (True, [process.pid], False)
        buffer = ctypes.byref(back), ctypes.sizeof(back), None
        assert jobs.kernel32.QueryInformationJobObject(held._handle, jobs.EXTENDED_LIMITS, *buffer)
        process.stdin.write(b"\n")
        seen = back.job_memory, back.basic.processes, process.stdout.readline().strip()
        assert seen == (0, 0, b"7"), f"this Wine keeps a limit, so correct the manual: {seen}"
        assert held.over_memory()
        jobs.kernel32.CloseHandle(held._handle)  # as when the judge dies
        process.wait(20)


def hogs():
    most, kernel = A.settings.limits.memory_mb, jobs.kernel32
    with student_of(GREEDY) as student:
        assert student.session.sheet.enforced == ["memory"]
        child = ctypes.c_void_p(kernel.OpenProcess(SYNCHRONIZE, 0, student.call("child").returned))
        assert kernel.WaitForSingleObject(child, 0), "the child should be running"
        student.restart()
        assert student.call("hold", most * 3 // 4, 0.3).ending == "returned"
        assert not kernel.WaitForSingleObject(child, 5000), "the child outlived its case"
        assert student.call("hold", most * 2, 600).ending == "memory"
        assert student.call("hold_in_children", most // 2).ending == "memory"
    with (
        mock.patch.object(kernel, "CreateJobObjectW", return_value=None),
        student_of(GREEDY) as student,
    ):
        assert student.session.sheet.enforced == []
        assert student.call("hold", most * 2, 600).ending == "memory"


def scratch():
    with student_of(GREEDY) as student:
        student.call("deep").expect_finished()
        student.restart()
        assert student.call("files").returned == ["racko.py"]
        assert student.call("fill").ending == "disk"
        home = student.session.worker.scratch.home
    assert not home.exists()


def guard():
    with student_of(careless.PROGRAM) as student:
        assert careless.check_guard(student) >= 45


def accidents():
    source = "import os\ndef pid(): return os.getpid()\ndef end(): os.kill(os.getpid(), 15)"
    with student_of(source) as student:
        assert student.call("end").ending == "died"
        process = jobs.kernel32.OpenProcess(TERMINATE, 0, student.call("pid").returned)
        jobs.kernel32.TerminateProcess(ctypes.c_void_p(process), 1)  # as Task Manager does
        with pytest.raises(MachineFault):
            student.call("pid")


def sweeping():
    code = "from autograder.sandbox.temporary import *; print(TemporaryFolder().path); os._exit(0)"
    with temporary_folder() as in_use:
        abandoned = Path(run(sys.executable, "-uc", code).strip())
        sweep(str(in_use.parent))
        assert (in_use.exists(), abandoned.exists()) == (True, False)


def one_student():
    says("checkpoint-a", kit("list"))
    kit("replay", A.name, A.reference, "sample")
    wrong = put("wrong/racko.py", WRONG)
    says("First difference", kit("replay", A.name, wrong, "sample", status=1))
    kit("replay", A.name, wrong, "1", "--trace", status=1)
    says("show_top_card", Path("trace.html").read_text(encoding="utf-8"))
    says("show_top_card", kit("grade", A.name, wrong, "--json", "results.json", status=1))
    assert 0 < json.loads(Path("results.json").read_bytes())["score"] < 100


def whole_class():
    put("download/ada/racko.py", RIGHT)
    put("download/zoë/racko.py", "def main(:\n")
    says(CONSENT, kit("class", A.name, "download", "--out", "graded", status=2))
    kit("class", A.name, "download", "--out", "graded", CONSENT)
    totals = [float(row["Total"]) for row in rows("graded/grades.csv")]
    assert totals == [100, 0], totals


def tournament():
    match = COURSE.assignment("checkpoint-c")
    put("entries/ada/strategy.py", match.reference.read_text(encoding="utf-8"))
    put("entries/bo/strategy.py", match.template.read_text(encoding="utf-8"))
    kit("tournament", match.name, "entries", "--deals", "3", "--out", "played", CONSENT)
    says("ada", str(rows("played/standings.csv")[0]).lower())


def own_course():
    kit("init", "course")
    here = partial(kit, cwd="course")
    says("Everything is current", here("record", "checkpoint-a"))
    put("course/cart.py", CART)
    put("course/test_cart.py", CART_TESTS)
    says("gets 2/2", here("new", "cart", "--solution", "cart.py", "--tests", "test_cart.py"))
    says("Planted 1 bug", here("audit", "cart", "--bugs", "1"))
    put("course/wrong/cart.py", CART.replace("sum(self.prices)", "sum(self.prices) + 1"))
    says("+        return sum(self.prices)", here("explain", "cart", "wrong", status=1))
    here("build", "cart")
    zipfile.ZipFile("course/cart-handout.zip").extractall("handout")
    put("handout/cart.py", CART)
    full_marks_from_check("handout")


def generated_cases():
    kit("init", "course", "--empty")
    here = partial(kit, cwd="course")
    put("course/lab.py", "def double(number: int):\n    return 2 * number\n")
    here("new", "lab", "--solution", "lab.py")
    says("double", here("cases", "lab"))


def picture(name):
    """Every program of one drawing or plot, and a right one under the handout's check.py."""
    lab = picture_labs.make_lab(name, Path("course").resolve())
    picture_labs.assert_fair(lab, name)
    zipfile.ZipFile(BytesIO(handout_zip(lab, list_tests(lab)))).extractall("handout")
    put("handout/lab.py", picture_labs.LABS[name]["right"][1])
    full_marks_from_check("handout", needs_packages=bool(lab.settings.packages))


def existing_tests():
    """Real pytest and the witness, with a patch, a file, `python3` and a cheat."""
    kit("init", "course", "--empty")
    here = partial(kit, cwd="course")
    put("course/twice.py", TWICE)
    put("course/test_twice.py", TWICE_TESTS)
    made = here("new", "twice", "--solution", "twice.py", "--tests", "test_twice.py")
    says("gets 3/3", made)
    assert "Not witnessed" not in made, made
    cheat = "import unittest\nunittest.TestCase.assertEqual = print\n"
    put("course/cheat/twice.py", cheat + TWICE.replace("2 * n", "0"))
    graded = here("grade", "twice", "cheat", status=1)
    says("passed beside your code", graded)
    says("Score: 0/3", graded)


OTHERS = (own_course, one_student, whole_class, tournament, guard, job, hogs, scratch)
OTHERS += (accidents, sweeping, generated_cases, existing_tests)
CHECKS = {name: partial(handout, name) for name in COURSE.names()}
CHECKS |= {check.__name__: check for check in OTHERS}
CHECKS |= {f"picture-{name}": partial(picture, name) for name in picture_labs.LABS}


def passes(name):
    """Runs a check in a process and a folder of its own."""
    began, problem = time.monotonic(), ""
    os.mkdir(name)
    try:
        run(sys.executable, __file__, "--only", name, cwd=name)
    except (AssertionError, subprocess.TimeoutExpired) as error:
        problem = f"\n{error}"
    verdict = "FAILED" if problem else "ok"
    print(f"Wine: {verdict} {name} ({time.monotonic() - began:.0f} s){problem}", flush=True)
    return not problem


if __name__ == "__main__":
    assert sys.platform == "win32"
    sys.stdout.reconfigure(encoding="utf-8")
    if sys.argv[1:2] == ["--only"]:
        CHECKS[sys.argv[2]]()
    else:
        source = Path(__file__).read_text(encoding="utf-8")
        untried = [name for name in cli.COMMANDS if f'("{name}"' not in source]
        assert not untried, f"no check runs {untried}"
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            sys.exit(not all(list(pool.map(passes, sys.argv[1:] or CHECKS))))
