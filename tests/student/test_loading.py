"""Importing a program, whatever stands at its top level."""

import pytest
from helpers import HALVES


def test_a_file_of_thousands_of_statements_is_graded(course):
    assert course.grade("".join(f"v{n} = {n}\n" for n in range(9000)) + HALVES)[1]["score"] == 1


def test_staff_are_warned_of_an_allowed_package_that_is_not_installed(course):
    course.configure('packages = ["nosuchthing==1.0"]')
    done, _ = course.grade()
    assert (done.returncode, "Run: pip install nosuchthing" in done.stderr) == (0, True)


HALF = "def half(number):\n    return number // 2\n"


@pytest.mark.parametrize(
    ("top_level", "score", "mistake"),
    [
        ("print(half(int(input())))", 1, ""),
        ("answer = input()\nnumber = int(answer)", 1, ""),
        ("limit = 1 / 0", 0, "Crash with ZeroDivisionError"),
        ("import nowhere", 0, "Import not installed"),
    ],
)
def test_only_lines_that_start_the_program_are_left_out(course, top_level, score, mistake):
    sheet = course.sheet(HALF + top_level)
    assert (sheet.score, sheet.mistake) == (score, mistake)
    assert [place.line for place in sheet.places] == ([3] if mistake else [])
