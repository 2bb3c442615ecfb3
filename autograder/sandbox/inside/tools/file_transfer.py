"""Move files into and out of a folder: a case's, or the one that an ordinary test works in."""

import contextlib
from io import FileIO  # not `open`, which the student's code or a test may have replaced
from os import lstat, makedirs, remove, rmdir, scandir, utime  # before any test patches them
from typing import TYPE_CHECKING, Any

from autograder.sandbox.inside.protocol import Ending

if TYPE_CHECKING:
    from autograder.sandbox.inside.case import Case

MAX_FILES = 2000
MAX_SHARED = 10_000_000  # bytes in one message of an ordinary test
MAX_BYTES = 2_000_000  # in the record of a run, which the judge keeps
UNTOUCHED = 1_000_000_000  # the time on every file of a fresh folder
FOLDER, GONE = True, False

# By name: a file's bytes as Latin-1 text, or None if they don't fit, or FOLDER or GONE.
Changes = dict[str, str | bool | None]
Listing = dict[str, tuple[int, ...]]


def serve(case: "Case", body: dict[str, Any]) -> None:
    """With `give`, write those files. Without, report."""
    if "give" not in body:
        return case.send({"ending": Ending.RETURNED, "files": written(str(case.folder))})

    def write() -> None:
        for name, text in body["give"].items():
            _write(f"{case.folder}/{name}", text)

    case.send(case.prepare(write))


def written(root: str) -> dict[str, str | None]:
    """The files that have changed since the case began."""
    changed = {
        n: mark for n, mark in _listing(root).items() if mark and mark[1] != UNTOUCHED * 10**9
    }
    return _read(root, changed, MAX_BYTES)


class Folder:
    """Two are kept alike by telling each of the other's changes."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.known = _listing(root)

    def changes(self) -> Changes:
        """Since the last look."""
        now = _listing(self.root)
        if now == self.known:
            return {}
        changed = {name: mark for name, mark in now.items() if mark != self.known.get(name)}
        changes: Changes = {name: GONE for name in reversed(self.known) if name not in now}
        changes |= {name: FOLDER for name, mark in changed.items() if not mark}
        changes |= _read(self.root, {n: mark for n, mark in changed.items() if mark}, MAX_SHARED)
        self._settle(changes)
        return changes

    def apply(self, changes: Changes) -> None:
        changes = {name: content for name, content in changes.items() if is_plain_name(name)}
        for name, content in changes.items():
            path = f"{self.root}/{name}"
            with contextlib.suppress(OSError):
                if content is GONE:
                    (remove if self.known.get(name) else rmdir)(path)
                elif content is FOLDER:
                    makedirs(path, exist_ok=True)
                elif type(content) is str:
                    _write(path, content)
        self._settle(changes)

    def _settle(self, changes: Changes) -> None:
        """Age the files, so that another change within the same tick of the clock still shows."""
        for name in [name for name, content in changes.items() if type(content) is str]:
            with contextlib.suppress(OSError):
                utime(f"{self.root}/{name}", (UNTOUCHED, UNTOUCHED))
        self.known = _listing(self.root)


def is_plain_name(name: str) -> bool:
    """Like "data/a.csv": it can't lead out of the folder on any system."""
    return not ({"", ".", ".."} & set(name.split("/")) or {"\\", ":"} & set(name))


def _write(path: str, text: str) -> None:
    makedirs(path.rpartition("/")[0], exist_ok=True)
    data = memoryview(text.encode("latin-1"))
    with FileIO(path, "w") as file:
        while data:
            data = data[file.write(data) :]


def _read(root: str, files: Listing, room: int) -> dict[str, str | None]:
    """The smallest first, so that one huge file doesn't crowd out the others."""
    texts: dict[str, str | None] = {}
    for name in sorted(files, key=lambda name: (files[name][0], name)):
        texts[name], room = None, room - files[name][0]
        if room >= 0:
            with contextlib.suppress(OSError), FileIO(f"{root}/{name}") as file:
                texts[name] = file.readall().decode("latin-1")
    return texts


def _listing(root: str) -> Listing:
    """Size and time for a file, and nothing for a folder. Links are left out."""
    found: Listing = {}
    folders = [""]
    for folder in folders:
        with contextlib.suppress(OSError), scandir(f"{root}/{folder}") as entries:
            for entry in entries:
                if len(found) >= MAX_FILES:
                    return found
                if entry.is_file(follow_symlinks=False):
                    status = lstat(entry.path)  # Windows' listing lags behind an open file
                    found[folder + entry.name] = (status.st_size, status.st_mtime_ns)
                elif entry.is_dir(follow_symlinks=False):
                    found[folder + entry.name] = ()
                    folders.append(f"{folder}{entry.name}/")
    return found
