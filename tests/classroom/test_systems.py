"""From each learning system's download to its gradebook, with made-up scores.

Every class has a late student, a resubmission, a group, two namesakes and a missing student.
"""

import csv
import io
import re
import zipfile
from datetime import datetime, timezone

import pytest
from helpers import assignment

from autograder.classroom.downloads.export import read_export
from autograder.classroom.feedback_files import feedback_files
from autograder.classroom.final_scores import Rules
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.marks import read_marks
from autograder.classroom.rows import AFTER_DUE, Row
from autograder.course.settings import Late
from autograder.course.staff_marks import StaffPart
from autograder.errors import KitError

A = assignment("checkpoint-a")
DUE = datetime(2030, 10, 5, 23, 59, 59, tzinfo=timezone.utc)


def attempt(user, name, day, score):
    start = f"Checkpoint A_{user}_attempt_2030-10-0{day}-14-03-22"
    return {f"{start}.txt": f"Name: {name} ({user})\n", f"{start}_racko.py": score}


def listing(number, day, *people):
    who = ", ".join(f'{{":name": {name}, ":sid": "{sid}"}}' for name, sid in people)
    time = f"2030-10-0{day} 14:03:22 Z"
    return f'submission_{number}: {{":submitters": [{who}], ":created_at": {time}}}\n'


# Each program is the score that it is to get.
DOWNLOADS = {
    "canvas": {
        "latezoë_LATE_1001_5001_racko.py": "80",
        "againbo_1002_5002_racko.py": "10",
        "againbo_1002_5009_racko-1.py": "87.5",
        "team_1_1003_5003_racko.py": "70",
        "leeann_1005_5005_racko.py": "60",
        "leeann_1006_5006_racko.py": "50",
    },
    "moodle": {
        "Zoë Late_1001_assignsubmission_file_/racko.py": "80",
        "Bo Again_1002_assignsubmission_file/racko.py": "87.5",  # Moodle keeps only the last
        "Bo Again_1002_assignsubmission_onlinetext/onlinetext.html": "Again",
        "Team 1_1007_assignsubmission_file/racko.py": "70",  # the missing student's number
        "Ann Lee_1005_assignsubmission_file/racko.py": "60",
        "Ann Lee_1006_assignsubmission_file/racko.py": "50",
    },
    "blackboard": {
        **attempt("z_late", "Zoë Late", 6, "80"),
        **attempt("bagain", "Bo Again", 3, "10"),
        **attempt("bagain", "Bo Again", 4, "87.5"),
        **attempt("Team 1", "Team 1", 4, "70"),
        **attempt("alee", "Ann Lee", 4, "60"),
        **attempt("alee2", "Ann Lee", 4, "50"),
    },
    "brightspace": {
        "1001-9 - Zoë Late - Oct 6, 2030 203 PM/racko.py": "80",
        "1002-9 - Bo Again - Sep 30, 2030 203 PM/racko.py": "10",
        "1002-9 - Bo Again - Oct 4, 2030 1103 AM/racko.py": "87.5",
        "77-9 - Team 1 - Cy Member - Oct 4, 2030 203 PM/racko.py": "70",
        "1005-9 - Ann Lee - Oct 4, 2030 203 PM/racko.py": "60",
        "1006-9 - Ann Lee - Oct 4, 2030 203 PM/racko.py": "50",
    },
    "gradescope": {
        **{f"submission_{n}/racko.py": s for n, s in enumerate(["80", "87.5", "70", "60", "50"])},
        "submission_metadata.yml": listing(0, 6, ("Zoë Late", "01"))
        + listing(1, 4, ("Bo Again", "02"))
        + listing(2, 4, ("Cy Member", "03"), ("Di Member", "04"))
        + listing(3, 4, ("Ann Lee", "05"))
        + listing(4, 4, ("Ann Lee", "06"))
        + listing(5, 4, ("Ed Missing", "07")),
    },
}
FIRSTS, LASTS = "Zoë Bo Cy Di Ann Ann Ed", "Late Again Member Member Lee Lee Missing"
USERS = "z_late bagain cmember dmember alee alee2 emissing"


def book(headings, row):
    people = enumerate(zip(FIRSTS.split(), LASTS.split(), USERS.split(), strict=True), 1)
    rows = [
        row.format(n=n, first=first, last=last, user=user, team="Team 1" * (last == "Member"))
        for n, (first, last, user) in people
    ]
    return "\r\n".join([headings, *rows, ""])


# Each with the place of the column to fill in.
BOOKS = {
    "canvas": (
        6,
        book(
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (11),Checkpoint A (12),"
            "Final Score\r\n"
            ",,,,,,Manual Posting,\r\n    Points Possible,,,,,5.00,20.00,(read only)",
            '"{last}, {first}",100{n},0{n},{user}@example.edu,-A,4.50,,EX',
        ),
    ),
    "moodle": (
        4,
        book(
            '\ufeffIdentifier,"Full name",Group,Status,Grade,"Maximum Grade","Feedback comments"',
            '"Participant 100{n}","{first} {last}",{team},Submitted,,20.00,"Said ""hi"""',
        ),
    ),
    "blackboard": (
        5,
        book(
            '\ufeff"Last Name","First Name","Username","Student ID",'
            '"Lab 1 [Total Pts: 5 Score] |11","Checkpoint A [Total Pts: 20 Score] |12"',
            '"{last}","{first}","{user}","0{n}","4.50",""',
        ),
    ),
    "brightspace": (
        4,
        book(
            "OrgDefinedId,Username,Last Name,First Name,Checkpoint A Points Grade "
            "<Numeric MaxPoints:20 Weight:10>,Lab 1 Points Grade,End-of-Line Indicator",
            "#0{n},#{user},{last},{first},,4.50,#",
        ),
    ),
}
# What no download says: who else is in a group and, for Brightspace, which namesake is which.
MARKS = {
    "canvas": "ID,Gradebook ID\n1003,1003 1004",
    "blackboard": "Name,Gradebook ID\nTeam 1,cmember; dmember",
    "brightspace": "ID,Gradebook ID\n77,03 04\n1005,alee\n1006,alee2",
}


def cells(text):
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff"))))


@pytest.fixture
def graded(tmp_path, write):
    def finals(layout, marks=None, parts=()):
        path = write(tmp_path / "class.zip", {**DOWNLOADS[layout], "index.html": ""})
        export = read_export(A, path, tmp_path / "out")
        assert export.layout == layout
        assert export.warnings == ["Not taken for any student's work: index.html."]
        rows = [
            (e, Row(e.id, "", score=float(e.submission.source() if e.submission else 0)))
            for e in export.entries
        ]
        file = marks and write(tmp_path, {"marks.csv": marks}) / "marks.csv"
        given = read_marks(file, export.entries, list(parts), 100, DUE)
        return Rules(list(parts), Late(percent_per_day=10), DUE).finals(rows, given.students)

    return finals


@pytest.fixture
def opened(tmp_path, write):
    return lambda data, title=None: Gradebook(write(tmp_path, {"b": data}) / "b", title, A)


@pytest.mark.parametrize(
    ("layout", "system"), [*zip(BOOKS, BOOKS, strict=True), *(("gradescope", s) for s in BOOKS)]
)
def test_round_trip(graded, opened, layout, system):
    column, text = BOOKS[system]
    if (layout, system) == ("gradescope", "moodle"):  # its worksheet has no ids of the school's
        text = text.replace('1005","Ann Lee', '1005","Ann B. Lee')
    finals = graded(layout, MARKS.get(layout))
    filled = opened(text).fill(finals, layout, 100)
    timed = layout not in ("canvas", "moodle")
    scores = ["14.4" if timed else "16", "17.5", "14", "14", "12", "10", ""]
    if (layout, system) == ("gradescope", "moodle"):
        scores[4:6] = "", ""
    expected = cells(text)
    for row, score in zip(expected[-7:], scores, strict=True):
        row[column] = score
    assert cells(filled.text) == expected
    assert filled.text[0] == text[0], "the byte order mark, if any"
    assert [final.late for final in finals].count(True) == (layout != "moodle")
    assert opened(filled.text).fill(finals, layout, 100).text == filled.text


def test_whoever_does_not_match_is_listed_and_left_alone(graded, opened):
    filled = opened(BOOKS["brightspace"][1]).fill(graded("brightspace"), "brightspace", 100)
    assert [row[4] for row in cells(filled.text)[1:]] == ["14.4", "17.5", "", "", "", "", ""]
    assert "Ann Lee (1005); Ann Lee (1006); Team 1 - Cy Member (77)" in filled.warnings[0]
    assert "Ann Lee (alee); Ann Lee (alee2); Ed Missing (emissing)" in filled.warnings[1]


def test_a_canvas_id_is_never_second_guessed_by_name(graded, opened):
    text = BOOKS["canvas"][1].replace(",1002,", ",2002,")
    filled = opened(text).fill(graded("canvas"), "canvas", 100)
    assert cells(filled.text)[4][6] == ""
    assert "againbo (1002)" in filled.warnings[0]


def test_a_namesake_who_left_does_not_give_their_score_to_another(graded, opened):
    text = "\r\n".join(line for line in BOOKS["canvas"][1].split("\r\n") if ",1006," not in line)
    finals = [final for final in graded("gradescope") if final.person.id != "05"]
    filled = opened(text).fill(finals, "gradescope", 100)
    assert cells(filled.text)[7][1:7:5] == ["1005", ""]
    assert "Ann Lee (06)" in filled.warnings[0]
    assert "Lee, Ann (1005); Missing, Ed (1007)" in filled.warnings[1], "both have no submission"


def test_moodle_may_put_the_group_before_the_name(graded, opened, monkeypatch):
    files = {"Team 1-Cy Member_1003_assignsubmission_file_/racko.py": "70"}
    monkeypatch.setitem(DOWNLOADS, "moodle", files)
    filled = opened(BOOKS["moodle"][1]).fill(graded("moodle"), "moodle", 100)
    assert [row[4] for row in cells(filled.text)[1:]] == ["", "", "14", "", "", "", ""]


def test_brightspace_needs_names_in_its_gradebook(graded, opened):
    book = opened("Username,Checkpoint A Points Grade\n#bagain,")
    assert "last names" in book.fill(graded("brightspace"), "brightspace", 100).warnings[0]


def test_pending_is_not_a_score(graded, opened):
    finals = graded("canvas", "ID,Style\n1002,12.5", [StaffPart("Style", 25)])
    filled = opened(BOOKS["canvas"][1]).fill(finals, "canvas", 125)
    assert [row[6] for row in cells(filled.text)[3:]] == ["", "16", "", "", "", "", ""]


def workbook(rows):
    def cell(row, column, text):
        place = f'r="{"ABCDEFGH"[column]}{row}"'
        if re.fullmatch(r"[1-9]\d*", text):
            return f"<c {place}><v>{text}</v></c>"
        strings.append(f"<si><t>{text}</t></si>")
        return f'<c {place} t="s"><v>{len(strings) - 1}</v></c>'

    strings, data = [], io.BytesIO()
    sheet = "".join(
        f'<row r="{n}">{"".join(cell(n, c, text) for c, text in enumerate(row) if text)}</row>'
        for n, row in enumerate(rows, 1)
    )
    with zipfile.ZipFile(data, "w") as file:
        file.writestr("xl/workbook.xml", '<w xmlns="m" xmlns:r="r"><sheet r:id="rId2"/></w>')
        file.writestr("xl/_rels/workbook.xml.rels", '<r><l Id="rId2" Target="s/2.xml"/></r>')
        file.writestr("xl/s/2.xml", f'<s xmlns="m">{sheet}</s>')
        file.writestr("xl/sharedStrings.xml", f'<s xmlns="m">{"".join(strings)}</s>')
    return data.getvalue()


def joined(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: joined(rows, ",").encode("cp1252"),
        lambda rows: joined(rows, "\t").encode("utf-16"),
        lambda rows: ("sep=;\n" + joined(rows, ";")).encode("utf-8-sig"),
        lambda rows: joined([["Grades, autumn"], [], *rows, [""] * 8], ",").replace("\r\n", "\r"),
        workbook,
    ],
)
def test_a_gradebook_as_excel_saves_it(graded, opened, saved):
    text, finals = BOOKS["canvas"][1], graded("canvas")
    plainly = opened(text).fill(finals, "canvas", 100)
    assert cells(opened(saved(cells(text))).fill(finals, "canvas", 100).text) == cells(plainly.text)


@pytest.mark.parametrize("most", ["1000", "1,000", "1,000.00", "1.000,00", "1000,00"])
def test_a_column_out_of_a_thousand(graded, opened, most):
    text = f'Username,"Checkpoint A [Total Pts: {most} Score] |1"\nbagain,Needs Grading'
    filled = opened(text).fill(graded("blackboard"), "blackboard", 100)
    assert cells(filled.text)[1] == ["bagain", "875"]
    assert "replaced" not in " ".join(filled.warnings)


def test_decimal_commas_stay_commas(graded, opened):
    text = joined(cells(BOOKS["canvas"][1]), ";").replace(".00", ",00").replace(".50", ",50")
    assert ";4,50;17,5;EX" in opened(text).fill(graded("canvas"), "canvas", 100).text


def test_a_worksheet_in_another_language(graded, opened):
    text = 'ID,"Vollständiger Name",Bewertung,Bestwertung\n"Teilnehmer/in1002","Bo Again",,"10,00"'
    with pytest.raises(KitError, match='--column and one of: .*"Bewertung"'):
        opened(text)
    filled = opened(text, "bewertung").fill(graded("moodle"), "moodle", 100)
    assert cells(filled.text)[1][2] == "8.75"


def test_choosing_the_column(opened):
    text = BOOKS["canvas"][1].replace("Checkpoint A", "Lab 2")
    for title in (None, "Lab", "Student"):
        with pytest.raises(KitError, match=r'--column and one of: "Lab 1 \(11\)", "Lab 2 \(12\)"'):
            opened(text, title)
    assert [opened(text, title).column for title in ("lab 1", "Lab 2 (12)")] == [5, 6]
    assert opened("Student,ID,Lab 1 (11)\nAnn,1,").column == 2
    assert opened("Student,ID,Checkpoint A again (11),Checkpoint A (12)\nAnn,1,,").column == 3
    with pytest.raises(KitError, match="--column"):
        opened("Student,ID,Lab 1 (11)\nAnn,1,5")
    with pytest.raises(KitError, match="Found no headings"):
        opened("a,b\n1,2")


def test_feedback_is_named_as_canvas_reads_it(graded):
    files = feedback_files("A", graded("canvas"), 100, AFTER_DUE, "canvas")
    names = zipfile.ZipFile(io.BytesIO(files.pop("feedback.zip"))).namelist()
    assert [f"feedback/{name}" for name in names] == list(files)
    assert sorted([part for part in name.split("_") if part.isdigit()] for name in names) == [
        ["1001", "5001"],
        ["1002", "5009"],
        ["1003", "5003"],
        ["1005", "5005"],
        ["1006", "5006"],
    ]


def test_each_member_of_a_group_gets_feedback_of_their_own(graded):
    finals = graded("gradescope", "Name,Comment,Override\nCy Member,See me,5")
    files = feedback_files("A", finals, 100, AFTER_DUE, "gradescope")
    assert len(files) == 7
    for word in ("Cy", "See me", "Score: 5/"):
        assert [name for name in files if word in files[name]] == [
            "feedback/Cy Member_03_feedback.txt"
        ]
