"""Installed outside the checkout, the kit works from any folder. These tests use pip."""

import shutil
import sys
import zipfile

import pytest
from helpers import ROOT, reference, run


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree as it is now, committed to a repository of its own."""
    litter = shutil.ignore_patterns(".git", ".venv*", "__pycache__", ".*_cache", "tests")
    folder = shutil.copytree(ROOT, tmp_path / "repository", ignore=litter)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-C", folder]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        succeed(*git, *step)
    return folder


@pytest.mark.once
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_grade_build_and_init_work_when_installed(route, repository, tmp_path):
    pip, venv, elsewhere = [sys.executable, "-m", "pip"], tmp_path / "venv", tmp_path / "elsewhere"
    source = f"git+{repository.as_uri()}"
    if route == "wheel":
        succeed(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        [source] = tmp_path.glob("*.whl")
    succeed(sys.executable, "-m", "venv", "--without-pip", venv)
    succeed(*pip, "--python", venv / "bin/python", "install", "--no-compile", source)
    shutil.rmtree(repository)
    elsewhere.mkdir()
    (elsewhere / "racko.py").write_text(reference("checkpoint-a"))

    def kit(*args, cwd=elsewhere):
        return succeed(venv / "bin/racko-kit", *args, cwd=cwd)

    assert "Score: 100/100" in kit("grade", "checkpoint-b", "racko.py")
    kit("build", "checkpoint-a")
    zipfile.ZipFile(elsewhere / "checkpoint-a-gradescope.zip").extractall(tmp_path / "source")
    assert "full marks" in succeed(
        "bash", tmp_path / "source/setup.sh", env={"PYTHON": sys.executable}
    )
    assert (
        "racko-kit init"
        in run(venv / "bin/racko-kit", "record", "checkpoint-a", cwd=elsewhere).stderr
    )
    kit("init", "course")
    assert "Everything is current" in kit("record", "checkpoint-a", cwd=elsewhere / "course")
