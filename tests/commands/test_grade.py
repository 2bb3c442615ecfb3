"""`racko-kit grade`."""

from examples import example
from helpers import kit_here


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


def test_the_root_cause_comes_first(tmp_path):
    (tmp_path / "racko.py").write_text(example("top_is_index_0")[2])
    lines = kit_here("grade", "checkpoint-a", tmp_path).stdout.splitlines()
    assert [line for line in lines if line.startswith("✗")] == [lines[2]]
    assert "get_top_card removes the top card" in lines[2]
    assert "Fix this first." in "".join(lines)
