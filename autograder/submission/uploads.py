"""List the files in a folder or zip, within limits, without unpacking anything to disk."""

import contextlib
import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from autograder.errors import Ungradable

# The limits on an upload, which docs/tas.md gives too.
MAX_FILES = 1000
MAX_FOLDER_DEPTH = 10
MAX_ZIP_DEPTH = 2
MAX_ZIP_BYTES = 50_000_000
MAX_FILE_BYTES = 500_000

KIT_FOLDER = "_kit"  # where a handout keeps the checker
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", KIT_FOLDER}
VENV_MARKER = "pyvenv.cfg"  # in a virtual environment of any name
ZIP_ENTRY_SIGNATURE = b"PK\x01\x02"
ZIP_UTF8_FLAG = 0x800

ZipEntry = tuple[PurePosixPath, zipfile.ZipInfo]


@dataclass(frozen=True)
class Upload:
    """One file that was handed in. It isn't read until it is needed."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    leads_outside: bool = False  # a link, which spoils the upload only if it has to be read

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        """Return the whole file. Raises Ungradable if it has more than `limit` bytes."""
        data = self.start(limit + 1)
        if len(data) > limit:
            raise past_limit(f"{self.path} is larger than the limit of {limit // 1000:,} kB.")
        return data

    def start(self, size: int) -> bytes:
        """Return the first `size` bytes."""
        if self.leads_outside:
            raise points_outside(f"The link {self.path}")
        try:
            with self.open() as file:
                return file.read(size)
        except Exception as error:  # each compression method has errors of its own
            raise _unreadable(self.path) from error


def past_limit(problem: str) -> Ungradable:
    """Return the error for an upload that is past one of the limits."""
    return Ungradable(f"{problem} Hand in only your own Python files.", "Upload past a limit")


def points_outside(what: str) -> Ungradable:
    """Return the error for a link or zip entry that leads out of the upload."""
    return past_limit(f"{what} points outside the upload, which is not allowed.")


def _unreadable(path: PurePosixPath) -> Ungradable:
    message = f"{path} can't be read: it is damaged or has a password. Hand in the plain file."
    return Ungradable(message, "Unreadable upload")


def is_clutter(name: str) -> bool:
    """Return whether a file or folder of this name was made by a tool, and is nobody's work."""
    return name in CLUTTER or name.startswith(".")


def upload_of(file: Path, root: Path) -> Upload:
    """Return a file on disk as an upload, named by its path from `root`."""
    return Upload(PurePosixPath(file.relative_to(root).as_posix()), lambda: file.open("rb"))


def list_uploads(path: Path) -> list[Upload]:
    """Return every file in a folder or zip that isn't clutter, with inner zips opened."""
    if path.is_dir():
        return with_zips_opened(_in_folder(path, path))
    return with_zips_opened([upload_of(path, path.parent)])


def list_beside(file: Path, also: Iterable[str] = ()) -> list[Upload]:
    """Return the files and packages in the folder of `file`, and the paths in `also`.

    No limit applies, since the neighbours of a file that was named outright may be anybody's.
    """
    folder = file.parent
    paths = set(folder.iterdir())
    for marker in folder.glob("*/__init__.py"):
        paths.update(marker.parent.rglob("*.py"))
    paths.update(folder / name for name in also)
    files = [path for path in paths if not path.is_symlink() and os.path.isfile(path)]
    return [upload_of(path, folder) for path in sorted(files)]


def with_zips_opened(uploads: Iterable[Upload]) -> list[Upload]:
    """Return the uploads in order of path, with each zip replaced by its files."""
    files = []
    for upload in _Unzipper().files_in(uploads):
        files.append(upload)
        if len(files) > MAX_FILES:
            raise past_limit(f"The upload has more than the limit of {MAX_FILES:,} files.")
    return sorted(files, key=lambda upload: upload.path)


def entries_of(archive: zipfile.ZipFile) -> list[ZipEntry]:
    """Return a zip's entries with their paths, whichever system made it."""
    entries = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & ZIP_UTF8_FLAG:  # macOS writes UTF-8 without saying so
            with contextlib.suppress(UnicodeError):
                name = name.encode("cp437").decode()
        entries.append((PurePosixPath(name.replace("\\", "/")), info))
    return entries


def is_folder_entry(info: zipfile.ZipInfo) -> bool:
    """Return whether a zip's entry is a folder. Some Windows tools end it with a backslash."""
    return info.filename.endswith(("/", "\\"))


def in_archive(
    path: PurePosixPath, archive: zipfile.ZipFile, entries: list[ZipEntry]
) -> Iterator[Upload]:
    """Yield the files among these entries of a zip, each named as if it were under `path`."""
    environments = {name.parent for name, _ in entries if name.name == VENV_MARKER}
    for name, info in entries:
        if name.is_absolute() or ".." in name.parts or re.match("[A-Za-z]:", str(name)):
            raise points_outside(f"The zip entry {str(name)[:200]}")
        if is_folder_entry(info) or any(map(is_clutter, name.parts)):
            continue
        if environments.intersection(name.parents):
            continue
        _check_depth(name)
        upload = Upload(path / name, partial(archive.open, info))
        is_link = stat.S_ISLNK(info.external_attr >> 16)
        if not is_link:
            yield upload
        elif re.match(rb"/|.*\.\.", upload.start(1000)):  # a link's content is its target
            yield Upload(path / name, io.BytesIO, leads_outside=True)


def _check_depth(path: PurePosixPath) -> None:
    if len(path.parts) > MAX_FOLDER_DEPTH + 1:
        raise past_limit(f"The upload's folders go deeper than the limit of {MAX_FOLDER_DEPTH}.")


def _in_folder(folder: Path, root: Path) -> Iterator[Upload]:
    """Yield the files below a folder, each named by its path from `root`."""
    relative = PurePosixPath(folder.relative_to(root).as_posix())
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise _unreadable(relative) from error
    for path in paths:
        if is_clutter(path.name) or os.path.exists(path / VENV_MARKER):
            continue
        _check_depth(relative / path.name)
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
            yield Upload(relative / path.name, io.BytesIO, leads_outside=True)
        elif os.path.isfile(path):
            yield upload_of(path, root)
        elif not path.is_symlink() and path.is_dir():
            yield from _in_folder(path, root)


class _Unzipper:
    """Opens the zips of one upload in memory, up to MAX_ZIP_BYTES in all."""

    def __init__(self) -> None:
        self.bytes_left = MAX_ZIP_BYTES

    def files_in(self, uploads: Iterable[Upload], depth: int = 0) -> Iterator[Upload]:
        """Yield the uploads, with each zip replaced by its files."""
        for upload in uploads:
            if upload.path.suffix.lower() != ".zip" or upload.leads_outside:
                yield upload
                continue
            if depth == MAX_ZIP_DEPTH:
                limit = f"{MAX_ZIP_DEPTH} levels"
                raise past_limit(f"Zips are inside each other past the limit of {limit}.")
            data = self._read(upload)
            if zipfile.is_zipfile(io.BytesIO(data)):
                yield from self.files_in(_in_zip(upload.path, data), depth + 1)
            else:
                yield upload  # a damaged zip mustn't spoil a good file beside it

    def _read(self, upload: Upload) -> bytes:
        data = upload.start(self.bytes_left + 1)
        self.bytes_left -= len(data)
        if self.bytes_left < 0:
            raise past_limit(f"The zips are larger than the limit of {MAX_ZIP_BYTES:,} bytes.")
        return data


def _in_zip(path: PurePosixPath, data: bytes) -> Iterator[Upload]:
    # Counted before opening, since zipfile would hold an object for every entry. The margin is
    # for clutter, such as a virtual environment, which doesn't count towards the limit.
    if data.count(ZIP_ENTRY_SIGNATURE) > 50 * MAX_FILES:
        raise past_limit(f"{path} has more than the limit of {MAX_FILES:,} files.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception as error:  # damage shows as errors of many kinds
        raise _unreadable(path) from error
    return in_archive(path, archive, entries_of(archive))
