"""The data files of ordinary tests, which student code may read."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.settings import Settings

PRIVATE = re.compile("hidden|secret", re.I)  # in the name of a file that students never get


def is_private(name: str, settings: Settings) -> bool:
    return name in settings.private or bool(PRIVATE.search(name))


def data_among(names: Iterable[str], assignment: Assignment) -> set[str]:
    """Of the files in the assignment's package, those that are neither code nor tests."""
    others = {*assignment.settings.tests, *assignment.settings.files, "settings.toml"}
    return {name for name in names if not name.endswith(".py")} - others


def data_named_in(files: dict[str, bytes], assignment: Assignment) -> dict[str, bytes]:
    """What a submission may read as it is imported, which is before any test hands files over."""
    if not assignment.settings.tests:
        return {}
    package = assignment.package
    paths = {path.relative_to(package).as_posix(): path for path in package.rglob("*")}
    sources = [data for name, data in files.items() if name.endswith(".py")]
    code = b"\n".join(sources).decode(errors="replace")
    return {
        name: paths[name].read_bytes()
        for name in sorted(data_among(paths, assignment))
        if not is_private(name, assignment.settings)
        if "__pycache__" not in name and paths[name].is_file()
        if _is_named(PurePosixPath(name), code)
    }


def _is_named(path: PurePosixPath, code: str) -> bool:
    """By its stem or by its folder, since a program may put the whole name together."""
    return any(part in code for part in (path.stem, *path.parent.parts))
