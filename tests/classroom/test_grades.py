"""A score that isn't the student's is neither given nor stored."""

import contextlib

import pytest

from autograder.classroom import grades
from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.final_scores import ScoringRules
from autograder.classroom.marks import StudentMarks
from autograder.classroom.regrade_cache import RegradeCache
from autograder.classroom.summary import ClassSummary
from autograder.course.assignment import Course
from autograder.errors import MachineFault
from autograder.results.sheet import Result, ScoreSheet
from autograder.submission.submission import Submission


@pytest.mark.parametrize(
    ("trouble", "total", "note"),
    [
        ({}, 3, ""),
        ({"interrupted": "The disk is full."}, "", "GRADER ERROR: The disk is full."),
        ({"faults": ["A test broke."]}, "", "GRADER ERROR: A test broke."),
        ({"held": ["It was refused."]}, "", "HELD: It was refused."),
    ],
)
def test_only_a_sound_sheet_is_a_score(tmp_path, course, monkeypatch, trouble, total, note):
    sheet = ScoreSheet("tiny", "Tiny", [Result("a", "1", "A", 5, score=3)], **trouble)
    monkeypatch.setattr(grades, "grade_each", lambda *_, finished: finished(sheet))
    monkeypatch.setattr(grades, "on_all_cores", lambda work, batches, *_: map(work, batches))
    tiny = Course.at(course).assignment("tiny")
    entry = Entry("s", [Person("Ann")], submission=Submission("tiny.py", {"tiny.py": b""}))
    for _ in range(2):
        graded = grades.grade_all(tiny, [entry], 5, 1, RegradeCache(tmp_path, tiny))
    assert graded[0][1].reused == (not trouble)

    def summary(marked):
        return ClassSummary(
            "Tiny", [], graded, ScoringRules(), ScoringRules().finals(graded, [marked])
        )

    assert summary(StudentMarks()).columns()["Total"] == [total]
    assert summary(StudentMarks()).columns()["Notes"][0].startswith(note)
    assert len(summary(StudentMarks()).unscored) == bool(trouble)
    assert summary(StudentMarks(override=4)).unscored == []


def test_feedback_that_an_accident_cut_short_is_not_stored(tmp_path, course, monkeypatch):
    def grade_each(assignment, submissions, finished):
        with contextlib.suppress(MachineFault):
            raise MachineFault("The search for the faulty line was killed.")
        finished(ScoreSheet("tiny", "Tiny", [Result("a", "1", "A", 5, score=3)]))

    monkeypatch.setattr(grades, "grade_each", grade_each)
    monkeypatch.setattr(grades, "on_all_cores", lambda work, batches, *_: map(work, batches))
    tiny = Course.at(course).assignment("tiny")
    entry = Entry("s", [Person("Ann")], submission=Submission("tiny.py", {"tiny.py": b""}))
    for _ in range(2):
        [(_, grade)] = grades.grade_all(tiny, [entry], 5, 1, RegradeCache(tmp_path, tiny))
    assert (grade.score, grade.reused) == (3, False)
