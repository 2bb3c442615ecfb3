"""The folder that an ordinary test works in. A case never sees it, but is told of its changes."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path
from time import monotonic

from autograder.course.assignment import Assignment
from autograder.course.data_files import data_among, is_private
from autograder.sandbox.inside.tools.file_transfer import FOLDER, Changes, Folder

TEMPORARY = "racko-kit-temp"
TICK = 0.05  # seconds, within which two changes may leave a file with the same time


class DatedFolder(Folder):
    """Its files keep their true times, which a test may read. So a new one is compared whole."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self._new: dict[str, tuple[str, float]] = {}

    def changes(self) -> Changes:
        for name, (text, since) in list(self._new.items()):
            if monotonic() - since > TICK:
                del self._new[name]
            with contextlib.suppress(OSError):
                if Path(self.root, name).read_bytes().decode("latin-1") != text:
                    self.known[name] = (-1,)
        return super().changes()

    def _settle(self, changes: Changes) -> None:
        self._new |= {n: (text, monotonic()) for n, text in changes.items() if type(text) is str}
        super()._settle({})


class Room:
    """Holds copies of the tests' own files and the submission's, as Gradescope's folder would."""

    def __init__(self, assignment: Assignment) -> None:
        self.settings, package = assignment.settings, assignment.package
        self.path = Path(tempfile.mkdtemp(prefix="racko-kit-tests-")).resolve()
        self.temporary = self.path / TEMPORARY
        self.own = {
            path.relative_to(package).as_posix(): path.read_bytes()
            for path in sorted(package.rglob("*"))
            if path.is_file() and "__pycache__" not in path.relative_to(package).parts
        }
        del self.own["settings.toml"]
        self._data = data_among(self.own, assignment)
        self.submitted: dict[str, bytes] = {}
        self.log: list[Changes] = []  # what every case of this test has to catch up with
        self.written = True  # whether it may have changed since it was filled
        self._named: set[str] = set()

    def reset(self, submitted: dict[str, bytes]) -> None:
        if self.written or submitted != self.submitted:
            self._fill(submitted)
        self.written, self._named = False, set()
        self.log = [self._given]

    def look(self) -> None:
        """Note what the test has written."""
        if self.written and (changes := self._folder.changes()):
            self.log.append(changes)

    def name(self, texts: list[str]) -> None:
        """A file of the tests' own that they name to student code is handed over, to change too."""
        if TEMPORARY not in self._named and any(TEMPORARY in text for text in texts):
            self._named.add(TEMPORARY)  # not sooner, as a folder that is changed must be refilled
            self.log.append({TEMPORARY: FOLDER})
        for text in texts if self._data else ():
            name = os.path.normpath(os.path.join(os.getcwd(), text)).replace(os.sep, "/")
            name = name.removeprefix(self.path.as_posix() + "/")
            if name in self._data and name not in self._named:
                self._named.add(name)
                if name not in self._given:
                    self.log.append({name: self.own[name].decode("latin-1")})

    def take(self, changes: Changes) -> None:
        """Student code can't rewrite its own source, or what the tests compare it with."""
        fixed = self.own.keys() - self._named - set(self.settings.provided)
        fixed |= {name for name in self.submitted if name.endswith(".py")}
        fixed = {name.casefold().rstrip(". ") for name in fixed}
        changes = {n: data for n, data in changes.items() if n.casefold().rstrip(". ") not in fixed}
        self.written = True
        self._folder.apply(changes)
        self.log.append(changes)

    def holds(self, path: str) -> bool:
        return Path(os.path.abspath(path)).is_relative_to(self.path)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def _fill(self, submitted: dict[str, bytes]) -> None:
        self.remove()
        self.path.mkdir(mode=0o700, exist_ok=True)
        self.submitted = submitted
        handed_in = {name: submitted[name] for name in self.settings.files if name in submitted}
        everything = submitted | self.own | handed_in
        files = {name: data.decode("latin-1") for name, data in everything.items()}
        Folder(str(self.path)).apply({TEMPORARY: FOLDER, **files})
        self._folder = DatedFolder(str(self.path))
        public = [name for name in sorted(self._data) if not is_private(name, self.settings)]
        self._given: Changes = {name: files[name] for name in public}
