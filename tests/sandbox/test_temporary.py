"""A killed command's folders go with the next command, and a running one's stay."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from helpers import needs_root

from autograder.errors import MachineFault
from autograder.sandbox.temporary import sweep, temporary_folder

HOLDER = """
from autograder.sandbox.temporary import temporary_folder
with temporary_folder() as folder:
    (folder / "inner").mkdir()
    print(folder, flush=True)
    input()
"""


@contextlib.contextmanager
def another_command(parent):
    """Yield a process that holds a temporary folder, and that folder."""
    environment = {**os.environ, "TMPDIR": str(parent)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER], env=environment, **pipes) as process:
        yield process, Path(process.stdout.readline().strip())
        process.kill()


def test_the_next_command_sweeps_only_what_is_abandoned(tmp_path, monkeypatch):
    (tmp_path / "racko-kit-notes").mkdir()  # a person's own
    with another_command(tmp_path) as (_, in_use), another_command(tmp_path) as (killed, abandoned):
        killed.kill()
        killed.wait()
        assert abandoned.exists()
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        with temporary_folder() as own:
            sweep(str(tmp_path))
            assert own.exists()
        assert (in_use / "inner").exists()
        left = {path.name for path in tmp_path.iterdir()}
        assert left == {"racko-kit-notes", in_use.name, in_use.name + ".lock"}


def test_a_sweep_follows_no_link(tmp_path):
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept" / "file").touch()
    (tmp_path / "racko-kit-a").symlink_to(tmp_path / "kept")
    (tmp_path / "racko-kit-a.lock").touch()
    sweep(str(tmp_path))
    assert (tmp_path / "kept" / "file").exists()


@needs_root
def test_a_sweep_leaves_other_users_folders(tmp_path):
    (tmp_path / "racko-kit-a").mkdir()
    (tmp_path / "racko-kit-a.lock").touch()
    os.chown(tmp_path / "racko-kit-a", 50_000, 50_000)
    sweep(str(tmp_path))
    assert (tmp_path / "racko-kit-a").exists()


def test_no_place_for_a_folder_is_the_machines_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(MachineFault), temporary_folder():
        pass
