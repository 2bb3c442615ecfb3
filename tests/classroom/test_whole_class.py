"""`racko-kit class`, and its report in a browser."""

import contextlib
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import edited, grade_source, kit, needs_root, reference

RIGHT = "def double(number):\n    return 2 * number\n"
MARKUP = "</pre></script><b id=mine>bold</b>"
SMALL, LARGE = "1. double: small numbers (60)", "2. double: a large number (40)"
CLASS = {
    "submission_1/tiny.py": f"{RIGHT}# I like walruses {MARKUP}",
    "submission_2/tiny.py": "def double(number):\n    return number * number\n",
    "submission_3/tiny.py": f"def double(number):\n    raise ValueError('{MARKUP}')\n",
    "submission_4/tiny.py": "def double(number)\n",
    "submission_metadata.yml": f"""
submission_1: {{":submitters": [{{":name": José Example, ":sid": "007"}}]}}
submission_2: {{":submitters": [{{":name": "=1+1"}}]}}
submission_3: {{":submitters": [{{":name": Ann Sample}}, {{":name": "{MARKUP}"}}]}}
submission_4: {{":submitters": [{{":name": Bo Sample}}]}}
submission_5: {{":submitters": [{{":name": Cy Sample}}]}}
""",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, course, write):
    folder = tmp_path_factory.mktemp("class")
    done = kit("class", "tiny", write(folder / "a.zip", CLASS), "--out", folder / "out", cwd=course)
    assert done.returncode == 0, done.stderr
    return folder / "out", done


def test_an_audit_compares_with_a_reference_that_gets_part_marks(course, tmp_path):
    shutil.copytree(course, tmp_path, dirs_exist_ok=True)
    settings = tmp_path / "autograder/assignments/tiny/settings.toml"
    settings.write_text("reference_points = 60" + settings.read_text())
    (tmp_path / "reference/tiny/tiny.py").write_text(RIGHT.replace("2 * number", "2 * number % 9"))
    said = kit("audit", "tiny", cwd=tmp_path).stdout
    assert "`9` -> `10`" in said
    assert "`2` -> `3`" not in said


def test_the_spreadsheet(graded, rows):
    out, done = graded
    table = rows(out / "grades.csv")
    assert {row["Name"]: (row["Total"], row[SMALL], row[LARGE]) for row in table} == {
        "José Example": ("100", "60", "40"),
        "'=1+1": ("40", "40", "0"),
        "Ann Sample": ("0", "0", "0"),
        MARKUP: ("0", "0", "0"),
        "Bo Sample": ("0", "0", "0"),
        "Cy Sample": ("0", "0", "0"),
    }
    assert table[-1]["ID"] == "007"
    assert "no such folder" in table[-2]["Notes"]
    assert "Excel changes ids such as 007" in done.stderr
    assert {
        path.stat().st_mode & 0o077 for path in (out, *out.iterdir(), *out.glob("feedback/*"))
    } == {0}


@pytest.mark.once
def test_the_report(graded, visit):
    page = visit(graded[0] / "report.html")

    def listed():
        return page.locator(".student bdi").all_inner_texts()

    assert "".join(page.locator("#distribution b").all_inner_texts()) == "40001000001"
    causes = [text.split("\n") for text in page.locator(".mistake > summary").all_inner_texts()]
    assert causes == [
        ["Crash with ValueError in double", "2 students", "200 lost"],  # once for each member
        ["Nothing uploaded", "1 student", "100 lost"],
        ["Syntax error", "1 student", "100 lost"],
        ["double returns the wrong value", "1 student", "60 lost"],
    ]
    assert page.locator(".failed b").all_text_contents() == ["3", "3"]
    assert len(listed()) == 5
    for words in ("jose", "WALRUSES like", "007"):
        page.fill("#search", words)
        assert listed() == ["José Example"]
    page.click(".student summary")
    assert page.inner_text(".student .answer") == f"I like walruses {MARKUP}"
    page.click("button:text('List these students') >> nth=0")
    assert listed() == [f"Ann Sample & {MARKUP}"]
    page.click("#open")
    assert f"ValueError: {MARKUP}" in page.inner_text(".student .message")
    assert page.locator("#mine").count() == 0


@pytest.mark.once
def test_scores_are_those_of_grade(tmp_path, write, rows):
    source = edited(reference("checkpoint-a"), ".lower()", "")
    export = write(tmp_path / "class", {"a/racko.py": source})
    assert kit("class", "checkpoint-a", export, "--out", tmp_path).returncode == 0
    [row] = rows(tmp_path / "grades.csv")
    parts = [float(value) for heading, value in row.items() if heading[0].isdigit()]
    score = grade_source("checkpoint-a", source).score
    assert 0 < float(row["Total"]) == score == round(sum(parts), 2) < 100


def test_a_grader_fault_is_loud_and_spares_the_rest(tmp_path, course, write, rows):
    files = {f"s{n}.py": RIGHT for n in range(8)}
    files |= {"s0.py": RIGHT + "# KILLS_THE_JUDGE", "s5.py": RIGHT + "# BREAKS_THE_TEST"}
    done = kit("class", "tiny", write(tmp_path / "class", files), "--out", tmp_path, cwd=course)
    assert done.returncode == 2
    assert "There is no score for 2 submissions" in done.stderr
    table = rows(tmp_path / "grades.csv")
    assert [row["Total"] for row in table] == ["", "100", "100", "100", "100", "", "100", "100"]
    assert "GRADER ERROR" in table[0]["Notes"]
    assert "KeyError" in table[5]["Notes"]
    assert "There is no score" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_wrong_export_gets_one_line(tmp_path):
    done = kit("class", "checkpoint-a", tmp_path, "--out", tmp_path / "out")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert not (tmp_path / "out").exists()


@needs_root
@pytest.mark.once
def test_a_student_can_read_no_earlier_results(open_folder, course, write):
    reader = f"def double(number):\n    return open({str(open_folder / 'grades.csv')!r}).read()"
    export = write(open_folder / "class", {"a.py": reader})
    for _ in range(2):
        done = kit("class", "tiny", export, "--out", open_folder, "--afresh", cwd=course)
        assert done.returncode == 0
    feedback = (open_folder / "feedback/a_feedback.txt").read_text(encoding="utf-8")
    assert "PermissionError" in feedback or "FileNotFoundError" in feedback


def processes_naming(text):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [path] if text.encode() in path.read_bytes() else []
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="looks in /proc")
@pytest.mark.parametrize(
    ("send", "number"),
    [("killpg", signal.SIGINT), ("kill", signal.SIGTERM)],
    ids=["ctrl-c", "kill"],
)
@pytest.mark.once
def test_an_interrupted_run_leaves_nothing(open_folder, course, write, send, number):
    looping = "def double(number):\n    while True: pass  # SAYS_IT_STARTED"
    export = write(open_folder / "class", {f"s{n}.py": f"{looping} {n}" for n in range(4)})
    out, scratch = write(open_folder / "out", {"grades.csv": "Name,Total"}), open_folder / "tmp"
    scratch.mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "autograder", "class", "tiny", export, "--out", out],
        cwd=course,
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not list(scratch.glob("started")):
            assert process.poll() is None
            time.sleep(0.02)
        getattr(os, send)(process.pid, number)
        said = process.communicate()[1].decode()
    assert process.returncode == 130
    assert [line for line in said.splitlines() if "Warning" not in line] == [
        "racko-kit: interrupted."
    ]
    assert {path.name: path.read_text() for path in out.glob("[!.]*")} == {
        "grades.csv": "Name,Total"
    }
    assert [path.name for path in scratch.iterdir()] == ["started"]
    assert not processes_naming(str(open_folder))


def descendants(pid):
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            parents[int(path.parent.name)] = int(path.read_bytes().rpartition(b")")[2].split()[1])
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return family[1:]


def disturb(process, how, chance):
    """Signal the command or its whole group, or kill some of the processes that it started."""
    if how == "workers":
        victims = []
        while not victims and process.poll() is None:
            time.sleep(0.01)
            victims = descendants(process.pid)
        for pid in chance.sample(victims, (len(victims) + 1) // 2):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    else:
        chance.choice([os.kill, os.killpg])(process.pid, how)


@pytest.mark.skipif(sys.platform != "linux", reason="looks in /proc")
@pytest.mark.once
def test_after_any_accident_one_more_run_gives_an_undisturbed_runs_results(
    open_folder, course, write, rows
):
    def start(out, *flags):
        process = subprocess.Popen(
            [sys.executable, "-u", "-m", "autograder", "class", "tiny", export, "--out", out]
            + list(flags),
            cwd=course,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        process.stdout.readline()  # which comes just before the grading
        return process

    def finish(process):
        said = process.communicate()[0].decode()
        assert process.returncode == 0, said

    def results(out):
        letters = {path.name: path.read_bytes() for path in out.glob("feedback/*")}
        return rows(out / "grades.csv"), letters, (out / "applied-marks.json").read_text()

    export = write(open_folder / "class", {f"s{n}.py": f"{RIGHT}# {n}" for n in range(4)})
    write(open_folder, {"one": "Name,Override\ns0,90", "two": "Name,Comment\ns1,Good"})
    before = open_folder / "before"
    finish(start(before, "--marks", open_folder / "one"))
    lines = (before / "grades.csv").read_text(encoding="utf-8").splitlines()
    added = "".join(f"{line},Added {n}\n" for n, line in enumerate(lines))
    write(before, {"grades.csv": added})
    write(export, {"s2.py": RIGHT.replace("2 *", "3 *"), "s3.py": RIGHT + "# again"})

    flags = "--marks", open_folder / "two"
    process = start(shutil.copytree(before, open_folder / "calm"), *flags)
    began = time.monotonic()
    finish(process)
    seconds = time.monotonic() - began
    expected = results(open_folder / "calm")
    assert [(row["Final"], row["Added 0"]) for row in expected[0]] == [
        ("90", "Added 1"),
        ("100", "Added 2"),
        ("20", "Added 3"),
        ("100", "Added 4"),
    ]

    chance = random.Random(0)
    accidents = [signal.SIGINT, signal.SIGHUP, signal.SIGKILL, "workers", "workers"]
    for number, how in enumerate(accidents):
        out = shutil.copytree(before, open_folder / f"out {number}")
        process = start(out, *flags)
        time.sleep(chance.uniform(0, seconds / 2 if how == "workers" else seconds))
        disturb(process, how, chance)
        process.communicate()
        finish(start(out, *flags))
        assert results(out) == expected, how


def test_marks_may_go_by_what_only_the_gradebook_knows(course, write, rows, tmp_path):
    files = {
        "canvas/sampleann_101_9001_tiny.py": RIGHT,
        "canvas/sampleann_102_9002_tiny.py": RIGHT,
        "book.csv": "Student,ID,SIS User ID,SIS Login ID,Tiny (5)\n    Points Possible,,,,100\n"
        '"Sample, Ann",101,0501,a1@example.edu,\n"Sample, Ann",102,0502,a2@example.edu,\n',
        "typed.csv": "ID,Email,Override\n0501,,71\n,a2@example.edu,72\n",
    }
    write(tmp_path, files)
    options = ["--gradebook", tmp_path / "book.csv", "--marks", tmp_path / "typed.csv"]
    kit("class", "tiny", tmp_path / "canvas", "--out", tmp_path / "out", *options, cwd=course)
    book = rows(tmp_path / "out/gradebook.csv")[1:]
    assert [(row["ID"], row["Tiny (5)"]) for row in book] == [("101", "71"), ("102", "72")]


def test_one_students_id_in_the_gradebook_beside_anothers_name_stops_the_run(
    course, write, tmp_path
):
    files = {
        "canvas/sampleann_101_9001_tiny.py": RIGHT,
        "canvas/examplebo_102_9002_tiny.py": RIGHT,
        "book.csv": "Student,ID,SIS User ID,Tiny (5)\n    Points Possible,,,100\n"
        '"Sample, Ann",101,501,\n"Example, Bo",102,502,\n',
        "typed.csv": "ID,Name,Override\n502,Ann Sample,71\n",
    }
    write(tmp_path, files)
    options = ["--gradebook", tmp_path / "book.csv", "--marks", tmp_path / "typed.csv"]
    done = kit(
        "class", "tiny", tmp_path / "canvas", "--out", tmp_path / "out", *options, cwd=course
    )
    assert (done.returncode, "several students fit" in done.stderr) == (2, True)
