"""Temporary folders that don't outlast the kit, even when it is killed.

Each folder has a lock file beside it, which its process holds. The system releases the lock
however the process ends, so a later command can tell an abandoned folder from one in use.
"""

import contextlib
import errno
import itertools
import os
import stat
import sys
import tempfile
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path

from autograder.errors import MachineFault

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

PREFIX = "racko-kit-"
LOCK_SUFFIX = ".lock"
DISK_FULL_ERRORS = (errno.ENOSPC, errno.EDQUOT)
_numbers = itertools.count()


class TemporaryFolder:
    """A new private folder in the system's temporary one. Call `remove` when done with it."""

    def __init__(self) -> None:
        try:
            parent = os.path.realpath(tempfile.gettempdir())
            _sweep_once(parent)
            descriptor, name = tempfile.mkstemp(LOCK_SUFFIX, PREFIX, parent)
        except OSError as error:
            raise no_temporary_folder(error) from error
        self._lock: int | None = descriptor
        self.path = Path(name.removesuffix(LOCK_SUFFIX))
        # Where files can't be locked, no sweep can take the lock either.
        with contextlib.suppress(OSError):
            _take_lock(descriptor, wait=True)
        try:
            self.path.mkdir(0o700)
        except OSError as error:
            _delete_lock(descriptor, name)
            raise no_temporary_folder(error) from error

    def remove(self) -> None:
        """Delete the folder and all that is in it. Never raises."""
        if self._lock is not None:
            _remove_folder(self.path)
            _delete_lock(self._lock, f"{self.path}{LOCK_SUFFIX}")
            self._lock = None


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    """Yield a new private folder, and delete it afterwards. Raises MachineFault if none fits."""
    folder = TemporaryFolder()
    try:
        yield folder.path
    finally:
        folder.remove()


def no_temporary_folder(error: OSError) -> MachineFault:
    """Return the fault to raise when the kit can't write its own temporary files."""
    return MachineFault(f"The grading machine can't write temporary files: {error.strerror}.")


def sweep(parent: str) -> None:
    """Delete this user's folders in `parent` whose process has gone."""
    for lock in Path(parent).glob(f"{PREFIX}*{LOCK_SUFFIX}"):
        with contextlib.suppress(OSError):  # it is in use, or another sweep got there first
            _remove_if_abandoned(lock)


_sweep_once = cache(sweep)


def _remove_if_abandoned(lock: Path) -> None:
    if not _is_ours(lock):
        return
    descriptor = os.open(lock, os.O_RDWR)
    try:
        _take_lock(descriptor, wait=False)
    except OSError:
        os.close(descriptor)
        raise
    folder = lock.with_suffix("")
    if _is_ours(folder):
        _remove_folder(folder)
    _delete_lock(descriptor, str(lock))


def _is_ours(path: Path) -> bool:
    """Return whether `path` exists, is no link, and belongs to this user."""
    try:
        status = path.lstat()
    except OSError:
        return False
    if _is_link(status):
        return False
    return sys.platform == "win32" or status.st_uid == os.geteuid()


def _take_lock(descriptor: int, wait: bool) -> None:
    if sys.platform == "win32":
        msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
    else:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def _delete_lock(descriptor: int, path: str) -> None:
    os.close(descriptor)  # first, since Windows deletes no open file
    with contextlib.suppress(OSError):
        os.unlink(path)


def _remove_folder(folder: Path) -> None:
    empty_folder(folder)
    with contextlib.suppress(OSError):
        folder.rmdir()


def empty_folder(top: Path, keep: Container[str] = ()) -> None:
    """Delete everything in `top` but the names in `keep`, whatever its depth and modes.

    shutil.rmtree gives up on both. Here each inner folder is first moved up into `top`, so that
    no path grows too long.
    """
    waiting = [name for name in _entries(str(top)) if os.path.basename(name) not in keep]
    while waiting:
        path = waiting.pop()
        with contextlib.suppress(OSError):
            if _delete_unless_folder(path):
                continue
            for inner in _entries(path):
                with contextlib.suppress(OSError):
                    if not _delete_unless_folder(inner):
                        moved = os.path.join(top, f"deleting-{os.getpid()}-{next(_numbers)}")
                        os.rename(inner, moved)
                        waiting.append(moved)
            os.rmdir(path)


def _entries(folder: str) -> list[str]:
    """Return the paths in a folder, after making it ours to change. A link has none."""
    try:
        status = os.lstat(folder)
        if _is_link(status):
            return []
        os.chmod(folder, status.st_mode | stat.S_IRWXU)
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    except OSError:
        return []


def _delete_unless_folder(path: str) -> bool:
    """Delete a file or link and return True, or make a folder movable and return False."""
    status = os.lstat(path)
    if not _is_link(status):
        if stat.S_ISDIR(status.st_mode):
            os.chmod(path, stat.S_IRWXU)
            return False
        if sys.platform == "win32":  # which deletes no read-only file
            os.chmod(path, stat.S_IRWXU)
    os.unlink(path)
    return True


def _is_link(status: os.stat_result) -> bool:
    """Return whether it is a symbolic link, or a Windows junction."""
    return stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", 0))
