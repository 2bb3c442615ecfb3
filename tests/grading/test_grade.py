"""An accident is tried again, and is never a score."""

import json
import re
import sys

import pytest
from helpers import HALVES

from autograder.commands.gradescope import grade_submission
from autograder.errors import MachineFault
from autograder.grading.grade import grade_each
from autograder.sandbox.worker import Worker
from autograder.student.session import Session
from autograder.submission.metadata import STOPPED


@pytest.fixture
def accidents(monkeypatch):
    """Whether each worker in turn fails to start, as on a full disk. The rest start."""
    plan = []

    def worker(*args):
        if plan and plan.pop(0):
            raise MachineFault("The disk is full.")
        return Worker(*args)

    monkeypatch.setattr("autograder.student.session.Worker", worker)
    monkeypatch.setattr(Session, "use_a_second_core", lambda session: None)
    return plan


def test_one_accident_costs_nothing(course, accidents):
    accidents += [True]
    done, results = course.grade()
    assert (done.returncode, results["score"], accidents) == (0, 1, [])


def test_an_accident_in_the_middle_of_a_test_starts_the_grading_again(course, tmp_path):
    mark = tmp_path / "tried"
    course.write(
        "test_later.py",
        "from pathlib import Path\nfrom autograder.errors import MachineFault\n"
        f"def test_it(student):\n    if not Path({str(mark)!r}).exists():\n"
        f"        Path({str(mark)!r}).touch()\n        raise MachineFault('Killed.')\n",
    )
    sheet = course.sheet()
    assert (mark.exists(), sheet.score, sheet.faults) == (True, 2, [])


def test_a_second_accident_leaves_no_score(course, accidents):
    accidents += [True, True]
    done, results = course.grade()
    assert (done.returncode, "tests" in results, "0/1" in done.stdout) == (2, False, False)
    assert results["extra_data"]["racko_kit"]["counts"] is False


def test_each_of_many_gets_its_own_second_try(course, accidents):
    accidents += [True, False, True, True, False]
    finished, reference = [], course.assignment.reference
    sheets = grade_each(course.assignment, [reference] * 3, finished=finished.append)
    assert [bool(sheet.interrupted) for sheet in sheets] == [False, True, False]
    assert finished == sheets


def test_on_gradescope_a_second_accident_is_status_2(course, accidents, tmp_path, capsys):
    accidents += [True, True]
    (tmp_path / "submission").mkdir()
    (tmp_path / "submission/half.py").write_text(HALVES)
    assert grade_submission(course.assignment, tmp_path) == 2
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert STOPPED in results["output"]
    assert "The disk is full." in capsys.readouterr().out


@pytest.mark.skipif(sys.platform != "linux", reason="it turns Linux's layers off")
@pytest.mark.parametrize(
    ("line", "held"),
    [("os.system('true')", True), ("number = 0", False), ("pass", False)],
)
def test_a_score_that_the_guard_lowered_is_held(course, monkeypatch, line, held):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock,seccomp")
    monkeypatch.setattr("autograder.sandbox.scratch.is_root", lambda: False)
    done, results = course.grade(
        f"import os\ndef half(number):\n    {line}\n    return number // 2"
    )
    assert (done.returncode == 2, "tests" not in results) == (held, held)
    assert ("Score: held" in done.stdout) == held
    assert bool(re.search(r"\d/1\b", done.stdout)) != held
