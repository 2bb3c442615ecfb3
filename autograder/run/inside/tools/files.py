"""Put files into a case's folder, and read back those that were written there."""

import contextlib
import os
import stat
from io import FileIO
from typing import TYPE_CHECKING, Any

from ..protocol import Ending

if TYPE_CHECKING:
    from ..case import Case

MAX_FILES = 200
MAX_BYTES = 2_000_000  # in all
UNTOUCHED = 1_000_000_000  # the time on every file of a fresh folder


def serve(case: "Case", body: dict[str, Any]) -> None:
    """With `give`, write those files. Without, report. Bytes travel as Latin-1 text."""
    if "give" not in body:
        return case.send({"ending": Ending.RETURNED, "files": written(str(case.folder))})

    def write() -> None:
        for name, text in body["give"].items():
            path = os.path.join(str(case.folder), name)
            if "/" in name:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(text.encode("latin-1"))

    case.send(case.prepare(write))


def written(folder: str) -> dict[str, str | None]:
    """The files that have changed since the case began. One that doesn't fit is None."""
    found, room = [], MAX_BYTES
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            with contextlib.suppress(OSError):
                status = os.lstat(path)
                if stat.S_ISREG(status.st_mode) and status.st_mtime != UNTOUCHED:
                    found.append((status.st_size, path))
    files: dict[str, str | None] = {}
    for size, path in sorted(found)[:MAX_FILES]:
        name = os.path.relpath(path, folder).replace(os.sep, "/")
        files[name], room = None, room - size
        if room >= 0:
            # Not `open`, which the student's code or a test may have replaced.
            with contextlib.suppress(OSError), FileIO(path) as file:
                files[name] = file.readall().decode("latin-1")
    return files
