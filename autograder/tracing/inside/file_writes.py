"""During a watched rerun, note which line opened each text file and wrote each piece of it."""

import builtins
import io
import os
import sys
from collections.abc import Callable
from typing import Any

MOST_NOTES = 3000


def _set_open(function: Any) -> None:
    builtins.open = io.open = function
    if accessor := getattr(sys.modules.get("pathlib"), "_normal_accessor", None):
        accessor.open = function  # Python 3.10's pathlib keeps its own


class FileWrites:
    """A note is what `here` gives, with the text. That is empty where "w" emptied the file."""

    def __init__(self, here: Callable[[], dict[str, Any]]) -> None:
        self.here, self.open = here, builtins.open
        self.notes: dict[str, list[dict[str, Any]]] = {}  # by the file's name, less its folder
        _set_open(self._open)

    def stop(self) -> dict[str, list[dict[str, Any]]]:
        _set_open(self.open)
        return self.notes

    def _open(self, *args: Any, **keywords: Any) -> Any:
        file = self.open(*args, **keywords)
        if type(file) is not io.TextIOWrapper or not file.writable():
            return file
        notes = self.notes.setdefault(os.path.basename(str(file.name)), [])

        def write(text: str) -> int:
            count = io.TextIOWrapper.write(file, text)
            file.flush()  # since this function keeps it alive, it won't close when it is dropped
            if text and len(notes) < MOST_NOTES:
                notes.append(self.here() | {"text": text})
            return count

        vars(file)["write"] = write  # print, csv and writelines all come here
        if "w" in file.mode and len(notes) < MOST_NOTES:
            notes.append(self.here())
        return file
