"""List the files in a folder or zip, within limits, without unpacking anything to disk."""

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

MAX_FILES = 1000
MAX_FOLDER_DEPTH = 10
MAX_ZIP_DEPTH = 2
MAX_ZIP_BYTES = 50_000_000
MAX_FILE_BYTES = 500_000

KIT_FOLDER = "_kit"  # where a handout keeps the checker
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", KIT_FOLDER}


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    leads_outside: bool = False  # a link, which spoils the upload only if it has to be read

    def read(self, limit: int = MAX_FILE_BYTES) -> bytes:
        data = self.start(limit + 1)
        if len(data) > limit:
            size = f"{limit // 1000:,} kB"
            raise too_much(f"{self.path} is larger than the limit of {size}.")
        return data

    def start(self, size: int) -> bytes:
        if self.leads_outside:
            raise outside(f"The link {self.path}")
        try:
            with self.open() as file:
                return file.read(size)
        except Exception as error:  # each compression method has errors of its own
            raise unreadable(self.path) from error


def too_much(what: str) -> Ungradable:
    return Ungradable(f"{what} Hand in only your own Python files.", "Upload past a limit")


def unreadable(path: PurePosixPath) -> Ungradable:
    message = f"{path} can't be read: it is damaged or has a password. Hand in the plain file."
    return Ungradable(message, "Unreadable upload")


def list_uploads(path: Path) -> list[Upload]:
    """Every file in a folder or zip that isn't clutter, with inner zips opened."""
    top = _in_folder(path, path) if path.is_dir() else iter([upload_of(path, path.parent)])
    return with_zips_opened(top)


def with_zips_opened(top: Iterator[Upload]) -> list[Upload]:
    uploads = []
    for upload in _unzipped(top, depth=0, room=[MAX_ZIP_BYTES]):
        uploads.append(upload)
        if len(uploads) > MAX_FILES:
            raise too_much(f"The upload has more than the limit of {MAX_FILES:,} files.")
    return sorted(uploads, key=lambda upload: upload.path)


def list_beside(file: Path, also: Iterable[str] = ()) -> list[Upload]:
    """The neighbours of a file that was named outright. They may be anybody's, so no limits.

    `also` names files to look for in other folders than packages.
    """
    folder = file.parent
    packages = [path.parent for path in folder.glob("*/__init__.py")]
    paths = [*folder.iterdir(), *(path for found in packages for path in found.rglob("*.py"))]
    paths += [folder / name for name in also]
    plain = [path for path in set(paths) if not path.is_symlink() and os.path.isfile(path)]
    return [upload_of(path, folder) for path in sorted(plain)]


def upload_of(file: Path, root: Path) -> Upload:
    return Upload(PurePosixPath(file.relative_to(root).as_posix()), lambda: file.open("rb"))


def is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith(".")


def outside(name: object) -> Ungradable:
    return too_much(f"{name} points outside the upload, which is not allowed.")


def _check_depth(path: PurePosixPath) -> None:
    if len(path.parts) > MAX_FOLDER_DEPTH + 1:
        raise too_much(f"The upload's folders go deeper than the limit of {MAX_FOLDER_DEPTH}.")


def _in_folder(folder: Path, root: Path) -> Iterator[Upload]:
    relative = PurePosixPath(folder.relative_to(root).as_posix())
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable(relative) from error
    for path in paths:
        if is_clutter(path.name) or os.path.exists(path / "pyvenv.cfg"):
            continue
        _check_depth(relative / path.name)
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
            yield Upload(relative / path.name, io.BytesIO, leads_outside=True)
        elif os.path.isfile(path):
            yield upload_of(path, root)
        elif not path.is_symlink() and path.is_dir():
            yield from _in_folder(path, root)


def _unzipped(uploads: Iterator[Upload], depth: int, room: list[int]) -> Iterator[Upload]:
    """Replace each zip by its files. `room` is how many bytes of zips may still be read."""
    for upload in uploads:
        if upload.path.suffix.lower() != ".zip" or upload.leads_outside:
            yield upload
        elif depth == MAX_ZIP_DEPTH:
            raise too_much(f"Zips are inside each other past the limit of {MAX_ZIP_DEPTH} levels.")
        else:
            data = upload.start(room[0] + 1)
            room[0] -= len(data)
            if room[0] < 0:
                raise too_much(f"The zips are larger than the limit of {MAX_ZIP_BYTES:,} bytes.")
            if zipfile.is_zipfile(io.BytesIO(data)):
                yield from _unzipped(_in_zip(upload.path, data), depth + 1, room)
            else:  # a damaged one mustn't spoil a good file beside it
                yield upload


def _in_zip(path: PurePosixPath, data: bytes) -> Iterator[Upload]:
    # Counted before opening, since zipfile would hold an object for every entry.
    if data.count(b"PK\x01\x02") > 50 * MAX_FILES:
        raise too_much(f"{path} has more than the limit of {MAX_FILES:,} files.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception as error:
        raise unreadable(path) from error
    entries = [(PurePosixPath(e.filename.replace("\\", "/")), e) for e in archive.infolist()]
    yield from in_archive(path, archive, entries)


def in_archive(
    path: PurePosixPath,
    archive: zipfile.ZipFile,
    entries: list[tuple[PurePosixPath, zipfile.ZipInfo]],
) -> Iterator[Upload]:
    """The files among these entries of a zip, each under `path` by the name given."""
    environments = {name.parent for name, _ in entries if name.name == "pyvenv.cfg"}
    for name, entry in entries:
        if name.is_absolute() or ".." in name.parts or re.match("[A-Za-z]:", str(name)):
            raise outside(f"The zip entry {str(name)[:200]}")
        if entry.filename.endswith(("/", "\\")) or any(map(is_clutter, name.parts)):
            continue
        if environments.intersection(name.parents):
            continue
        _check_depth(name)
        upload = Upload(path / name, partial(archive.open, entry))
        if not stat.S_ISLNK(entry.external_attr >> 16):
            yield upload
        elif re.match(rb"/|.*\.\.", upload.start(1000)):
            yield Upload(path / name, io.BytesIO, leads_outside=True)
