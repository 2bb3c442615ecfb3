"""`racko-kit explain`."""

import json

import pytest
from helpers import edited, kit_here
from repair.labs import (
    MINUS,
    SOLUTION,
    TEMPLATE,
    TESTS,
    course_in,
)


def test_explain_uses_hidden_tests_and_keeps_the_layout(tmp_path):
    course_in(tmp_path, edited(TESTS, "def test_total", '@visibility("hidden")\ndef test_total'))
    own = edited(MINUS, "result -= number", "result  -=  number  # é").replace("\n", "\r\n")
    (tmp_path / "lab.py").write_bytes(own.encode())
    done = kit_here("explain", "lab", "lab.py", "--json", "out.json", "--trace", cwd=tmp_path)
    report = json.loads((tmp_path / "out.json").read_bytes())
    assert done.returncode == 1
    assert "+        result  +=  number" in done.stdout
    assert report["fixed"] == {"lab.py": own.replace("-=  n", "+=  n")}
    assert [(f["file"], f["line"], f["proven"]) for f in report["findings"]] == [
        ("lab.py", 7, True)
    ]
    assert "total([4])" in (tmp_path / "trace.html").read_text(encoding="utf-8")


def test_explain_gives_no_fixed_file_short_of_full_marks(tmp_path):
    course_in(tmp_path)
    (tmp_path / "lab.py").write_text(MINUS[: MINUS.index("    steps = []")] + "    raise OSError\n")
    kit_here("explain", "lab", "lab.py", "--json", "out.json", cwd=tmp_path)
    report = json.loads((tmp_path / "out.json").read_bytes())
    assert report["fixed"] is None
    assert [(f["line"], f["proven"]) for f in report["findings"]] == [(7, True), (12, False)]


@pytest.mark.parametrize(
    "source",
    [TEMPLATE, edited(SOLUTION, "return result", "return {'a': 1}.get(numbers)")],
    ids=["not looked for", "not found"],
)
def test_it_says_why_it_has_no_change(tmp_path, snapshot, source):
    course_in(
        tmp_path, "def test_it(student):\n    student.call('total', 3).expect_returned('x')\n"
    )
    (tmp_path / "lab.py").write_text(source, encoding="utf-8")
    done = kit_here("explain", "lab", "lab.py", cwd=tmp_path)
    assert done.stdout.split("\n\n")[-2] == snapshot


def test_a_persons_own_file_is_kept(tmp_path):
    course_in(tmp_path)
    (tmp_path / "lab.py").write_text(MINUS, encoding="utf-8")
    for name in ("out.json", "trace.html"):
        (tmp_path / name).write_text("mine", encoding="utf-8")
    for _ in range(2):
        kit_here("explain", "lab", "lab.py", "--json", "out.json", "--trace", cwd=tmp_path)
    assert [path.read_text("utf-8") for path in tmp_path.glob("*.kept-*")] == ["mine", "mine"]
