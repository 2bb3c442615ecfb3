"""The search works on the code that Python runs, wherever that stands."""

import pytest
from helpers import edited
from repair.labs import (
    MINUS,
    SOLUTION,
    TEMPLATE,
    course_in,
    graded,
    proven,
    repair_of,
)

from autograder.repair import search
from autograder.repair.program import Layout
from autograder.submission.submission import submission_of


def test_provided_code_is_left_alone(tmp_path):
    tests = "def test_it(student):\n    student.call('total', []).expect_returned(2)\n"
    source = edited(SOLUTION, "return result", "return provided()")
    assert 20 not in proven(graded(course_in(tmp_path, tests), source))


def test_functions_below_the_templates_stubs_are_the_ones_that_count(lab):
    assert proven(graded(lab, TEMPLATE + MINUS)) == [TEMPLATE.count("\n") + 7]


def test_a_stub_below_the_function_is_the_one_that_counts(lab):
    assert repair_of(lab, MINUS + TEMPLATE).why_not_searched == search.UNWRITTEN


@pytest.mark.parametrize(
    ("file", "statement"),
    [
        ("tools/sums.py", "from tools.sums import add"),
        ("tools/sums.py", "from tools import sums\nadd = sums.add"),
        ("tools/__init__.py", "from tools import add"),
        ("helper.py", "from helper import add"),
    ],
)
def test_a_package_or_a_helper_of_the_students_own_is_searched(lab, file, statement):
    main = statement + "\n" + edited(SOLUTION, "result += number", "result = add(result, number)")
    repair = repair_of(lab, {"lab.py": main, file: "def add(a, b):\n    return a - b\n"})
    assert repair.files == {file: "def add(a, b):\n    return a + b\n"}


def test_the_pieces_add_up_to_the_file(lab):
    source = "# A note\nimport sys\n@staticmethod\ndef a(): pass\nx = 1; y = 2\nclass B: pass"
    layout = Layout(lab, submission_of(lab, source), skipped=[])
    assert "".join(layout.program) == source
    starts = [(piece.name, piece.lines_above + 1) for piece in layout.pieces]
    assert starts == [("", 1), ("a", 3), ("", 5), ("B", 6)]


def test_a_future_import_applies_to_every_piece(lab):
    source = "from __future__ import annotations\n" + edited(MINUS, "(numbers)", "(numbers: Nil)")
    assert proven(graded(lab, source)) == [8]
