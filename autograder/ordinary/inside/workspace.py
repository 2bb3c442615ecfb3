"""Lay a sandbox's folder out as Gradescope's is, and keep pytest's neighbours out of sight."""

import contextlib
import os
import re
import subprocess
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from autograder.sandbox.inside import audit


class Workspace:
    """`base` stands for /autograder. Tests and student code run in its `source` folder."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.base = os.path.join(folder, "gradescope")
        self.source = os.path.join(self.base, "source")
        self.submission = os.path.join(self.base, "submission")

    def fill(self, layout: dict[str, Any]) -> None:
        """Put the files in place, delete all others, and move in.

        `layout["source"]` has each file's bytes as Latin-1 text, or None if the sandbox's folder
        has it already. `layout["submission"]` names the files that were handed in, and
        `layout["given"]` has their text if the folder lacks them.
        """
        audit.unseal()
        for name, text in layout.get("given", {}).items():
            with contextlib.suppress(OSError):  # this system can't hold its name
                _write(os.path.join(self.folder, name), text.encode("latin-1"))
        present = _files_under(self.folder)
        for name in ("source", "submission", "results"):
            os.makedirs(os.path.join(self.base, name))
        for name in layout["submission"]:
            data = _read(os.path.join(self.folder, name)) if name in present else b""
            _write(os.path.join(self.submission, name), data)
        for name, text in layout["source"].items():
            target = os.path.join(self.source, name)
            if text is None:
                os.renames(os.path.join(self.folder, name), target)
                present.remove(name)
            elif name.endswith(".py"):
                _write(target, self.redirected(text.encode("latin-1")))
            else:
                _write(target, text.encode("latin-1"))
        for name in present:
            os.remove(os.path.join(self.folder, name))
        os.chdir(self.source)
        sys.path[:] = [path for path in sys.path if path != self.folder]

    def redirected(self, code: bytes) -> bytes:
        """Return Python source in which paths under /autograder lead here."""
        if b"/autograder" not in code:
            return code
        base = os.fsencode(self.base.replace(os.sep, "/"))
        return re.sub(rb"(?<![\w/.~}])/autograder(?![\w.-])", lambda _: base, code)

    def name_of(self, path: str) -> str:
        """Return a file's name within the source or the submission, or "" if it is elsewhere."""
        path = os.path.abspath(path)
        for folder in (self.source, self.submission):
            if path.startswith(folder + os.sep):
                return path[len(folder) + 1 :].replace(os.sep, "/")
        return ""

    def without_paths(self, text: str) -> str:
        """Return text without this sandbox's folders, which vary from run to run."""
        for folder in (self.source, self.submission, self.base):
            for form in (folder, folder.replace(os.sep, "/"), repr(folder)[1:-1]):
                for separator in ("/", "\\\\", "\\"):
                    text = text.replace(form + separator, "")
        return text


class LibraryFinder:
    """Finds pytest and what it needs, in folders whose other packages Gradescope won't have."""

    def __init__(self, folders: list[str], names: list[str]) -> None:
        self.folders = folders
        self.names = names

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Return the spec of one of those libraries, as a finder on sys.meta_path does."""
        return PathFinder.find_spec(name, self.folders) if name in self.names else None


def hide_other_packages(libraries: dict[str, Any]) -> None:
    """Take the last `libraries["folders"]` entries off sys.path, but for `libraries["names"]`."""
    first = len(sys.path) - libraries["folders"]
    # First, since an allowed package's folder may hold another version of pytest.
    sys.meta_path.insert(0, LibraryFinder(sys.path[first:], libraries["names"]))
    del sys.path[first:]


def use_this_python() -> None:
    """Make the commands `python` and `python3` start this Python. Windows has no python3."""
    if sys.platform != "win32":
        return  # the sandbox has put it first on PATH
    start = subprocess.Popen.__init__
    word = re.compile(r"^(python[\d.]*|py)(\.exe)?(?=\s|$)")

    def start_python(process: Any, args: Any, *more: Any, **options: Any) -> None:
        if isinstance(args, str):
            args = word.sub(lambda _: f'"{sys.executable}"', args)
        elif isinstance(args, list | tuple) and word.match(str(args[0])):
            args = [sys.executable, *args[1:]]
        start(process, args, *more, **options)

    subprocess.Popen.__init__ = start_python
    os.system = lambda command: subprocess.call(command, shell=True)


def _files_under(folder: str) -> set[str]:
    names = set()
    for parent, _, files in os.walk(folder):
        for file in files:
            names.add(os.path.join(parent, file)[len(folder) + 1 :].replace(os.sep, "/"))
    return names


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _write(path: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(data)
