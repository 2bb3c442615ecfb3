"""A course that `racko-kit init` wrote at ceccfd1, the last release, keeps working.

course.zip is that course. scores.json holds what that release gave some programs under it.
Neither file is ever regenerated.
"""

import json
import sys
import zipfile
from pathlib import Path

import pytest
import tomli
from examples import example
from helpers import kit, kit_here, mostly_once, run

from autograder.course.assignment import Course
from autograder.course.settings import read_settings
from autograder.grading.grade import list_tests
from autograder.grading.scope import Scope

HERE = Path(__file__).parent
SCORES = json.loads((HERE / "scores.json").read_text())
FILES = {
    "checkpoint-a": "racko/racko.py",
    "checkpoint-b": "racko/racko.py",
    "checkpoint-c": "racko/strategy.py",
    "solitaire-design": "solitaire/design-racko.py",
    "solitaire": "solitaire/racko.py",
    "gin": "gin/my_gin.py",
}

# Everything that the release's docs/writing-tests.md offers.
TOUR = {
    "settings.toml": 'title = "Tour"\nfolder = "tour"\nfile = "tour.py"\n',
    "driver.py": "def twice(module, word):\n    return 2 * module.count(word)\n",
    "hints.py": """
from autograder.api import hint

@hint("Misses capitals", "count")
def misses_capitals(call):
    '''Capitals count too.'''
    return call.student.call("count", "A").returned == 0
""",
    "replays.py": """
CASES = "hello"
def knows(name):
    return name == "hello"
def replay(student, name):
    yield student.run([], ["hello"]).printed
""",
    "hidden_bugs.py": """
from autograder.api import Bug
def plant_bugs(source):
    yield Bug(3, "count", "no lower()", source.replace(".lower()", ""))
""",
    "practice_more.py": "def test_more(student):\n    student.say(student.source)\n",
    "test_tour.py": """
from pathlib import Path
from gradescope_utils.autograder_utils.decorators import *
from autograder.api import Call, Conversation, Dialogue, Failure, Run, Student, Transcript

def counted(student, word):
    return student.call("count", word, seed=1).returned

@weight(2)
@number("1.10")
@tags("calls")
def test_calls(student):
    student.call("count", "Aa").expect_returned(2)
    assert [call.returned for call in student.calls("count", [("a",), ("b",)])] == [1, 0]
    assert student.once(counted, "aa") == 2
    driver = Path(__file__).with_name("driver.py")
    student.drive(driver, "twice", "a", what="twice").expect_returned(2)

@hide_errors("Look again")
def test_arguments(student):
    call = student.call("move", [1, 2], [])
    call.expect_after(source=[1], target=[2])
    if call.after["target"] != [2] or call.printed:
        call.fail("No")
    call = student.call("move", [], [3])
    call.expect_unchanged("source", "target")

@partial_credit(3)
@leaderboard("Lines", "asc")
def test_runs(student, set_score=None, set_leaderboard_value=None):
    student.run([], ["cat"]).expect_dialogue(Dialogue.parse("Word: <cat>\\nCount: 1\\n"))
    talk = student.converse([], 3)
    assert talk.waiting and talk.latest == "Word: " and talk.type("aa") == "Count: 2\\n"
    if not student.tree.body:
        raise Failure("Empty")
    student.note("A note"), student.say("Said"), student.show_staff("Source", student.source)
    set_score(3), set_leaderboard_value(5)

@visibility("visible")
def test_transcript(student, transcript):
    student.replay(transcript)
""",
}
TOUR_REFERENCE = """\
def count(word):
    # BEGIN SOLUTION
    return word.lower().count("a")
    # END SOLUTION


def move(source, target):
    # BEGIN SOLUTION
    # TEMPLATE: pass
    if source:
        target.append(source.pop())
    # END SOLUTION


if __name__ == "__main__":
    print("Count:", count(input("Word: ")))
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = tmp_path_factory.mktemp("released")
    zipfile.ZipFile(HERE / "course.zip").extractall(root)
    return root


@pytest.fixture
def without_search(monkeypatch):
    """It changes no score, and would be most of these tests' time."""
    monkeypatch.setattr(Scope, "searches", False)


def graded(course, name, source, folder):
    path = folder / Path(FILES.get(name, "tour.py")).name
    path.write_text(source, encoding="utf-8")
    done = kit_here("grade", name, path, "--json", folder / "results.json", cwd=course)
    results = json.loads((folder / "results.json").read_text())
    assert done.returncode == any(test["status"] == "failed" for test in results["tests"]), done
    return results


@pytest.mark.once
@pytest.mark.parametrize("name", FILES)
def test_it_records_and_builds_zips_that_run(released, name, tmp_path):
    assert kit("record", name, cwd=released).stdout == "Everything is current.\n"
    done = kit("build", name, "--out", tmp_path, cwd=released)
    assert "The reference gets 100/100 and the template 0." in done.stdout, done.stderr
    zipfile.ZipFile(tmp_path / f"{name}-handout.zip").extractall(tmp_path)
    done = run(sys.executable, "-S", tmp_path / "check.py")
    assert (done.returncode, done.stderr, "Visible tests: 0/" in done.stdout) == (1, "", True)


@pytest.mark.parametrize("name", mostly_once(FILES, quick=["solitaire-design"]))
def test_it_audits(released, name):
    bugs = 0 if name == "checkpoint-c" else 2  # each of its bugs means a whole ladder of games
    done = kit("audit", name, "--bugs", bugs, cwd=released)
    assert (done.returncode, f"Planted {bugs} bugs" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize("name", mostly_once(SCORES["examples"], quick=["b_random_shuffle"]))
def test_an_example_keeps_its_score(released, name, tmp_path, without_search):
    _, assignment, source = example(name)
    assert graded(released, assignment, source, tmp_path)["score"] == SCORES["examples"][name]


@pytest.mark.once
@pytest.mark.parametrize("edit", SCORES["edits"], ids=lambda edit: edit["assignment"])
def test_an_edited_reference_keeps_its_score(released, edit, tmp_path, without_search):
    source = (released / "reference" / FILES[edit["assignment"]]).read_text(encoding="utf-8")
    results = graded(
        released, edit["assignment"], source.replace(edit["old"], edit["new"]), tmp_path
    )
    assert results["score"] == edit["score"]


@pytest.mark.parametrize(
    ("name", "case"), [("checkpoint-c", "game-1"), ("solitaire", "win"), ("gin", "hand-1")]
)
def test_its_own_replays_run(released, name, case):
    done = kit_here("replay", name, f"reference/{FILES[name]}", case, cwd=released)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("\n") > 5


def test_all_that_its_manual_offered_works(tmp_path):
    files = {f"autograder/assignments/tour/{name}": text for name, text in TOUR.items()}
    files |= {"reference/tour/tour.py": TOUR_REFERENCE, "template/tour/README.md": "# Tour\n"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert kit_here("record", "tour", "--add", "cat", typed="cat\n", cwd=tmp_path).returncode == 0
    results = graded(tmp_path, "tour", TOUR_REFERENCE, tmp_path)
    assert (results["score"], results["leaderboard"][0]["value"]) == (7, 5)
    results = graded(tmp_path, "tour", TOUR_REFERENCE.replace(".lower()", ""), tmp_path)
    assert (results["score"], "Capitals count too." in results["output"]) == (5, True)
    assert "Count: 0" in kit_here("replay", "tour", "reference/tour", "hello", cwd=tmp_path).stdout
    assert "Planted 1 bug: 1 lost points" in kit_here("audit", "tour", cwd=tmp_path).stdout
    assert kit_here("build", "tour", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("path", sorted(HERE.glob("settings-1/*.toml")), ids=lambda path: path.stem)
def test_the_first_releases_settings_open_whole(path):
    written, settings = tomli.loads(path.read_text(encoding="utf-8")), read_settings(path)
    assert settings.output.error_exit_is_refusal
    for key, value in written.items():
        if isinstance(value, dict):
            assert vars(getattr(settings, key)).items() >= value.items()
        elif key != "version":
            assert getattr(settings, key) == value


def test_its_hidden_tests_are_still_shown_once_grades_are_published(released):
    tests = list_tests(Course.at(released).assignment("checkpoint-a"))
    assert {test.visibility for test in tests} == {"visible", "after_published"}
