"""Find an assignment's test files, and tell the ordinary ones from those that take `student`."""

import re
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.errors import KitError

KITS = re.compile(r"def test\w*\([^)]*\bstudent\b|^(from|import) autograder\b", re.MULTILINE)
OWN_STUDENT = re.compile(r"def student\(|\bTestCase\b")


def graded_files(assignment: Assignment, practice: bool) -> list[Path]:
    package, listed = assignment.package, assignment.settings.tests
    files = [package / name for name in listed] or sorted(package.glob("test_*.py"))
    # A handout, which has no reference, also lacks the files of hidden tests.
    for file in files if assignment.reference.is_file() else []:
        if not file.is_file():
            raise KitError(f"{file} is missing. Write it, or take it out of `tests`.")
    files += sorted(package.glob("practice_*.py")) if practice else []
    return list(filter(Path.is_file, dict.fromkeys(files)))


def is_ordinary(file: Path, assignment: Assignment) -> bool:
    text = file.read_text(encoding="utf-8", errors="replace")
    if file.suffix != ".py" or file.parent != assignment.package or not KITS.search(text):
        return True
    if (conftest := file.with_name("conftest.py")).is_file():
        text += conftest.read_text(encoding="utf-8", errors="replace")
    modules = "|".join(re.escape(name.removesuffix(".py")) for name in assignment.settings.files)
    imports = re.search(rf"^\s*(from|import) ({modules})\b", text, re.MULTILINE)
    return bool(imports or OWN_STUDENT.search(text))
