"""Keep edited copies, which nobody wrote, from harming files, and undo what they write."""

import contextlib
import os
from collections.abc import Callable
from io import FileIO
from typing import Any, NoReturn

from autograder.sandbox.inside.audit import SEALED_EVENTS, WRITING
from autograder.sandbox.inside.tools.file_transfer import UNTOUCHED

HARMLESS_EVENTS = ("os.mkdir", "os.utime", "ctypes.dlopen")


class FileGuard:
    """Calls `refuse` if code removes a file, starts a program, or writes outside `folder`."""

    def __init__(self, folder: str, refuse: Callable[[], NoReturn]) -> None:
        self.folder = folder
        self.refuse = refuse
        self._originals: dict[str, bytes | None] = {}  # what each path held, if it was there
        self._is_restoring = False

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        """Check one event. This is for sys.addaudithook."""
        if self._is_restoring:
            return
        writes_file = event == "open" and args[2] & WRITING and not isinstance(args[0], int)
        makes_folder = event == "os.mkdir" and not os.path.exists(args[0])
        if writes_file or makes_folder:
            self._before_writing(os.path.abspath(os.fsdecode(args[0])))
        elif event in SEALED_EVENTS and event not in HARMLESS_EVENTS:
            self.refuse()

    def restore(self) -> None:
        """Put the folder back as it was, the latest change first."""
        self._is_restoring = True
        while self._originals:
            path, content = self._originals.popitem()
            with contextlib.suppress(OSError):
                _restore(path, content)
        self._is_restoring = False

    def _before_writing(self, path: str) -> None:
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
