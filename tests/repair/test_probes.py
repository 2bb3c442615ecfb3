"""Which tests can guide the search, and how."""

import pytest
from helpers import edited, kit_here
from repair.labs import (
    MINUS,
    SOLUTION,
    course_in,
    graded,
    lines_for,
    proven,
)

from autograder.course.assignment import Course
from autograder.repair import search


def test_a_bare_assert_is_enough(tmp_path):
    tests = "def test_it(student):\n    assert student.call('total', [1, 2, 7]).returned == 10\n"
    assert proven(graded(course_in(tmp_path, tests), MINUS)) == [7]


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


def test_a_tolerance_is_kept(tmp_path):
    tests = (
        "def test_call(student):\n"
        "    student.call('total', [1, 1, 2]).expect_returned(1.33, within=0.01)\n"
        "def test_run(student):\n"
        "    student.run().expect_printed('Third', 3.33, within=0.01)\n"
    )
    source = (
        "def total(numbers):\n    return sum(numbers) // len(numbers)\n"
        "if __name__ == '__main__':\n    print('Third', 10 // 3)\n"
    )
    assert proven(graded(course_in(tmp_path, tests), source)) == [2, 4]


def test_an_exception_of_the_students_own_raising_is_told_from_pythons(tmp_path):
    tests = "def test_it(student):\n    student.call('total', 3).expect_raises(TypeError, 'list')\n"
    tests += "    student.call('total', [3]).expect_returned(3)\n"
    source = (
        "def total(numbers):\n    if isinstance(numbers, list):\n"
        "        raise TypeError('not a list')\n    return sum(numbers)\n"
    )
    assert proven(graded(course_in(tmp_path, tests), source)) == [2]


@pytest.mark.once
def test_ordinary_tests_with_a_conftest_and_data_beside_their_folder(tmp_path):
    top = "autograder/assignments/lab/"
    files = {
        top + "conftest.py": "import pytest\ndef pytest_addoption(parser):\n"
        "    parser.addoption('--slow', action='store_true')\n"
        "def pytest_configure(config):\n    pytest.slow = config.getoption('--slow')\n",
        top + "data/sums.txt": "10",
        top + "cases/test_sums.py": "import pathlib, pytest\nfrom lab import total\n"
        "def test_it():\n    assert not pytest.slow\n"
        "    path = pathlib.Path(__file__).parent / '../data/sums.txt'\n"
        "    assert total([1, 2, 7]) == int(path.read_text())\n",
    }
    lab = course_in(tmp_path, "", 'tests = ["cases/test_sums.py"]', files)
    assert proven(graded(lab, MINUS)) == [7]


@pytest.mark.once
def test_a_wrong_path_is_told_the_right_one_and_gets_no_edit(tmp_path):
    tests = "from lab import first\ndef test_first():\n    assert first() == 1\n"
    right = "def first():\n    return int(open('data/day_1.csv').readline())\n"
    files = {"reference/lab/lab.py": right, "autograder/assignments/lab/data/day_1.csv": "1\n"}
    lab = course_in(tmp_path, tests, 'tests = ["test_lab.py"]', files)
    for folder in ("", "data\\\\", "C:/Users/sam/lab/data/"):
        sheet = graded(lab, edited(right, "data/", folder))
        assert "'data/day_1.csv'" in sheet.results[0].message
        assert proven(sheet) == []
