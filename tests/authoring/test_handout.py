"""The handout zip, on a Python with nothing installed."""

import io
import json
import re
import sys
import zipfile

import pytest
from examples import example
from helpers import assignment, edited, grade_source, reference, run, unpack_handout

from autograder.authoring.zips import handout_zip
from autograder.course.markers import solution_blocks
from autograder.grading.grade import grade, list_tests
from autograder.grading.scope import Scope
from autograder.results.views.gradescope import results_json


# What Windows lacks is taken away before check.py starts.
@pytest.fixture
def handout(tmp_path):
    return unpack_handout(assignment("checkpoint-a"), tmp_path / "Zoë's rack-o (1)")


def check(folder, *args, **options):
    return run(sys.executable, "-S", "-s", folder / "check.py", *args, **options)


def squeezed(text):
    return "".join(text.split())


@pytest.mark.once
def test_the_untouched_handout_says_where_to_start(handout):
    done = check(handout, cwd="/")
    assert (done.returncode, done.stderr) == (1, "")
    assert "show_top_card isn't written yet" in done.stdout.split("\n\n")[1]
    assert "Visible tests: 0/60" in done.stdout


def test_a_finished_file_passes_whatever_lies_beside_it(handout):
    (handout / "racko.py").write_text(reference("checkpoint-a"))
    for name in ("json.py", "random.py", "conftest.py", "pytest.py", "pathlib.py"):
        (handout / name).write_text("1 / 0")
    done = check(handout, cwd=handout)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Visible tests: 60/60\nAnother 40 points" in done.stdout
    assert grade(assignment("checkpoint-a"), handout, Scope(only=("1", "16.1"))).passed


@pytest.mark.once
def test_like_windows_it_gives_gradescopes_verdicts_and_words(handout):
    source = edited(example("returns_none")[2], '"Your new rack', '"Your new \u2660 rack')
    (handout / "racko.py").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    console = {"PYTHONIOENCODING": "cp1252", "RACKO_KIT_PORTABLE": "1"}
    done = check(handout, "--all", cwd=handout, env=console)
    assert (done.returncode, done.stderr) == (1, "")
    results = json.loads(results_json(grade_source("checkpoint-a", source, search=True)))
    visible = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert len(re.findall(r"^(ok  |FAIL) ", done.stdout, re.M)) == len(visible)
    for test in visible:
        words = re.sub(r"Fix test .*|.* other tests? .*", "", test["output"])
        mark = "ok" if test["status"] == "passed" else "FAIL"
        row = f"{mark} {test['name']} {test['score']:g}/{test['max_score']:g} {words}"
        assert squeezed(row.replace("\u2660", r"\u2660")) in squeezed(done.stdout)


@pytest.mark.once
def test_cases_pick_games_or_tests(handout):
    (handout / "racko.py").write_text(example("descending_order")[2])
    assert check(handout, "get_top_card").returncode == 0
    assert "These tests: 0/8" in check(handout, "check_racko").stdout
    assert "First difference" in check(handout, "sample").stdout
    hidden = check(handout, "long-rack")
    assert (hidden.returncode, "No test matches" in hidden.stderr) == (2, True)


def test_run_from_inside_the_zip_it_says_to_extract(handout):
    (handout / "_kit").rename(handout / "gone")
    done = check(handout)
    assert (done.returncode, "Extract All" in done.stderr) == (2, True)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="only newer Pythons read such f-strings")
def test_an_f_string_too_new_for_gradescope_gets_a_warning():
    source = 'a = f"{len(\'x\')}"\nb = f"{len("x")}"\n'
    [alert] = grade_source("checkpoint-a", source, only=("1",), alerts=True).alerts
    assert alert.startswith("racko.py, line 2 will fail on Gradescope, which has Python 3.10")


@pytest.mark.parametrize("name", ["checkpoint-a", "checkpoint-b", "checkpoint-c"])
def test_a_handout_holds_no_solution_and_nothing_hidden(name):
    subject = assignment(name)
    archive = zipfile.ZipFile(io.BytesIO(handout_zip(subject, list_tests(subject))))
    texts = [
        archive.read(file).decode() for file in archive.namelist() if not file.endswith(".zip")
    ]
    everything = "\n".join(archive.namelist() + texts)
    source = reference(name)
    handed_out = subject.template.read_text() + subject.template_file(subject.settings.readme)
    lines = source.split("\n")
    solution = [
        lines[n - 1].strip() for block in solution_blocks(source, subject.reference) for n in block
    ]
    telling = [line for line in solution if len(line) > 24 and line not in handed_out]
    assert len(telling) > 20
    assert [line for line in telling if line in everything] == []
    for transcript in subject.transcripts:
        assert (f"/{transcript.name}.in" in everything) != transcript.hidden
    assert not re.search("hidden|secret|reference", " ".join(archive.namelist()))
    assert assignment("checkpoint-c").secret not in everything
    assert ("checkpoint_c/" in everything) == (name == "checkpoint-c")
