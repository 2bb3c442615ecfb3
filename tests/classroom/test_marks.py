"""The marks file, lateness, and the account of each student's lost points."""

import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom import times
from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.feedback_files import itemised, letter
from autograder.classroom.final_scores import Rules
from autograder.classroom.marks import Marked, parts_to_mark, read_marks
from autograder.classroom.rows import AFTER_DUE, BEFORE_DUE, Row, row_of
from autograder.course.settings import Late, read_settings
from autograder.course.staff_marks import StaffPart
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


@pytest.fixture
def read(tmp_path, write):
    return lambda text: read_marks(write(tmp_path, {"m": text}) / "m", ENTRIES, PARTS, 110, DUE)


@pytest.fixture
def scores(read):
    def shown(text):
        rules = Rules(PARTS, Late(percent_per_day=10), DUE)
        rows = [(entry, Row(entry.id, "", score=90)) for entry in ENTRIES]
        return [final.shown for final in rules.finals(rows, read(text).students)]

    return shown


def test_marks_lateness_and_overrides(scores):
    assert scores("ID,Style\n7,10\n2,0") == ["80", "81", "81", "pending"]
    text = "ID,Style,Extra,Extension,Override\n7,10,,1,\n2,8,-3,,\n3,10,,2 days,\n4,,,,55"
    assert scores(text) == ["90", "95", "97", "55"]


@pytest.mark.parametrize(
    "text",
    [
        "ID,Style (10)\n007,7.5",
        "email ;style (5)\nZOE@example.edu;7,5",
        "Marks so far\n\nName\tStyle\nO'Example, Zoe\t7.5/10\n",
        "Submission,Style,\ns1,75%,\n,,",
        "Name,ID,Submission,Style\nRenamed,7,an older one,7.50",
        "Name,ID,Submission,Style\nZoe O'Example,7E+11,s1,7.5",
    ],
)
def test_ways_to_write_a_mark(read, text):
    marks = read(text)
    assert [each.parts for each in marks.students] == [{"Style": 7.5}, {}, {}, {}]
    assert not marks.warnings


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("ID,Style\n7,11", "row 2: Style is '11'. Give a number from 0 to 10"),
        ("ID,Style\n\n7,good", "row 3: Style is 'good'"),
        ("ID,Style\n7,nan", "Style is 'nan'"),
        ("ID,Style\n7,4/5", "Style is '4/5'"),
        ("ID,Override\n7,875", "Override is '875'"),
        ("ID,Extension\n7,11/12/2030", "Extension is '11/12/2030'"),
        ("Name,Style\nAnn Lee,5", "several students fit Ann Lee"),
        ("ID,Name,Style\n7,Bo Sample,5", "several students fit Bo Sample: Zoë .* 007, Bo Sample 3"),
        ("ID,Name,Override\n2,Bo Sample,5", "several students fit Bo Sample"),
        ("ID,Style\n7,5\n007,6", r"row 3: 007 has another Style \(10\) above"),
        ("ID,Style,style\n7,5,6", "two columns"),
        ('ID,Comment\n7,"Good\n2,Fine', "row 2 opens a quotation mark"),
        ("Who,Style\n7,5", "Found no headings"),
        ("ID,racko-kit marks 2", "newer racko-kit"),
    ],
)
def test_a_cell_with_no_one_meaning_is_named(read, text, said):
    with pytest.raises(KitError, match=said):
        read(text)


def test_a_row_of_somebody_who_left_the_group_is_not_the_others(read):
    marks = read("Name,ID,Submission,Override\nCy Gone,9,s2,0")
    assert [each.override for each in marks.students] == [None] * 4
    assert "Cy Gone" in marks.warnings[0]


def test_a_row_with_only_a_submission_is_the_whole_groups(read):
    marks = read("Submission,Override\ns2,50")
    assert [each.override for each in marks.students] == [None, 50, 50, None]


def test_a_percentage_in_a_workbook(read):
    cells = [f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in ("ID", "Style")]
    rows = ["".join(cells), '<c><v>7</v></c><c s="1"><v>0.8</v></c>', "<c><v>4</v></c>" * 2]
    with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
        file.writestr("xl/workbook.xml", '<w><sheet id="a"/></w>')
        file.writestr("xl/_rels/workbook.xml.rels", '<r><l Id="a" Target="1.xml"/></r>')
        file.writestr("xl/styles.xml", '<s><cellXfs><xf/><xf numFmtId="9"/></cellXfs></s>')
        file.writestr("xl/1.xml", f"<s><row>{'</row><row>'.join(rows)}</row></s>")
    assert [each.parts.get("Style") for each in read(data.getvalue()).students] == [
        8,
        None,
        None,
        4,
    ]


def test_losses_with_one_cause_are_told_apart():
    results = [Result(name, "1", name, 5, mistake="Not written yet") for name in ("deal", "draw")]
    [final] = Rules().finals(
        [(ENTRIES[0], row_of("s", ScoreSheet("a", "A", results), ""))], [Marked()]
    )
    said = [what for _, what in itemised(final, AFTER_DUE)]
    assert said == ["Not written yet (deal)", "Not written yet (draw)"]


def test_what_is_not_used_is_said_and_kept(read):
    marks = read("Name,ID,Styel,Style\nZoë O'Example,99,,5\nAnn Lee,4,mine,")
    assert not any(each.parts for each in marks.students)
    assert "Styel" in marks.warnings[0]
    assert "Zoë O'Example (row 2)" in marks.warnings[1]
    table = [dict(zip(marks.headings, row, strict=True)) for row in marks.rows]
    assert (table[3]["Styel"], table[4]["Style (10)"]) == ("mine", "5")


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("2", "2030-10-07 23:59:59"),
        ("12 hours", "2030-10-06 11:59:59"),
        ("2030-10-07", "2030-10-07 23:59:59"),
        ("2030-10-07T17:00", "2030-10-07 17:00:59"),
        ("10/7/2030 5:00 PM", "2030-10-07 17:00:59"),
        ("07.10.30", "2030-10-07 23:59:59"),
        ("7-Oct-30", "2030-10-07 23:59:59"),
        ("October 7, 2030 17:00", "2030-10-07 17:00:59"),
        ("47763.5", "2030-10-07 12:00:59"),
        ("2030-09-01", "None"),
        ("-1", "None"),
        ("soon", "None"),
    ],
)
def test_extensions(text, due):
    assert str(times.extended(DUE, text)) == due


def test_time_zones_are_never_guessed():
    entry = Entry("s", [Person("A")], "2030-10-06 03:30:00.000000000 Z")
    late = Late(percent_per_day=10)
    with pytest.raises(KitError, match="time zone"):
        Rules([], late, DUE).check_times([entry])
    for zone, score in [("-04:00", 100), ("+02", 90)]:
        rules = Rules([], late, times.read_time(f"2030-10-05 23:59 {zone}", deadline=True))
        assert rules.finals([(entry, Row("s", "", score=100))], [Marked()])[0].score == score
    assert "no time for any" in Rules([], late, DUE).check_times([Entry("s", [], late=True)])[0]
    assert "--due" in Rules([], late).check_times([entry])[0]


def test_declared_parts(tmp_path, write):
    text = 'title = "T"\nfolder = "t"\nfile = "t.py"\n[[staff_marks]]\ntitle = "Why"\npoints = 3\n'
    file = write(tmp_path, {"s": text + 'answer = "Question 1"'}) / "s"
    declared = read_settings(file).staff_marks
    parts = parts_to_mark(declared, ["Question 1, part b", "Question 10", "Question 10"])
    assert [(part.title, part.points) for part in parts] == [("Why", 3), ("Question 10", 0)]
    with pytest.raises(KitError, match="another title"):
        parts_to_mark(declared * 2, [])
    with pytest.raises(KitError, match="staff_marks.points"):
        read_settings(write(tmp_path, {"s": text.replace("3", "-3")}) / "s")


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
    row = row_of("s", ScoreSheet("a", "A", results), "")
    [final] = Rules().finals([(ENTRIES[0], row)], [Marked()])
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
    row, exactly = row_of("s", sheet, ""), lambda value: pytest.approx(value, abs=1e-6)
    assert sum(loss.points for loss in row.losses) == exactly(sheet.max_score - sheet.score)
    for loss in [] if sheet.problem else row.losses:
        assert sum(test.points for test in loss.tests) == exactly(loss.points)
    entry = Entry("s", [Person("A")], str(datetime(2030, 10, day)))
    marked = Marked(parts, override=override and round(override, 2))
    [final] = Rules(PARTS, Late(percent_per_day=33.3), DUE).finals([(entry, row)], [marked])
    lost = sum(points for points, _ in itemised(final, shown))
    assert lost == exactly(sheet.max_score + 10 - final.so_far)
    assert final.so_far >= 0
