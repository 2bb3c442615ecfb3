"""Files are replaced together, and nobody's work is overwritten."""

import errno
import itertools
import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from autograder import writing
from autograder.errors import KitError
from autograder.writing import is_kept_copy, is_unchanged, recover, replace_file, replace_files

OLD = {"grades.csv": b"old", "report.html": b"old", "feedback/gone.txt": b"old"}
NEW = {"grades.csv": b"new", "report.html": b"new", "feedback/a.txt": b"new"}


class Killed(BaseException):
    pass


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and not is_kept_copy(path)]
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    return {name: data for name, data in found.items() if not name.startswith(".")}


def kept(folder):
    return sorted(path.read_bytes() for path in folder.rglob("*") if is_kept_copy(path))


def before_rename(monkeypatch, which, action):
    count, real = itertools.count(), os.replace

    def replace(source, target):
        if next(count) == which:
            action()
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


def kill():
    raise Killed


def test_the_kits_own_files_are_replaced_without_copies(tmp_path):
    replace_files(tmp_path, OLD)
    assert replace_files(tmp_path, NEW, ["feedback/gone.txt"]) == []
    assert contents(tmp_path) == NEW
    assert sorted(writing.written_digests(tmp_path)) == sorted(NEW)


def test_changed_files_are_kept(tmp_path):
    replace_files(tmp_path, OLD)
    (tmp_path / "grades.csv").write_bytes(b"typed")
    (tmp_path / "feedback/gone.txt").write_bytes(b"added")
    assert is_unchanged(tmp_path, "report.html")
    assert not is_unchanged(tmp_path, "grades.csv")
    copies = replace_files(tmp_path, NEW, ["feedback/gone.txt"])
    assert [copy.read_bytes() for copy in copies] == [b"typed", b"added"]
    assert (copies[0].parent, copies[0].suffix) == (tmp_path, ".csv")
    assert contents(tmp_path) == NEW


def test_one_copy_never_replaces_another(tmp_path):
    for text in (b"first", b"second", b"third"):
        (tmp_path / "a.json").write_bytes(text)
        replace_file(tmp_path / "a.json", "new")
    assert kept(tmp_path) == [b"first", b"second", b"third"]


@pytest.mark.parametrize("old", [b"", b"new\n", b"new\r\n"])
def test_no_copy_is_kept_where_nothing_would_be_lost(tmp_path, old):
    (tmp_path / "a.txt").write_bytes(old)
    assert replace_file(tmp_path / "a.txt", "new\n") == []


def test_a_caller_can_vouch_for_a_file(tmp_path):
    (tmp_path / "grades.csv").write_bytes(b"carried over")
    assert replace_files(tmp_path, NEW, no_copy=["grades.csv"]) == []


@pytest.mark.parametrize("ledger", ["", "[]", '{"version": 1, "files": 3}', '{"version": 99}'])
def test_an_unreadable_ledger_vouches_for_nothing(tmp_path, ledger):
    replace_file(tmp_path / "a.txt", "old")
    (tmp_path / writing.LEDGER).write_text(ledger)
    replace_file(tmp_path / "a.txt", "new")
    assert kept(tmp_path) == [b"old"]


@pytest.mark.parametrize("which", range(6))
def test_a_kill_at_any_rename_leaves_all_old_or_all_new(tmp_path, monkeypatch, which):
    replace_files(tmp_path, OLD)
    (tmp_path / "report.html").write_bytes(b"typed")
    before_rename(monkeypatch, which, kill)
    with pytest.raises(Killed):
        replace_files(tmp_path, NEW, ["feedback/gone.txt"])
    recover(tmp_path)
    assert contents(tmp_path) == (NEW if which else {**OLD, "report.html": b"typed"})
    assert not (tmp_path / writing.STAGING).exists()
    replace_files(tmp_path, OLD)
    assert kept(tmp_path) == [b"typed"]


def test_what_is_typed_after_a_kill_is_kept(tmp_path, monkeypatch):
    replace_files(tmp_path, OLD)
    before_rename(monkeypatch, 1, kill)
    with pytest.raises(Killed):
        replace_files(tmp_path, NEW, no_copy=["grades.csv"])
    (tmp_path / "grades.csv").write_bytes(b"typed")
    assert [copy.read_bytes() for copy in recover(tmp_path)] == [b"typed"]


def test_ctrl_c_waits_for_the_last_rename(tmp_path, monkeypatch):
    replace_files(tmp_path, OLD)
    before_rename(monkeypatch, 2, lambda: signal.raise_signal(signal.SIGINT))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            replace_files(tmp_path, NEW, ["feedback/gone.txt"])
    finally:
        signal.signal(signal.SIGINT, usual)
    assert contents(tmp_path) == NEW


def test_a_full_disk_replaces_nothing(tmp_path, monkeypatch):
    replace_files(tmp_path, OLD)
    real = Path.write_bytes

    def write_bytes(path, data):
        if path.name == "1":
            raise OSError(errno.ENOSPC, "No space left on device")
        real(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    with pytest.raises(KitError, match="No space"):
        replace_files(tmp_path, NEW)
    assert contents(tmp_path) == OLD
    assert not (tmp_path / writing.STAGING).exists()


@pytest.mark.parametrize("name", ["file/a.txt", "folder", "../outside.txt"])
def test_something_in_the_way_replaces_nothing(tmp_path, name):
    (tmp_path / "file").write_bytes(b"mine")
    (tmp_path / "folder").mkdir()
    with pytest.raises(KitError):
        replace_files(tmp_path, {"first.txt": b"new", name: b"new"})
    assert contents(tmp_path) == {"file": b"mine"}


def test_a_plan_found_in_a_folder_reaches_nothing_outside_it(tmp_path):
    (tmp_path / "mine").write_bytes(b"mine")
    (tmp_path / "upload" / writing.STAGING).mkdir(parents=True)
    plan = {"version": 1, "write": [], "remove": ["../mine"], "replaceable": {"../mine": None}}
    (tmp_path / "upload" / writing.PLAN).write_text(json.dumps(plan))
    with pytest.raises(KitError):
        recover(tmp_path / "upload")
    assert (tmp_path / "mine").read_bytes() == b"mine"


def test_commands_can_write_in_one_folder_at_once(tmp_path):
    names = [f"{number}.json" for number in range(20)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: replace_file(tmp_path / name, name), names))
    assert all(is_unchanged(tmp_path, name) for name in names)
    assert contents(tmp_path) == {name: name.encode() for name in names}


def test_another_versions_unfinished_plan_is_left_for_it(tmp_path):
    plan = tmp_path / writing.PLAN
    plan.parent.mkdir(parents=True)
    plan.write_text('{"version": 99}')
    with pytest.raises(KitError, match="Another version"):
        writing.recover(tmp_path)
    assert plan.exists()
