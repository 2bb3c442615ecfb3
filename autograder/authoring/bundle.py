"""Copy the pure-Python packages that grading needs into a zip, so that it runs offline."""

import importlib.metadata
import io
import re
import subprocess
import sys
import zipfile
from collections.abc import Collection, Iterator
from functools import cache
from importlib.metadata import Distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.sandbox.temporary import temporary_folder

REQUIRED = ["pytest", "pytest-timeout", "gradescope-utils"]
OLDEST_PYTHON = "3.10"
# Packages need the most of other packages here.
NEEDIEST_PLATFORM = {
    "python_version": OLDEST_PYTHON,
    "python_full_version": f"{OLDEST_PYTHON}.0",
    "sys_platform": "win32",
    "extra": "",
}
LICENCE_FILE = re.compile("LICEN[CS]E|COPYING|NOTICE|METADATA")
FIXED_TIME = (2020, 1, 1, 0, 0, 0)
UNIX = 3  # as the system that made a zip; on any other, modes are ignored


def zipped(files: Files, executable: Collection[str] = ()) -> bytes:
    """Return a zip of the files. The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=FIXED_TIME)
            entry.create_system = UNIX
            mode = 0o100755 if name in executable else 0o100644
            entry.external_attr = mode << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def is_untouched_zip(path: Path) -> bool:
    """Return whether `zipped` made this file, and nobody has put anything into it since."""
    try:
        with zipfile.ZipFile(path) as archive:
            return all(entry.date_time == FIXED_TIME for entry in archive.infolist())
    except (OSError, zipfile.BadZipFile):
        return False


@cache
def bundled_packages() -> Files:
    """Return packages.zip, its importer, the exact versions in it, and their licences."""
    code: Files = {}
    files: Files = {}
    pins = []
    with temporary_folder() as downloads:
        for name, package in _needed_packages(downloads):
            pins.append(f"{name}=={package.version}\n")
            for file in package.files or []:
                if file.suffix == ".py" and ".." not in file.parts:
                    code[file.as_posix()] = file.read_binary()
                elif LICENCE_FILE.match(file.name):
                    files[f"licences/{name}/{file.name}"] = file.read_binary()
    if "pytest/__init__.py" not in code:
        raise KitError("pytest's files can't be listed here. Install racko-kit with pip.")
    heading = "# The exact versions inside packages.zip. None of them is downloaded.\n"
    files["requirements.txt"] = "".join([heading, *sorted(pins)]).encode()
    files["packages.zip"] = zipped(code)
    files["compiled_zip.py"] = (Path(__file__).parent / "scripts" / "compiled_zip.py").read_bytes()
    return files


def _needed_packages(downloads: Path) -> Iterator[tuple[str, Distribution]]:
    """Yield the required packages and all that they need on the oldest Python, and on Windows."""
    waiting = [Requirement(name) for name in REQUIRED]
    seen = set()
    while waiting:
        requirement = waiting.pop(0)
        name = canonicalize_name(requirement.name)
        if name in seen:
            continue
        seen.add(name)
        package = _installed(name) or _download(requirement, downloads / name)
        yield name, package
        for needed in map(Requirement, package.requires or []):
            if not needed.marker or needed.marker.evaluate(NEEDIEST_PLATFORM):
                waiting.append(needed)


def _installed(name: str) -> Distribution | None:
    """Return the installed version of a package, if there is one that runs on the oldest Python."""
    try:
        package = importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        return None
    supported = SpecifierSet(",".join(package.metadata.get_all("Requires-Python") or []))
    return package if OLDEST_PYTHON in supported else None


def _download(requirement: Requirement, folder: Path) -> Distribution:
    """Fetch into `folder` the newest version of a package that runs on the oldest Python."""
    wanted = f"{requirement.name}{requirement.specifier}"
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
    command += ["--python-version", OLDEST_PYTHON, "--dest", str(folder), wanted]
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    for wheel in folder.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)
        return Distribution.at(next(folder.glob("*.dist-info")))
    raise KitError(
        f"The zips must carry a version of {wanted} for Python {OLDEST_PYTHON}, and pip couldn't "
        "fetch one. Go online and build again, or install such a version."
    )
