"""From each learning system's download to its gradebook, with made-up scores.

Every class has a late student, a resubmission, a group, two namesakes and a missing student.
"""

import csv
import io
import zipfile
from datetime import datetime, timezone

import openpyxl
import pytest
from helpers import assignment

from autograder.classroom.downloads.export import read_export
from autograder.classroom.downloads.roster import Person
from autograder.classroom.feedback_files import feedback_files
from autograder.classroom.final_scores import ScoringRules
from autograder.classroom.gradebook import Gradebook
from autograder.classroom.grades import AFTER_DUE, Grade
from autograder.classroom.marks import StudentMarks
from autograder.course.settings import Late, StaffPart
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
    "canvas": {"1003": {"gradebook_ids": ["1003", "1004"]}},
    "blackboard": {"Team 1": {"gradebook_ids": ["cmember", "dmember"]}},
    "brightspace": {
        "77": {"gradebook_ids": ["03", "04"]},
        "1005": {"gradebook_ids": ["alee"]},
        "1006": {"gradebook_ids": ["alee2"]},
    },
}


def cells(text):
    return list(csv.reader(io.StringIO(text.lstrip("\ufeff"))))


@pytest.fixture
def graded(tmp_path, write):
    def finals(layout, marks=None, parts=()):
        """`marks` has the fields of Marked, by the student's id."""
        path = write(tmp_path / "class.zip", {**DOWNLOADS[layout], "index.html": ""})
        export = read_export(A, path, tmp_path / "out")
        assert export.layout == layout
        assert export.warnings == ["Not taken for any student's work: index.html."]
        rows = [
            (e, Grade(e.id, "", score=float(e.submission.source() if e.submission else 0)))
            for e in export.entries
        ]
        people = [person for entry in export.entries for person in entry.people]
        given = [StudentMarks(**(marks or {}).get(person.id, {})) for person in people]
        return ScoringRules(list(parts), Late(percent_per_day=10), DUE).finals(rows, given)

    return finals


@pytest.fixture
def opened(tmp_path, write):
    def gradebook(data, title=None, out_of=None):
        return Gradebook(write(tmp_path, {"b": data}) / "b", title, A, out_of)

    return gradebook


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
    book = opened("Username,Checkpoint A Points Grade\n#bagain,", out_of=20)
    assert "last names" in book.fill(graded("brightspace"), "brightspace", 100).warnings[0]


def test_pending_is_not_a_score(graded, opened):
    finals = graded("canvas", {"1002": {"parts": {"Style": 12.5}}}, [StaffPart("Style", 25)])
    filled = opened(BOOKS["canvas"][1]).fill(finals, "canvas", 125)
    assert [row[6] for row in cells(filled.text)[3:]] == ["", "16", "", "", "", "", ""]


def workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([int(cell) if cell[:1] == "1" else cell or None for cell in row])
    book.save(data)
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


def column_of(filled, column):
    return [row[column] for row in cells(filled.text)[1:]]


def test_canvas_may_split_the_names(graded, opened):
    text = (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Checkpoint A (5678)\n"
        "    Points Possible,,,,,,10.00\nAgain,Bo,1002,02,bo@example.edu,S,"
    )
    finals = graded("canvas")
    assert column_of(opened(text).fill(finals, "canvas", 100), 6) == ["10.00", "8.75"]
    assert finals[0].known_as == Person("Bo Again", "02", "bo@example.edu")


@pytest.mark.parametrize("decision", ["EX", "ex", "N/A", "Exempt", "B+", "vrijgesteld"])
def test_a_cell_with_words_stays_even_under_an_override(graded, opened, decision):
    text = f"Student,ID,Checkpoint A (1)\nPoints Possible,,10\nBo,1002,{decision}\nZoë,1001,3"
    filled = opened(text).fill(graded("canvas", {"1002": {"override": 50}}), "canvas", 100)
    assert column_of(filled, 2) == ["10", decision, "8"]
    assert "for 1 student of 2" in filled.summary
    assert f"Bo (1002) has {decision}" in filled.warnings[-2]
    assert "Zoë (1001) had 3" in filled.warnings[-1]


WORKSHEETS = {
    "Grade": ('Identifier,"Full name",Grade,"Maximum Grade","Grade can be changed"', "Yes", "No"),
    "Cijfer": ('Identificatie,"Volledige naam",Cijfer,"Maximum cijfer",Wijzigbaar', "Ja", "Nee"),
    "Valutazione": ('Identificativo,"Nome completo",Valutazione,"Voto massimo",Libera', "Sì", "No"),
}


@pytest.mark.parametrize("title", WORKSHEETS)
def test_a_worksheet_in_any_language_gets_only_what_moodle_would_keep(graded, opened, title):
    headings, yes, no = WORKSHEETS[title]
    text = (
        f'{headings}\nDeelnemer1002,Bo Again,,"10,00",{yes}\nDeelnemer1001,Zoë Late,,"10,00",{no}\n'
        f'Deelnemer1007,Ed Missing,,"10,00",{yes}'  # he has the number of Team 1
    )
    filled = opened(text, title).fill(graded("moodle"), "moodle", 100)
    assert column_of(filled, 2) == ["8.75", "", ""]
    assert "for 1 student of 3" in filled.summary
    assert "Locked" in filled.warnings[-1]
    assert "Zoë Late (1001)" in filled.warnings[-1]


def test_unknown_headings_ask_for_the_column(opened):
    with pytest.raises(KitError, match="add --column"):
        opened(WORKSHEETS["Cijfer"][0])


@pytest.mark.parametrize("headings", ["Identifier,Grade,Scale", "Identificatie,Cijfer,Schaal"])
def test_a_worksheet_on_a_scale_takes_no_number(opened, headings):
    with pytest.raises(KitError, match="scale of words"):
        opened(f'{headings}\nParticipant 1002,,"Not yet\nCompetent"', headings.split(",")[1], 10)


def test_moodles_default_group_gets_its_score(graded, opened, monkeypatch):
    files = {"Default group_assignsubmission_file/racko.py": "70"}
    monkeypatch.setitem(DOWNLOADS, "moodle", files)
    text = BOOKS["moodle"][1].replace("Team 1", "Default group")
    filled = opened(text).fill(graded("moodle"), "moodle", 100)
    assert column_of(filled, 4) == ["", "", "14", "14", "", "", ""]


@pytest.mark.parametrize(
    "text",
    [
        "Student,ID,SIS Login ID,Checkpoint A (1)\nBo,1002,bagain,\nMean,,,7.5",
        "Student,ID,SIS Login ID,Checkpoint A (1)\nPoints Possible,,,0.00\nBo,1002,bagain,",
        "Username,Checkpoint A Points Grade\nbagain,",
        "Username,Checkpoint A [Total Pts: 20 Percentage] |1\nbagain,",
        "Username,Checkpoint A\nbagain,",
    ],
)
def test_no_score_goes_in_a_column_of_unknown_scale(graded, opened, text):
    with pytest.raises(KitError, match="Add --out-of"):
        opened(text, "Checkpoint A")
    filled = opened(text, "Checkpoint A", 8).fill(graded("blackboard"), "blackboard", 100)
    assert [row[-1] for row in cells(filled.text) if "bagain" in row] == ["7"]


def test_out_of_never_overrules_the_gradebook(opened):
    assert opened(BOOKS["canvas"][1], out_of=20).out_of == 20
    with pytest.raises(KitError, match="is out of 20"):
        opened(BOOKS["canvas"][1], out_of=100)


def test_a_gradebook_in_an_old_encoding_is_not_garbled_in_silence(graded, opened):
    filled = opened(BOOKS["canvas"][1].encode("mac_roman")).fill(graded("canvas"), "canvas", 100)
    assert "save the file as CSV UTF-8" in filled.warnings[-1]


def test_choosing_the_column(opened):
    text = BOOKS["canvas"][1].replace("Checkpoint A", "Lab 2")
    for title in (None, "Lab", "Student"):
        with pytest.raises(KitError, match=r'--column and one of: "Lab 1 \(11\)", "Lab 2 \(12\)"'):
            opened(text, title)
    assert [opened(text, title).column for title in ("lab 1", "Lab 2 (12)")] == [5, 6]
    assert opened("Student,ID,Lab 1 (11)\nAnn,1,", out_of=5).column == 2
    text = "Student,ID,Checkpoint A again (11),Checkpoint A (12)\nAnn,1,,"
    assert opened(text, out_of=5).column == 3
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
    finals = graded("gradescope", {"03": {"comment": "See me", "override": 5}})
    files = feedback_files("A", finals, 100, AFTER_DUE, "gradescope")
    assert len(files) == 7
    for word in ("Cy", "See me", "Score: 5/"):
        assert [name for name in files if word in files[name]] == [
            "feedback/Cy Member_03_feedback.txt"
        ]
