"""Find pytest and the libraries that it needs, for sandboxes that run ordinary tests."""

import compileall
import importlib.util
import os
import re
import shutil
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.graded_files import ordinary_files
from autograder.sandbox.packages import package_folders
from autograder.sandbox.temporary import TemporaryFolder

LIBRARIES = ["pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments"]
LIBRARIES += ["gradescope_utils", "colorama", "exceptiongroup", "tomli", "typing_extensions"]
# What a run imports besides pytest, if the tests have a certain word.
IMPORTED_FOR = {
    b"mock": "unittest.mock",
    b">>>": "doctest",
    b"gradescope_utils": "gradescope_utils.autograder_utils.decorators",
}


def shared_libraries(assignment: Assignment) -> list[str]:
    """Return the modules that one process imports for a whole class, where there is fork."""
    texts = [file.read_bytes() for file in ordinary_files(assignment)]
    if not texts and not assignment.settings.student_tests:
        return []
    tests = b"\n".join(texts)
    return ["pytest"] + [name for word, name in IMPORTED_FOR.items() if word in tests]


def pytest_folders(assignment: Assignment) -> list[str]:
    """Return the folders that a sandbox needs for pytest, beyond those of `packages`."""
    if not ordinary_files(assignment) and not assignment.settings.student_tests:
        return []
    allowed = package_folders(tuple(assignment.settings.packages))
    return [folder for folder in _library_folders() if folder not in allowed]


@cache
def _library_folders() -> list[str]:
    folders = []
    for name in LIBRARIES:
        spec = importlib.util.find_spec(name)
        if spec and spec.origin:
            folders.append(os.path.dirname(spec.origin.removesuffix(os.sep + "__init__.py")))
    unique = dict.fromkeys(folders)
    return [_unpacked(Path(each)) if os.path.isfile(each) else each for each in unique]


def _unpacked(archive: Path) -> str:
    """Return a folder with the contents of a zip's packages.zip, compiled once for all runs."""
    name = f"packages-{archive.stat().st_size}"
    folder = archive.with_name("__pycache__") / name
    if folder.is_dir():
        return str(folder)
    try:
        folder.parent.mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
    except OSError:  # a folder that can't be written only costs time
        folder = TemporaryFolder().path  # which a later command sweeps away
        draft = folder
    draft.chmod(0o755)  # student code may run as another user
    with zipfile.ZipFile(archive) as packages:
        unused = re.compile(r"pygments/lexers/(?!_|python|diff)")
        packages.extractall(draft, [each for each in packages.namelist() if not unused.match(each)])
    seldom_used = re.compile(r"pygments.(styles|formatters).[a-s]")
    compileall.compile_dir(draft, quiet=2, rx=seldom_used)
    try:
        draft.rename(folder)
    except OSError:  # another command was quicker
        shutil.rmtree(draft, ignore_errors=True)
    return str(folder)
