"""A case's folders are put back, and a full disk is no score unless the case overfilled it."""

import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from helpers import needs_root, student_of

from autograder.errors import MachineFault
from autograder.sandbox.inside.linux import namespaces, syscalls
from autograder.sandbox.scratch import Scratch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they mount, and use dir_fd")

WRITER = """
import tempfile
def save(megabytes):
    for number in range(megabytes):
        with open(str(number), "wb") as file:
            file.write(bytes(1 << 20))
def save_quietly(megabytes):
    try: save(megabytes)
    except OSError: return "could not save"
def save_and_tidy(megabytes):
    with tempfile.TemporaryFile() as one, tempfile.TemporaryFile() as two:
        for file in (one, two):
            file.write(bytes(megabytes << 19))
def pretend(megabytes): raise OSError(28, "No space left on device")
"""


@pytest.mark.once
def test_folders_of_any_depth_and_mode_are_removed(tmp_path):
    (tmp_path / "kept").write_text("not the scratch's")
    scratch = Scratch({"racko.py": b"pass"}, disk_mb=1)
    for finish in (scratch.restore, scratch.remove):
        folder = os.open(scratch.folder, os.O_RDONLY)
        for _ in range(1500):
            os.mkdir("deeper", dir_fd=folder)
            inner = os.open("deeper", os.O_RDONLY, dir_fd=folder)
            os.chmod(folder, 0o500)
            os.close(folder)
            folder = inner
        os.symlink(tmp_path, "link", dir_fd=folder)
        os.close(folder)
        finish()
        if finish == scratch.restore:
            assert sorted(p.name for p in scratch.home.rglob("*")) == [
                "compiled",
                "racko.py",
                "tmp",
                "work",
            ]
    assert not scratch.home.exists()
    assert (tmp_path / "kept").exists()


@pytest.fixture
def on_a_small_disk(in_a_container, commons):
    """on_a_small_disk(kilobytes, disk_mb, name, megabytes) is how a call of WRITER's ends there."""
    if subprocess.call(["unshare", "-m", "true"]):
        pytest.skip("this machine gives no namespaces")

    def call(kilobytes, disk_mb, name, megabytes):
        def work():
            syscalls.call("unshare", namespaces.NEW_MOUNTS)
            namespaces._mount("none", "/", flags=namespaces.RECURSIVE | namespaces.PRIVATE)
            namespaces._mount("none", str(disk), "tmpfs", 0, f"size={kilobytes}k")
            tempfile.tempdir = str(disk)
            try:
                with student_of(WRITER, disk_mb=disk_mb) as student:
                    return student.call(name, megabytes).ending
            except MachineFault:
                return "machine fault"

        disk = commons / "disk"
        disk.mkdir(exist_ok=True)
        return in_a_container([], work)

    return call


@needs_root
@pytest.mark.parametrize(
    ("kilobytes", "name", "megabytes"),
    [(200, "save", 1), (8000, "save", 9), (8000, "save_quietly", 9), (6000, "save_and_tidy", 8)],
)
def test_a_disk_without_space_for_the_limit_is_no_score(
    on_a_small_disk, kilobytes, name, megabytes
):
    assert on_a_small_disk(kilobytes, 100, name, megabytes) == "machine fault"


@needs_root
def test_filling_the_disk_by_going_past_the_limit_is_the_students(on_a_small_disk):
    assert on_a_small_disk(8000, 2, "save", 9) in ("disk", "crashed")
    assert on_a_small_disk(8000, 2, "save", 1) == "returned"


def test_a_made_up_full_disk_is_a_crash_like_any_other():
    with student_of(WRITER, disk_mb=1) as student:
        assert student.call("pretend", 0).outcome.error == "OSError"


def test_a_submission_that_does_not_fit_is_not_graded_without_its_files(monkeypatch, tmp_path):
    def full(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(Path, "open", full)
    with pytest.raises(MachineFault, match="No space left"):
        Scratch({"racko.py": b"pass"}, disk_mb=1)
    assert not list(tmp_path.iterdir())
