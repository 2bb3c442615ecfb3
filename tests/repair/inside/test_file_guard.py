import os

import pytest

from autograder.repair.inside.file_guard import FileGuard
from autograder.sandbox.inside.audit import make_hook


class Refused(Exception):
    pass


def refuse():
    raise Refused


def test_what_a_copy_writes_is_undone(tmp_path):
    guard = FileGuard(str(tmp_path), refuse)
    hook = make_hook([guard.checks()])
    given = tmp_path / "given.txt"
    given.write_text("before")
    hook("open", (str(given), "w", os.O_WRONLY))
    given.write_text("after")
    hook("os.mkdir", (str(tmp_path / "made"), 0o777, -1))
    (tmp_path / "made").mkdir()
    guard.restore()
    assert list(tmp_path.iterdir()) == [given]
    assert given.read_text() == "before"


def test_a_copy_may_read_outside_its_folder_but_neither_write_there_nor_delete(tmp_path):
    hook = make_hook([FileGuard(str(tmp_path / "work"), refuse).checks()])
    outside = str(tmp_path / "other.txt")
    hook("open", (outside, "r", os.O_RDONLY))
    with pytest.raises(Refused):
        hook("open", (outside, "w", os.O_WRONLY))
    with pytest.raises(Refused):
        hook("os.mkdir", (outside, 0o777, -1))
    with pytest.raises(Refused):
        hook("os.remove", (str(tmp_path / "work" / "given.txt"), -1))
