"""Move files into and out of a folder: a case's, or one of the two that the witness shares."""

import builtins
import contextlib
from io import FileIO  # not `open`, which the student's code or a test may have replaced
from os import lstat, makedirs, remove, rmdir, scandir, utime  # before any test patches them
from typing import Any

from autograder.sandbox.inside.case import Case
from autograder.sandbox.inside.protocol import Ending

# An ordinary test may patch any built-in, and this module has to work meanwhile.
globals()["__builtins__"] = dict(vars(builtins))

MAX_FILES = 2000
MAX_SHARED = 10_000_000  # bytes in one message of an ordinary test
MAX_WRITTEN = 2_000_000  # bytes in the record of a run, which the judge keeps
UNTOUCHED = 1_000_000_000  # the time on every file of a fresh folder
FOLDER = True
GONE = False

# By name: a file's bytes as Latin-1 text, or None if they don't fit, or FOLDER or GONE.
Changes = dict[str, str | bool | None]
# By name: a file's size and time, or None for a folder.
Listing = dict[str, tuple[int, int] | None]


def serve(case: Case, body: dict[str, Any]) -> None:
    """Write the files in `give`, or else reply with those that have been written."""
    folder = Folder(case.folder)

    def write_all() -> None:
        for name, text in body["give"].items():
            folder.write(name, text)

    if "give" in body:
        case.send(case.prepare(write_all))
    else:
        case.send({"ending": Ending.RETURNED, "files": folder.written()})


def is_plain_name(name: str) -> bool:
    """Return whether a name is like "data/a.csv", and can't lead out of a folder on any system."""
    if "\\" in name or ":" in name:
        return False
    return not {"", ".", ".."} & set(name.split("/"))


class Folder:
    """A folder's files. Two folders are kept alike by applying each one's changes to the other."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.known = self._list()

    def write(self, name: str, text: str) -> None:
        """Write a file, given as Latin-1 text."""
        path = f"{self.root}/{name}"
        makedirs(path.rpartition("/")[0], exist_ok=True)
        data = memoryview(text.encode("latin-1"))
        with FileIO(path, "w") as file:
            while data:
                data = data[file.write(data) :]

    def written(self) -> dict[str, str | None]:
        """Return the known files that have been written since the case began."""
        sizes = {}
        for name, entry in self.known.items():
            if entry and entry[1] != UNTOUCHED * 10**9:
                sizes[name] = entry[0]
        return self._read(sizes, MAX_WRITTEN)

    def changes(self) -> Changes:
        """Return what has changed since the last call of this, or of `apply`."""
        now = self._list()
        if now == self.known:
            return {}
        changes: Changes = {name: GONE for name in reversed(self.known) if name not in now}
        sizes = {}
        for name, entry in now.items():
            if name in self.known and entry == self.known[name]:
                continue
            if entry:
                sizes[name] = entry[0]
            else:
                changes[name] = FOLDER
        changes.update(self._read(sizes, MAX_SHARED))
        self._settle(changes)
        return changes

    def apply(self, changes: Changes) -> None:
        """Make another folder's changes here, as far as they can be made."""
        changes = {name: content for name, content in changes.items() if is_plain_name(name)}
        for name, content in changes.items():
            path = f"{self.root}/{name}"
            with contextlib.suppress(OSError):
                if type(content) is str:
                    self.write(name, content)
                elif content is FOLDER:
                    makedirs(path, exist_ok=True)
                elif content is GONE and self.known.get(name):
                    remove(path)
                elif content is GONE:
                    rmdir(path)
        self._settle(changes)

    def _settle(self, changes: Changes) -> None:
        """Take the folder as it now is to be known."""
        # The files are aged, so that another change within the same tick of the clock still shows.
        for name, content in changes.items():
            if type(content) is str:
                with contextlib.suppress(OSError):
                    utime(f"{self.root}/{name}", (UNTOUCHED, UNTOUCHED))
        self.known = self._list()

    def _read(self, sizes: dict[str, int], most: int) -> dict[str, str | None]:
        """Return the files' text, with None for those that don't fit in `most` bytes."""
        texts: dict[str, str | None] = {}
        total = 0
        # The smallest first, so that one huge file doesn't crowd out the others.
        for name in sorted(sizes, key=lambda name: (sizes[name], name)):
            texts[name] = None
            total += sizes[name]
            if total <= most:
                with contextlib.suppress(OSError), FileIO(f"{self.root}/{name}") as file:
                    texts[name] = file.readall().decode("latin-1")
        return texts

    def _list(self) -> Listing:
        """Return the files and folders at any depth. Links are left out."""
        found: Listing = {}
        folders = [""]
        for folder in folders:  # the list grows as we go
            with contextlib.suppress(OSError), scandir(f"{self.root}/{folder}") as entries:
                for entry in entries:
                    if len(found) >= MAX_FILES:
                        return found
                    if entry.is_file(follow_symlinks=False):
                        status = lstat(entry.path)  # Windows' listing lags behind an open file
                        found[folder + entry.name] = (status.st_size, status.st_mtime_ns)
                    elif entry.is_dir(follow_symlinks=False):
                        found[folder + entry.name] = None
                        folders.append(f"{folder}{entry.name}/")
        return found
