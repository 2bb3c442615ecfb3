"""A graded test that hangs in its own code."""

import pytest

from autograder.course.assignment import Course
from autograder.grading.grade import grade


@pytest.mark.parametrize("lacking", [None, "setitimer"])
def test_a_test_that_hangs_is_stopped_as_the_kits_fault(course, monkeypatch, lacking):
    if lacking:
        monkeypatch.delattr("signal.setitimer")
    hangs = "    try:\n        time.sleep(60)\n    except Exception:\n        pass\n"
    course.write(
        "test_a.py", f"import time\n@pytest.mark.timeout(0.2)\ndef test_it(student):\n{hangs}"
    )
    assignment = Course.at(course.root).assignment("halves")
    sheet = grade(assignment, assignment.reference)
    assert [result.score for result in sheet.results] == [0, 1]
    assert "still running after 0.2 s. Mend line 7" in sheet.faults[0]
