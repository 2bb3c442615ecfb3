"""Copy the installed pure-Python packages that grading needs, so that a zip runs offline."""

import importlib.metadata
import io
import re
import zipfile
from functools import cache
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from autograder.errors import KitError

REQUIRED = ["pytest", "pytest-timeout", "gradescope-utils"]
OLDEST_PYTHON = "3.10"
NEEDIEST = {"python_version": OLDEST_PYTHON, "python_full_version": f"{OLDEST_PYTHON}.0"}
NEEDIEST |= {"sys_platform": "win32", "extra": ""}


def zipped(files: dict[str, bytes], executable: tuple[str, ...] = ()) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, or the mode would be ignored
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@cache
def bundled_packages() -> dict[str, bytes]:
    """packages.zip, its importer, the exact versions in it, and their licences."""
    code, files = {}, {}
    pins = ["# The exact versions inside packages.zip. None of them is downloaded.\n"]
    for name, package in sorted(_needed().items()):
        pins.append(f"{name}=={package.version}\n")
        for file in package.files or []:
            if file.suffix == ".py" and ".." not in file.parts:
                code[file.as_posix()] = file.read_binary()
            elif re.match("LICEN[CS]E|COPYING|NOTICE|METADATA", file.name):
                files[f"licences/{name}/{file.name}"] = file.read_binary()
    if "pytest/__init__.py" not in code:
        raise KitError("pytest's files can't be listed here. Install racko-kit with pip.")
    files["compiled_zip.py"] = (Path(__file__).parent / "scripts" / "compiled_zip.py").read_bytes()
    return {**files, "packages.zip": zipped(code), "requirements.txt": "".join(pins).encode()}


def _needed() -> dict[str, importlib.metadata.Distribution]:
    """The required packages and all that they need on the oldest Python, and on Windows."""
    found, names = {}, list(REQUIRED)
    for name in names:
        try:
            package = found[name] = importlib.metadata.distribution(name)
        except importlib.metadata.PackageNotFoundError:
            raise KitError(f"The zips must carry {name}. Run: pip install {name}") from None
        supported = ",".join(package.metadata.get_all("Requires-Python") or [])
        if OLDEST_PYTHON not in SpecifierSet(supported):
            problem = f"{name} {package.version} doesn't run on Python {OLDEST_PYTHON}"
            raise KitError(f"{problem}, which Gradescope has. Install an older {name}.")
        for requirement in map(Requirement, package.requires or []):
            wanted = not requirement.marker or requirement.marker.evaluate(NEEDIEST)
            if wanted and canonicalize_name(requirement.name) not in names:
                names.append(canonicalize_name(requirement.name))
    return found
