"""A private copy of a submission, and the user who owns it."""

import contextlib
import os
import random
import shutil
import socket
import sys
import tempfile
import time
from pathlib import Path

from autograder.errors import MachineFault
from autograder.sandbox.inside import meter
from autograder.sandbox.temporary import DISK_FULL_ERRORS, TemporaryFolder, empty_folder

if sys.platform == "linux":
    import pwd

USER_IDS = range(50_000, 60_000)
USER_TRIES = 20
UNTOUCHED = 1_000_000_000  # the time on every file, so that a change within one tick still shows
FILE_OVERHEAD = 8192  # bytes of the disk limit that each given file brings, besides its size
LEAST_FREE_BYTES = 5_000_000  # a disk with less is full, as one file may be that large
PLENTY_BYTES = 1_000_000_000  # a disk with this much to spare is trusted for PLENTY_SECONDS
PLENTY_SECONDS = 0.25
DISK_IS_FULL = "The grading machine's disk is full."


def is_root() -> bool:
    """Return whether the kit runs as root."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


class User:
    """A user id that no account and no other worker has. It is 0 when there is none to take."""

    def __init__(self) -> None:
        self.id = 0
        self._lease: socket.socket | None = None
        if sys.platform == "linux" and is_root():
            self._take()

    def release(self) -> None:
        """Give the id up, for another worker to take."""
        if self._lease:
            self._lease.close()
        self.id = 0
        self._lease = None

    def _take(self) -> None:
        for user in random.SystemRandom().sample(USER_IDS, USER_TRIES):
            if _has_account(user):
                continue
            # A name in the abstract socket space is a lock that ends with its process.
            lease = socket.socket(socket.AF_UNIX)
            try:
                lease.bind(f"\0racko-kit-user-{user}")
            except OSError:
                lease.close()
            else:
                self.id = user
                self._lease = lease
                return


def _has_account(user: int) -> bool:
    try:
        pwd.getpwuid(user)
    except KeyError:
        return False
    return True


class Scratch:
    """The folder that student code runs in, and its temporary one. What a case does is undone."""

    def __init__(self, files: dict[str, bytes], disk_mb: int) -> None:
        self.files = files
        given = sum(len(data) + FILE_OVERHEAD for data in files.values())
        self.disk_bytes = (disk_mb << 20) + given  # what its folders may hold
        self._temporary = TemporaryFolder()
        self.user = User()
        self.home = self._temporary.path
        self.folder = self.home / "work"
        self.temp = self.home / "tmp"
        self.compiled = self.home / "compiled"  # for this and the next, see protocol.Setup
        self.held = self.home / "held"
        self._mounts: list[str] = []
        self._has_plenty_until = 0.0
        if self.user.id:
            self.home.chmod(0o711)
        try:
            self._fill()
        except MachineFault:
            self.remove()
            raise

    def note_mounts(self) -> None:
        """Before the first case, note the folders that namespaces have put in `temp` to stay."""
        self._mounts = os.listdir(self.temp)
        self._clean_state = self._state()

    def restore(self) -> None:
        """Undo whatever a case has done to the two folders."""
        if self._state() != self._clean_state:
            empty_folder(self.folder)
            empty_folder(self.temp, keep=self._mounts)
            self._fill()

    def do_without_user(self) -> None:
        """Give the files back to the kit's own user."""
        self.user.release()
        empty_folder(self.home)
        self._fill()

    def remove(self) -> None:
        """Delete everything, and give up the user."""
        self._temporary.remove()
        self.user.release()

    def check_space(self, write_failed: bool) -> None:
        """Raise MachineFault if the disk can't hold what a case may write.

        `write_failed` says that the case crashed on a full disk. Its code could have made that
        up, or have written past its own limit, so this looks for itself.
        """
        if time.monotonic() < self._has_plenty_until and not write_failed:
            return
        try:
            total, _, free = shutil.disk_usage(self.home)
        except OSError as error:
            raise MachineFault("The kit's temporary folder was deleted while in use.") from error
        if not total:  # some file systems don't say
            free = sys.maxsize
        if free > self.disk_bytes + PLENTY_BYTES:
            self._has_plenty_until = time.monotonic() + PLENTY_SECONDS
        if free >= LEAST_FREE_BYTES and not write_failed:
            return
        used = meter.disk_used([str(self.folder), str(self.temp)], [], self.disk_bytes)
        if used > self.disk_bytes:
            return
        if free < max(LEAST_FREE_BYTES, self.disk_bytes - used) or not self._can_write():
            raise MachineFault(DISK_IS_FULL)

    def _can_write(self) -> bool:
        """Return whether a new file fits. A quota, or a lack of inodes, shows in no other way."""
        try:
            with tempfile.TemporaryFile(dir=self.home) as file:
                file.write(bytes(LEAST_FREE_BYTES))
        except OSError:
            return False
        return True

    def _fill(self) -> None:
        """Write the submission's files, and note the clean state."""
        try:
            self.folder.mkdir(0o700, exist_ok=True)
            self.temp.mkdir(0o700, exist_ok=True)
            self.compiled.touch()
            made = {self.folder, self.temp}
            for name, data in self.files.items():
                if self._write(name, data):
                    made.add(self.folder / name)
                    made.update(self.folder / parent for parent in Path(name).parents)
            self._made = list(map(str, made))
            for path in self._made:
                os.utime(path, (UNTOUCHED, UNTOUCHED))
                if self.user.id:
                    with contextlib.suppress(OSError):  # then the drop fails too, and is reported
                        os.chown(path, self.user.id, self.user.id)
        except OSError as error:
            problem = f"The grading machine can't copy the submission: {error.strerror}."
            raise MachineFault(problem) from error
        self._clean_state = self._state()

    def _write(self, name: str, data: bytes) -> bool:
        """Write one file. Return False if this system can't hold its name."""
        path = self.folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(data)
        except OSError as error:
            if error.errno in DISK_FULL_ERRORS:
                raise
            return False
        return True

    def _state(self) -> list[tuple[int, int]] | None:
        """Return the times of all that `_fill` made, which any change to the folders alters."""
        try:
            return [(each.st_mtime_ns, each.st_ctime_ns) for each in map(os.lstat, self._made)]
        except OSError:
            return None
