"""Spreadsheets, and the warnings about what is left unprotected."""

import os

import pytest
from helpers import assignment

from autograder.classroom import exposure
from autograder.classroom.output import prepare, spreadsheet, write_all
from autograder.errors import KitError


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        (" @SUM(1)", "' @SUM(1)"),
        ("a;=1", "a;'=1"),
        ("Anne-Marie O'Example", "Anne-Marie O'Example"),
        ("Example, Zoë", '"Example, Zoë"'),
        ("007", "007"),
        (-1.5, "-1.5"),
        (100.0, "100"),
        (0, "0"),
        (0.1 + 0.2, "0.3"),
    ],
)
def test_cells(value, written):
    assert spreadsheet(["Name"], [[value]]) == f"\ufeffName\r\n{written}\r\n"


@pytest.mark.parametrize("error", [PermissionError(13, "In use"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing", range(6))
def test_files_are_replaced_together_or_not_at_all(tmp_path, write, monkeypatch, failing, error):
    def contents():
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        return {path.relative_to(tmp_path).as_posix(): path.read_text() for path in files}

    def replace(source, target):
        if next(count) == failing:
            raise error
        real(source, target)

    old = {"grades.csv": "old", "report.html": "old", "feedback/gone.txt": "old"}
    new = {"grades.csv": "new", "report.html": "new", "feedback/a.txt": "new"}
    write(tmp_path, old)
    real, count = os.replace, iter(range(100))
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises((KitError, KeyboardInterrupt)):
        write_all(tmp_path, new, ["feedback/gone.txt"])
    assert contents() == old
    write_all(tmp_path, new, ["feedback/gone.txt"])
    assert contents() == new


def test_an_unusable_out_is_found_before_the_run(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "grades.csv").mkdir()
    with pytest.raises(KitError, match="Can't make the folder"):
        prepare(tmp_path / "file", [])
    with pytest.raises(KitError, match="open in Excel"):
        prepare(tmp_path, ["grades.csv"])


def test_the_warning_names_only_what_is_open(monkeypatch, tmp_path):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock")
    [warning] = exposure.exposure_warnings(assignment("checkpoint-a"), tmp_path)
    assert "can read files outside its folder" in warning
    assert "network" not in warning


def test_a_file_in_a_folders_place_is_named(tmp_path):
    (tmp_path / "feedback").touch()
    with pytest.raises(KitError, match="feedback is not a folder"):
        write_all(tmp_path, {"feedback/a.txt": ""})
