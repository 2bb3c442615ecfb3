"""Find the files that an instructor names, and the name that each will have in the assignment."""

import importlib.util
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from autograder.course.text import read_text
from autograder.errors import KitError
from autograder.live.room import PRIVATE
from autograder.pack.zips import files_in

Paths = dict[str, Path]  # by the name that each will have

DOCTEST_ENDINGS = (".txt", ".rst", ".md")


def gather(
    solution: list[Path], tests: list[Path], template: list[Path]
) -> tuple[Paths, Paths, Paths]:
    """The files of the solution, of the tests and of the template."""
    solved, given = _gathered(solution, flat=True), _gathered(template, flat=True)
    testing = _gathered(
        tests, flat=any(s.resolve().parent == t.resolve() for s in solution for t in tests)
    )
    # The folders may overlap, and a file belongs to only one: students get the template's.
    solved = {n: p for n, p in solved.items() if not (is_test(n, p) and _among(p, testing))}
    for name, path in list(given.items()):
        is_private = PRIVATE.search(name) and name not in solved
        if (is_private or is_test(name, path)) and _among(path, testing):
            del given[name]
    testing = {n: p for n, p in testing.items() if not _among(p, solved | given)}
    return _named_as_handed_in(solved, testing, given), testing, given


def _gathered(paths: list[Path], flat: bool) -> Paths:
    """Files keep their places relative to each other. A lone folder is opened if `flat`."""
    for path in paths:
        if not path.exists():
            raise KitError(f"There is no file or folder {path}. Check the path.")
    whole = [Path(os.path.abspath(path)) for path in paths]
    roots = [path.parent for path in whole]
    if len(whole) == 1 and whole[0].is_dir() and flat and not (whole[0] / "__init__.py").exists():
        roots = whole
    elif len({root.anchor for root in roots}) == 1:
        common = Path(os.path.commonpath(roots))
        if common in roots or (not flat and common == Path.cwd()):
            while not flat and (common / "__init__.py").is_file() and common != common.parent:
                common = common.parent  # so that `from tests.helpers import ...` still works
            roots = [common] * len(whole)
    found: Paths = {}
    for path, absolute, root in zip(paths, whole, roots, strict=True):
        for inner in sorted(files_in(path)) if path.is_dir() else [""]:
            name, file = (absolute / inner).relative_to(root).as_posix(), path / inner
            if not found.setdefault(name, file).samefile(file):
                raise KitError(f"{found[name]} and {file} would both be {name}. Leave one out.")
    return found


def _among(path: Path, others: Paths) -> bool:
    return any(map(path.samefile, others.values()))


def _named_as_handed_in(solved: Paths, testing: Paths, given: Paths) -> Paths:
    """A lone solution.py takes the name that its template has, or that its tests import."""
    programs = [name for name in solved if name.endswith(".py")]
    if len(programs) != 1 or programs[0] in given:
        return solved
    tests = [name for name, path in testing.items() if is_test(name, path)]
    imported = {name for test in tests for name in modules_imported(read_text(testing[test]))}
    if programs[0].removesuffix(".py") in imported:
        return solved
    names = [name for name in given if name.endswith(".py")]
    if len(names) > 1:
        needed = modules_imported(read_text(solved[programs[0]]))
        names = [name for name in names if name[:-3] in imported - needed]
    elif not names:
        folders = {"", *(os.path.dirname(name) for name in tests)}
        helpers = [name for name in testing if os.path.dirname(name) in folders]
        tops = [name.partition("/")[0] for name in testing]
        unknown = imported - modules_among(helpers + tops) - sys.stdlib_module_names
        names = [f"{name}.py" for name in unknown if not importlib.util.find_spec(name)]
    if len(names) != 1:
        return solved
    return {names[0] if name == programs[0] else name: path for name, path in solved.items()}


def modules_imported(source: str) -> set[str]:
    """The top-level modules that Python code, or a doctest, imports."""
    start = r"(?m)^[ \t]*(?:>>> )?"
    names = re.findall(start + r"from +(\w+)[\w.]* +import\b", source)
    for several in re.findall(start + r"import +([\w., ]+)(?:[#;].*)?$", source):
        names += re.findall(r"(?:^|,) *(\w+)", several)
    return set(names)


def modules_among(names: Iterable[str]) -> set[str]:
    return {part.removesuffix(".py") for name in names for part in name.split("/")}


def is_test(name: str, path: Path) -> bool:
    if name.endswith(DOCTEST_ENDINGS):
        return bool(re.search(r"(?m)^\s*>>> ", read_text(path)))
    if not name.endswith(".py") or path.name == "conftest.py":
        return False
    holds_tests = r"(?m)^\s*(async +)?def +test|^class +(Test\w*|\w+Tests?\(|\w+\(.*TestCase)"
    return bool(re.search(holds_tests, read_text(path)))
