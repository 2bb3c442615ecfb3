"""No edit is offered that passes the tests without mending anything."""

import pytest
from helpers import edited
from repair.labs import (
    RACKO,
    SOLUTION,
    course_in,
    graded,
    proven,
    repair_of,
    searched,
)

from autograder.repair.overfitting import drops_the_work, stands_in_for_a_later_line
from autograder.repair.prefilter import Coverage
from autograder.results.views.words import causes_of


def first_code(sheet):
    return causes_of(sheet.results)[0].places[0].code


@pytest.mark.once
def test_a_new_crash_is_no_error_exit():
    source = edited(RACKO, 'sys.exit("The answer must be yes or no.")', "return ask_yes_or_no()")
    source = "def slot(a):\n    return a - 1\n" + source
    assert first_code(searched(source, "9", "13")) == "return ask_yes_or_no()"


def test_skipping_the_line_that_crashed_mends_nothing(tmp_path):
    tests = "def test_it(student):\n    student.run().expect_finished()\n"
    start = "\n\ndef main():\n    n = 1\n    if n == 1:\n        open('none')\n\n\nmain()\n"
    assert set(proven(graded(course_in(tmp_path, tests), SOLUTION + start))) <= {26}


@pytest.mark.parametrize(
    ("before", "after", "drops"),
    [
        ("def f():\n    return int(open('a').read())", "def f():\n    return 1", True),
        ("def f(a):\n    g(a)\n    return False", "def f(a):\n    g(a)\n    return True", True),
        ("def f(a):\n    g(a)\n    return h(a)", "def f(a):\n    g(a)\n    return []", True),
        (
            "def f(a):\n    if a:\n        return 1\n    else:\n        return 0",
            "def f(a):\n    if a:\n        return 0\n    else:\n        return 0",
            True,
        ),
        ("def f(a, b):\n    return a + b", "def f(a, b):\n    return a", True),
        ("def f(a):\n    a.sort()", "def f(a):\n    pass", True),
        ("def f():\n    return 2", "def f():\n    return 1", False),
        ("def f():\n    print('Hi')", "def f():\n    return 'Hi'", False),
        ("def f(a):\n    g(a)\n    return int(a)", "def f(a):\n    g(a)\n    return int()", True),
        ("def f(a):\n    g(a)\n    return 0", "def f(a):\n    h(a)\n    return 0", False),
        ("def f(a):\n    a.sort()\n    return a", "def f(a):\n    a.sort()\n    return None", True),
        ("def f(a):\n    return b", "def f(b):\n    return b", False),
    ],
)
def test_a_function_must_still_do_its_work(before, after, drops):
    every_line = [Coverage(lines={0: set(range(9))})]
    assert drops_the_work((before,), (after,), lambda: every_line) is drops


def test_a_constant_is_not_offered_for_a_file_that_is_missing(tmp_path):
    tests = "def test_it(student):\n    student.call('total', 'a.csv').expect_returned(1)\n"
    source = "def total(numbers):\n    return int(open('data/' + numbers).readline())\n"
    assert proven(graded(course_in(tmp_path, tests), source)) == []


def test_the_lines_in_the_wrong_order_are_preferred_to_a_correction_of_the_result(tmp_path):
    tests = (
        "def test_it(student):\n    student.call('total', 105).expect_returned(1)\n"
        "    student.call('total', 300).expect_returned(12)\n"
    )
    source = (
        "def total(numbers):\n    steps = 0\n    size = 100\n    while size < numbers:\n"
        "        size = 100 * 1.1 ** steps\n        steps += 1\n    return steps\n"
    )
    assert proven(graded(course_in(tmp_path, tests), source)) == [6]


def test_a_constant_that_gets_in_before_the_work_is_not_offered(tmp_path):
    tests = "def test_it(student):\n    student.call('total', [5, [3, None]]).expect_returned(0)\n"
    source = (
        "def total(numbers):\n    while numbers[1]:\n        numbers = numbers[1]\n"
        "    return str(numbers)\n"
    )
    assert repair_of(course_in(tmp_path, tests), source).files == {}


def test_the_data_that_a_test_passes_is_not_edited(tmp_path):
    tests = "from lab import *\n\ndef test_it():\n    assert total(DATA) == 3\n"
    source = "DATA = [3, 2]\n\n\ndef total(numbers):\n    return min(numbers)\n"
    reference = {"reference/lab/lab.py": edited(source, "min", "max")}
    assert proven(graded(course_in(tmp_path, tests, files=reference), source)) == [5]


@pytest.mark.parametrize(
    ("between", "stands_in"),
    [("", True), ("print(rate)\n", False), ("a = tax(1)\n", False)],
)
def test_a_variable_may_be_set_twice_if_something_reads_it(between, stands_in):
    tax = "def tax(price):\n    return price * rate\n" if "tax" in between else ""
    before = (tax, f"rte = 1\n{between}rate = 2\n")
    after = (tax, f"rate = 1\n{between}rate = 2\n")
    assert stands_in_for_a_later_line(before, after) is stands_in
