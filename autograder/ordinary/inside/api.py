"""What an ordinary test gets as `autograder.api`: the names that need no judge.

This file is never imported where it lies. The judge copies it beside the tests, with the modules
that it imports.
"""

import os
import sys
from types import ModuleType
from typing import Any

from autograder.course.source_index import *  # noqa: F403
from autograder.errors import KitError
from autograder.feedback.failure import Failure
from autograder.feedback.formatting import last_lines, plain, shortened, shown
from autograder.results.sheet import Place

__all__ = ["Failure", "KitError", "Place", "last_lines", "plain", "shortened", "shown"]


def template_module(caller: str, path: str) -> ModuleType:
    """Import the judge's copy of a file in the course's template/ folder."""
    file = os.path.join(os.path.dirname(__file__), "template", path)
    module = ModuleType("template_" + os.path.basename(path).removesuffix(".py"))
    module.__file__ = file
    sys.modules[module.__name__] = module
    with open(file, "rb") as source:
        exec(compile(source.read(), file, "exec"), vars(module))
    return module


def __getattr__(name: str) -> Any:
    """Return an empty class for any other name, which a shared helper may import but not use."""
    if name.startswith("_"):
        raise AttributeError(name)
    return type(name, (), {})
