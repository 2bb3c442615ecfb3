"""What the command line does for every command."""

import pytest
from helpers import TEST, kit_here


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


def test_a_test_file_that_the_settings_leave_out_gets_a_warning(course):
    course.configure('tests = ["test_half.py"]')
    course.write("test_more.py", TEST)
    done, results = course.grade()
    assert (done.returncode, len(results["tests"])) == (0, 1)
    assert "test_more.py isn't graded" in done.stderr
