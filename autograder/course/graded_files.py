"""Find an assignment's test files, and tell the ordinary ones from those that take `student`."""

import re
from functools import cache
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.privacy import files_for_students, is_private
from autograder.course.usage import Files
from autograder.errors import KitError

USES_THE_KIT = re.compile(r"def test\w*\([^)]*\bstudent\b|^(from|import) autograder\b", re.M)
HAS_OWN_STUDENT = re.compile(r"def student\(|\bTestCase\b")

_public_data: dict[int, Files] = {}  # by a hash of the folder, as a class asks for each student


def graded_files(assignment: Assignment, practice: bool) -> list[Path]:
    """Return the test files in order, with `practice` also those that only check.py runs."""
    package = assignment.package
    files = [package / name for name in assignment.settings.tests]
    files = files or sorted(package.glob("test_*.py"))
    if assignment.reference.is_file():  # a handout lacks that, and the files of hidden tests too
        for file in files:
            if not file.is_file():
                raise KitError(f"{file} is missing. Write it, or take it out of `tests`.")
    if practice:
        files += sorted(package.glob("practice_*.py"))
    return [file for file in dict.fromkeys(files) if file.is_file()]


def ordinary_files(assignment: Assignment) -> list[Path]:
    """Return the test files that pytest runs in the sandbox."""
    files = graded_files(assignment, practice=True)
    return [file for file in files if _is_ordinary(file, assignment)]


def has_only_ordinary_tests(assignment: Assignment) -> bool:
    """Return whether no test reaches the submission through the `student` fixture."""
    files = ordinary_files(assignment)
    return bool(files) and files == graded_files(assignment, practice=True)


def package_files(assignment: Assignment) -> Files:
    """Return the tests with their helpers and data."""
    files = {}
    for path in sorted(assignment.package.rglob("*")):
        name = path.relative_to(assignment.package).as_posix()
        if path.is_file() and "__pycache__" not in name and name != "settings.toml":
            files[name] = path.read_bytes()
    return files


def public_data(assignment: Assignment) -> Files:
    """Return the tests' data files that are in the handout, and so lie beside student code."""
    settings = assignment.settings
    if not settings.tests:
        return {}
    files = package_files(assignment)
    others = {*settings.tests, *settings.files}
    data = {name for name in files if not name.endswith(".py") and name not in others}
    if not data:
        return {}
    key = hash((repr(settings), *files.items()))
    if key not in _public_data:
        if may_hide_something(files, assignment):
            files = files_for_students(files, settings, [])
        _public_data[key] = {name: files[name] for name in sorted(data & files.keys())}
    return _public_data[key]


def may_hide_something(files: Files, assignment: Assignment) -> bool:
    """Return whether any test or file might be kept from students. This is quick to tell."""
    return any(
        is_private(name, assignment.settings) or b"visibility" in data
        for name, data in files.items()
    )


def _is_ordinary(file: Path, assignment: Assignment) -> bool:
    text = file.read_text(encoding="utf-8", errors="replace")
    if file.suffix != ".py" or file.parent != assignment.package or not USES_THE_KIT.search(text):
        return True
    conftest = file.with_name("conftest.py")
    if conftest.is_file():
        text += conftest.read_text(encoding="utf-8", errors="replace")
    return _needs_the_work_itself(text, tuple(assignment.settings.files))


@cache  # a class asks several times for each student
def _needs_the_work_itself(text: str, files: tuple[str, ...]) -> bool:
    """Return whether a test file imports the student's files, or has no use for our fixture."""
    modules = "|".join(re.escape(name.removesuffix(".py")) for name in files)
    imports_the_work = re.search(rf"^\s*(from|import) ({modules})\b", text, re.M)
    return bool(imports_the_work or HAS_OWN_STUDENT.search(text))
