"""Marks files are read, merged and kept. No mark is lost, and no conflict is passed over."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom import times
from autograder.classroom.applied_marks import APPLIED_MARKS, AppliedMarks
from autograder.classroom.downloads.export import Entry
from autograder.classroom.downloads.roster import Person
from autograder.classroom.marks import parts_to_mark
from autograder.classroom.previous_run import LAST_RUN, LastRun
from autograder.classroom.regrade_cache import as_saved
from autograder.course.settings import StaffPart
from autograder.errors import KitError
from autograder.writing import write_whole

PARTS = [StaffPart("Style", 10), StaffPart("Extra")]
DUE = times.read_time("2030-10-05 23:59", deadline=True)
ENTRIES = [
    Entry("s1", [Person("Zoë O\u2019Example", "007", "zoe@example.edu")]),
    Entry("s2", [Person("Ann Lee", "2"), Person("Bo Sample", "3")]),
    Entry("s3", [Person("Ann Lee", "4")]),
]


def run_in(folder, files, prefer=None, entries=ENTRIES, parts=PARTS):
    """What one run of `class` does with these marks files."""
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    applied = AppliedMarks(folder, "lab", entries, parts, 110)
    applied.merge([folder / name for name in files], prefer and folder / prefer)
    applied.students(DUE)
    (folder / APPLIED_MARKS).write_text(applied.as_json())
    return applied


@pytest.fixture
def run(tmp_path):
    return lambda *args, **options: run_in(tmp_path, *args, **options)


def styles(applied):
    return [marked.parts.get("Style") for marked in applied.students(DUE)]


def typed(style):
    return f"ID,Style\n7,{style}"


def saved(*history, cell=None):
    """A file from the report, in which the first student's Style has had these values."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            ["ID", "Style (10)", "racko-kit marks 2: lab"],
            ["007", history[-1] if cell is None else cell, json.dumps({"style": history})],
        ]
    )
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "ID,Style (10)\n007,7.5",
        "email ;style (5)\nZOE@example.edu;7,5",
        "Marks so far\n\nName\tStyle\nO'Example, Zoe\t7.5/10\n",
        "Submission,Style,\ns1,75%,\n,,",
        "Name,ID,Mark: Style (10)\n,007,7.5\n,2,pending",
        "Name,ID,Submission,Style\nRenamed,7,an older one,7.50",
        "Name,ID,Submission,Style\nZoe O'Example,7E+11,s1,7.5",
        "ID,Style (10),Comment,Override,racko-kit marks 1\n007,7.5,,,\n2,pending,,-,",
        "ID,Style (10),racko-kit marks 2: lab\n007,7.5,{damaged",
    ],
)
def test_ways_to_write_a_mark(run, text):
    applied = run({"m": text})
    assert [each.parts for each in applied.students(DUE)] == [{"Style": 7.5}, {}, {}, {}]
    assert not applied.warnings


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("ID,Style\n7,11", "row 2: Style for Zoë .* is '11'. Give a number from 0 to 10"),
        ("ID,Style\n\n7,good", "row 3: Style .* is 'good'"),
        ("ID,Style\n7,nan", "is 'nan'"),
        ("ID,Style\n7,4/5", "is '4/5'"),
        ("ID,Extra\n7,80%", "is '80%'"),
        ("ID,Override\n7,875", "Override .* is '875'"),
        ("ID,Extension\n7,11/12/2030", "Extension .* is '11/12/2030'"),
        ("Name,Style\nAnn Lee,5", "several students fit Ann Lee"),
        ("ID,Name,Style\n7,Bo Sample,5", "several students fit Bo Sample: Zoë .* 007, Bo Sample 3"),
        ("ID,Name,Override\n2,Bo Sample,5", "several students fit Bo Sample"),
        ("ID,Style\n7,5\n007,6", r"row 3: 007 has another Style \(10\) above"),
        ("ID,Style,style\n7,5,6", "two columns"),
        ('ID,Comment\n7,"Good\n2,Fine', "row 2 opens a quotation mark"),
        ("Who,Style\n7,5", "Found no headings"),
        ("ID,racko-kit marks 3: lab", "newer racko-kit"),
        ("ID,Override,racko-kit marks 2: last-week\n7,50,", "holds marks for last-week"),
    ],
)
def test_a_cell_with_no_one_meaning_is_named(run, text, said):
    with pytest.raises(KitError, match=said):
        run({"m": text})


@pytest.mark.parametrize("heading", ["", "racko-kit marks 1"])
def test_a_file_that_names_no_assignment_goes_by_the_results_beside_it(run, tmp_path, heading):
    files = {"other/marks.csv": f"ID,Style,{heading}\n7,5,"}
    write_whole(tmp_path / "other" / LAST_RUN, as_saved(LastRun(assignment="last-week")))
    with pytest.raises(KitError, match="holds marks for last-week"):
        run(files)
    write_whole(tmp_path / "other" / LAST_RUN, as_saved(LastRun(assignment="lab")))
    assert styles(run(files))[0] == 5


def test_what_is_not_used_is_said(run):
    applied = run({"m": "Name,ID,Submission,Styel,Style\nCy Gone,9,s2,,5\nAnn Lee,4,,mine,"})
    assert styles(applied) == [None] * 4
    assert "Styel" in applied.warnings[0]
    assert "Cy Gone (row 2)" in applied.warnings[1]


def test_a_row_with_only_a_submission_is_the_whole_groups(run):
    assert styles(run({"m": "Submission,Style\ns2,5"})) == [None, 5, 5, None]


def test_comments_is_a_part_to_mark_if_there_is_one_and_otherwise_the_comment(run):
    [first, *_] = run({"a": "ID,Comments\n7,4"}, parts=[StaffPart("Comments", 5)]).students(DUE)
    assert (first.parts, first.comment) == ({"Comments": 4}, "")
    assert run({"b": "ID,Comments\n7,Good"}).students(DUE)[0].comment == "Good"


def test_a_blank_file_is_read_back_without_a_word(run):
    applied = run({"m": run({}).blank_file()})
    assert (styles(applied), applied.warnings) == ([None] * 4, [])


@pytest.mark.parametrize("together", [True, False])
def test_two_markers_files_are_merged_and_kept(run, together):
    one = {"one": "ID,Style,Comment\n7,5,Good\n2,,\n4,80%,"}
    two = {"two": "ID,Style,Comment,Comment on Style\n7,,,Tidy\n2,6,,\n4,8,,"}
    for files in [one | two] if together else [one, two]:
        run(files)
    later = run({})
    assert styles(later) == [5, 6, None, 8]
    first = later.students(DUE)[0]
    assert (first.comment, first.part_comments) == ("Good", {"Style": "Tidy"})


CONFLICT = "a conflict"


@pytest.mark.parametrize(
    ("steps", "style"),
    [
        ([("a", typed(5)), ("a", typed(7))], 7),
        ([("a", typed(5)), ("b", typed(7))], CONFLICT),
        ([("a", typed(5)), ("b", typed("50%")), ("b", typed(7))], 7),
        ([("a", typed(5)), ("a", typed(""))], 5),
        ([("a", typed(5)), ("b", typed("Clear"))], None),
        ([("a", typed(5)), ("b", typed("clear")), ("a", typed(5))], None),
        ([("a", typed(5)), ("b", typed("clear")), ("c", typed(6)), ("b", typed("clear"))], 6),
        ([("a", typed(5)), ("r", saved("5", "7")), ("a", typed(5))], 7),
        ([("a", typed(5)), ("r", saved("5", "7")), ("a", typed(6))], CONFLICT),
        ([("a", typed(5)), ("r", saved("5", ""))], None),
        ([("r", saved("5")), ("r", saved("7"))], CONFLICT),
        ([("r", saved("5")), ("s", saved("5", "7")), ("r", saved("5"))], 7),
        ([("s", saved("5", "7")), ("r", saved("5"))], 7),
        ([("s", saved("5", "7")), ("t", saved("5", "7", "5")), ("s", saved("5", "7"))], 5),
        ([("s", saved("5", "7")), ("t", saved("5", "8"))], CONFLICT),
        ([("s", saved("5", "7")), ("t", saved("7", "8"))], 8),
        ([("r", saved("5")), ("r", saved("5", cell="6")), ("r", saved("5", cell="9"))], 9),
        ([("r", saved("5", cell="6")), ("r", saved("5"))], CONFLICT),
    ],
)
def test_a_file_changes_only_what_its_marker_had_seen(run, steps, style):
    *earlier, last = [{name: text} for name, text in steps]
    for files in earlier:
        run(files)
    if style == CONFLICT:
        with pytest.raises(KitError, match="conflict"):
            run(last)
    else:
        assert styles(run(last))[0] == style


@pytest.mark.parametrize("two", [typed(7), saved("7")])
@pytest.mark.parametrize(("prefer", "style"), [("one", 5), ("two", 7)])
def test_a_conflict_names_its_cell_and_can_be_settled_for_good(run, two, prefer, style):
    files = {"one": typed(5), "two": two}
    with pytest.raises(KitError, match="Style for Zoë .* '5' in .*one, row 2, but '7' in .*two"):
        run(files)
    assert styles(run({})) == [None] * 4
    assert styles(run(files, prefer))[0] == style
    assert styles(run(files))[0] == style


def test_staff_are_told_when_a_file_does_not_show_what_counts(run):
    run({"a": typed(5)})
    assert "a blank takes nothing back" in run({"a": typed("")}).warnings[0]
    assert run({"r": saved("5", "7")}).replaced == ["Style for Zoë O\u2019Example: '5' -> '7'"]
    assert "a blank takes nothing back" in run({"r": saved("5", "7", cell="")}).warnings[0]
    assert "--prefer" in run({"a": typed(5)}).warnings[0]
    assert styles(run({"a": typed(5)}, "a"))[0] == 5


def test_marks_outlast_an_absence_a_resubmission_and_a_missing_part(run):
    run({"a": typed(5)})
    assert "Zoë" in run({}, entries=ENTRIES[1:]).warnings[0]
    assert "style" in run({}, parts=[]).warnings[0]
    again = [*ENTRIES[1:], Entry("s9", [Person("Zoë Renamed", "007")])]
    assert styles(run({}, entries=again)) == [None, None, None, 5]


@pytest.mark.parametrize(("text", "said"), [("{", "Restore it"), ('{"version": 2}', "newer")])
def test_unreadable_applied_marks_stop_the_command(run, tmp_path, text, said):
    (tmp_path / APPLIED_MARKS).write_text(text)
    with pytest.raises(KitError, match=said):
        run({})


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(["", "5", "7"]), min_size=1, max_size=6),
    st.randoms(use_true_random=True),
)
def test_one_markers_saves_give_the_last_in_any_order(tmp_path_factory, values, chance):
    folder = tmp_path_factory.mktemp("saves")
    saves = [{f"save {n}": saved(*values[: n + 1])} for n in range(len(values))]
    for files in chance.sample(saves, len(saves)):
        applied = run_in(folder, files)
    assert applied.rows[0].value("Style") == values[-1]


def test_each_answer_that_no_part_claims_is_a_part_without_points():
    declared = [StaffPart("Why", 3, "Question 1")]
    parts = parts_to_mark(declared, ["Question 1, part b", "Question 10", "Question 10", "Comment"])
    assert [(part.title, part.points) for part in parts] == [("Why", 3), ("Question 10", 0)]
    with pytest.raises(KitError, match="another title"):
        parts_to_mark(declared * 2, [])


def test_every_overruled_cell_is_named(run):
    files = {"ana": "ID,Style\n7,1\n3,2", "ben": "ID,Style\n7,5\n3,6"}
    [warning] = run(files, prefer="ben").warnings
    assert "Example is '5'" in warning
    assert "Bo Sample is '6'" in warning
