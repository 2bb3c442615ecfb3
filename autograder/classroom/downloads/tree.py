"""A folder or a zip, seen as one kind of tree. Nothing is ever unpacked to disk."""

import contextlib
import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.errors import KitError, Ungradable
from autograder.submission.uploads import (
    Upload,
    ZipEntry,
    entries_of,
    in_archive,
    is_folder_entry,
    list_uploads,
    with_zips_opened,
)


@dataclass
class OnDisk:
    """A file or folder on disk. A link is never followed."""

    name: str
    path: Path

    @property
    def is_folder(self) -> bool:
        """Return whether this is a folder, and not a link to one."""
        return not os.path.islink(self.path) and os.path.isdir(self.path)

    def children(self) -> list["Item"]:
        """Return what is directly in this folder, in order of name."""
        try:
            return [OnDisk(path.name, path) for path in sorted(self.path.iterdir())]
        except OSError:
            return []

    def inside(self) -> list[Upload]:
        """Return every file below this folder, as one student's upload."""
        return list_uploads(self.path)

    def as_file(self, name: str) -> Iterator[Upload]:
        """Yield this file as an upload of the given name."""
        if os.path.islink(self.path) or not os.path.isfile(self.path):
            message = f"{self.name} is a link or a special file. Hand in the file itself."
            raise Ungradable(message, "Wrong file")
        yield Upload(PurePosixPath(name), lambda: self.path.open("rb"))


@dataclass
class InZip:
    """A file or folder in a zip."""

    name: str
    archive: zipfile.ZipFile
    is_folder: bool
    entries: list[ZipEntry] = field(default_factory=list)  # with their paths from this item down

    def children(self) -> list["Item"]:
        """Return what is directly in this folder, in order of name."""
        children: dict[tuple[str, bool], InZip] = {}
        for path, info in self.entries:
            if not path.parts:
                continue
            name, *rest = path.parts
            is_folder = bool(rest) or is_folder_entry(info)
            child = children.setdefault((name, is_folder), InZip(name, self.archive, is_folder))
            child.entries.append((PurePosixPath(*rest), info))
        return [children[key] for key in sorted(children)]

    def inside(self) -> list[Upload]:
        """Return every file below this folder, as one student's upload."""
        return with_zips_opened(in_archive(PurePosixPath(), self.archive, self.entries))

    def as_file(self, name: str) -> Iterator[Upload]:
        """Yield this file as an upload of the given name."""
        entries = [(PurePosixPath(name), info) for _, info in self.entries]
        return in_archive(PurePosixPath(), self.archive, entries)


Item = OnDisk | InZip


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Item]:
    """Open a folder or zip as a tree, for the length of a `with` block."""
    if not os.path.exists(path):
        raise KitError(f"There is no file or folder {path}. Check the path.")
    if not os.access(path, os.R_OK):
        raise KitError(f"You aren't allowed to read {path}. Check who owns it.")
    if path.is_dir():
        yield OnDisk(path.resolve().name, path.resolve())
        return
    try:
        archive = zipfile.ZipFile(path)
    except Exception:  # damage shows as errors of many kinds
        cure = "Give the whole class's download, or download it again."
        raise KitError(f"{path} is not a folder or a complete zip. {cure}") from None
    with archive:
        yield InZip(path.name, archive, True, entries_of(archive))


def leads_outside(item: Item) -> bool:
    """Return whether a zip's item is the start of a path such as /etc, ../x or C:/x."""
    return isinstance(item, InZip) and bool(re.fullmatch(r"/+|\.\.|[A-Za-z]:", item.name))
