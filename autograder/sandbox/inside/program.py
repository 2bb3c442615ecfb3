"""Compile and load the student's program."""

import ast
import contextlib
import gc
import importlib
import io
import marshal
import os
import sys
import warnings
from functools import cached_property
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from autograder.sandbox.inside.stack import FOLDER
from autograder.submission.inside import cells

BUFFERED_FILES = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
# Harmless modules that are slow to import. One interpreter imports them for many cases.
PRELOADED = {"argparse", "copy", "dataclasses", "heapq", "json", "re", "string", "typing"}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

# A top-level import: the packages that it names, and the statement compiled by itself.
Import = tuple[list[str], CodeType]


class Program:
    """The student's main file, which is read from the current folder unless `source` is given."""

    def __init__(self, file: str, source: str | None = None) -> None:
        self.file = file
        self.skipped: list[int] = []  # lines of top-level statements left out of an import
        self.compiled: dict[tuple[int, ...], CodeType] = {}  # by the lines left out
        self._source = source
        self._imports: list[Import] | None = None
        self._outline: list[list[Any]] | None = None

    @cached_property
    def tree(self) -> ast.Module:
        """The program's syntax tree."""
        if self._source is None:
            with open(self.file, encoding="utf-8") as file:
                self._source = file.read()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(self._source, FOLDER + self.file)

    def precompile(self, skipped: list[int]) -> None:
        """Compile all that a case will need, and let go of the syntax tree."""
        self.code(skipped)
        self.outline()
        self.imports()
        vars(self).pop("tree", None)

    def saved(self) -> bytes:
        """Return what has been compiled, for `adopt` in another interpreter."""
        return marshal.dumps((self.compiled, self._imports, self._outline))

    def adopt(self, saved: bytes) -> None:
        """Take over what another interpreter compiled."""
        self.compiled, self._imports, self._outline = marshal.loads(saved)

    def code(self, skipped: list[int]) -> CodeType:
        """Return the program compiled without the top-level statements on those lines."""
        key = tuple(skipped)
        if key not in self.compiled:
            kept = [statement for statement in self.tree.body if statement.lineno not in key]
            self.compiled[key] = self._compile(kept, self._input_names())
        return self.compiled[key]

    def outline(self) -> list[list[Any]]:
        """Return [first line, last line, kind] of each top-level statement, without running it."""
        self.code([])  # some syntax errors show only in compiling
        if self._outline is None:
            self._outline = [[node.lineno, node.end_lineno, _kind(node)] for node in self.tree.body]
        return self._outline

    def imports(self) -> list[Import]:
        """Return the top-level imports."""
        if self._imports is None:
            self._imports = [
                (_packages_named(node), self._compile([node], set()))
                for node in self.tree.body
                if isinstance(node, ast.Import | ast.ImportFrom)
            ]
        return self._imports

    def lacks_libraries(self) -> bool:
        """Return whether anything is still to be compiled or imported before a run."""
        if self._imports is None:
            return True
        return not all(_are_imported(packages) for packages, _ in self._imports)

    def import_libraries(self, strict: bool) -> None:
        """Run the top-level imports alone, so that a slow library isn't charged to a test.

        Unless `strict`, an import that fails is left for the program itself to meet.
        """
        for packages, code in self.imports():
            if not strict and _are_imported(packages):
                continue
            if any(os.path.exists(f"{name}.py") or os.path.isdir(name) for name in packages):
                continue  # the student's own module may print, so it waits its turn
            try:
                exec(code, {})
            except Exception:
                if strict:
                    raise

    def imported(self) -> ModuleType:
        """Import the program, less the skipped statements, and return its module."""
        return self._execute(self.file.removesuffix(".py"), self.code(self.skipped))

    def run(self) -> None:
        """Run the whole program as a script."""
        self._execute("__main__", self.code([]))

    def shut_down(self) -> None:
        """Do what Python does after the last line: wait for threads, run exit handlers, tidy up."""
        # Python has no public way to do these two without ending the process.
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        if "atexit" in sys.modules:
            sys.modules["atexit"]._run_exitfuncs()
        for item in gc.get_objects():  # collecting a file may close it before its buffer is written
            if type(item) in BUFFERED_FILES:
                with contextlib.suppress(OSError, ValueError, AttributeError):
                    if type(item.name) is not int:
                        item.flush()
        sys.modules.pop("__main__", None)
        gc.collect()  # __del__ methods run

    def _input_names(self) -> set[str]:
        if cells.is_notebook(self._source or ""):
            return cells.names_that_need_input(self.tree.body)
        return set()

    def _compile(self, statements: list[ast.stmt], input_names: set[str]) -> CodeType:
        assert self._source is not None
        if cells.is_notebook(self._source):
            statements = cells.as_cells(statements, self._source, input_names)
        module = ast.Module(statements, type_ignores=[])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return compile(module, FOLDER + self.file, "exec", dont_inherit=True, optimize=0)

    def _execute(self, name: str, code: CodeType) -> ModuleType:
        module = ModuleType(name)
        module.__file__ = os.path.join(sys.path[0], self.file)
        sys.modules[name] = module
        exec(code, vars(module))
        return module


def preload(libraries: list[str]) -> None:
    """Import libraries that several cases will share."""
    for name in libraries:
        if name not in sys.modules:
            with contextlib.suppress(Exception):  # the program's own import will tell of it
                module = importlib.import_module(name)
                if name == "argparse":  # which imports more when it is first used
                    module.ArgumentParser().format_usage()


def mark_helper_modules(folder: str) -> None:
    """Compile the modules in `folder` under the name that marks frames as the student's."""
    original = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        if path.startswith(folder + os.sep):
            path = FOLDER + path[len(folder) + 1 :]
            source = data.decode(errors="replace")
            if cells.is_notebook(source):
                return cells.compile_file(source, path)
        return original(loader, data, path, *args, **options)

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]


def _are_imported(packages: list[str]) -> bool:
    return all(name in sys.modules for name in packages)


def _packages_named(node: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [(node.module or "").partition(".")[0]]
    return [alias.name.partition(".")[0] for alias in node.names]


def _kind(statement: ast.stmt) -> str:
    """Return what a top-level statement is for, which decides whether an import may skip it."""
    if isinstance(statement, DEFINITIONS):
        return "definition"
    if isinstance(statement, ast.If) and any(map(_is_dunder_name, ast.walk(statement.test))):
        return "guard"
    for node in ast.walk(statement):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "main":
            return "main"
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return "assignment"
    return "action"


def _is_dunder_name(node: ast.AST) -> bool:
    """Return whether the node is `__name__`, as a variable, an attribute or a string."""
    return any(getattr(node, field, None) == "__name__" for field in ("id", "attr", "value"))
