"""A folder or a zip, seen as one kind of tree. Nothing is ever unpacked to disk."""

import contextlib
import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.errors import KitError, Ungradable
from autograder.submission.uploads import Upload, in_archive, list_uploads, with_zips_opened

UTF8_NAMES = 0x800  # a zip entry's flag


@dataclass
class OnDisk:
    name: str
    path: Path

    @property
    def is_folder(self) -> bool:
        return not os.path.islink(self.path) and os.path.isdir(self.path)

    def children(self) -> list["Item"]:
        try:
            return [OnDisk(path.name, path) for path in sorted(self.path.iterdir())]
        except OSError:
            return []

    def inside(self) -> list[Upload]:
        return list_uploads(self.path)

    def as_file(self, name: str) -> Iterator[Upload]:
        if os.path.islink(self.path) or not os.path.isfile(self.path):
            message = f"{self.name} is a link or a special file. Hand in the file itself."
            raise Ungradable(message, "Wrong file")
        yield Upload(PurePosixPath(name), lambda: self.path.open("rb"))


@dataclass
class InZip:
    name: str
    archive: zipfile.ZipFile
    is_folder: bool
    # Each entry at or below this item, with the rest of its path.
    entries: list[tuple[PurePosixPath, zipfile.ZipInfo]] = field(default_factory=list)

    def children(self) -> list["Item"]:
        found: dict[tuple[str, bool], InZip] = {}
        for path, entry in self.entries:
            if path.parts:
                name, *rest = path.parts
                key = name, bool(rest) or entry.filename.endswith(("/", "\\"))
                child = found.setdefault(key, InZip(name, self.archive, key[1]))
                child.entries.append((PurePosixPath(*rest), entry))
        return [found[key] for key in sorted(found)]

    def inside(self) -> list[Upload]:
        return with_zips_opened(in_archive(PurePosixPath(), self.archive, self.entries))

    def as_file(self, name: str) -> Iterator[Upload]:
        entries = [(PurePosixPath(name), entry) for _, entry in self.entries]
        return in_archive(PurePosixPath(), self.archive, entries)


Item = OnDisk | InZip


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Item]:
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
        yield InZip(path.name, archive, True, [(_path(e), e) for e in archive.infolist()])


def leads_outside(item: Item) -> bool:
    return isinstance(item, InZip) and bool(re.fullmatch(r"/+|\.\.|[A-Za-z]:", item.name))


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAMES:  # macOS writes UTF-8 without saying so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))
