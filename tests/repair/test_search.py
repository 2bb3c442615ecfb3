"""The search for the faulty line, as students and staff meet it."""

import json

import pytest
from helpers import edited, failures, grade_source, kit_here, once, reference

from autograder.course.assignment import Course
from autograder.grading.grade import grade, grade_each
from autograder.grading.scope import Scope
from autograder.repair import search
from autograder.repair.prefilter import Screen
from autograder.results.views.words import causes_of
from autograder.submission.submission import submission_of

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


def lines_for(assignment, *sources):
    sheets = grade_each(assignment, [submission_of(assignment, source) for source in sources])
    assert not any(sheet.faults or "search" in str(sheet.warnings) for sheet in sheets)
    return list(map(proven, sheets))


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return course_in(tmp_path_factory.mktemp("course"))


def test_the_line_comes_first_and_the_change_is_never_shown(lab):
    sheet = graded(lab, MINUS)
    assert sheet.results[0].message.startswith("Look at lab.py, line 7:\n    result -= number\n")
    assert "1 failing test passed" in sheet.results[0].message
    assert "+=" not in repr(sheet)
    assert [r.score for r in sheet.results] == [0, 1]


def test_slips_of_each_kind(lab):
    slips = [
        ("    return result", "    print(result)", [8]),
        ("    return result", "        return result", [8]),
        ("    return steps\n", "", [15]),
        ("steps.append(start)", "steps = steps.append(start)", [14]),
        ("start -= 1", "start == start - 1", [15]),
        ("0\n    for number in numbers", "1\n    for number in numbers[1:]", [5, 6]),
    ]
    sources = [edited(SOLUTION, old, new) for old, new, _ in slips]
    backwards = edited(sources[2], "append(start)", "insert(0, start)")  # and never returned
    assert lines_for(lab, *sources, backwards) == [*(lines for _, _, lines in slips), [15]]


def test_each_fault_gets_its_line_even_beside_an_unwritten_function(lab):
    two = edited(MINUS, "start > 0", "start > 1")
    unwritten = edited(TEMPLATE, "raise NotImplementedError", "return sum(numbers) + 1")
    assert lines_for(lab, two, unwritten) == [[7, 13], [5]]


def test_nothing_runs_for_a_function_that_is_unwritten(lab, monkeypatch):
    monkeypatch.setattr(Screen, "admit", lambda *_: 1 / 0)
    stub = SOLUTION[: SOLUTION.index("    steps = []")] + '    """To do."""\n'
    assert lines_for(lab, TEMPLATE, stub) == [[], []]


def test_nothing_is_guessed_for_a_refereed_game_that_did_not_crash(tmp_path):
    tests = (
        "from autograder.api import Failure\n\n"
        "def test_it(student):\n    talk = student.converse()\n"
        "    if '4' not in talk.type('3'):\n        raise talk.blame(Failure('A foul.'))\n"
    )
    lab = course_in(tmp_path, tests)
    main = "\nif __name__ == '__main__':\n    n = int(input())\n    print(n + 1)\n"
    wrong = (SOLUTION + edited(main, "n + 1", slip) for slip in ("n - 1", "m + 1"))
    assert lines_for(lab, *wrong) == [[], [24]]


@pytest.mark.once
def test_three_faults_in_three_functions_under_doctests(tmp_path):
    functions = [
        ("mean(a)", "mean([2, 4])\n    3.0", "return sum(a) / len(a)"),
        ("wrap(a, b)", "wrap(17, 5)\n    2", "a %= b\n    return a"),
        ("last(a)", "last([5, 8, 6])\n    6", "return a[-1]"),
    ]
    right = "".join(f'def {f}:\n    """\n    >>> {e}\n    """\n    {b}\n' for f, e, b in functions)
    wrong = edited(edited(edited(right, " / ", " // "), "%=", "-="), "[-1]", "[0]")
    (tmp_path / "right").mkdir()
    (tmp_path / "right" / "lab.py").write_text(right, encoding="utf-8")
    kit_here("init", tmp_path / "course", "--empty")
    kit_here("new", "lab", "--solution", tmp_path / "right" / "lab.py", cwd=tmp_path / "course")
    lab = Course.at(tmp_path / "course").assignment("lab")
    assert sorted(proven(graded(lab, wrong))) == [6, 12, 19]


@pytest.mark.once
def test_without_fork_it_says_the_same(lab, monkeypatch):
    source = edited(MINUS, "start > 0", "start > 1")
    forked = failures(graded(lab, source))
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    assert failures(graded(lab, source)) == forked


@pytest.mark.once
def test_a_bare_except_cannot_keep_a_copy_running(lab):
    body = "        try:\n            start -= 0\n        except:\n            pass\n"
    assert proven(graded(lab, edited(SOLUTION, "        start -= 1\n", body))) == [16]


def test_it_runs_only_where_a_student_could_use_it(lab, tmp_path, monkeypatch):
    searches = []
    monkeypatch.setattr(search.Search, "run", lambda _: searches.append(1) or search.Repair())
    for scope in ("explain", "search"):
        graded(lab, MINUS, **{scope: False})
    graded(lab, MINUS, until_failure=True)
    graded(course_in(tmp_path, settings="find_faulty_line = false"), MINUS)
    assert not searches
    lines_for(lab, SOLUTION, MINUS)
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


def test_the_first_guess_goes_by_what_an_ordinary_test_quotes(tmp_path, monkeypatch):
    right = (
        "def split(a, b):\n    if b < 0:\n        raise ValueError('negative')\n"
        "    if b < 1:\n        raise ValueError('too small')\n    return a, [a + b, 7]\n"
    )
    tests = (
        "import pytest\nfrom lab import split\n\n"
        "def test_parts():\n    _, rest = split(7, 2)\n    assert rest == [9, 7]\n\n"
        "def test_message():\n    with pytest.raises(ValueError) as caught:\n        split(1, -1)\n"
        "    assert str(caught.value) == 'negative'\n"
    )
    lab = course_in(tmp_path, tests, 'tests = ["test_lab.py"]', {"reference/lab/lab.py": right})
    monkeypatch.setattr(search, "MOST_MISSES", 1)
    wrong = edited(right, "[a + b, 7]", "[7, a + b]"), edited(right, "b < 0", "a < 0")
    assert lines_for(lab, *wrong) == [[6], [2]]


def test_a_folder_that_one_copy_made_is_gone_for_the_next(lab):
    source = edited(
        MINUS, "    result = 0", "    __import__('os').mkdir(f'd{len(numbers)}')\n    result = 0"
    )
    assert proven(graded(lab, source)) == [8]


@pytest.mark.once
def test_a_mend_that_only_moves_the_charge_for_a_slip_is_not_claimed(tmp_path):
    lab = course_in(tmp_path, settings="[output]\nprint_points = 0.5")
    source = edited(SOLUTION, "    return result", "    print(result)\n    return result")
    too_many = "    print(1)\n    print(2)\n    print(3)\n"  # for two edits
    sheet = graded(lab, edited(source, "    steps = []", f"{too_many}    steps = []"))
    assert [result.passed for result in sheet.results] == [False, True]
    assert "no passing one broke" not in failures(sheet)


@pytest.mark.once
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
    ("old", "new"), [("Your new rack", "Your New rack"), once("card not in rack", "card in rack")]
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
    done = kit_here("explain", "lab", "lab.py", "--json", "out.json", "--trace", cwd=tmp_path)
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
    kit_here("explain", "lab", "lab.py", "--json", "out.json", cwd=tmp_path)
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


def test_two_edits_of_a_line_name_it_once(lab):
    source = edited(SOLUTION, "result += number", "result -= number + 1")
    told = failures(graded(lab, source))
    assert "two small changes" in told
    assert told.count("Look at") == 1
