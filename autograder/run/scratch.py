"""A private copy of a submission, and the user who owns it."""

import contextlib
import os
import random
import shutil
import socket
import stat
import sys
import tempfile
from pathlib import Path

USER_IDS = range(50_000, 60_000)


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
    """The folder that student code runs in. Whatever a case does to it is undone."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files, self.user = files, User()
        self.folder = Path(tempfile.mkdtemp(prefix="racko-kit-")).resolve()
        paths = [self.folder / name for name in files]
        folders = {self.folder / parent for name in files for parent in Path(name).parents}
        self._paths = [str(path) for path in (*paths, *folders)]
        self._fill()

    def restore(self) -> None:
        if self._state() != self._clean:
            self._empty()
            self._fill()

    def remove(self) -> None:
        self._empty()
        with contextlib.suppress(OSError):
            self.folder.rmdir()
        self.user.release()

    def _fill(self) -> None:
        for name, data in self.files.items():
            path = self.folder / name
            with contextlib.suppress(OSError):  # a name that this system can't hold
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.write(data)
        for name in filter(os.path.exists, self._paths):
            os.utime(name, (1e9, 1e9))  # so that a change within one clock tick still shows
            if self.user.id:
                with contextlib.suppress(OSError):  # then the drop fails too, and is reported
                    os.chown(name, self.user.id, self.user.id)
        self._clean = self._state()

    def _empty(self) -> None:
        with contextlib.suppress(OSError):
            self.folder.chmod(stat.S_IRWXU)
            for path in self.folder.iterdir():
                if path.is_dir() and not path.is_symlink():
                    with contextlib.suppress(RecursionError):
                        shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink()

    def _state(self) -> list[tuple[int, int]]:
        found = [os.lstat(path) for path in self._paths if os.path.lexists(path)]
        return [(status.st_mtime_ns, status.st_ctime_ns) for status in found]
