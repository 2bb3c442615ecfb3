"""Import a course's own Python files, without one course seeing another's."""

import contextlib
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import autograder.assignments
from autograder.errors import KitError

PACKAGE = autograder.assignments
PREFIX = PACKAGE.__name__ + "."


class Modules:
    """The modules of one course, which know each other as `autograder.assignments.NAME`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._imported: dict[str, ModuleType] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Modules, (self.folder,)  # modules can't be pickled, so another process starts anew

    def load(self, name: str) -> ModuleType:
        """Import a module of the course, such as "gin.hints"."""
        try:
            with self.in_use():
                return importlib.import_module(PREFIX + name)
        except ImportError as error:
            if message := explain_internal_import(error):
                raise KitError(message) from None
            raise

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """Make `autograder.assignments` mean this course, until the block ends."""
        outer_path = list(PACKAGE.__path__)
        if Path(outer_path[0]).resolve() == self.folder.resolve():
            yield
            return
        outer_modules = _swap_modules(self._imported)
        PACKAGE.__path__[:] = [str(self.folder)]
        try:
            yield
        finally:
            self._imported = _swap_modules(outer_modules)
            PACKAGE.__path__[:] = outer_path


def _swap_modules(new: dict[str, ModuleType]) -> dict[str, ModuleType]:
    """Put `new` in place of the imported modules below PACKAGE, and return those."""
    old = {}
    for name in list(sys.modules):
        if name.startswith(PREFIX):
            old[name] = sys.modules.pop(name)
            vars(PACKAGE).pop(name.removeprefix(PREFIX), None)
    for name, module in new.items():
        sys.modules[name] = module
        child = name.removeprefix(PREFIX)
        if "." not in child:
            setattr(PACKAGE, child, module)
    return old


def explain_internal_import(error: BaseException) -> str:
    """Return the cure if a course's file failed to import one of the kit's internals, or else "".

    Only `autograder.api` is kept from one release to the next.
    """
    if not isinstance(error, ImportError):
        return ""
    top, _, rest = (error.name or "").partition(".")
    if top != "autograder" or rest.partition(".")[0] in ("api", "assignments"):
        return ""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if "assignments" in Path(frame.filename).parts:
            return (
                f"{frame.filename}, line {frame.lineno}, imports a part of racko-kit that has "
                f"gone: `{frame.line}`. Import from autograder.api instead."
            )
    return ""


def template_module(caller: str, path: str) -> ModuleType:
    """Import a file of the course's template/ folder. It is never a student's copy.

    Example:
        rules = template_module(__file__, "chess/rules.py")
    """
    caller_globals = sys._getframe(1).f_globals
    if caller_globals.get("__file__") == caller and caller_globals.get("__spec__"):
        caller = caller_globals["__spec__"].origin  # an ordinary test's __file__ is a copy's
    package = Path(caller).parent
    file = _template_path(package, path)
    name = f"{PREFIX}{package.name}.template_{file.stem}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    exec(compile(file.read_bytes(), file, "exec"), vars(module))  # a loader would leave __pycache__
    return module


def _template_path(package: Path, path: str) -> Path:
    """Return where a template file is, given an assignment's package."""
    in_course = package.parents[2] / "template" / path
    in_wheel = package.parents[1] / "material" / "template" / path
    for file in (in_course, in_wheel):
        if file.is_file():
            return file
    raise KitError(f"{in_course} is missing. Write it, and list it under `provided`.")
