"""Import a course's own Python files, without one course seeing another's."""

import contextlib
import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import autograder.assignments
from autograder.errors import KitError

PACKAGE = autograder.assignments


class Modules:
    """What has been imported from one course. Its files know each other as PACKAGE."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._imported: dict[str, ModuleType] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Modules, (self.folder,)  # another process imports them afresh

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """Within this, PACKAGE is this course. Afterwards everything is as it was."""
        outer_path = list(PACKAGE.__path__)
        if Path(outer_path[0]).resolve() == self.folder.resolve():
            yield
            return
        outer, PACKAGE.__path__[:] = _exchange(self._imported), [str(self.folder)]
        try:
            yield
        finally:
            self._imported, PACKAGE.__path__[:] = _exchange(outer), outer_path


def _exchange(modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
    """Put these in place of the modules below PACKAGE, and return those."""
    prefix = PACKAGE.__name__ + "."
    old = {name: sys.modules.pop(name) for name in list(sys.modules) if name.startswith(prefix)}
    for name in old:
        vars(PACKAGE).pop(name.removeprefix(prefix), None)
    sys.modules.update(modules)
    children = {name.removeprefix(prefix): module for name, module in modules.items()}
    vars(PACKAGE).update({name: child for name, child in children.items() if "." not in name})
    return old


def template_module(caller: str, path: str) -> ModuleType:
    """Import a file of the course's template/ folder. It is never a student's copy.

    Example:
        rules = template_module(__file__, "chess/rules.py")
    """
    names = sys._getframe(1).f_globals
    if names.get("__file__") == caller and names.get("__spec__"):
        caller = names["__spec__"].origin  # an ordinary test's __file__ is a copy, elsewhere
    # A checkout, a zip and an editable course have template/ beside autograder/. A wheel doesn't.
    package = Path(caller).parent
    places = [
        root / "template" / path for root in (package.parents[2], package.parents[1] / "material")
    ]
    file = next(filter(Path.is_file, places), None)
    if not file:
        raise KitError(f"{places[0]} is missing. Write it, and list it under `provided`.")
    name = f"{PACKAGE.__name__}.{package.name}.template_{file.stem}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(file.read_bytes(), file, "exec"), vars(module))  # leaves no __pycache__ there
    return module
