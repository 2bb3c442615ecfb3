"""What .ci/wine runs, on Windows' Python with the kit installed. Name checks to run only those."""

import csv
import ctypes
import io
import re
import subprocess
import sys
import time
import zipfile
from pathlib import Path

from autograder.checks.student import Student
from autograder.course.assignment import Course
from autograder.exam.exam import Exam
from autograder.find.submission import submission_of
from autograder.harness.grade import list_tests
from autograder.pack.zips import handout_zip
from autograder.run import jobs

COURSE = Course()
A = COURSE.assignment("checkpoint-a")
DESIGN = COURSE.assignment("solitaire-design")  # it needs the fewest interpreters
RIGHT = A.reference.read_text(encoding="utf-8")
WRONG = RIGHT.replace("return pile[-1]", "return pile[0]", 1)
GREEDY = """
import os, subprocess, sys
def child():
    return subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"]).pid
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
"""


def run(*command, status=0, cwd=None):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True
    )
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == status, f"{command} ended with {done.returncode}:\n{said}"
    return said


def kit(*args, **options):
    return run(sys.executable, "-m", "autograder", *args, **options)


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")
    return path


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def handouts():
    """On the Python that has nothing installed."""
    for name in COURSE.names():
        assignment, folder = COURSE.assignment(name), Path(f"Zoë's {name} (1)")
        zipfile.ZipFile(io.BytesIO(handout_zip(assignment, list_tests(assignment)))).extractall(
            folder
        )
        (folder / assignment.settings.file).write_bytes(assignment.reference.read_bytes())
        said = run(sys._base_executable, "check.py", cwd=folder)
        assert re.search(r"Visible tests: ([\d.]+)/\1\s", said), said
        assert "Warning" not in said, said
        print(f"   {name}", flush=True)


def limits():
    with Exam(A, submission_of(A, GREEDY)) as exam:
        assert exam.load(), exam.sheet.problem
        assert exam.sheet.enforced == ["memory"]
        exam.seconds_for = lambda name: 20
        student = Student(exam)
        child = ctypes.c_void_p(
            jobs.kernel32.OpenProcess(0x100000, 0, student.call("child").returned)
        )
        assert jobs.kernel32.WaitForSingleObject(child, 0), "the child should be running"
        student.call("deep").expect_finished()
        student.restart()
        assert student.call("files").returned == ["racko.py"]
        assert not jobs.kernel32.WaitForSingleObject(child, 5000), "the child outlived its case"
        assert student.call("fill").ending == "disk"
        home = exam.worker._scratch.home
    assert not home.exists()


def one_student():
    assert "checkpoint-a" in kit("list")
    assert "Score: 100/100" in kit("grade", DESIGN.name, DESIGN.reference, "--json", "results.json")
    kit("replay", A.name, A.reference, "sample")
    assert "First difference" in kit(
        "replay", A.name, put("wrong/racko.py", WRONG), "sample", status=1
    )


def whole_class():
    put("designs/ada/design-racko.py", DESIGN.reference.read_text(encoding="utf-8"))
    put("designs/bo/design-racko.py", "def main(:\n")
    kit("class", DESIGN.name, "designs", "--out", "graded")
    ada, bo = (float(row["Total"]) for row in rows("graded/grades.csv"))
    assert (ada, bo) == (100, 0), (ada, bo)
    match = COURSE.assignment("checkpoint-c")
    put("entries/ada/strategy.py", match.reference.read_text(encoding="utf-8"))
    put("entries/bo/strategy.py", match.template.read_text(encoding="utf-8"))
    kit("tournament", match.name, "entries", "--deals", "3", "--out", "played")
    assert "ada" in str(rows("played/standings.csv")[0]).lower()


def instructor():
    kit("init", "course")
    for command in (["record"], ["audit", "--bugs", "1"], ["build"]):
        kit(*command, "solitaire-design", cwd="course")
    assert len(list(Path("course").rglob("solitaire-design-*.zip"))) == 2


if __name__ == "__main__":
    assert sys.platform == "win32"
    for check in (limits, one_student, handouts, whole_class, instructor):
        if check.__name__ in sys.argv[1:] or not sys.argv[1:]:
            began = time.monotonic()
            check()
            print(f"ok {check.__name__} ({time.monotonic() - began:.0f} s)", flush=True)
