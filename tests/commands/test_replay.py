"""`racko-kit replay`."""

import pytest
from helpers import ROOT, kit, kit_here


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
    assert "First difference, line 3 of the output: `8` should be `4`" in replayed.stdout


def test_replay_shows_typed_input_in_line():
    done = kit_here("replay", "checkpoint-a", "reference/racko", "sample", "first-answer-y.in")
    assert done.returncode == 0
    assert "6 | Do you want it? (yes or no): no\n" in done.stdout
    assert "stderr | The answer must be yes or no." in done.stdout


def test_a_transcript_that_no_test_uses_is_still_compared(course):
    course.kit("record", "halves", "--add", "odd", typed="7\n")
    reference = course.root / "reference/halves/half.py"
    assert course.kit("replay", "halves", str(reference), "odd").returncode == 0
    course.put("mine/half.py", reference.read_text().replace("// 2", "// 2 + 1"))
    done = course.kit("replay", "halves", str(course.root / "mine"), "odd")
    assert (done.returncode, "First difference" in done.stdout) == (1, True)
