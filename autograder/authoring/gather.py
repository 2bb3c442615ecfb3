"""Find the files that an instructor names, and give each its role and its name in the assignment.

A file has the role of the option that names it most closely, and the name that the tests use.
"""

import importlib.util
import os
import re
import sys
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from autograder.authoring.folders import names_under
from autograder.authoring.mentions import (
    DOCTEST_ENDINGS,
    file_patterns,
    find_tests,
    modules_among,
    modules_imported,
    python_files_used,
)
from autograder.authoring.notebooks import notebook_code
from autograder.course.privacy import has_private_name
from autograder.course.text import as_run, decode, read_text
from autograder.course.usage import Files
from autograder.errors import KitError

Paths = dict[str, Path]  # by the name that each will have


@dataclass
class Sources:
    """The instructor's files, by role."""

    solution: Paths
    tests: Paths
    template: Paths


def gather(solution: list[Path], tests: list[Path], template: list[Path]) -> Sources:
    """Return the files of the three options of `new`, each of which may name files and folders."""
    for path in (*solution, *tests, *template):
        if not path.exists():
            raise KitError(f"There is no file or folder {path}. Check the path.")
    sources = Sources(
        _files_of(solution, _own_root(solution)),
        _files_of(tests, _tests_root(tests, solution)),
        _files_of(template, _own_root(template)),
    )
    _settle_overlaps(sources, solution, tests, template)
    sources.solution = _notebooks_as_python(sources.solution)
    sources.template = _notebooks_as_python(sources.template)

    test_files = read_files(sources.tests)
    graded = find_tests(test_files)
    test_code = "\n".join(decode(test_files[name]) for name in graded or _python(sources.tests))
    sources.solution = _in_package(sources.solution, test_code)
    sources.template = _in_package(sources.template, test_code)
    _rename_lone_program(sources, graded, test_code)

    for name, path in list(sources.template.items()):
        if _is_converted(name, path):  # students may work in the notebook too
            sources.template[name.removesuffix(".py") + ".ipynb"] = path
    return sources


def read_files(paths: Paths, is_solution: bool = False) -> Files:
    """Return what each file holds under its name: Python as UTF-8, a notebook's code as Python."""
    files = {}
    for name, path in paths.items():
        if _is_converted(name, path):
            files[name] = notebook_code(path, is_solution).encode()
        else:
            files[name] = as_run(path)
    return files


def _files_of(paths: list[Path], root: Path | None) -> Paths:
    """Return the files in `paths`, named from `root`, or else each from the folder above it."""
    found: Paths = {}
    for path in paths:
        whole = _absolute(path)
        inner_names = names_under(path) if path.is_dir() else [""]
        for inner in inner_names:
            name = (whole / inner).relative_to(root or whole.parent).as_posix()
            file = path / inner
            if not found.setdefault(name, file).samefile(file):
                raise KitError(f"{found[name]} and {file} would both be {name}. Leave one out.")
    return found


def _own_root(paths: list[Path]) -> Path | None:
    """Return the folder that a solution or a template is run in, if its files have one."""
    if _is_lone_folder(paths):
        return _absolute(paths[0])
    common = _common_parent(paths)
    return common if common in [_absolute(path).parent for path in paths] else None


def _tests_root(tests: list[Path], solution: list[Path]) -> Path | None:
    """Return the folder that the tests are run in, if their files have one."""
    if _is_lone_folder(tests) and _is_run_from_inside(tests[0], solution):
        return _absolute(tests[0])
    root = _common_parent(tests)
    if root is None or root not in (Path.cwd(), *(_absolute(path).parent for path in tests)):
        return None
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent  # so that `from tests.helpers import ...` still works
    return root


def _is_run_from_inside(folder: Path, solution: list[Path]) -> bool:
    """Return whether a folder of tests holds the solution, or data that is named from there."""
    whole = _absolute(folder)
    if any(whole in (_absolute(path), _absolute(path).parent) for path in solution):
        return True
    if has_private_name(whole.name):
        return False  # its files must keep that part of their names
    names = names_under(folder)
    code = [folder / name for name in names if name.endswith((".py", *DOCTEST_ENDINGS))]
    code += [path for path in _files_of(solution, None).values() if path.suffix == ".py"]
    sources = [read_text(path) for path in code]
    patterns = {pattern.removeprefix("./") for pattern in file_patterns(sources)}
    first_parts = {pattern.partition("/")[0] for pattern in patterns}
    is_imported = any(whole.name in modules_imported(source) for source in sources)
    if is_imported or any(pattern.startswith(f"{whole.name}/") for pattern in patterns):
        return False
    data = {name.partition("/")[0] for name in names if not name.endswith(".py")}
    return any(fnmatchcase(name, part) for name in data for part in first_parts if part != "*")


def _is_lone_folder(paths: list[Path]) -> bool:
    return len(paths) == 1 and paths[0].is_dir() and not (paths[0] / "__init__.py").exists()


def _common_parent(paths: list[Path]) -> Path | None:
    try:
        return Path(os.path.commonpath([_absolute(path).parent for path in paths]))
    except ValueError:  # there are none, or they are on different drives
        return None


def _absolute(path: Path) -> Path:
    """Return a path from the root. A link keeps its own name."""
    return Path(os.path.abspath(path))


def _settle_overlaps(
    sources: Sources, solution: list[Path], tests: list[Path], template: list[Path]
) -> None:
    """Leave each file with the option that names it most closely.

    Where --tests ties with another, it gets the tests and the data, and the other the programs.
    """
    programs = [sources.solution[name] for name in _python(sources.solution)]
    roles = [(sources.solution, solution), (sources.tests, tests), (sources.template, template)]
    for files, named in roles:
        for name, path in list(files.items()):
            if _depth(path, named) < _depth(path, [*solution, *tests, *template]):
                del files[name]

    graded = find_tests(read_files(sources.tests))
    for name, path in list(sources.tests.items()):
        is_program = name.endswith((".py", ".ipynb", "README.md"))
        is_test = name in graded or path.name == "conftest.py"
        is_private = has_private_name(name) and not _depth(path, solution)
        for files in (sources.solution, sources.template):
            for twin in [other for other in files if files[other].samefile(path)]:
                if is_program and not is_test and not is_private:
                    sources.tests.pop(name, None)
                else:
                    del files[twin]
    if programs and not _python(sources.solution):
        cure = "Give each its own file."
        raise KitError(f"{programs[0]} can't be the solution and a test too. {cure}")


def _depth(file: Path, named: list[Path]) -> int:
    """Return the depth of the deepest of `named` that is the file or holds it, or else 0."""
    place = _real_place(file)
    holders = [path for path in map(_real_place, named) if place.is_relative_to(path)]
    return max((len(path.parts) for path in holders), default=0)


def _real_place(path: Path) -> Path:
    """Return a path with no link among its folders."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _python(files: Paths) -> list[str]:
    return [name for name in files if name.endswith(".py")]


def _notebooks_as_python(files: Paths) -> Paths:
    """Where there is no Python file, take the notebooks as the program."""
    if _python(files):
        return files
    return {re.sub(r"\.ipynb$", ".py", name): path for name, path in files.items()}


def _is_converted(name: str, path: Path) -> bool:
    return name.endswith(".py") and path.suffix == ".ipynb"


def _in_package(files: Paths, test_code: str) -> Paths:
    """Keep files in their folder if the tests import them through it: `from src.shop import`."""
    for name in _python(files):
        folder = _real_place(files[name]).parents[name.count("/")].name
        module = name.removesuffix(".py").partition("/")[0]
        outer, inner = re.escape(folder), re.escape(module)
        dotted = re.search(rf"""(\bfrom +|\bimport +|["']){outer}\.{inner}\b""", test_code)
        taken_from = re.search(rf"\bfrom +{outer} +import\b.*\b{inner}\b", test_code)
        if dotted or (taken_from and module != folder):
            return {f"{folder}/{name}": path for name, path in files.items()}
    return files


def _rename_lone_program(sources: Sources, graded: list[str], test_code: str) -> None:
    """Give a lone solution.py, and its starter.py, the name that the tests use."""
    if len(_python(sources.solution)) != 1:
        return
    [program] = _python(sources.solution)
    used = python_files_used(test_code)
    if program in sources.template:
        starters = [program]
    else:
        helpers = _used_by(program, sources.solution)
        starters = [name for name in _python(sources.template) if name not in helpers]

    if program in used or "/" in program:
        candidates = [program]
        starters = [name for name in starters if name not in used]
    else:
        candidates = [name for name in starters if name in used]
        candidates = candidates or _missing_files(sources, graded, test_code) or starters
    if len(candidates) != 1:
        return

    [new_name] = candidates
    sources.solution = _renamed(sources.solution, program, new_name)
    # One that uses the program is no template of it, but comes with it.
    starters = [name for name in starters if new_name not in _used_by(name, sources.template)]
    if len(starters) == 1 and new_name not in sources.template:
        sources.template = _renamed(sources.template, starters[0], new_name)


def _missing_files(sources: Sources, graded: list[str], test_code: str) -> list[str]:
    """Return the Python files that the tests use and nothing supplies."""
    # A helper lies beside a test, or is a top folder. Further off, it may be a sample answer.
    folders = {"", *map(os.path.dirname, graded)}
    supplied = modules_among(sources.template) | sys.stdlib_module_names
    for name in sources.tests:
        is_beside = os.path.dirname(name) in folders
        supplied |= modules_among([name if is_beside else name.partition("/")[0]])

    used = {name.removesuffix(".py") for name in python_files_used(test_code)}
    missing = {module for module in used - supplied if not importlib.util.find_spec(module)}
    # Tests may name other files in quotes, such as those that they write.
    imported = missing & modules_imported(test_code)
    return [f"{module}.py" for module in imported or missing]


def _used_by(name: str, files: Paths) -> set[str]:
    return python_files_used(decode(read_files({name: files[name]})[name]))


def _renamed(files: Paths, old: str, new: str) -> Paths:
    return {new if name == old else name: path for name, path in files.items()}
