"""The course's own gin.py, for the judge's side. It is never the student's copy."""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from autograder.course.assignment import BUILT_IN

__all__ = ["gin"]


def _load() -> ModuleType:
    # A checkout, a zip and an editable course have template/ beside autograder/. A wheel doesn't.
    places = [
        root / "template" / "gin" / "gin.py" for root in (Path(__file__).parents[3], BUILT_IN)
    ]
    path = next(filter(Path.is_file, places), places[0])
    spec = importlib.util.spec_from_file_location("provided_gin", path)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # leaves no __pycache__ there
    return module


if TYPE_CHECKING:
    import gin
else:
    gin = _load()
