"""Find the third-party packages that an assignment allows."""

import importlib.util
import os
import re
from functools import cache


@cache
def package_folders(requirements: tuple[str, ...]) -> list[str]:
    """Where the packages are installed, if they are."""
    specs = [importlib.util.find_spec(import_name(requirement)) for requirement in requirements]
    homes = [s.origin.removesuffix(os.sep + "__init__.py") for s in specs if s and s.origin]
    # In the order of the settings, so that the first package finds what was installed with it.
    return list(dict.fromkeys(map(os.path.dirname, homes)))


def import_name(requirement: str) -> str:
    """Such as dateutil, for python-dateutil==2.9."""
    return re.split(r"[^\w-]", requirement)[0].removeprefix("python-").replace("-", "_")
