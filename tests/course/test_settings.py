"""Reading settings.toml."""

import pytest

from autograder.course.settings import read_settings
from autograder.errors import KitError

BASICS = 'title = "Café"\nfolder = "lab"\nfile = "lab.py"\n'


@pytest.fixture
def read(tmp_path):
    def settings_of(text, encoding="utf-8"):
        (tmp_path / "settings.toml").write_bytes((BASICS + text).encode(encoding))
        return read_settings(tmp_path / "settings.toml")

    return settings_of


def test_version_1_reads_as_the_version_2_that_means_the_same(read):
    old = read('packages = ["pandas==2.3.3 ; python_version > \'3.9\'", "rich # for colour"]')
    new = (
        'version = 2\npackages = ["pandas==2.3.3", "rich"]\n[output]\nerror_exit_is_refusal = true'
    )
    assert old == read(new)
    assert not read("version = 2").output.error_exit_is_refusal
    assert not read("[output]\nerror_exit_is_refusal = false").output.error_exit_is_refusal


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_as_notepad_saves_them(read, encoding):
    assert read("", encoding).title == "Café"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("version = 3", "version 3"),
        ("run_onl = true", "`run_only`"),
        ('run_only = "false"', "`run_only`"),
        ('tests = "ab"', "`tests`"),
        ('tests = ["../a.py"]', "`tests`"),
        ("audit_bugs = true", "`audit_bugs`"),
        ('show_hidden = "never"', "`show_hidden`"),
        ('packages = ["-e ."]', "`packages`"),
        ("limits = 3", "`limits`"),
        ("[limits]\nseconds = nan", "`limits.seconds`"),
        ("[[staff_marks]]\npoints = 1", "`staff_marks.title`"),
        ('other_files = ["a.py"]\nprovided = ["a.py"]', "a.py"),
        ("readme = “a.md”", "U\\+201C"),
    ],
)
def test_a_wrong_setting_is_named(read, text, named):
    with pytest.raises(KitError, match=named):
        read(text)
