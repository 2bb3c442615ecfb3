"""Keep what was graded beside the results, so that a regrade does only what changed."""

import contextlib
import dataclasses
import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.assignment import ENGINE, Assignment
from autograder.course.settings import Late
from autograder.errors import KitError
from autograder.results.storage import rebuilt
from autograder.sandbox.packages import import_name, package_folders
from autograder.submission.submission import Submission
from autograder.writing import write_whole

T = TypeVar("T")

VERSION = 1
FOLDER = ".regrade"
LIBRARIES = ("pytest", "gradescope_utils")


class RegradeCache:
    """A file for each thing kept, named after all that went into it. A damaged one is ignored."""

    def __init__(self, out: Path, assignment: Assignment) -> None:
        self.folder = out / FOLDER
        self.prefix = f"graded-{_fingerprint(assignment)[:16]}-"

    def get(self, key: str, kind: type[T]) -> T | None:
        """Return what was put under `key` with the same tests, settings and kit."""
        return read_saved(self._path(key), kind)

    def put(self, key: str, value: Any) -> None:
        """Keep a dataclass, or a list of them."""
        # A full disk costs only the next run's time. Writing the results will report it.
        with contextlib.suppress(OSError, KitError):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            write_whole(self._path(key), as_saved(value))

    def clear(self) -> None:
        """Remove all that was graded."""
        for path in self.folder.glob("graded-*"):
            path.unlink(missing_ok=True)

    def prune(self) -> None:
        """Remove what other tests, settings or kits graded, and what a kill left half written."""
        for path in self.folder.glob("*graded-*"):
            if not path.name.startswith(self.prefix):
                path.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / f"{self.prefix}{key}.json"


def as_saved(value: Any) -> str:
    """Return dataclasses as JSON with a version."""

    def plain(item: Any) -> Any:
        return sorted(item) if isinstance(item, set) else vars(item)

    return json.dumps({"version": VERSION, "saved": value}, default=plain)


def read_saved(path: Path, kind: type[T]) -> T | None:
    """Return what `as_saved` wrote, or None if it is missing, damaged or of another version."""
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        data = json.loads(path.read_bytes())
        if data["version"] == VERSION:
            value: T = rebuilt(kind, data["saved"])
            return value
    return None


def key_of(submission: Submission) -> str:
    """Return a key that only equal submissions share."""
    fields = [getattr(submission, field.name) for field in dataclasses.fields(submission)]
    return _digest([ascii(fields).encode()])[:32]


def _fingerprint(assignment: Assignment) -> str:
    """Return a digest of all but the submission that could change a score or its feedback."""
    facts = [sys.version, sys.platform]
    for each in assignment.family:
        # Lateness and staff's marks are applied afterwards, so changing them regrades nobody.
        facts.append(repr(dataclasses.replace(each.settings, late=Late(), staff_marks=[])))
    for pin in (*LIBRARIES, *assignment.settings.packages):
        for folder in package_folders((pin,)):
            facts += sorted(path.name for path in Path(folder).glob(f"*{import_name(pin)}-*"))
    settings_files = {each.package / "settings.toml" for each in assignment.family}
    contents = []
    for source in _sources(assignment):
        for path in _files_in(source):
            if path not in settings_files:
                facts.append(str(path.relative_to(source.parent)))
                contents.append(path.read_bytes())
    return _digest([ascii(facts).encode(), *contents])


def _sources(assignment: Assignment) -> list[Path]:
    """Return the files and folders of the kit and the course that grading can depend on."""
    engine = [path for path in ENGINE.iterdir() if path.name not in ("assignments", "material")]
    packages = assignment.course.packages
    shared = [path for path in packages.iterdir() if not (path / "settings.toml").exists()]
    sources = sorted(engine) + sorted(shared)
    for each in assignment.family:
        sources += [each.package, each.template.parent, each.reference.parent, each.sample_io]
    return sources


def _files_in(path: Path) -> Iterator[Path]:
    if path.name == "__pycache__" or path.name.startswith("."):
        return
    if path.is_dir():
        for name in sorted(os.listdir(path)):
            yield from _files_in(path / name)
    elif path.is_file():
        yield path


def _digest(pieces: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces)).hexdigest()
