"""A second run of `racko-kit class`."""

import csv
import shutil

import pytest
from helpers import kit

from autograder.classroom import regrade_cache as store
from autograder.classroom.regrade_cache import Store
from autograder.classroom.rows import Row
from autograder.course.assignment import Course

RIGHT, WRONG = (f"def double(number):\n    return {how} * number\n" for how in (2, "number"))
TINY = "autograder/assignments/tiny"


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
    assert (done.returncode, "holds marks for tiny" in done.stderr) == (2, True)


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


@pytest.mark.parametrize(
    ("name", "added", "kept"),
    [
        (f"{TINY}/test_tiny.py", "\n# edited", False),
        (f"{TINY}/data/words.txt", "new", False),
        (f"{TINY}/settings.toml", "seconds = 2", False),
        ("autograder/assignments/shared.py", "", False),
        ("reference/tiny/tiny.py", "\n", False),
        ("template/tiny/tiny.py", "\n", False),
        ("sample_io/tiny/a.in", "", False),
        ("engine/checks/values.py", "", False),
        (
            f"{TINY}/settings.toml",
            '[late]\npercent_per_day = 5\n[[staff_marks]]\ntitle = "A"',
            True,
        ),
        (f"{TINY}/__pycache__/a.pyc", "", True),
        ("autograder/assignments/other/settings.toml", "", True),
    ],
)
def test_what_counts_as_a_change(tmp_path, course, monkeypatch, name, added, kept):
    root = shutil.copytree(course, tmp_path / "course")
    (root / "engine").mkdir()
    monkeypatch.setattr(store, "ENGINE", root / "engine")
    row = Row("a", "text", failed={"x"})
    Store(tmp_path, Course.at(root).assignment("tiny")).put("a", row)
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    with (root / name).open("a") as file:
        file.write(added)
    saved = Store(tmp_path, Course.at(root).assignment("tiny")).get("a", Row)
    assert saved == (row if kept else None)


@pytest.mark.parametrize("text", ["", '{"version": 1, "sav', "[]", '{"version": 2, "saved": {}}'])
def test_a_damaged_or_newer_file_is_graded_again(tmp_path, course, text):
    saved = Store(tmp_path, Course.at(course).assignment("tiny"))
    saved.put("a", Row("a", ""))
    next(saved.folder.iterdir()).write_text(text)
    assert saved.get("a", Row) is None
