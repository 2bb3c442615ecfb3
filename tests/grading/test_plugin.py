"""Collecting and running graded tests as an instructor writes them."""

import pytest
from helpers import TEST

from autograder.course.assignment import Course
from autograder.grading.grade import list_tests

CHECK = "    student.call('half', 4).expect_returned(2)\n"


def scores(results):
    return [(test["score"], test["max_score"]) for test in results["tests"]]


@pytest.mark.parametrize("body", ["1 / 0", "pytest.skip()", "raise SystemExit"])
def test_a_broken_test_is_the_kits_fault_and_the_rest_still_count(course, body):
    course.write("test_broken.py", f"def test_it(student):\n    {body}\n")
    done, results = course.grade()
    assert done.returncode == 2
    assert "Mend line 4 of" in done.stderr
    assert scores(results)[:2] == [(0, 1), (1, 1)]
    assert "tell the course staff" in results["tests"][0]["output"]


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        (f"@hide_errors\ndef test_it(student):\n{CHECK}", "needs its (parentheses)"),
        (f"@weight('two')\ndef test_it(student):\n{CHECK}", "@weight takes a number"),
        (f"@visibility('secret')\ndef test_it(student):\n{CHECK}", "@visibility takes one of"),
        ("import nowhere", "No module named 'nowhere'. Mend line 3"),
        ("def test_it(student, transcript): pass", "needs a visible case"),
        ("", "as test_ functions"),
        ("pytest.skip(allow_module_level=True)", "Skipped"),
    ],
)
def test_tests_that_cannot_be_collected_get_one_line(course, tests, message):
    course.write("test_half.py", tests)
    done, results = course.grade()
    assert (done.returncode, results, done.stderr.count("\n")) == (2, None, 1)
    assert message in done.stderr


def test_pytest_settings_nearby_have_no_effect(course):
    course.put("pytest.ini", "[pytest]\naddopts = --no-such-option")
    course.put("conftest.py", "1 / 0")
    course.put("json.py", "1 / 0")
    done = course.kit("grade", "halves", "reference/halves", env={"PYTEST_ADDOPTS": "-k nothing"})
    assert (done.returncode, done.stderr) == (0, "")


def test_tests_in_a_class_are_collected(course):
    indented = "".join(
        f"    {line}\n" for line in TEST.replace("(student)", "(self, student)").split("\n")
    )
    course.write("test_more.py", f"class TestMore:\n{indented}")
    assert course.grade()[1]["score"] == 2


def test_two_courses_in_one_process_keep_their_own_tests(course, tmp_path):
    other = type(course)(tmp_path / "other")
    other.configure()
    for each, title in [(course, "First"), (other, "Second")]:
        each.put("autograder/assignments/halves/names.py", f"TITLE = {title!r}")
        start = "from autograder.assignments.halves.names import TITLE\n"
        each.write("test_half.py", start + TEST + "test_half.__doc__ = TITLE\n")
    first, second = (Course.at(each.root).assignment("halves") for each in (course, other))
    titles = [list_tests(each)[0].title for each in (first, second, first)]
    assert titles == ["First", "Second", "First"]
    assert len(list_tests(Course().assignment("checkpoint-a"))) == 51
