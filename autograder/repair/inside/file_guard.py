"""Keep edited copies, which nobody wrote, from harming files, and undo what they write."""

import contextlib
import os
from collections.abc import Callable
from io import FileIO
from typing import NoReturn

from autograder.sandbox.inside.audit import SEALED_EVENTS, WRITING, Checks
from autograder.sandbox.inside.tools.file_transfer import UNTOUCHED

HARMLESS_EVENTS = ("os.utime", "ctypes.dlopen")


class FileGuard:
    """Calls `refuse` if code removes a file, starts a program, or writes outside `folder`."""

    def __init__(self, folder: str, refuse: Callable[[], NoReturn]) -> None:
        self.folder = folder
        self.refuse = refuse
        self._originals: dict[str, bytes | None] = {}  # what each path held, if it was there
        self._is_restoring = False

    def checks(self) -> Checks:
        """Return the checks for an audit hook."""
        refused = [event for event in SEALED_EVENTS if event not in HARMLESS_EVENTS]
        checks: Checks = dict.fromkeys(refused, self._on_refused)
        checks["open"] = self._on_open
        checks["os.mkdir"] = self._on_mkdir
        return checks

    def restore(self) -> None:
        """Put the folder back as it was, the latest change first."""
        self._is_restoring = True
        while self._originals:
            path, content = self._originals.popitem()
            with contextlib.suppress(OSError):
                _restore(path, content)
        self._is_restoring = False

    def _on_refused(self, *args: object) -> None:
        if not self._is_restoring:
            self.refuse()

    def _on_open(self, file: str | bytes | int, mode: object, flags: int) -> None:
        if flags & WRITING and not isinstance(file, int):
            self._before_writing(file)

    def _on_mkdir(self, folder: str | bytes, *args: object) -> None:
        if not os.path.exists(folder):
            self._before_writing(folder)

    def _before_writing(self, name: str | bytes) -> None:
        if self._is_restoring:
            return
        path = os.path.abspath(os.fsdecode(name))
        if not path.startswith(self.folder + os.sep):
            self.refuse()
        if path not in self._originals:
            self._originals[path] = None
            with contextlib.suppress(OSError), FileIO(path) as file:
                self._originals[path] = file.readall()


def _restore(path: str, content: bytes | None) -> None:
    if os.path.isdir(path):
        os.rmdir(path)
        return
    os.remove(path)
    if content is not None:
        with FileIO(path, "w") as file:
            file.write(content)
        os.utime(path, (UNTOUCHED, UNTOUCHED))  # or it would count as written by the next copy
