"""What a regrade may reuse."""

import shutil

import pytest

from autograder.classroom import regrade_cache
from autograder.classroom.grades import Grade
from autograder.classroom.regrade_cache import RegradeCache
from autograder.course.assignment import Course

TINY = "autograder/assignments/tiny"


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
    monkeypatch.setattr(regrade_cache, "ENGINE", root / "engine")
    grade = Grade("a", "text", failed={"x"})
    RegradeCache(tmp_path, Course.at(root).assignment("tiny")).put("a", grade)
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    with (root / name).open("a") as file:
        file.write(added)
    saved = RegradeCache(tmp_path, Course.at(root).assignment("tiny")).get("a", Grade)
    assert saved == (grade if kept else None)


@pytest.mark.parametrize("text", ["", '{"version": 1, "sav', "[]", '{"version": 2, "saved": {}}'])
def test_a_damaged_or_newer_file_is_graded_again(tmp_path, course, text):
    saved = RegradeCache(tmp_path, Course.at(course).assignment("tiny"))
    saved.put("a", Grade("a", ""))
    next(saved.folder.iterdir()).write_text(text)
    assert saved.get("a", Grade) is None
