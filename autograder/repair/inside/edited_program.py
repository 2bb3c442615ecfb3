"""The student's modules, made of pieces that are compiled apart, so an edit costs only its own."""

import ast
import os
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from autograder.sandbox.inside.program import Program
from autograder.sandbox.inside.stack import FOLDER, module_name
from autograder.submission.inside import cells

CATCH_ALL = re.compile(r"(?m)^(\s*except)\s*(?:BaseException\b|(?=:))")


class EditedProgram(Program):
    """Runs `codes` in place of the files on disk. As an importer, it serves the other modules.

    `files` has the file that each piece is part of, and `skipped_pieces` those left out of an
    import. `future_import` applies to every piece, whose code has its number as a file name.
    """

    def __init__(
        self, main: str, files: list[str], skipped_pieces: list[int], future_import: str
    ) -> None:
        super().__init__(main)
        self.codes: list[CodeType | None] = []
        self.skipped_pieces = skipped_pieces
        self._name = module_name(main)
        self._files = {module_name(file): file for file in files}
        self._pieces: dict[str, list[int]] = {}  # by module
        for number, file in enumerate(files):
            self._pieces.setdefault(module_name(file), []).append(number)
        # A package keeps the modules in it as attributes, so it must be imported afresh with them.
        self._stale = {"__main__", self._name}
        for name in self._files:
            while name:
                self._stale.add(name)
                name = name.rpartition(".")[0]
        self._flags = _flags_of(future_import) & ~_flags_of("")
        self._compiled_pieces: dict[tuple[int, str], CodeType | None] = {}
        notebooks = {file: _input_names_if_notebook(file) for file in set(files)}
        self._input_names_by_piece = [notebooks[file] for file in files]

    def compile_piece(self, number: int, text: str) -> CodeType | None:
        """Return the code of a piece with this text, or None if it doesn't compile."""
        if (number, text) not in self._compiled_pieces:
            # A bare `except:` would swallow the exception that ends an endless replay.
            safe = CATCH_ALL.sub(r"\1 (Exception, SystemExit)", text) if "except" in text else text
            try:
                code = self._compile_text(number, safe)
            except (SyntaxError, ValueError, RecursionError):
                code = None
            self._compiled_pieces[number, text] = code
        return self._compiled_pieces[number, text]

    def forget_imports(self) -> None:
        """Have the student's modules run afresh when they are next imported."""
        for name in self._stale:
            sys.modules.pop(name, None)

    # What a Case asks of its program.

    def imported(self) -> ModuleType:
        return self._run_main_as(self._name, self.skipped_pieces)

    def run(self) -> None:
        self._run_main_as("__main__", [])

    def code(self, skipped: list[int]) -> CodeType:
        """Return the whole program, for a tool that runs it in a module of its own."""
        text = f"__import__('sys').meta_path[0].execute({self._name!r}, globals())"
        return compile(text, "", "exec")

    def lacks_libraries(self) -> bool:
        return False  # they stay imported from one copy to the next

    def shut_down(self) -> None:
        """Do nothing, as the process goes on."""

    # What Python asks of an importer.

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Return how to import one of the student's modules, or None for any other."""
        if name not in self._files:
            return None
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]
        if self._files[name].endswith("/__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(self._path_of(name))]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python to make the module."""

    def exec_module(self, module: ModuleType) -> None:
        """Run a module's pieces."""
        self.execute(module.__name__, vars(module))

    def execute(self, name: str, namespace: dict[str, Any], skipped: Sequence[int] = ()) -> None:
        """Run the pieces of the module with this name."""
        namespace["__file__"] = self._path_of(name)
        for number in self._pieces.get(name, []):
            code = self.codes[number]
            if code and number not in skipped:
                exec(code, namespace)

    def _compile_text(self, number: int, text: str) -> CodeType:
        source: str | ast.Module = text
        if input_names := self._input_names_by_piece[number]:
            source = ast.Module(cells.as_cells(ast.parse(text).body, text, input_names), [])
        name = f"{FOLDER}{number}"
        code: CodeType = compile(source, name, "exec", self._flags, dont_inherit=True)
        return code

    def _run_main_as(self, name: str, skipped: list[int]) -> ModuleType:
        module = ModuleType(name)
        module.__package__ = name.rpartition(".")[0]
        if self.file.endswith("/__init__.py"):
            module.__package__ = name
            module.__path__ = [os.path.dirname(self._path_of(self._name))]
        sys.modules[name] = module
        self.execute(self._name, vars(module), skipped)
        return module

    def _path_of(self, name: str) -> str:
        return os.path.join(sys.path[0], self._files.get(name, self.file))


def _input_names_if_notebook(file: str) -> set[str]:
    """Return what `as_cells` needs for the pieces of a notebook, or nothing for any other file."""
    try:
        with open(file, encoding="utf-8") as handle:
            source = handle.read()
    except OSError:
        return set()
    if not cells.is_notebook(source):
        return set()
    return cells.names_that_need_input(ast.parse(source).body)


def _flags_of(source: str) -> int:
    return compile(source, "", "exec", dont_inherit=True).co_flags
