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
    """Where the packages are installed, if they are."""
    specs = [importlib.util.find_spec(import_name(requirement)) for requirement in requirements]
    homes = [s.origin.removesuffix(os.sep + "__init__.py") for s in specs if s and s.origin]
    needed = [str(each.locate_file("")) for each in installed(requirements).values()]
    # In the order of the settings, so that the first package finds what was installed with it.
    return list(dict.fromkeys([*map(os.path.dirname, homes), *map(os.path.abspath, needed)]))


@cache
def import_name(requirement: str) -> str:
    """Such as dateutil, for python-dateutil==2.9, or PIL for pillow."""
    guess = package_name(requirement).removeprefix("python-").replace("-", "_")
    package = None if importlib.util.find_spec(guess) else _distribution(requirement)
    tops = {
        f.parts[0] for f in (package and package.files) or [] if f.parts[1:] == ("__init__.py",)
    }
    return min((top for top in tops if top[0] != "_"), default=guess)


def package_name(requirement: str) -> str:
    """As pip compares them."""
    return re.sub(r"[_.-]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def installed(requirements: tuple[str, ...]) -> dict[str, "Distribution"]:
    """Those of the packages, and of all that they need, that this Python has."""
    found, names = {}, list(map(package_name, requirements))
    for name in names:  # grows
        if name not in found and (package := _distribution(name)):
            found[name] = package
            names += [package_name(r) for r in package.requires or [] if "extra ==" not in r]
    return found


def _distribution(requirement: str) -> "Distribution | None":
    from importlib.metadata import distributions  # slow to import, and few assignments need it

    return next(iter(distributions(name=package_name(requirement))), None)
