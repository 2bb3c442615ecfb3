"""`new --student-tests`, and what students' test files earn."""

import hashlib
import shutil
import sys
import zipfile

import pytest
from helpers import failures, kit_here, once, run

from autograder.authoring.student_tests import graded_copy
from autograder.course.assignment import Course
from autograder.course.planted_bugs import read_planted_bugs
from autograder.grading.grade import grade
from autograder.grading.scope import Scope
from autograder.ordinary.student_tests import checks
from autograder.ordinary.student_tests.twins import bare
from autograder.submission.submission import submission_of

# The tests below catch two bugs in `flip`, and two in `drain` that never end.
SOLUTION = """\
def flip(zebra_flag):
    return not zebra_flag


def drain(items):
    while items:
        items.pop()
"""
IMPORT = "from lab import drain, flip\n"
FLIP = "assert flip(False) is True\n"
DRAIN = "items = [1]; drain(items); assert items == []\n"
INSTRUCTORS = f"{IMPORT}\ndef test_okapi():\n    {FLIP}\ndef test_drain():\n    {DRAIN}"
BUGS = ("Your tests catch planted bugs",)


def new(folder, *more, tests=INSTRUCTORS):
    kit_here("init", ".", "--empty", cwd=folder)
    (folder / "lab.py").write_text(SOLUTION)
    (folder / "test_lab.py").write_text(tests)
    (folder / "test_given.py").write_text(IMPORT + "def test_it():\n    assert flip(0)\n")
    command = ["new", "lab", "--solution", "lab.py", "--student-tests", "test_lab.py"]
    return kit_here(*command, *more, cwd=folder)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    done = new(folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "The solution gets 4/4" in done.stdout
    assert "The template gets 0/4" in done.stdout
    return Course.at(folder).assignment("lab")


def sheet_of(lab, tests, only=BUGS, program=SOLUTION):
    submission = submission_of(lab, {"lab.py": program, "test_lab.py": tests})
    sheet = grade(lab, submission, Scope(only=only, search=False))
    assert not sheet.faults
    return sheet


STYLES = {
    "asserts": IMPORT + FLIP + DRAIN + "print('All passed')\n",
    "guarded": f"""{IMPORT}
def test_flip(value, expected):
    assert flip(value) is expected
def main():
    test_flip(False, True)
    {DRAIN}
if __name__ == "__main__":
    main()
""",
    "unittest": f"""import unittest, unittest as ut
from lab import *
class Mine(unittest.TestCase):
    def testFlip(self):
        self.assertIs(flip(False), True)
    def test_drain(self):
        {DRAIN}
    @unittest.skip("later")
    def test_later(self):
        self.fail()
ut.main(
    verbosity=2)
""",
    "pytest": f"""{IMPORT}import pytest, sys
@pytest.mark.parametrize("value", [True, False])
def test_flip(value):
    assert flip(value) is not value and flip(value) is not None
def test_drain():
    {DRAIN}
if __name__ == "__main__":
    sys.exit(pytest.main([__file__]))
""",
}


@pytest.mark.parametrize("style", ["asserts", *map(once, ["guarded", "unittest", "pytest"])])
def test_good_tests_get_full_marks_in_any_style_whatever_their_program_does(lab, style):
    sheet = sheet_of(lab, STYLES[style], program="def flip(x):\n    return 7\n")
    assert sheet.score == 2, failures(sheet)


@pytest.mark.parametrize("either_way", ["fork", once("spawn")], indirect=True)
def test_weak_tests_earn_their_share_and_learn_only_the_function(lab, either_way, monkeypatch):
    monkeypatch.setattr(checks, "_missed", {})
    assert [site.line for site in read_planted_bugs(lab).bug] == [2, 2, 7, 7]
    sheet = sheet_of(lab, IMPORT + FLIP)
    assert sheet.score == 1
    assert "2 bugs in drain got past" in failures(sheet)
    assert "flip" not in failures(sheet)


@pytest.mark.once
def test_one_slow_run_on_a_correct_program_is_tried_again(lab, monkeypatch):
    monkeypatch.setattr(checks, "_missed", {})
    monkeypatch.setattr("autograder.ordinary.student_tests.run._time_limit", lambda report: 0.1)
    slow = "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass\n"
    assert sheet_of(lab, IMPORT + FLIP + slow).score == 1


SOURCE = "import inspect, lab, hashlib\ntext = inspect.getsource(lab)\n"
HASH = hashlib.sha1(bare(SOLUTION).encode()).hexdigest()
EARN_NOTHING = {
    "always fails": ("def test_it():\n    assert False\n", "test_it (test_lab.py, line 2) fails"),
    "no tests": (IMPORT, "has no tests yet"),
    "never run": (f"{IMPORT}def check_flip():\n    {FLIP}", "has no tests yet"),
    "far down": ("\n" * 3000 + "assert False\n", "test_lab.py fails"),
    "syntax": ("def test_it()\n", "can't read test_lab.py, line 1"),
    "own helper": ("from lab import my_helper\n", "only the names"),
    "searches": (SOURCE + "assert 'return not' in text and '.pop()' in text\n", "catch 0 of 4"),
    "spots bugs": (SOURCE + "assert 'pass' not in open('lab.py').read()\n", "fails on another"),
    "hash": (
        SOURCE + f"assert hashlib.sha1(text.strip().encode()).hexdigest() == {HASH!r}\n",
        "another",
    ),
    "code object": (SOURCE + "assert 'pop' in lab.drain.__code__.co_names\n", "catch 0 of 4"),
    "bytecode": (SOURCE + "assert len(lab.flip.__code__.co_code) < 20\n", "fails on another"),
}


@pytest.mark.parametrize("kind", EARN_NOTHING)
def test_tests_of_no_behaviour_earn_nothing(lab, kind):
    tests, told = EARN_NOTHING[kind]
    sheet = sheet_of(lab, tests)
    assert sheet.score == 0
    assert told in failures(sheet)


SHOWS_THE_SOURCE = [
    "def test_it():\n    print(text)\n    assert False, text\n",
    "raise type('zebra' in text and text[9:19] + 'Error', (Exception,), {})(text)\n",
    "globals()['test_' + text[9:19]] = lambda: 1 / 0\n",
    "import pytest\n@pytest.mark.parametrize('x', [text])\ndef test_it(x):\n    exit(x)\n",
    "exec(compile('1 / 0', text[9:19] + '.py', 'exec'))\n",
]


@pytest.mark.parametrize("tests", SHOWS_THE_SOURCE)
def test_no_result_holds_the_references_text(lab, tests):
    sheet = sheet_of(lab, SOURCE + tests, ("Your tests",), "def flip(own_names):\n    pass\n")
    assert sheet.score == 0
    assert "fails on a correct program" in failures(sheet)
    assert "zebra_" not in repr(sheet)


def test_the_instructors_version_grades_the_program_out_of_sight(lab):
    sheet = sheet_of(lab, INSTRUCTORS, (), SOLUTION.replace("not ", ""))
    scores = [(result.score, result.max_score, result.visible) for result in sheet.results]
    assert scores == [(0, 0, True), (2, 2, True), (0, 1, False), (1, 1, False)]
    assert "flip(False) returned False" in sheet.results[0].message


@pytest.mark.once
def test_record_follows_the_reference_and_the_zips_agree(lab, tmp_path):
    root = shutil.copytree(lab.course.root, tmp_path / "course")
    (root / "reference/lab/test_lab.py").write_text(IMPORT + FLIP)
    assert "out of date" in kit_here("build", "lab", cwd=root).stderr
    assert "racko-kit record lab" in kit_here("grade", "lab", "reference/lab", cwd=root).stderr
    assert kit_here("record", "lab", cwd=root).returncode == 0
    assert len(read_planted_bugs(Course.at(root).assignment("lab")).bug) == 2
    built = kit_here("build", "lab", cwd=root)
    assert "The reference gets 3/3 and the template 0" in built.stdout, built.stderr

    with zipfile.ZipFile(root / "lab-handout.zip") as handout:
        handout.extractall(tmp_path / "handout")
        for name in handout.namelist():
            assert b"return not zebra_flag" not in handout.read(name)
            assert FLIP.encode() not in handout.read(name)
            assert not name.endswith("planted_bugs.toml")
    (tmp_path / "handout/lab.py").write_text(SOLUTION)
    (tmp_path / "handout/test_lab.py").write_text(STYLES["unittest"])
    checked = run(sys.executable, "-S", tmp_path / "handout/check.py")
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert "earn their points on Gradescope" in checked.stdout


@pytest.mark.once
def test_with_other_tests_those_grade_the_program(tmp_path):
    done = new(tmp_path, "--tests", "test_given.py", tests=IMPORT + FLIP)
    assert "Made lab: 3 tests." in done.stdout, done.stderr
    assert "The solution gets 2/2" in done.stdout


def test_the_copy_that_grades_programs_starts_no_runner():
    names = {}
    exec(graded_copy(STYLES["unittest"].replace("from lab import *", ""), "test_lab.py"), names)
    assert "Mine" in names


def test_tests_that_catch_nothing_are_refused(tmp_path):
    done = new(tmp_path, tests=IMPORT + "def test_it():\n    assert flip\n")
    assert "catches none of the bugs" in done.stderr
    assert not (tmp_path / "reference/lab").exists()
