"""Compile and load the student's program."""

import _ast as ast  # the part that is built in, and so costs little to import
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

BUFFERED = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
# Harmless modules that are slow to import. One interpreter imports them for many cases.
PRELOADED = {"argparse", "copy", "dataclasses", "heapq", "json", "re", "string", "typing"}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Program:
    def __init__(self, file: str, libraries: list[str]) -> None:
        self.file, self.libraries = file, libraries
        self.skipped: list[int] = []  # lines of top-level statements left out of an import
        self.compiled: dict[tuple[int, ...], CodeType] = {}

    @cached_property
    def source(self) -> str:
        with open(self.file, encoding="utf-8") as file:
            return file.read()

    @cached_property
    def tree(self) -> ast.Module:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree: Any = compile(self.source, FOLDER + self.file, "exec", ast.PyCF_ONLY_AST, True)
        return tree  # type: ignore[no-any-return]

    def preload(self) -> None:
        """Import the libraries that all cases of this interpreter share."""
        preload(self.libraries)

    def precompile(self, skipped: list[int]) -> None:
        """Compile all that a case will need, and let go of the syntax tree."""
        self.code(skipped)
        self.outline()
        self.imports  # noqa: B018
        vars(self).pop("tree", None)

    def saved(self) -> bytes:
        """What has been compiled, for `adopt` in another interpreter."""
        return marshal.dumps((self.compiled, self.imports, self._outline))

    def adopt(self, saved: bytes) -> None:
        self.compiled, self.imports, self._outline = marshal.loads(saved)

    def code(self, skipped: list[int]) -> CodeType:
        key = tuple(skipped)
        if key not in self.compiled:
            kept = [statement for statement in self.tree.body if statement.lineno not in key]
            self.compiled[key] = self._compile(kept)
        return self.compiled[key]

    def outline(self) -> list[list[Any]]:
        """[first line, last line, kind] of each top-level statement. Runs none of them."""
        self.code([])
        return self._outline

    @cached_property
    def _outline(self) -> list[list[Any]]:
        return [[node.lineno, node.end_lineno, _kind(node)] for node in self.tree.body]

    @cached_property
    def imports(self) -> list[tuple[list[str], CodeType]]:
        """Each top-level import: the packages that it names, and the statement by itself."""
        found = []
        for node in self.tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module or ""] if isinstance(node, ast.ImportFrom) else []
                tops = [name.split(".")[0] for name in names or [n.name for n in node.names]]
                found.append((tops, self._compile([node])))
        return found

    def lacks_libraries(self) -> bool:
        """Also if the program isn't compiled yet, which mustn't be charged to a test either."""
        known = vars(self).get("imports")
        return known is None or any(top not in sys.modules for tops, _ in known for top in tops)

    def import_libraries(self, strict: bool) -> None:
        """Run the top-level imports alone, so that a slow library isn't charged to a test."""
        for tops, code in self.imports:
            if strict or not all(top in sys.modules for top in tops):
                if any(os.path.exists(top + ".py") or os.path.isdir(top) for top in tops):
                    continue  # the student's own module may print, so it waits its turn
                with contextlib.suppress(() if strict else Exception):  # type: ignore[arg-type]
                    exec(code, {})

    def imported(self) -> ModuleType:
        return self._execute(self.file.removesuffix(".py"), self.code(self.skipped))

    def run(self) -> None:
        self._execute("__main__", self.code([]))

    def shut_down(self) -> None:
        """What Python does after the last line: wait for threads, run exit handlers, tidy up."""
        for module, function in [("threading", "_shutdown"), ("atexit", "_run_exitfuncs")]:
            if module in sys.modules:
                getattr(sys.modules[module], function)()
        for item in gc.get_objects():  # collecting a file may close it before its buffer is written
            if type(item) in BUFFERED:
                with contextlib.suppress(OSError, ValueError, AttributeError):
                    if type(item.name) is not int:
                        item.flush()
        sys.modules.pop("__main__", None)
        gc.collect()  # __del__ methods run

    def let_helpers_hide(self, names: list[str]) -> None:
        """A helper named like a library module is found first, whatever the kit has imported."""
        for name in names:
            if name not in sys.builtin_module_names:
                sys.modules.pop(name, None)

    def _compile(self, statements: list[ast.stmt]) -> CodeType:
        module = ast.Module(statements, type_ignores=[])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return compile(module, FOLDER + self.file, "exec", dont_inherit=True, optimize=0)

    def _execute(self, name: str, code: CodeType) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = os.path.join(sys.path[0], self.file)
        exec(code, vars(module))
        return module


def preload(libraries: list[str]) -> None:
    for name in libraries:
        if name not in sys.modules:
            with contextlib.suppress(Exception):  # the program's own import will tell of it
                module: Any = importlib.import_module(name)
                if name == "argparse":
                    _lighten(module)


def _lighten(argparse: Any) -> None:
    """Spare each run a search for translations, and the libraries that measure a terminal."""
    argparse._ = str
    start = argparse.HelpFormatter.__init__
    if (usual := start.__defaults__ or ())[:3] == (2, 24, None):
        start.__defaults__ = (2, 24, 78, *usual[3:])  # its width where there is no terminal
    argparse.ArgumentParser().format_usage()  # this imports whatever else it needs


def mark_helper_modules(folder: str) -> None:
    """Compile the modules in `folder` under the name that marks frames as the student's."""
    original = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        if path.startswith(folder + os.sep):
            path = FOLDER + path[len(folder) + 1 :]
        return original(loader, data, path, *args, **options)

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]


def _kind(statement: ast.stmt) -> str:
    if isinstance(statement, DEFINITIONS):
        return "definition"
    if isinstance(statement, ast.If) and any(map(_is_name_test, _walk(statement.test))):
        return "guard"
    for node in _walk(statement):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "main":
            return "main"
    return "assignment" if isinstance(statement, ast.Assign | ast.AnnAssign) else "action"


def _is_name_test(node: ast.AST) -> bool:
    return "__name__" in [getattr(node, field, None) for field in ("id", "attr", "value")]


def _walk(top: ast.AST) -> list[ast.AST]:
    nodes = [top]
    for node in nodes:
        for field in node._fields:
            value = getattr(node, field, None)
            parts = value if isinstance(value, list) else [value]
            nodes += [part for part in parts if isinstance(part, ast.AST)]
    return nodes
