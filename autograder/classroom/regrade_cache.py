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


class Store:
    """A file for each thing kept, named after all that went into it. A damaged one is ignored."""

    def __init__(self, out: Path, assignment: Assignment) -> None:
        self.folder, self.recipe = out / FOLDER, _recipe(assignment)[:16]

    def get(self, key: str, kind: type[T]) -> T | None:
        return read_saved(self._path(key), kind)

    def put(self, key: str, value: Any) -> None:
        # A full disk costs only the next run's time. Writing the results will report it.
        with contextlib.suppress(OSError, KitError):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            write_whole(self._path(key), as_saved(value))

    def forget(self, everything: bool = False) -> None:
        """Remove what was graded with other tests, other settings or another kit."""
        for path in self.folder.glob("graded-*"):
            if everything or not path.name.startswith(f"graded-{self.recipe}-"):
                path.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / f"graded-{self.recipe}-{key}.json"


def as_saved(value: Any) -> str:
    def plain(item: Any) -> Any:
        return sorted(item) if isinstance(item, set) else vars(item)

    return json.dumps({"version": VERSION, "saved": value}, default=plain)


def read_saved(path: Path, kind: type[T]) -> T | None:
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        data = json.loads(path.read_bytes())
        if data["version"] == VERSION:
            value: T = rebuilt(kind, data["saved"])
            return value
    return None


def key_of(submission: Submission) -> str:
    facts = [getattr(submission, field.name) for field in dataclasses.fields(submission)]
    return _digest([ascii(facts).encode()])[:32]


def _recipe(assignment: Assignment) -> str:
    """Changes with anything but the submission that could change a score or its feedback."""
    packages = assignment.course.packages
    shared = [path for path in packages.iterdir() if not (path / "settings.toml").exists()]
    engine = [path for path in ENGINE.iterdir() if path.name not in ("assignments", "material")]
    sources, facts = sorted(engine) + sorted(shared), [sys.version, sys.platform]
    for each in assignment.family:
        sources += [each.package, each.template.parent, each.reference.parent, each.sample_io]
        # Lateness and staff's marks are applied afterwards, so changing them regrades nobody.
        facts.append(repr(dataclasses.replace(each.settings, late=Late(), staff_marks=[])))
    for pin in (*LIBRARIES, *assignment.settings.packages):
        installed = (
            Path(folder).glob(f"*{import_name(pin)}-*") for folder in package_folders((pin,))
        )
        facts += [str(sorted(path.name for path in found)) for found in installed]
    settings = {each.package / "settings.toml" for each in assignment.family}
    files = [
        (path, source) for source in sources for path in _files(source) if path not in settings
    ]
    facts += [str(path.relative_to(source.parent)) for path, source in files]
    return _digest([ascii(facts).encode(), *(path.read_bytes() for path, _ in files)])


def _files(path: Path) -> Iterator[Path]:
    if path.name == "__pycache__" or path.name.startswith("."):
        return
    if path.is_dir():
        for name in sorted(os.listdir(path)):
            yield from _files(path / name)
    elif path.is_file():
        yield path


def _digest(pieces: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces)).hexdigest()
