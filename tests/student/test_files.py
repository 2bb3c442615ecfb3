"""Files that go into the sandbox and come out of it."""

import pytest
from helpers import failure_of, student_of

from autograder.api import Ending, KitError
from autograder.student.files import line_diff
from autograder.student.student import Student


def test_each_run_starts_from_the_given_files_and_need_not_close_its_own(student, tmp_path):
    (tmp_path / "log.txt").write_text("first\n")
    student.give(tmp_path / "log.txt")
    for _ in range(2):
        student.run(["log"]).expect_file("log.txt", "first\nnever closed\n")
    assert Student(student.session).run(["log"]).file("log.txt") == "never closed\n"


def test_a_file_is_given_only_inside_the_folder(student):
    student.give({"../x": ""})
    with pytest.raises(KitError, match="a name like"):
        student.run(["pass"])


def test_a_long_diff_is_cut_and_shows_spaces():
    right = [str(n) for n in range(5000)]
    assert line_diff(right, right[:9] + right[10:]).split("|")[2].split()[0] == "9"
    assert "extra" not in line_diff(right, right[:9] + right[10:])
    assert line_diff(right, right[::-1]).endswith("and more differences below")
    assert "'a  b'" in line_diff(["a b"], ["a  b"])


@pytest.mark.usefixtures("either_way")
def test_files_go_in_and_come_out_and_a_repeat_has_them_too():
    source = "def shout(source, target):\n    open(target, 'w').write(open(source).read().upper())"
    with student_of(source) as student:
        student.give({"data/in.txt": "one\ntwo\n"})
        call = student.call("shout", "data/in.txt", "out.txt")
        call.expect_file("out.txt", "ONE \r\nTWO\n\n")
        assert call.repeat()[-1].ending is Ending.RETURNED


def test_only_a_plain_file_that_was_written_counts(student):
    assert failure_of(student.run(["pass"]).file, "racko.py").mistake == "File not written"
    assert failure_of(student.run(["link"]).file, "log.txt").mistake == "File not written"
    run = student.run(["open('a', 'w').write('x' * 3_000_000); open('b', 'w').write('fits')"])
    assert run.file("b") == "fits"
