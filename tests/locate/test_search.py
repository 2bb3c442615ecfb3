"""The search for the faulty line, as students and staff meet it."""

import json

import pytest
from helpers import edited, failures, grade_source, kit, reference

from autograder.course.assignment import Course
from autograder.find.submission import submission_of
from autograder.harness.grade import grade, grade_each
from autograder.harness.scope import Scope
from autograder.locate import search
from autograder.results.storage import as_json
from autograder.show.words import causes_of

SOLUTION = """\
import sys


def total(numbers):
    result = 0
    for number in numbers:
        result += number
    return result


def count_down(start):
    steps = []
    while start > 0:
        steps.append(start)
        start -= 1
    return steps


def provided():
    return 1
"""
TEMPLATE = """\
import sys


def total(numbers):
    raise NotImplementedError


def count_down(start):
    raise NotImplementedError


def provided():
    return 1
"""
TESTS = """\
from gradescope_utils.autograder_utils.decorators import *

def test_total(student):
    for numbers, right in [([], 0), ([4], 4), ([1, 2, 7], 10)]:
        student.call("total", numbers).expect_returned(right)

def test_count_down(student):
    student.call("count_down", 3).expect_returned([3, 2, 1])
    student.call("count_down", 0).expect_returned([])
"""
MINUS = edited(SOLUTION, "+= number", "-= number")


def course_in(folder, tests=TESTS, settings="", files=None):
    written = {
        "reference/lab/lab.py": SOLUTION,
        "template/lab/lab.py": TEMPLATE,
        "autograder/assignments/lab/__init__.py": "",
        "autograder/assignments/lab/test_lab.py": tests,
        "autograder/assignments/lab/settings.toml": 'version = 2\ntitle = "Lab"\nfolder = "lab"\n'
        f'file = "lab.py"\n{settings}\n[limits]\nseconds = 0.2\n',
    }
    for name, text in {**written, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return Course.at(folder).assignment("lab")


def graded(assignment, source, **scope):
    sheet = grade(assignment, submission_of(assignment, source), Scope(**scope))
    assert not sheet.faults
    assert not [warning for warning in sheet.warnings if "search" in warning]
    return sheet


def proven(sheet):
    return [place.line for result in sheet.results for place in result.places if place.proven]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return course_in(tmp_path_factory.mktemp("course"))


def test_the_line_comes_first_and_the_change_is_never_shown(lab):
    sheet = graded(lab, MINUS)
    assert sheet.results[0].message.startswith("Look at lab.py, line 7:\n    result -= number\n")
    assert "1 failing test passed" in sheet.results[0].message
    assert "+=" not in as_json(sheet)
    assert [r.score for r in sheet.results] == [0, 1]


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("    return result", "    print(result)", [8]),
        ("    return result", "        return result", [8]),
        ("    return steps\n", "", [15]),
        ("steps.append(start)", "steps = steps.append(start)", [14]),
        ("start -= 1", "start == start - 1", [15]),
        ("0\n    for number in numbers", "1\n    for number in numbers[1:]", [5, 6]),
    ],
)
def test_slips_of_each_kind(lab, old, new, lines):
    assert proven(graded(lab, edited(SOLUTION, old, new))) == lines


def test_each_fault_gets_its_line_even_beside_an_unwritten_function(lab):
    assert proven(graded(lab, edited(MINUS, "start > 0", "start > 1"))) == [7, 13]
    unwritten = edited(TEMPLATE, "raise NotImplementedError", "return sum(numbers) + 1")
    assert proven(graded(lab, unwritten)) == [5]
    assert proven(graded(lab, TEMPLATE)) == []


def test_a_list_that_is_built_backwards_and_never_returned(lab):
    source = edited(edited(SOLUTION, "    return steps\n", ""), "append(start)", "insert(0, start)")
    assert proven(graded(lab, source)) == [15]


def test_three_faults_in_three_functions_under_doctests(tmp_path, monkeypatch):
    functions = [
        ("mean(a)", "mean([2, 4])\n    3.0", "return sum(a) / len(a)"),
        ("wrap(a, b)", "wrap(17, 5)\n    2", "a %= b\n    return a"),
        ("last(a)", "last([5, 8, 6])\n    6", "return a[-1]"),
    ]
    right = "".join(f'def {f}:\n    """\n    >>> {e}\n    """\n    {b}\n' for f, e, b in functions)
    wrong = edited(edited(edited(right, " / ", " // "), "%=", "-="), "[-1]", "[0]")
    (tmp_path / "right").mkdir()
    (tmp_path / "right" / "lab.py").write_text(right, encoding="utf-8")
    kit("init", tmp_path / "course", "--empty")
    monkeypatch.chdir(tmp_path / "course")
    kit("new", "lab", "--solution", tmp_path / "right" / "lab.py")
    lab = Course.at(tmp_path / "course").assignment("lab")
    assert sorted(proven(graded(lab, wrong))) == [6, 12, 19]


def test_without_fork_it_says_the_same(lab, monkeypatch):
    source = edited(MINUS, "start > 0", "start > 1")
    forked = failures(graded(lab, source))
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    assert failures(graded(lab, source)) == forked


def test_a_bare_except_cannot_keep_a_copy_running(lab):
    body = "        try:\n            start -= 0\n        except:\n            pass\n"
    assert proven(graded(lab, edited(SOLUTION, "        start -= 1\n", body))) == [16]


def test_it_runs_only_where_a_student_could_use_it(lab, tmp_path, monkeypatch):
    searches = []
    monkeypatch.setattr(search.Search, "run", lambda _: searches.append(1) or search.Repair())
    graded(lab, SOLUTION)
    for scope in ("explain", "search"):
        graded(lab, MINUS, **{scope: False})
    graded(lab, MINUS, until_failure=True)
    graded(course_in(tmp_path, settings="find_faulty_line = false"), MINUS)
    assert not searches
    grade_each(lab, [submission_of(lab, MINUS)])
    assert searches == [1]


def test_a_fault_in_the_search_costs_nobody_a_score(lab, monkeypatch):
    monkeypatch.setattr(search.Search, "run", lambda _: 1 / 0)
    sheet = grade(lab, submission_of(lab, MINUS))
    assert (sheet.score, sheet.faults) == (1, [])
    assert "ZeroDivisionError" in sheet.warnings[-1]


@pytest.mark.parametrize("secrecy", ['@visibility("hidden")', '@hide_errors("No.")'])
def test_secret_tests_have_no_say(tmp_path, secrecy):
    secret = edited(TESTS, "def test_total", f"{secrecy}\ndef test_total")
    assert proven(graded(course_in(tmp_path, secret), edited(MINUS, "> 0", "> 1"))) == [13]


def test_nothing_is_claimed_that_the_real_tests_refuse(tmp_path):
    picky = TESTS + "\ndef test_text(student):\n    assert '-= number' in student.source\n"
    sheet = graded(course_in(tmp_path, picky), MINUS)
    assert 7 not in proven(sheet)


def test_provided_code_is_left_alone(tmp_path):
    tests = "def test_it(student):\n    student.call('total', []).expect_returned(2)\n"
    source = edited(SOLUTION, "return result", "return provided()")
    assert 20 not in proven(graded(course_in(tmp_path, tests), source))


def test_a_bare_assert_is_enough(tmp_path):
    tests = "def test_it(student):\n    assert student.call('total', [1, 2, 7]).returned == 10\n"
    assert proven(graded(course_in(tmp_path, tests), MINUS)) == [7]


def test_no_copy_writes_outside_its_folder(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    tmp_path.chmod(0o777)
    trap = (
        f"    if len(numbers) > 99:\n        open({str(tmp_path / 'out')!r}, 'w')\n    result = 0"
    )
    assert proven(graded(lab, edited(MINUS, "    result = 0", trap))) == [9]
    assert not (tmp_path / "out").exists()


def test_ordinary_tests_of_a_class_in_another_file_and_of_a_crash(tmp_path):
    cart = (
        "class Cart:\n    def __init__(self):\n        self.prices = []\n\n"
        "    def add(self, price):\n        self.prices.append(price)\n\n"
        "    def most(self):\n        return max(self.prices)\n"
    )
    tests = (
        "from lab import total\nfrom cart import Cart\n\n"
        "def test_total():\n    assert total([1, 2, 7]) == 10\n\n"
        "def test_cart():\n    cart = Cart()\n    cart.add(3)\n    cart.add(8)\n"
        "    assert cart.most() == 8\n"
    )
    files = {"reference/lab/cart.py": cart, "template/lab/cart.py": "class Cart:\n    pass\n"}
    settings = 'other_files = ["cart.py"]\ntests = ["test_lab.py"]'
    source = {"lab.py": edited(MINUS, "= number", "= numbr"), "cart.py": edited(cart, "max", "min")}
    sheet = graded(course_in(tmp_path, tests, settings, files), source)
    found = [(p.file, p.line) for result in sheet.results for p in result.places if p.proven]
    assert sorted(set(found)) == [("cart.py", 9), ("lab.py", 7)]


@pytest.mark.parametrize(
    ("old", "new"), [("Your new rack", "Your New rack"), ("card not in rack", "card in rack")]
)
def test_a_turn_of_racko(old, new):
    source = reference("checkpoint-a").replace(old, new)
    line = source[: source.rindex(new)].count("\n") + 1
    sheet = grade_source("checkpoint-a", source, only=("9", "10", "11"), search=True)
    assert set(proven(sheet)) == {line}


def test_explain_uses_hidden_tests_and_keeps_the_layout(tmp_path):
    course_in(tmp_path, edited(TESTS, "def test_total", '@visibility("hidden")\ndef test_total'))
    own = edited(MINUS, "result -= number", "result  -=  number  # é").replace("\n", "\r\n")
    (tmp_path / "lab.py").write_bytes(own.encode())
    done = kit("explain", "lab", "lab.py", "--json", "out.json", "--trace", cwd=tmp_path)
    report = json.loads((tmp_path / "out.json").read_bytes())
    assert done.returncode == 1
    assert "+        result  +=  number" in done.stdout
    assert report["fixed"] == {"lab.py": own.replace("-=  n", "+=  n")}
    assert [(f["file"], f["line"], f["proven"]) for f in report["findings"]] == [
        ("lab.py", 7, True)
    ]
    assert "total([4])" in (tmp_path / "trace.html").read_text(encoding="utf-8")


def test_explain_gives_no_fixed_file_short_of_full_marks(tmp_path):
    course_in(tmp_path)
    (tmp_path / "lab.py").write_text(MINUS[: MINUS.index("    steps = []")] + "    raise OSError\n")
    kit("explain", "lab", "lab.py", "--json", "out.json", cwd=tmp_path)
    report = json.loads((tmp_path / "out.json").read_bytes())
    assert report["fixed"] is None
    assert [(f["line"], f["proven"]) for f in report["findings"]] == [(7, True), (12, False)]


@pytest.mark.once
def test_a_copy_that_only_the_clock_can_stop_loses_no_other(lab):
    stuck = "    if False:\n        __import__('timeit').timeit(number=10**9)\n    result = 0"
    assert proven(graded(lab, edited(MINUS, "    result = 0", stuck))) == [9]


def test_skipping_the_line_that_crashed_mends_nothing(tmp_path):
    tests = "def test_it(student):\n    student.run().expect_finished()\n"
    start = "\n\ndef main():\n    n = 1\n    if n == 1:\n        open('none')\n\n\nmain()\n"
    assert set(proven(graded(course_in(tmp_path, tests), SOLUTION + start))) <= {26}


def test_causes_with_one_line_are_one(tmp_path):
    tests = "def test_a(student):\n    student.call('total', []).expect_returned(0)\n"
    tests += "def test_b(student):\n    student.call('total', [1, 2]).expect_returned(3)\n"
    source = edited(SOLUTION, "    return result", "        return result")
    assert len(causes_of(graded(course_in(tmp_path, tests), source).results)) == 1


def test_two_edits_of_a_line_name_it_once(tmp_path):
    source = edited(SOLUTION, "result += number", "result -= number + 1")
    told = failures(graded(course_in(tmp_path), source))
    assert "two small changes" in told
    assert told.count("Look at") == 1
