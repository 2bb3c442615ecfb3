"""Marks, lateness, and the account of each student's lost points."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom import times
from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.feedback_files import itemised, letter
from autograder.classroom.final_scores import ScoringRules
from autograder.classroom.grades import AFTER_DUE, BEFORE_DUE, Grade, grade_of
from autograder.classroom.marks import StudentMarks
from autograder.course.settings import Late, StaffPart
from autograder.errors import KitError
from autograder.results.causes import link_to_causes
from autograder.results.explanation import Explanation
from autograder.results.sheet import Result, ScoreSheet, Slip
from autograder.results.slips import charge_slips

PARTS = [StaffPart("Style", 10), StaffPart("Extra")]
DUE = times.read_time("2030-10-05 23:59", deadline=True)
ENTRIES = [
    Entry("s1", [Person("Zoë O\u2019Example", "007", "zoe@example.edu")], "2030-10-07 09:00"),
    Entry("s2", [Person("Ann Lee", "2"), Person("Bo Sample", "3")], "2030-10-06 00:01"),
    Entry("s3", [Person("Ann Lee", "4")], "2030-10-05 23:59:30"),
]


def scores(*marks):
    rules = ScoringRules(PARTS, Late(percent_per_day=10), DUE)
    grades = [(entry, Grade(entry.id, "", score=90)) for entry in ENTRIES]
    return [final.shown for final in rules.finals(grades, list(marks))]


def test_a_group_shares_a_mark_and_an_unmarked_part_is_pending():
    marks = StudentMarks({"Style": 10}), StudentMarks({"Style": 0}), StudentMarks(), StudentMarks()
    assert scores(*marks) == ["80", "81", "81", "pending"]


def test_adjustments_extensions_and_overrides():
    assert scores(
        StudentMarks({"Style": 10}, due=times.extended(DUE, "1")),
        StudentMarks({"Style": 8, "Extra": -3}),
        StudentMarks({"Style": 10}, due=times.extended(DUE, "2 days")),
        StudentMarks(override=55),
    ) == ["90", "95", "97", "55"]


def test_losses_with_one_cause_are_told_apart():
    results = [Result(name, "1", name, 5, mistake="Not written yet") for name in ("deal", "draw")]
    [final] = ScoringRules().finals(
        [(ENTRIES[0], grade_of("s", ScoreSheet("a", "A", results), ""))], [StudentMarks()]
    )
    said = [what for _, what in itemised(final, AFTER_DUE)]
    assert said == ["Not written yet (deal)", "Not written yet (draw)"]


def test_time_zones_are_never_guessed():
    entry = Entry("s", [Person("A")], "2030-10-06 03:30:00.000000000 Z")
    late = Late(percent_per_day=10)
    with pytest.raises(KitError, match="time zone"):
        ScoringRules([], late, DUE).check_times([entry])
    for zone, score in [("-04:00", 100), ("+02", 90)]:
        rules = ScoringRules([], late, times.read_time(f"2030-10-05 23:59 {zone}", deadline=True))
        assert (
            rules.finals([(entry, Grade("s", "", score=100))], [StudentMarks()])[0].score == score
        )
    assert (
        "no time for any" in ScoringRules([], late, DUE).check_times([Entry("s", [], late=True)])[0]
    )
    assert "--due" in ScoringRules([], late).check_times([entry])[0]


@pytest.mark.parametrize(
    ("shown", "told"),
    [
        (BEFORE_DUE, ["visible", "after_published"]),
        (AFTER_DUE, ["visible", "after_published", "after_due_date"]),
    ],
)
def test_feedback_follows_each_tests_visibility(shown, told):
    kinds = ["visible", "hidden", "after_published", "after_due_date"]
    results = [
        Result(
            kind,
            "1",
            f"<{kind}>",
            10,
            kind,
            explanation=Explanation(f"<{kind}>"),
            mistake=f"<{kind}>",
        )
        for kind in kinds
    ]
    results[2].follows = "hidden"
    grade = grade_of("s", ScoreSheet("a", "A", results), "")
    [final] = ScoringRules().finals([(ENTRIES[0], grade)], [StudentMarks()])
    text = letter("A", final, 40, shown)
    assert [kind for kind in kinds if f"<{kind}>" in text] == told
    assert f"-{40 - 10 * len(told)}  Hidden tests" in text


@st.composite
def sheets(draw):
    results, slips = [], [Slip("a", 2, "A", Explanation()), Slip("b", 0.7, "B", Explanation())]
    for number in range(draw(st.integers(1, 12))):
        most = draw(st.sampled_from([0, 1, 2.5, 1 / 3, 10 / 7, 0.005]))
        share = draw(st.sampled_from([0, 1 / 3, 1, 1]))
        result = Result(str(number), "1", "T", most, score=most * share, passed=share == 1)
        result.visibility = draw(st.sampled_from([*AFTER_DUE, "hidden"]))
        result.subject, result.symptom = (
            draw(st.text("fg", max_size=1)),
            draw(st.text("x", max_size=1)),
        )
        result.used = draw(st.lists(st.sampled_from("fg"), unique=True))
        result.slips = draw(st.lists(st.sampled_from(slips), unique=True))
        results.append(result)
    charge_slips(results, 10)
    link_to_causes(results)
    return ScoreSheet("a", "A", results, problem=draw(st.sampled_from(["", "", "", "Broken"])))


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(
    sheets(),
    st.fixed_dictionaries({}, optional={"Style": st.floats(0, 10), "Extra": st.floats(-30, 30)}),
    st.none() | st.floats(0, 20),
    st.integers(4, 9),
    st.sampled_from([BEFORE_DUE, AFTER_DUE]),
)
def test_itemised_losses_equal_the_maximum_less_the_total(sheet, parts, override, day, shown):
    grade, exactly = grade_of("s", sheet, ""), lambda value: pytest.approx(value, abs=1e-6)
    assert sum(loss.points for loss in grade.losses) == exactly(sheet.max_score - sheet.score)
    for loss in [] if sheet.problem else grade.losses:
        assert sum(test.points for test in loss.tests) == exactly(loss.points)
    entry = Entry("s", [Person("A")], str(datetime(2030, 10, day)))
    marked = StudentMarks(parts, override=override and round(override, 2))
    [final] = ScoringRules(PARTS, Late(percent_per_day=33.3), DUE).finals(
        [(entry, grade)], [marked]
    )
    lost = sum(points for points, _ in itemised(final, shown))
    assert lost == exactly(sheet.max_score + 10 - final.so_far)
    assert final.so_far >= 0
