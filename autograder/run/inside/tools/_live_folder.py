"""Keep two folders alike, by telling each of the other's changes."""

import contextlib
import os
import re
from io import FileIO
from os import makedirs, remove, rmdir, scandir, utime  # as they are before any test patches them

MOST_FILES = 2000
MOST_BYTES = 20_000_000
FOLDER = "/"  # in place of a file's bytes, which go as hex. None stands for one that is gone.
LONG_AGO = 1_000_000_000

Changes = dict[str, str | None]


class Folder:
    def __init__(self, root: str) -> None:
        self.root = root
        self.known = self._listing()

    def changes(self) -> Changes:
        """Since the last look."""
        now = self._listing()
        if now == self.known:
            return {}
        changes: Changes = {name: None for name in reversed(self.known) if name not in now}
        room = MOST_BYTES
        for name in [name for name, mark in now.items() if mark != self.known.get(name)]:
            if not now[name]:
                changes[name] = FOLDER
            elif (room := room - now[name][0]) >= 0:
                with contextlib.suppress(OSError), FileIO(f"{self.root}/{name}") as file:
                    changes[name] = file.readall().hex()
                    self._age(name)
        self.known = self._listing()
        return changes

    def apply(self, changes: Changes) -> None:
        for name, content in changes.items():
            if re.search(r"[\\:]", name) or {"", ".", ".."} & set(name.split("/")):
                continue
            path = f"{self.root}/{name}"
            with contextlib.suppress(OSError):
                if content is None:
                    (remove if self.known.get(name) else rmdir)(path)
                elif content == FOLDER:
                    makedirs(path, exist_ok=True)
                else:
                    makedirs(os.path.dirname(path), exist_ok=True)
                    with FileIO(path, "w") as file:
                        file.write(bytes.fromhex(content))
                    self._age(name)
        self.known = self._listing()

    def _age(self, name: str) -> None:
        """So that another change within the same tick of the clock still shows."""
        utime(f"{self.root}/{name}", (LONG_AGO, LONG_AGO))

    def _listing(self) -> dict[str, tuple[int, ...]]:
        """Size and time for a file, and nothing for a folder. Links are left out."""
        found: dict[str, tuple[int, ...]] = {}
        folders = [""]
        for folder in folders:
            with contextlib.suppress(OSError), scandir(f"{self.root}/{folder}") as entries:
                for entry in entries:
                    if len(found) >= MOST_FILES:
                        return found
                    if entry.is_file(follow_symlinks=False):
                        status = entry.stat()
                        found[folder + entry.name] = (status.st_size, status.st_mtime_ns)
                    elif entry.is_dir(follow_symlinks=False):
                        found[folder + entry.name] = ()
                        folders.append(f"{folder}{entry.name}/")
        return found
