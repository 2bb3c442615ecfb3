"""Write files so that nobody's work is lost, and no interruption leaves them half done.

`replace_files` works in two steps. It first stages the new files in a hidden folder, and commits
them by writing a plan there. It then moves them into place. If the process dies before the
commit, the next use of the folder drops what was staged. If it dies after, the next use finishes
the plan.

A ledger in the same hidden folder has a digest of each file that the kit wrote. Any other file is
somebody's work, so it is renamed to a dated copy instead of being overwritten.
"""

import contextlib
import hashlib
import json
import os
import re
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path, PurePath
from typing import Any

from autograder.errors import KitError

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

VERSION = 1
STATE_FOLDER = ".racko-kit"
LEDGER = f"{STATE_FOLDER}/written.json"
LOCK = f"{STATE_FOLDER}/lock"
STAGING = f"{STATE_FOLDER}/staging"
PLAN = f"{STAGING}/plan.json"
NEXT_LEDGER = f"{STAGING}/written.json"
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def write_whole(path: Path, content: str | bytes) -> None:
    """Overwrite a file that only the kit uses. A reader sees the old one or all of the new one."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            os.replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise KitError(f"Can't write {path}: {error.strerror}. Choose another place.") from None


def replace_file(path: Path, content: str | bytes) -> list[Path]:
    """Write one file by the rule of `replace_files`, and return the copies that were kept."""
    if path.is_symlink():
        path = path.resolve()
    if isinstance(content, str):
        content = content.encode()
    return replace_files(path.parent, {path.name: content})


def replace_files(
    folder: Path,
    files: Mapping[str, bytes],
    remove: Iterable[str] = (),
    *,
    no_copy: Iterable[str] = (),
    no_ledger: Iterable[str] = (),
) -> list[Path]:
    """Write `files` and delete `remove` together, and return the dated copies that were kept.

    Names are relative to `folder`, with forward slashes. A file that the kit didn't write, or
    that has changed since, is kept as a dated copy. `no_copy` names those that needn't be, as
    when all that a person put in the old file has been carried into the new one.
    `no_ledger` names those that the ledger shouldn't claim as the kit's own, so that a later
    write keeps a copy of them, unless it lists them in `no_copy`.
    """
    remove = [name for name in remove if name not in files]
    check_replaceable(folder, [*files, *remove])
    with _locked(folder):
        copies = _finish(folder)  # of an earlier command that was interrupted
        try:
            _stage(folder, files, remove, no_copy, no_ledger)
        except OSError as error:
            shutil.rmtree(folder / STAGING, ignore_errors=True)
            raise KitError(
                f"Can't write in {folder}: {error.strerror}. Nothing was replaced."
            ) from None
        return copies + _finish(folder)


def recover(folder: Path) -> list[Path]:
    """Finish or drop an interrupted `replace_files`, and return the copies that were kept.

    Call it before reading files that are replaced together.
    """
    if not os.path.isdir(folder / STAGING):
        return []
    with _locked(folder):
        return _finish(folder)


def check_replaceable(folder: Path, names: Iterable[str]) -> None:
    """Raise KitError if something is in the way of one of these files."""
    for name in names:
        path = folder / name
        if not _stays_inside(name):
            raise KitError(f"Can't write {path}: it is outside {folder}.")
        for parent in path.parents:
            if os.path.isfile(parent):
                raise KitError(f"Can't write {path}: {parent} is not a folder.")
        if not os.path.exists(path):
            continue
        if not path.is_file():
            raise KitError(f"Can't write {path}: it is not a file. Choose another place.")
        try:
            path.open("ab").close()
        except OSError as error:
            cure = "Close it if it is open in Excel, or choose another place."
            raise KitError(f"Can't replace {path}: {error.strerror}. {cure}") from None


def written_digests(folder: Path) -> dict[str, str]:
    """Return the digest of each file that the kit has written in `folder`, by its name."""
    digests = _read_state(folder / LEDGER).get("files")
    return digests if isinstance(digests, dict) else {}


def is_unchanged(folder: Path, name: str) -> bool:
    """Return whether the kit wrote this file, and nobody has changed it since."""
    digest = _file_digest(folder / name)
    return digest is not None and digest == written_digests(folder).get(name)


def is_kept_copy(path: PurePath) -> bool:
    """Return whether this is the name of a dated copy, such as grades.kept-2026-10-05.csv."""
    return bool(re.search(r"\.kept-\d{4}-\d\d-\d\d(-\d+)?(\.[^.]*)?$", path.name))


def kept_notices(copies: Iterable[Path]) -> list[str]:
    """Return a sentence for the user about each dated copy."""
    return [f"Kept the earlier file as {copy}, as it may hold someone's work." for copy in copies]


def _stage(
    folder: Path,
    files: Mapping[str, bytes],
    remove: list[str],
    no_copy: Iterable[str],
    no_ledger: Iterable[str],
) -> None:
    """Put the new files and ledger in the staging folder, then commit by writing the plan."""
    staging = folder / STAGING
    staging.mkdir()
    ledger = written_digests(folder)
    # By name, the digest of the one old content that may be overwritten without a copy.
    replaceable = {name: ledger.get(name) for name in [*files, *remove]}
    for name in no_copy:
        replaceable[name] = _file_digest(folder / name)
    for number, (name, content) in enumerate(files.items()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / str(number)).write_bytes(content)
        ledger[name] = _digest(content)
    for name in [*remove, *no_ledger]:
        ledger.pop(name, None)
    _write_state(folder / NEXT_LEDGER, files=ledger)
    _write_state(staging / "draft", write=list(files), remove=remove, replaceable=replaceable)
    os.replace(staging / "draft", folder / PLAN)


def _finish(folder: Path) -> list[Path]:
    """Carry out what is left of a committed plan, and clear the staging folder."""
    copies = []
    with _signals_deferred():
        if plan := _read_state(folder / PLAN):
            try:
                copies = _carry_out(folder, plan)
            except OSError as error:
                raise KitError(
                    f"Can't finish replacing the files in {folder}: {error}. Close whatever has "
                    f"them open, and run this again. The new ones wait in {folder / STAGING}."
                ) from None
        elif (folder / PLAN).exists():  # its files may be half replaced, so they must stay
            cure = "Run the command again with the racko-kit that started that."
            raise KitError(f"Another version was replacing the files in {folder}. {cure}")
        shutil.rmtree(folder / STAGING, ignore_errors=True)
    return copies


def _carry_out(folder: Path, plan: dict[str, Any]) -> list[Path]:
    """Move the staged files into place. This is safe to repeat after being cut short."""
    copies = []
    check_replaceable(folder, plan["write"] + plan["remove"])
    for number, name in enumerate(plan["write"]):
        staged = folder / STAGING / str(number)
        path = folder / name
        if not staged.exists():  # it was moved before the interruption
            continue
        if _holds_work(path, [plan["replaceable"][name], _file_digest(staged)]):
            copies.append(_keep_copy(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        os.replace(staged, path)
    for name in plan["remove"]:
        path = folder / name
        if _holds_work(path, [plan["replaceable"][name]]):
            copies.append(_keep_copy(path))
        path.unlink(missing_ok=True)
    if (folder / NEXT_LEDGER).exists():
        os.replace(folder / NEXT_LEDGER, folder / LEDGER)
    return copies


def _holds_work(path: Path, known_digests: list[str | None]) -> bool:
    """Return whether anything would be lost by overwriting this file."""
    if not path.exists() or path.stat().st_size == 0:
        return False
    return _digest(path.read_bytes()) not in known_digests


def _keep_copy(path: Path) -> Path:
    """Rename a file to a dated name that is free, and return that."""
    stem = f"{path.stem}.kept-{date.today()}"
    copy = path.with_name(stem + path.suffix)
    number = 1
    while os.path.lexists(copy):
        number += 1
        copy = path.with_name(f"{stem}-{number}{path.suffix}")
    os.replace(path, copy)
    return copy


def _stays_inside(name: str) -> bool:
    path = PurePath(name)
    return not path.anchor and ".." not in path.parts


def _digest(content: bytes) -> str:
    # Git changes line ends on Windows, which is nobody's work.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _file_digest(path: Path) -> str | None:
    try:
        return _digest(path.read_bytes())
    except OSError:
        return None


def _write_state(path: Path, **fields: Any) -> None:
    text = json.dumps({"version": VERSION, **fields}, indent=1, sort_keys=True)
    path.write_text(text + "\n", encoding="utf-8")


def _read_state(path: Path) -> dict[str, Any]:
    """Return a ledger or a plan, or {} if it is missing, damaged or of another version."""
    try:
        state = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    if isinstance(state, dict) and state.get("version") == VERSION:
        return state
    return {}


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Wait until no other command is writing in `folder`. A lock dies with its process."""
    try:
        (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
        lock = (folder / LOCK).open("ab")
    except OSError as error:
        raise KitError(
            f"Can't write in {folder}: {error.strerror}. Choose another place."
        ) from None
    with lock:
        with contextlib.suppress(OSError):  # some network drives have no locks
            if sys.platform == "win32":
                msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
            else:
                fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def _signals_deferred() -> Iterator[None]:
    """Hold back Ctrl-C, a hang-up or a request to stop until the block has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield  # only the main thread may set handlers
        return
    received = []
    handlers = {}
    for stop in STOP_SIGNALS:
        handlers[stop] = signal.signal(stop, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in received:
            signal.raise_signal(number)
