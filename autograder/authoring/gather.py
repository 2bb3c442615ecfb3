"""Find the files that an instructor names, and the name that each will have in the assignment."""

import importlib.util
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from autograder.authoring.zips import names_under
from autograder.course.data_files import PRIVATE
from autograder.course.text import as_run, decode, read_text
from autograder.errors import KitError
from autograder.submission.notebooks import read_notebook

Paths = dict[str, Path]  # by the name that each will have

DOCTEST_ENDINGS = (".txt", ".rst", ".md")


def gather(
    solution: list[Path], tests: list[Path], template: list[Path], open_tests: bool
) -> tuple[Paths, Paths, Paths]:
    """The files of the solution, of the tests and of the template.

    With `open_tests`, a lone folder of tests becomes the folder that they work in.
    """
    beside = any(_whole(t) in (_whole(s), _whole(s).parent) for s in solution for t in tests)
    named = solution, tests, template
    found = _gathered(solution, True), _gathered(tests, open_tests or beside)
    # The folders may overlap. A file belongs to the argument that names it most closely.
    solved, testing, given = (
        {n: p for n, p in files.items() if _depth(p, own) == _depth(p, sum(named, []))}
        for files, own in zip((*found, _gathered(template, True)), named, strict=True)
    )
    for name, path in list(testing.items()):
        is_secret = PRIVATE.search(name) and not _depth(path, solution)
        is_data = not name.endswith((".py", ".ipynb", "README.md"))
        if is_secret or is_data or is_test(name, path) or path.name == "conftest.py":
            solved, given = _without(solved, path), _without(given, path)
        elif _without(solved, path) != solved or _without(given, path) != given:
            del testing[name]
    if not _programs(solved) and _programs(found[0]):
        path = found[0][_programs(found[0])[0]]
        raise KitError(f"{path} can't be the solution and a test too. Give each its own file.")
    sources = [path for name, path in testing.items() if is_test(name, path)]
    text = "\n".join(map(read_text, sources or [testing[name] for name in _programs(testing)]))
    solved, given = (_in_package(_as_python(files), text) for files in (solved, given))
    solved, given = _named_as_handed_in(solved, testing, given, text)
    notebooks = {n[:-3] + ".ipynb": p for n, p in given.items() if _is_converted(n, p)}
    return solved, testing, given | notebooks


def content(name: str, path: Path) -> bytes:
    """What a file will hold under that name: Python as UTF-8, and a notebook's code as Python."""
    if not _is_converted(name, path):
        return as_run(path)
    if not (notebook := read_notebook(path.name, read_text(path))):
        raise KitError(f"{path} is a damaged notebook. Open it and save it again.")
    return notebook.code.encode()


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
        for inner in names_under(path) if path.is_dir() else [""]:
            name, file = (absolute / inner).relative_to(root).as_posix(), path / inner
            if not found.setdefault(name, file).samefile(file):
                raise KitError(f"{found[name]} and {file} would both be {name}. Leave one out.")
    return found


def _whole(path: Path) -> Path:
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _depth(file: Path, named: list[Path]) -> int:
    """Of the deepest of these that is the file or holds it."""
    holders = [path for path in map(_whole, named) if _whole(file).is_relative_to(path)]
    return max((len(path.parts) for path in holders), default=0)


def _without(files: Paths, file: Path) -> Paths:
    return {name: path for name, path in files.items() if not path.samefile(file)}


def _programs(files: Paths) -> list[str]:
    return [name for name in files if name.endswith(".py")]


def _as_python(files: Paths) -> Paths:
    """Where there is no Python file, notebooks are the program."""
    return files if _programs(files) else {re.sub(r"\.ipynb$", ".py", n): files[n] for n in files}


def _is_converted(name: str, path: Path) -> bool:
    return name.endswith(".py") and path.suffix == ".ipynb"


def _in_package(files: Paths, tests: str) -> Paths:
    """Files stay in their folder if the tests import them through it: `from src.shop import`."""
    for name in _programs(files):
        folder = _whole(files[name]).parents[name.count("/")].name
        module = name.removesuffix(".py").partition("/")[0]
        through = r"\." if module == folder else r"(\.| +import\b.*\b)"
        if re.search(rf"\b(from|import) +{re.escape(folder)}{through}{re.escape(module)}\b", tests):
            return {f"{folder}/{name}": path for name, path in files.items()}
    return files


def _named_as_handed_in(
    solved: Paths, testing: Paths, given: Paths, tests: str
) -> tuple[Paths, Paths]:
    """A lone solution.py and its starter.py take the name that the tests use."""
    if len(_programs(solved)) != 1:
        return solved, given
    [program] = _programs(solved)
    used = _files_used(tests)
    needed = _files_used(decode(content(program, solved[program])))
    starters = [program] if program in given else [n for n in _programs(given) if n not in needed]
    if program in used or "/" in program:
        names, starters = [program], [name for name in starters if name not in used]
    else:
        # A helper lies beside a test, or is a top folder. Further off, it may be a sample answer.
        folders = {"", *(os.path.dirname(n) for n, path in testing.items() if is_test(n, path))}
        near = [n if os.path.dirname(n) in folders else n.partition("/")[0] for n in testing]
        known = modules_among([*near, *given]) | sys.stdlib_module_names
        unknown = [n for n in used if n[:-3] not in known and not importlib.util.find_spec(n[:-3])]
        # Tests may name other files in quotes, such as those that they write.
        unknown = [name for name in unknown if name[:-3] in modules_imported(tests)] or unknown
        names = [name for name in starters if name in used] or unknown or starters
    if len(names) != 1:
        return solved, given
    [name] = names
    # One that uses the program is no template of it, but comes with it.
    starters = [n for n in starters if name not in _files_used(decode(content(n, given[n])))]
    if len(starters) == 1 and name not in given:
        given = {name if n == starters[0] else n: path for n, path in given.items()}
    return {name if n == program else n: path for n, path in solved.items()}, given


def _files_used(source: str) -> set[str]:
    """The Python files that some code imports, or names in quotes."""
    quoted = re.findall(r"""(?:["'/]|python3? )([\w-]+\.py)["' ]""", source)
    return {*quoted, *(f"{module}.py" for module in modules_imported(source))}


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
