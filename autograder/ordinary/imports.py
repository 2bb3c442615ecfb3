"""Import ordinary tests, their helpers, and stand-ins for the student's modules."""

import ast
import builtins
import importlib.util
import os
import re
import sys
from collections.abc import Sequence
from functools import cache
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from autograder.ordinary import clocks
from autograder.ordinary.asserts import HOOK, Checks, rewritten
from autograder.ordinary.identity import CLASS_CHECKS
from autograder.ordinary.pending import Missing, StudentModule

if TYPE_CHECKING:
    from autograder.ordinary.stage import Stage


class Importer(Loader):
    """While it is in use, the tests' files are run afresh, each in the module that it had before.

    So the functions that pytest has collected see new globals, and nothing is left in the old.
    """

    def __init__(self, stage: "Stage") -> None:
        self.stage, self.package = stage, stage.assignment.package
        settings = stage.assignment.settings
        self.prefix = f"autograder.assignments.{self.package.name}"
        # Where the tests have a copy of their own, no submission can change it.
        provided = [name for name in settings.provided if name not in stage.room.own]
        files = [name for name in [*settings.files, *provided] if name.endswith(".py")]
        self.students = {name[:-3].replace("/", ".") for name in files}
        self.folders = [self.package]  # where a bare name is looked for
        checks = Checks(stage)
        self.tools = {HOOK: checks, "id": checks.id_of, **CLASS_CHECKS}  # each file's first globals
        self.tools[clocks.HOOK] = self._refuse_timing
        self._modules: dict[str, ModuleType] = {}
        self._code: dict[str, CodeType] = {}
        self._ran: set[str] = set()
        self.tree = cache(_parsed)  # as written, for messages

    def __enter__(self) -> None:
        names = {Path(name).stem for name in self.stage.room.own if name.endswith(".py")}
        names |= {name.partition("/")[0] for name in self.stage.room.own}
        names = names - sys.stdlib_module_names - {"autograder", "pytest"} | self.students
        clashing = tuple(name + "." for name in names & sys.modules.keys())
        hidden = (
            [name for name in sys.modules if f"{name}.".startswith(clashing)] if clashing else []
        )
        self._outer = {name: sys.modules.pop(name) for name in hidden}
        self._path, self._ran = list(sys.path), set()
        self._trusted = sys.path[:] = [path for path in sys.path if os.path.isabs(path)]
        sys.meta_path.insert(0, self)

    def __exit__(self, *error: object) -> None:
        sys.meta_path.remove(self)
        package = sys.modules.get(self.prefix)
        for name in self._ran:
            sys.modules.pop(name, None)
            if package and name.startswith(self.prefix + "."):  # or `from . import` would find it
                vars(package).pop(name.removeprefix(self.prefix + "."), None)
        sys.modules.update(self._outer)
        sys.path[:] = self._path

    def test_file(self, path: Path) -> ModuleType:
        """Import it as part of its course, with its own folder and those above it in reach."""
        parts = path.relative_to(self.package).with_suffix("").parts
        self.folders = [folder for folder in path.parents if folder.is_relative_to(self.package)]
        name = ".".join([self.prefix, *(re.sub(r"\W", "_", part) for part in parts)])
        if name not in self._ran:
            spec = self._spec(name, path)
            sys.modules[name] = module = importlib.util.module_from_spec(spec)
            self.exec_module(module)
        return sys.modules[name]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        self._keep_path_safe()
        if name in self.students or any(other.startswith(name + ".") for other in self.students):
            return ModuleSpec(name, self, is_package=name not in self.students)
        if not path and name in sys.stdlib_module_names:
            return None
        for folder in map(Path, path) if path else self.folders:
            place = folder / name.rpartition(".")[2]
            if place.is_relative_to(self.package) and name != self.prefix:
                for file in (place / "__init__.py", place.with_name(place.name + ".py")):
                    if file.is_file():
                        return self._spec(name, file)
                if place.is_dir() and any(place.rglob("*.py")):
                    return self._spec(name, place / "__init__.py")
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        if spec.name not in self._modules:
            kind = ModuleType if spec.origin else StudentModule
            self._modules[spec.name] = kind(spec.name)
        module = self._modules[spec.name]
        if spec.origin:
            vars(module).clear()
        else:
            module.__stage__ = self.stage  # type: ignore[attr-defined]
        return module

    def exec_module(self, module: ModuleType) -> None:
        again = module.__name__ in self._ran
        self._ran.add(module.__name__)
        if type(module) is StudentModule:
            if (running := self.stage.running) and module.__name__ in self.students:
                try:
                    running.module(module.__name__, again or self.stage.is_watching_the_console())
                except Exception:  # at the top of a file, that is for the tests that use it
                    if not (self.stage.importing and module.__name__ in running.broken):
                        raise
            return
        assert module.__spec__
        file = Path(module.__spec__.origin or "")
        copy = self.stage.room.path / file.relative_to(self.package)
        vars(module).update({"__file__": str(copy), "__doc__": None, **self.tools})
        exec(self._compiled(file), vars(module))
        for name in [name for name, value in vars(module).items() if type(value) is Missing]:
            if name not in vars(builtins):  # or Python's own `sum` would pass the student's tests
                del vars(module)[name]

    def _spec(self, name: str, file: Path) -> ModuleSpec:
        spec = ModuleSpec(name, self, origin=str(file))
        if file.name == "__init__.py":
            spec.submodule_search_locations = [str(file.parent)]
        return spec

    def _compiled(self, file: Path) -> CodeType:
        if str(file) not in self._code:
            tree = rewritten(clocks.mark_timing(_parsed(file)), str(file))
            self._code[str(file)] = compile(tree, file, "exec", dont_inherit=True, optimize=0)
        return self._code[str(file)]

    def _refuse_timing(self) -> None:
        if self.stage.running:
            self.stage.running.refuse_reference(clocks.TIMES)

    def _keep_path_safe(self) -> None:
        """A folder that a test adds to sys.path may hold the student's files."""
        room = self.stage.room
        for path in [path for path in sys.path if path not in self._trusted]:
            sys.path.remove(path)
            if room.holds(path):
                folder = self.package / Path(os.path.abspath(path)).relative_to(room.path)
                self.folders = [*self.folders, folder]


def _parsed(file: Path) -> ast.Module:
    """A folder with no __init__.py has an empty one."""
    return ast.parse(file.read_bytes() if file.is_file() else "", file)
