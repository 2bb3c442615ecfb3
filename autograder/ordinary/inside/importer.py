"""Import the student's files and the tests', and keep one mistake from failing every test."""

import ast
import builtins
import linecache
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, NoReturn

from autograder.ordinary.inside.workspace import Workspace
from autograder.sandbox.inside import stack
from autograder.sandbox.inside.stack import module_name
from autograder.submission.inside import cells, scripts

FORGIVE = "__forgive__"
# The statement takes the place of `pass`. Unlike `with`, this adds no step to a trace.
GUARDED = f"try: pass\nexcept BaseException:\n if not {FORGIVE}({{line}}): raise"


class Importer:
    """Takes over the loading of source files.

    `program` describes the student's side: its `files`, the `main` one, whether an import `trims`
    the statements that start the program, and lines that are known to be `left_out`.
    """

    def __init__(self, workspace: Workspace, program: dict[str, Any]) -> None:
        self.workspace = workspace
        self.files = {name for name in program["files"] if name.endswith(".py")}
        self.modules = {module_name(file) for file in self.files}
        self.main: str = program["main"]
        self.trims: bool = program["trims"]
        self.left_out: set[int] = set(program["left_out"])
        self.last_error: BaseException | None = None
        self.wants_whole_program: Callable[[], bool] = lambda: False
        self.instrument: Callable[[bytes, str], Any] | None = None  # a test file's source to a tree
        self._has_imported_main = False
        self._has_stopped_short = False
        self._get_code = SourceFileLoader.get_code
        self._exec_module = SourceFileLoader.exec_module

    def install(self) -> None:
        """Send every import of a source file through this importer."""
        loader: Any = SourceFileLoader
        loader.get_code = lambda own, name: self._code(own, name)
        loader.exec_module = lambda own, module: self._execute(own, module)
        setattr(builtins, FORGIVE, self._forgive)
        scripts.start_scripts_as_cells()
        sys.path.insert(0, self.workspace.source)
        for name in self.modules - set(sys.builtin_module_names) - {"io", "os"}:
            sys.modules.pop(name, None)  # a lab may be called queue.py

    def is_whole_import(self, file: str) -> bool:
        """Return whether this import of a file is meant to run it as a program."""
        if file != self.main or not self.trims:
            return True
        is_repeat = self._has_imported_main
        self._has_imported_main = True
        return is_repeat or self.wants_whole_program()

    def run_students_file(self, loader: SourceFileLoader, module: ModuleType) -> None:
        """Fill a module from one of the student's files."""
        self._exec_module(loader, module)

    def _execute(self, loader: SourceFileLoader, module: ModuleType) -> None:
        file = self.workspace.name_of(loader.path)
        try:
            if file in self.files:
                self.run_students_file(loader, module)
            else:
                self._exec_module(loader, module)
        except BaseException as error:
            self.last_error = error  # pytest keeps what goes wrong in a conftest.py to itself
            raise

    def _code(self, loader: SourceFileLoader, name: str) -> CodeType | None:
        file = self.workspace.name_of(loader.path)
        if not file and name.partition(".")[0] in sys.stdlib_module_names:
            return self._get_code(loader, name)
        source: Any = loader.get_data(loader.path)
        if file in self.files:
            return self._students_code(source, file, loader.path)
        if not file:
            redirected = self.workspace.redirected(source)
            if redirected == source:
                return self._get_code(loader, name)
            source = redirected
        elif self.instrument:
            source = self.instrument(source, loader.path)
        code: CodeType = compile(source, loader.path, "exec", dont_inherit=True)
        return code

    def _students_code(self, source: bytes, file: str, path: str) -> CodeType:
        text = source.decode(errors="replace")
        # coverage.py passes over code whose file name isn't a real one.
        if "coverage" not in sys.modules:
            path = stack.FOLDER + file.replace("/", os.sep)
            lines = text.splitlines(keepends=True)
            linecache.cache[path] = (len(source), None, lines, path)
        tree = ast.parse(source, path)
        is_notebook = cells.is_notebook(text)
        input_names = cells.names_that_need_input(tree.body) if is_notebook else set()
        is_whole = self.is_whole_import(file)
        if not is_whole:
            tree.body = self._trimmed(tree.body)
        if is_notebook:
            tree.body = cells.as_cells(tree.body, text, input_names, is_script=is_whole)
        return compile(tree, path, "exec", dont_inherit=True)

    def _trimmed(self, statements: list[Any]) -> list[Any]:
        """Return top-level statements without a call of main(), and with other calls guarded."""
        kept = []
        for statement in statements:
            called = _names_called(statement)
            if "main" in called or statement.lineno in self.left_out:
                self.left_out.add(statement.lineno)
            elif called:
                guard: Any = ast.parse(GUARDED.format(line=statement.lineno)).body[0]
                for node in ast.walk(guard):
                    ast.copy_location(node, statement)
                guard.body = [statement]
                kept.append(guard)
            else:
                kept.append(statement)
        return kept

    def _forgive(self, line: int) -> bool:
        """Return whether a top-level statement failed only because nobody is at the keyboard."""
        error = sys.exc_info()[1]
        needs_earlier_line = isinstance(error, NameError) and self._has_stopped_short
        if not (isinstance(error, EOFError | SystemExit) or needs_earlier_line):
            return False
        self._has_stopped_short = True
        self.left_out.add(line)
        return True


def _names_called(statement: Any) -> set[str]:
    """Return what a top-level statement calls on import. A method's call counts as ""."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return set()
    if isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test):
        return set()
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return {getattr(call.func, "id", "") for call in calls}


class Missing:
    """Stands for a name or a module that couldn't be imported. Any use raises the same error."""

    def __init__(self, error: BaseException, imports: "LenientImports") -> None:
        self.__error = error
        self.__imports = imports

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            self.__imports.star_error = self.__error
            return []
        if name.startswith("_"):
            raise AttributeError(name)
        return self if self.__imports.is_on else self.__fail()

    def __fail(self, *args: Any, **keywords: Any) -> NoReturn:
        self.__imports.used = self.__error  # so that the test fails even if it catches this
        raise self.__error

    __call__ = __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = __fail


class LenientImports:
    """Lets the top of a test file import what isn't there, so that its other tests can run.

    That is a name which the student's file lacks, a second file of theirs that can't be imported,
    or one of `packages`, which a student's own Python may lack.
    """

    def __init__(self, importer: Importer, packages: list[str]) -> None:
        self.is_on = False
        self.used: BaseException | None = None
        self.star_error: BaseException | None = None  # of a module that `import *` got nothing from
        self._importer = importer
        self._may_fail = {*packages, *importer.modules} - {module_name(importer.main)}
        self._import = builtins.__import__

    def start(self) -> None:
        """Begin to be lenient."""
        self.is_on = True
        builtins.__import__ = self._lenient_import

    def stop(self) -> None:
        """Go back to Python's own imports."""
        if self.is_on:
            self.is_on = False
            builtins.__import__ = self._import

    def _lenient_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        caller = self._importer.workspace.name_of((globals or {}).get("__file__") or os.sep)
        if not caller or caller in self._importer.files:
            return self._import(name, globals, locals, fromlist, level)
        try:
            module = self._import(name, globals, locals, fromlist, level)
        except Exception as error:
            if not self._may_fail & {name, name.partition(".")[0]}:
                raise
            return Missing(error, self)
        if name not in self._importer.modules or not fromlist or "*" in fromlist:
            return module
        names = ModuleType(name)
        for wanted in fromlist:
            try:
                setattr(names, wanted, getattr(module, wanted))
            except AttributeError as error:
                setattr(names, wanted, Missing(error, self))
        return names


def error_behind(value: Any) -> BaseException | None:
    """Return why a value couldn't be imported, or None if it is a real one."""
    return vars(value)["_Missing__error"] if type(value) is Missing else None
