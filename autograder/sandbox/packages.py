"""Find the third-party packages that an assignment allows, and those that they need."""

import importlib.util
import os
import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.metadata import Distribution


@cache
def package_folders(requirements: tuple[str, ...]) -> list[str]:
    """Return the folders in which the packages are installed, if they are."""
    # In the order of the settings, so that the first package finds what was installed with it.
    folders = []
    for requirement in requirements:
        spec = importlib.util.find_spec(import_name(requirement))
        if spec and spec.origin:
            folders.append(os.path.dirname(spec.origin.removesuffix(os.sep + "__init__.py")))
    for package in installed(requirements).values():
        folders.append(os.path.abspath(str(package.locate_file(""))))
    return list(dict.fromkeys(folders))


@cache
def import_name(requirement: str) -> str:
    """Return the name to import: dateutil for python-dateutil==2.9, or PIL for pillow."""
    guess = package_name(requirement).removeprefix("python-").replace("-", "_")
    if importlib.util.find_spec(guess):
        return guess
    package = _distribution(requirement)
    if package is None:
        return guess
    names = [file.parts[0] for file in package.files or [] if file.parts[1:] == ("__init__.py",)]
    return min((name for name in names if not name.startswith("_")), default=guess)


def package_name(requirement: str) -> str:
    """Return a requirement's name, in the form that pip compares."""
    name = re.split(r"[^\w.-]", requirement.strip())[0]
    return re.sub(r"[_.-]+", "-", name).lower()


def installed(requirements: tuple[str, ...]) -> dict[str, "Distribution"]:
    """Return those of the packages, and of all that they need, that this Python has."""
    found = {}
    names = list(map(package_name, requirements))
    for name in names:  # the list grows as we go
        if name not in found and (package := _distribution(name)):
            found[name] = package
            needs = package.requires or []
            names += [package_name(need) for need in needs if "extra ==" not in need]
    return found


def _distribution(requirement: str) -> "Distribution | None":
    from importlib.metadata import distributions  # slow to import, and few assignments need it

    return next(iter(distributions(name=package_name(requirement))), None)
