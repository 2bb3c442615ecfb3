"""The command line, as staff use it."""

import pytest
from examples import example
from helpers import ROOT, TEST, kit, kit_here

from autograder.course.assignment import Course


def test_list_shows_100_points_for_every_assignment():
    rows = [line.split() for line in kit_here("list").stdout.splitlines()[1:]]
    assert {row[0]: row[1] for row in rows} == dict.fromkeys(Course().names(), "100")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("", "required"),
        ("grade checkpoint-z x", "Use: checkpoint-a, checkpoint-b"),
        ("grade checkpoint-a nowhere.py", "There is no file or folder nowhere.py"),
        ("grade checkpoint-a reference/racko --json README.md/x", "Can't write"),
        ("replay checkpoint-a reference/racko sampel", "Try: sample"),
        ("replay checkpoint-c reference/racko", "game-N"),
        ("audit checkpoint-a --jobs 0", "1 or more"),
        ("record checkpoint-a --add sample", "already a case"),
        ("record checkpoint-a --add ../x", "letters, digits"),
        ("init autograder", "already holds something"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(args, message):
    done = kit_here(*args.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


@pytest.mark.once
def test_the_replay_command_that_grade_prints_marks_the_first_difference(tmp_path):
    source = (ROOT / "reference/racko/racko.py").read_text().replace("{discard}", "{deck}")
    (tmp_path / "racko.py").write_text(source)
    graded = kit("grade", "checkpoint-a", "racko.py", cwd=tmp_path)
    assert graded.returncode == 1
    assert "To replay it: racko-kit replay checkpoint-a racko.py sample\n" in graded.stdout
    assert "fail for the same reason" in graded.stdout
    replayed = kit_here("replay", "checkpoint-a", "racko.py", "sample", cwd=tmp_path)
    assert replayed.returncode == 1
    assert "2 | Deck: [8, 3, 2]\n     yours | Discard pile: [8, 3, 2]" in replayed.stdout
    assert "First difference, line 3: `8` should be `4`" in replayed.stdout


def test_replay_shows_typed_input_in_line():
    done = kit_here("replay", "checkpoint-a", "reference/racko", "sample", "first-answer-y.in")
    assert done.returncode == 0
    assert "6 | Do you want it? (yes or no): no\n" in done.stdout
    assert "stderr | The answer must be yes or no." in done.stdout


def test_student_text_cannot_steer_the_terminal(course):
    done, _ = course.grade("def half(number):\n    raise ValueError('\\x1b]0;x\\x07\\ud800')")
    assert r"ValueError: \x1b]0;x\x07\ud800" in done.stdout


def test_grade_replaces_its_own_json_but_keeps_a_persons(course):
    course.put("results.json", '"mine"')
    done, results = course.grade()
    [kept] = course.root.glob("results.kept-*.json")
    assert (kept.read_text(), results["score"]) == ('"mine"', 1)
    assert kept.name in done.stderr
    assert course.grade("def half(number): return 0")[1]["score"] == 0
    assert list(course.root.glob("results.kept-*")) == [kept]


def test_a_test_file_that_the_settings_leave_out_gets_a_warning(course):
    course.configure('tests = ["test_half.py"]')
    course.write("test_more.py", TEST)
    done, results = course.grade()
    assert (done.returncode, len(results["tests"])) == (0, 1)
    assert "test_more.py isn't graded" in done.stderr


def test_the_root_cause_comes_first(tmp_path):
    (tmp_path / "racko.py").write_text(example("top_is_index_0")[2])
    lines = kit_here("grade", "checkpoint-a", tmp_path).stdout.splitlines()
    assert [line for line in lines if line.startswith("✗")] == [lines[2]]
    assert "get_top_card removes the top card" in lines[2]
    assert "Fix this first." in "".join(lines)
