"""A private copy of a submission, and the user who owns it."""

import contextlib
import itertools
import os
import random
import socket
import stat
import sys
import tempfile
from collections.abc import Container
from pathlib import Path

USER_IDS = range(50_000, 60_000)
_numbers = itertools.count()


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


class User:
    """A user id that no account and no other worker has. It is 0 when there is none to take."""

    def __init__(self) -> None:
        self.id = 0
        self._lease: socket.socket | None = None
        if sys.platform == "linux" and is_root():
            self._take()

    def _take(self) -> None:
        import pwd

        for user in random.SystemRandom().sample(USER_IDS, 20):
            with contextlib.suppress(KeyError):
                pwd.getpwuid(user)
                continue
            # A name in the abstract socket space is a lock that ends with its process.
            lease = socket.socket(socket.AF_UNIX)
            try:
                lease.bind(f"\0racko-kit-user-{user}")
            except OSError:
                lease.close()
            else:
                self.id, self._lease = user, lease
                return

    def release(self) -> None:
        if self._lease:
            self._lease.close()
        self.id, self._lease = 0, None


class Scratch:
    """The folder that student code runs in, and its temporary one. What a case does is undone."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files, self.user = files, User()
        self.home = Path(tempfile.mkdtemp(prefix="racko-kit-")).resolve()
        self.folder, self.temp = self.home / "work", self.home / "tmp"
        if self.user.id:
            self.home.chmod(0o711)
        paths = [self.folder / name for name in files]
        folders = {self.folder / parent for name in files for parent in Path(name).parents}
        self._paths = [str(path) for path in {*paths, *folders, self.folder, self.temp}]
        self._mounts: list[str] = []
        self._fill()

    def note_mounts(self) -> None:
        """Before the first case. A view has folders of its own in `temp`, which must stay."""
        self._mounts = os.listdir(self.temp)
        self._clean = self._state()

    def restore(self) -> None:
        if self._state() != self._clean:
            self._empty(self.folder)
            self._empty(self.temp, but=self._mounts)
            self._fill()

    def do_without_user(self) -> None:
        self.user.release()
        self._empty(self.home)
        self._fill()

    def remove(self) -> None:
        self._empty(self.home)
        with contextlib.suppress(OSError):
            self.home.rmdir()
        self.user.release()

    def _fill(self) -> None:
        self.folder.mkdir(0o700, exist_ok=True)
        self.temp.mkdir(0o700, exist_ok=True)
        for name, data in self.files.items():
            path = self.folder / name
            with contextlib.suppress(OSError):  # a name that this system can't hold
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.write(data)
        self._made = list(filter(os.path.exists, self._paths))
        for name in self._made:
            os.utime(name, (1e9, 1e9))  # so that a change within one clock tick still shows
            if self.user.id:
                with contextlib.suppress(OSError):  # then the drop fails too, and is reported
                    os.chown(name, self.user.id, self.user.id)
        self._clean = self._state()

    def _empty(self, top: Path, but: Container[str] = ()) -> None:
        """Each folder is first moved up beside `top`, so that no depth makes a path too long."""
        waiting = [str(top)]
        while waiting:
            folder, entries = waiting.pop(), []
            with contextlib.suppress(OSError):
                if not os.path.islink(folder):
                    os.chmod(folder, stat.S_IRWXU)
                    entries = os.listdir(folder)
            for name in entries:
                if folder != str(top) or name not in but:
                    waiting += self._take_out(os.path.join(folder, name))
            if folder != str(top):
                with contextlib.suppress(OSError):
                    os.rmdir(folder)

    def _take_out(self, path: str) -> list[str]:
        """Delete a file, or move a folder away. Returns where the folder is."""
        with contextlib.suppress(OSError):
            status = os.lstat(path)
            is_link = stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", None))
            is_folder = stat.S_ISDIR(status.st_mode) and not is_link
            if is_folder or (os.name == "nt" and not is_link):  # which deletes no read-only file
                os.chmod(path, stat.S_IRWXU)
            if not is_folder:
                os.unlink(path)
                return []
            moved = os.path.join(self.home, f"old-{next(_numbers)}")
            os.rename(path, moved)
            return [moved]
        return []

    def _state(self) -> list[tuple[int, int]] | None:
        try:
            return [(each.st_mtime_ns, each.st_ctime_ns) for each in map(os.lstat, self._made)]
        except OSError:
            return None
