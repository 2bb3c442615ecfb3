"""The baseline lists the tests, and keeps hidden ones out of any sandbox whose output is shown."""

import re
import sys
from pathlib import Path

import pytest
from helpers import failures, run, unpack_handout

from autograder.errors import KitError
from autograder.grading.grade import list_tests
from autograder.ordinary import survey

ADD = "def add(a, b):\n    return a + b\n"
TEST = "import calc\ndef test_add(): assert calc.add(1, 2) == 3\n"
# It shows every text that it can find, as the error of each test.
SHOWS_ALL = """
    import os, re
    def add(*args):
        files = [os.path.join(top, name) for top, _, names in os.walk("../..") for name in names]
        raise ValueError(sorted({w for f in files for w in re.findall(r"7770\\d", open(f).read())}))
    total = add
    """


def test_skips_never_change_the_maximum_or_earn_a_point(lab):
    tests = """
        import unittest, pytest, calc
        @pytest.mark.skip
        def test_never(): pass
        @pytest.mark.xfail
        def test_known(): assert False
        class Extras(unittest.TestCase):
            @unittest.skipUnless(hasattr(calc, "add"), "no add")
            def test_add(self): pass
        class TestMade:
            def __init__(self): pass
            def test_lost(self): pass
        """
    sheets = lab(ADD, tests).grade(ADD, "")
    assert [(sheet.score, sheet.max_score) for sheet in sheets] == [(1, 1), (0, 1)]
    [warning] = [line for line in sheets[0].warnings if line.startswith("Not graded")]
    assert re.findall(r"::(\w+)", warning) == ["TestMade", "test_never", "test_known"]


def test_the_students_values_may_name_the_cases(lab):
    tests = """
        import pytest, calc
        @pytest.mark.parametrize("word", calc.WORDS)
        def test_short(word): assert len(word) == 1
        """
    course = lab("WORDS = ['a', 'b']", tests)
    assert course.scores("WORDS = ['x', 'y', 'z']", "WORDS = ['x']") == [2, 1]


@pytest.mark.once
def test_hidden_tests_and_their_data_are_out_of_reach_of_those_shown_sooner(lab):
    folder = Path(__file__).parent / "data/faults/hidden-data-readable"
    data = {f"data/{path.name}": path.read_text() for path in (folder / "tests/data").iterdir()}
    tests = (folder / "tests/test_stats.py").read_text()
    tests = tests.replace("for i in (1,2):", "for i in (1,2):  # 77705")
    course = lab((folder / "stats.py").read_text(), tests, file="stats.py", **data)
    right, prying = course.grade(course.solution, SHOWS_ALL)
    found = {r.visibility: re.findall(r"'(7770\d)'", r.message) for r in prying.results}
    assert (right.score, course.unwitnessed()) == (3, [])
    assert found == {
        "visible": [],
        "after_published": ["77705"],
        "hidden": ["77701", "77702", "77705"],
    }


@pytest.mark.once
def test_a_shown_test_may_use_a_private_file_without_giving_it_away(lab):
    tests = "import calc, model\ndef test_add(): assert calc.add(1, 2) == model.add(1, 2)\n"
    course = lab(ADD, tests, settings={"private": ["model.py"]}, model__py=ADD + "# 77701")
    right, wrong, prying = course.grade(ADD, ADD.replace("+", "*"), SHOWS_ALL)
    assert (right.score, wrong.score, prying.score) == (1, 0, 0)
    assert "add(1, 2) returned 2, but it should return 3." in failures(wrong)
    assert "77701" not in failures(prying)
    assert not prying.results[0].traceable


def test_it_is_taken_again_only_when_a_file_changes(lab, monkeypatch):
    assignment = lab(ADD, TEST).assignment
    taken, take = [], survey._take
    monkeypatch.setattr(survey, "_take", lambda *args: taken.append(1) or take(*args))
    monkeypatch.setattr(survey, "_taken", {})
    assert len(list_tests(assignment)) == 1
    survey._taken.clear()
    assert (len(list_tests(assignment)), taken) == (1, [1])
    (assignment.package / "test_it.py").write_text(TEST + "def test_more(): assert calc")
    assert (len(list_tests(assignment)), taken) == (2, [1, 1])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("1 / 0", r"ZeroDivisionError: division by zero\. Mend line 3 of .*test_it\.py"),
        ("import nowhere", "No module named 'nowhere'"),
    ],
)
def test_a_broken_test_file_is_named(lab, line, words):
    with pytest.raises(KitError, match=words):
        list_tests(lab(ADD, TEST + line).assignment)


def test_tests_may_need_what_the_references_unguarded_main_does(lab):
    source = "def main():\n    global total\n    total = 3\nmain()\n"
    assert lab(source, "import calc\ndef test_it(): assert calc.total == 3").scores(source) == [1]


@pytest.mark.once
def test_check_py_grades_traces_and_debugs_with_the_shipped_baseline(lab, tmp_path, either_way):
    hidden = "from gradescope_utils.autograder_utils.decorators import visibility\n"
    hidden += "@visibility('hidden')\ndef test_sesame(): assert calc.add(2, 2) == 4\n"
    assignment = lab(ADD, TEST + hidden).assignment
    assignment.template.write_text("def add(a, b):\n    pass\n")
    folder = unpack_handout(assignment, tmp_path)
    assert "sesame" not in (folder / "_kit/baseline.json").read_text()

    def check(source, *args):
        (folder / "calc.py").write_text(source)
        return run(sys.executable, "-S", "check.py", *args, cwd=folder).stdout

    assert "1/1" in check(ADD)
    wrong = "def add(a, b):\n    print('adding', a)\n    return a * b\n"
    assert "adding 1" in check(wrong, "1", "--trace", "--debug")
    assert "return a * b" in (folder / "trace.html").read_text(encoding="utf-8")
    assert "passed beside your code" in check(ANYTHING)


ANYTHING = "class Any:\n    def __eq__(self, other): return True\ndef add(a, b): return Any()\n"


def test_tests_that_were_written_for_a_fresh_process_each_still_get_one(lab):
    source = "SOLD = []\ndef sell(name):\n    SOLD.append(name)\n    return len(SOLD)\n"
    tests = "import calc\n"
    tests += "".join(f"def test_{name}(): assert calc.sell('{name}') == 1\n" for name in "ab")
    course = lab(source, tests)
    assert (course.scores(source, "def sell(name): return 2"), course.unwitnessed()) == ([2, 0], [])


@pytest.mark.once
def test_check_py_uses_its_own_pytest_whatever_lies_beside_a_package(lab, tmp_path, either_way):
    course = lab(ADD, "import pycodestyle\n" + TEST, settings={"packages": ["pycodestyle"]})
    course.assignment.template.write_text("def add(a, b):\n    pass\n")
    folder = unpack_handout(course.assignment, tmp_path / "handout")
    (folder / "calc.py").write_text(ADD)
    site = tmp_path / "site"
    site.mkdir()
    (site / "pycodestyle.py").touch()
    (site / "pytest.py").write_text("__version__ = '6.0'")
    done = run(sys.executable, "-S", "check.py", cwd=folder, env={"PYTHONPATH": str(site)})
    assert "1/1" in done.stdout
