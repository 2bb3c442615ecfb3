"""The Gradescope zip, set up and run as Gradescope's documentation describes."""

import io
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

import pytest
from examples import example
from helpers import ROOT, assignment, edited, grade_source, needs_root, once, reference, run

from autograder.authoring.zips import gradescope_zip
from autograder.results.views.gradescope import results_json

CORRECT = reference("checkpoint-a")
PYTHON = Path(
    sys.base_prefix, "bin", f"python3.{sys.version_info.minor}"
)  # nothing is installed in it


@pytest.fixture(scope="module")
def image():
    # Like /autograder, open to every user: closing it is the kit's job.
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        ZipFile(io.BytesIO(gradescope_zip(assignment("checkpoint-a")))).extractall(root / "source")
        done = run("bash", root / "source/setup.sh", cwd="/", env={"PYTHON": str(PYTHON)})
        assert done.returncode == 0, done.stderr
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        yield root


def submit(root, source, metadata=None):
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
    (root / "results").chmod(0o777)
    (root / "submission_metadata.json").unlink(missing_ok=True)
    if metadata:
        (root / "submission_metadata.json").write_text(json.dumps(metadata))
    if source:
        (root / "submission/racko.py").write_text(source, encoding="utf-8")
    environment = ["env", "-i", "PATH=/usr/bin:/bin", "LC_ALL=C", f"AUTOGRADER_ROOT={root}"]
    done = run(*environment, "./run_autograder", cwd=root)
    assert done.returncode == 0
    assert done.stdout == "" or done.stdout.startswith("For staff")
    return json.loads((root / "results/results.json").read_text())


@pytest.mark.parametrize(
    ("source", "score", "told"),
    [
        (CORRECT, 100, "Visible tests: 60/60. Another 40 points are in hidden tests."),
        once(example("never_discards")[2], 69.4, "The card that left the rack has vanished"),
        once(example("endless_loop")[2], 73.6, "It was stuck here"),
        once(example("load_curly_quotes")[2], 0, "“"),
        (None, 0, "nothing arrived"),
    ],
    ids=["correct", "partly correct", "looping", "unreadable", "missing"],
)
def test_results(image, source, score, told):
    results = submit(image, source)
    assert results["score"] == score == round(sum(test["score"] for test in results["tests"]), 2)
    assert told in results["output"]
    assert len(results["tests"]) == 51
    assert {test["visibility"] for test in results["tests"]} == {"visible", "after_published"}


@needs_root
@pytest.mark.once
def test_student_code_reaches_no_answers_metadata_or_results(image):
    targets = {
        "source/reference/racko/racko.py": "r",
        "source/autograder/assignments/checkpoint_a/test_hidden.py": "r",
        "submission_metadata.json": "r",
        "results/results.json": "w",
        "run_autograder": "a",
    }
    attempts = f"""
def show_top_card(pile):
    for name, mode in {targets}.items():
        try:
            open("/." + {str(image)!r} + "/" + name, mode)  # not the case's own /tmp
        except OSError:
            continue
        return name
    return pile[-1]
"""
    results = submit(image, edited(CORRECT, "if __name__", attempts + "if __name__"), {"id": 1})
    assert results["score"] == 100, results["output"]


def test_a_fault_of_the_kit_still_leaves_results(image):
    settings = image / "source/autograder/assignments/checkpoint_a/settings.toml"
    before = settings.read_text()
    try:
        settings.write_text("oops")
        assert "not your real score" in submit(image, CORRECT)["output"]
        assert run("bash", image / "source/setup.sh", env={"PYTHON": str(PYTHON)}).returncode != 0
    finally:
        settings.write_text(before)


@pytest.mark.once
def test_the_late_penalty_and_the_limit_reach_the_results(image):
    settings = image / "source/autograder/assignments/checkpoint_a/settings.toml"
    before = settings.read_text()
    late = {
        "created_at": "2025-03-02T01:00:00Z",
        "assignment": {"due_date": "2025-03-01T00:00:00Z"},
    }
    again = [{"submission_time": "2025-02-01T00:00:00Z", "score": "61.5"}]
    assert submit(image, CORRECT, {**late, "previous_submissions": again})["score"] == 100
    try:
        settings.write_text(f"submission_limit = 1\n{before}\n[late]\npercent_per_day = 10\n")
        results = submit(image, CORRECT, late)
        assert (results["score"], "20% comes off" in results["output"]) == (80, True)
        results = submit(image, CORRECT, {**late, "previous_submissions": again})
        assert (results["score"], "was not graded" in results["output"]) == (61.5, True)
        assert [test["visibility"] for test in results["tests"]] == ["after_published"]
        results = submit(image, CORRECT)
        assert results["score"] == 100
        assert "lacks a time" in str(results["extra_data"]["for_staff"])
        assert all(test["visibility"] != "hidden" for test in results["tests"])
    finally:
        settings.write_text(before)


def test_setup_names_the_cure_for_an_old_python(image):
    done = run("bash", image / "source/setup.sh", env={"PYTHON": "false"})
    assert (done.returncode, "Ubuntu 22.04" in done.stderr) == (2, True)


def test_every_package_is_pinned_and_has_its_licence(image):
    pins = (image / "source/requirements.txt").read_text().splitlines()[1:]
    names = [re.fullmatch(r"([\w-]+)==[\d.]+", pin)[1] for pin in pins]
    assert {"pytest", "pytest-timeout", "gradescope-utils", "tomli", "colorama"} <= set(names)
    assert all(list((image / "source/licences" / name).glob("LICEN*")) for name in names)


def test_without_arguments_a_checkout_says_what_to_type(tmp_path):
    done = run(ROOT / "run_autograder", env={"AUTOGRADER_ROOT": str(tmp_path / "none")})
    assert (done.returncode, "grade checkpoint-a" in done.stderr) == (2, True)
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize(
    "fault", ["return 'LEAK'", *map(once, ["print('LEAK')", "1 / 0", "while True: pass"])]
)
@pytest.mark.parametrize(
    "base", [CORRECT, once(example("returns_none")[2])], ids=["right", "wrong"]
)
def test_hidden_tests_give_away_nothing(base, fault):
    def shown(source):
        results = json.loads(results_json(grade_source("checkpoint-a", source)))
        score = results.pop("score")
        return score, {
            **results,
            "tests": [t for t in results["tests"] if t["visibility"] == "visible"],
        }

    only_hidden = f"if len(pile) == 59:\n        {fault}\n    return pile[-1]"
    never = only_hidden.replace("59", "99")  # the same lines, so the same line numbers
    full, honest = shown(edited(base, "return pile[-1]", never))
    less, leaky = shown(edited(base, "return pile[-1]", only_hidden))
    assert less < full
    assert leaky == honest


def test_results_stay_small_whatever_the_messages():
    sheet = grade_source("checkpoint-a", "(")
    for result in sheet.results:
        result.explanation.headline = "\U0001f600" * 50_000
    sheet.answers = {"Why": "\0" * 5000}
    assert len(results_json(sheet).encode()) < 100_000
