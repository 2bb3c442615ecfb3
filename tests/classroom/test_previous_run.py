"""A second run of `racko-kit class` loses nothing of the first, or of what staff have done."""

import csv
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from helpers import kit, kit_here

from autograder.classroom.previous_run import LAST_RUN

RIGHT = "def double(number):\n    return 2 * number\n"
WRONG = "def double(number):\n    return number * number\n"
TINY = "autograder/assignments/tiny"


@dataclass
class Graded:
    """A class of two, Ann and Bo, with a part to mark."""

    folder: Path

    def __truediv__(self, name):
        return self.folder / "out" / name

    def again(self, *flags, status=0):
        done = kit_here("class", "tiny", "class", "--out", "out", *flags, cwd=self.folder)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    def column(self, heading):
        with (self / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            headings, *rows = csv.reader(file)
        assert len(set(headings)) == len(headings)
        return [row[headings.index(heading)] for row in rows]


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, course, write):
    folder = shutil.copytree(course, tmp_path_factory.mktemp("first") / "course")
    with (folder / TINY / "settings.toml").open("a") as file:
        file.write('[[staff_marks]]\ntitle = "Style"\npoints = 10\n')
    write(folder, {"class/ann.py": RIGHT, "class/bo.py": WRONG})
    write(folder, {"one.csv": "Name,Style,Comment\nann,5,Good", "two.csv": "Name,Style\nbo,7"})
    assert kit("class", "tiny", "class", "--out", "out", cwd=folder).returncode == 0
    return folder


@pytest.fixture
def graded(first_run, tmp_path):
    return Graded(shutil.copytree(first_run, tmp_path / "course"))


def test_two_markers_marks_stay_until_they_are_taken_back(graded):
    graded.again("--marks", "one.csv", "--marks", "two.csv")
    assert "No score moved" in graded.again()
    assert graded.column("Final") == ["105", "47"]
    assert "Good" in (graded / "feedback/ann_feedback.txt").read_text(encoding="utf-8")
    (graded / "marks.csv").write_text("Name,Style\nann,6\nbo,clear")
    assert "Style for ann is '5' in one.csv, row 2, but '6' in" in graded.again(status=2)
    assert graded.column("Final") == ["105", "47"]
    graded.again("--prefer", "out/marks.csv")
    assert graded.column("Final") == ["106", "pending"]


def test_what_was_typed_in_the_kits_columns_is_kept_in_a_copy(graded):
    typed = (graded / "grades.csv").read_bytes().replace(b"pending", b"9", 1)
    (graded / "grades.csv").write_bytes(typed)
    said = graded.again()
    [copy] = (graded / "").glob("*.kept-*")
    assert copy.read_bytes() == typed
    assert copy.name in said
    assert "marks and overrides go in marks.csv" in said


def test_losing_the_record_of_the_last_run_leaves_no_stale_column(graded):
    graded.again("--marks", "one.csv")
    (graded / LAST_RUN).unlink()
    (graded.folder / "one.csv").write_text("Name,Style\nann,10")
    assert "ann: 105 -> 110" in graded.again("--marks", "one.csv")
    assert graded.column("Final") == ["110", "pending"]
    assert "Earlier" not in (graded / "grades.csv").read_text(encoding="utf-8")


def test_a_second_column_with_one_of_the_kits_headings_is_renamed(graded):
    (graded / "grades.csv").write_text("Name,Total,Final,Final\nann,100,pending,7")
    graded.again()
    assert graded.column("Final") == ["pending", "pending"]
    assert graded.column("Earlier Final") == ["7", ""]


def test_the_deadline_stays_until_it_is_taken_back(graded):
    graded.again("--due", "2030-10-05 23:59 Europe/Oslo")
    assert "The deadline is 2030-10-05 23:59 Europe/Oslo" in graded.again()
    graded.again("--due", "none")
    assert "deadline" not in graded.again()
    assert "write a time as" in graded.again("--due", "soon", status=2)


def test_names_and_ids_come_from_the_gradebook(graded, write):
    rows = 'Student,ID,SIS User ID,Tiny (1)\nPoints Possible,,,110\n"Li, Wei",12,S900,'
    shutil.rmtree(graded.folder / "class")
    write(graded.folder, {"class/liwei_12_345_tiny.py": RIGHT, "canvas.csv": rows})
    flags = "--gradebook", "canvas.csv", "--layout", "canvas"
    graded.again(*flags)
    assert "No score moved" in graded.again(*flags)
    assert [graded.column(each) for each in ("ID", "School ID")] == [["12"], ["S900"]]
    [name] = graded.column("Name")
    assert sorted(name.replace(",", "").split()) == ["Li", "Wei"]
    [letter] = (graded / "feedback").iterdir()
    assert f"Feedback for {name}" in letter.read_text(encoding="utf-8")


def test_a_folder_from_the_release_that_kept_no_marks_opens_whole(graded):
    shutil.rmtree(graded / ".racko-kit")
    (graded / "applied-marks.json").unlink()
    record = json.loads((graded / LAST_RUN).read_text())
    record["saved"]["options"] = {"--marks": "two.csv", "--due": "2030-10-05 23:59:59-04:00"}
    (graded / LAST_RUN).write_text(json.dumps(record))
    (graded / "marks.csv").write_text("Name,Style (10),Comment,racko-kit marks 1\nann,4,,")
    assert "Give that file as --marks once more" in graded.again(status=2)
    assert "The deadline is 2030-10-05 23:59:59-04:00" in graded.again("--marks", "two.csv")
    graded.again()
    assert graded.column("Final") == ["104", "47"]


@pytest.mark.once
def test_a_term_of_regrades(tmp_path, course, write, rows):
    def regrade(*flags, status=0):
        done = kit("class", "tiny", export, "--out", out, *flags, cwd=course)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr, {row["Name"]: row for row in rows(out / "grades.csv")}

    files = {
        "ann.py": WRONG,
        "bo.py": RIGHT,
        "cy.py": RIGHT + "# BREAKS_THE_TEST",
        "di.py": "x = 1",
    }
    export, out = write(tmp_path / "class", files), tmp_path / "out"
    _, first = regrade(status=2)
    headings = list(first["bo"])
    assert headings[:7] == ["Name", "ID", "Email", "Submission", "Submitted", "Late", "Total"]
    assert headings[9:] == ["Notes"]

    # Staff sort the sheet, add a column in the middle, and save it as a European Excel does.
    with (out / "grades.csv").open("w", newline="", encoding="cp1252") as file:
        writer = csv.DictWriter(file, [headings[0], "Séance", *headings[1:]], delimiter=";")
        writer.writeheader()
        writer.writerows({**row, "Séance": f"={name}"} for name, row in reversed(first.items()))
    marks = "Name,Override,Comment\nbo,99,Nearly\n"
    write(out, {"marks.csv": marks, "feedback/mine.txt": ""})
    write(export, {"ann.py": RIGHT + "# mended", "cy.py": WRONG + "# mended"})
    (export / "di.py").unlink()
    said, second = regrade()
    assert "Ran the tests on 2 submissions; 1 unchanged." in said
    assert "ann: 40 -> 100\n  bo: 100 -> 99\n  cy: no score -> 40\n  di: 0 -> not in" in said
    assert list(second["bo"]) == [*headings, "Late penalty", "Final", "Séance"]
    assert [row["Séance"] for row in second.values()] == ["=ann", "=bo", "=cy", "=di"]
    assert [row["Final"] for row in second.values()] == ["100", "99", "40", ""]
    assert len(list(out.glob("grades.kept-*.csv"))) == 1
    assert {path.name[:2] for path in (out / "feedback").iterdir()} == {"an", "bo", "cy", "mi"}
    assert "Nearly" in (out / "feedback/bo_feedback.txt").read_text(encoding="utf-8")

    said, third = regrade()
    assert "Ran the tests on 0 submissions; 3 unchanged.\nNo score moved." in said
    assert third == second
    assert (out / "marks.csv").read_text() == marks
    assert "would replace" in regrade("--marks", out / "grades.csv", status=2)[0]

    other = shutil.copytree(course, tmp_path / "course")
    (other / TINY).rename((other / TINY).with_name("next"))
    done = kit("class", "next", export, "--out", out, cwd=other)
    assert (done.returncode, "`racko-kit class tiny`" in done.stderr) == (2, True)


@pytest.mark.once
def test_an_interrupted_run_carries_on(tmp_path, course, write):
    files = {f"s{n:02}.py": f"{RIGHT}# {n}" for n in range(12)}
    files["s02.py"] += "INTERRUPTS_THE_RUN"
    export, out = write(tmp_path / "class", files), tmp_path / "out"
    assert kit("class", "tiny", export, "--out", out, "--jobs", 1, cwd=course).returncode == 130
    assert not (out / "grades.csv").exists()
    for name in list(files)[2:]:
        (export / name).unlink()
    done = kit("class", "tiny", export, "--out", out, cwd=course)
    assert "Ran the tests on 0 submissions; 2 unchanged." in done.stdout
