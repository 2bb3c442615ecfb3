"""Compile a notebook's code so that a crash ends only its own cell.

A notebook reaches the sandbox as one Python file, with a comment such as `# In[3]:` above each
cell. Jupyter's own export to .py has the same form.
"""

import ast
import builtins
import re
import sys
from bisect import bisect
from itertools import groupby
from types import CodeType
from typing import Any

from autograder.submission.inside.stand_ins import install_stand_ins

# The first line of a file that the kit made. It also keeps a coding comment off line 2.
HEADING = "# The code cells of a notebook."
CELL_MARKER = re.compile(r"# In\[([ \d]*)\]:$")
# Colab's export marks no cells, but has one of these if it needs the stand-ins.
NOTEBOOK_CODE = re.compile(r"^[ \t]*(get_ipython\(\)\.|(from|import) google\.colab)", re.MULTILINE)
# The module's name for `Cells.raise_crash`, which the judge calls like any function.
RAISE_CRASH = "__raise_crash__"
START = "__cells__ = __start_cells__(globals())"
NEXT_CELL = "__cells__.close_figures()"
# A cell, or one statement, takes the place of `pass`.
CELL_GUARD = (
    "try: pass\nexcept SystemExit:\n if __name__ == '__main__': raise\n"
    "except:\n if not __cells__.keep_crash(): raise"
)
STATEMENT_GUARD = (
    "try: pass\nexcept:\n if __name__ == '__main__' or not __cells__.may_go_on(): raise"
)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
SOURCES_OF_INPUT = frozenset({"input", "stdin", "argv", "main", "__name__"})


def is_notebook(source: str) -> bool:
    """Return whether a Python file is a notebook's code."""
    return bool(marker_lines(source) or NOTEBOOK_CODE.search(source))


def as_cells(
    statements: list[ast.stmt], source: str, input_names: set[str], is_script: bool = False
) -> list[ast.stmt]:
    """Return top-level statements of a notebook's `source`, with each cell under a `try`.

    A cell that uses one of `input_names`, from `names_that_need_input`, is the program itself.
    If the notebook `is_script` or runs as `__main__`, a crash there ends it. If it is imported,
    that cell only lacks its input, so the crash is no fault and costs just one statement.
    """
    opening = [each for each in statements if _must_come_first(each, statements)]
    rest = [_as_file_allows(each) for each in statements if each not in opening]
    if not rest:
        return opening
    body = [*opening, _parsed_at(START, rest[0])]
    markers = marker_lines(source)
    for _, group in groupby(rest, key=lambda statement: bisect(markers, statement.lineno)):
        cell = list(group)
        if cell[0] is not rest[0]:
            body.append(_parsed_at(NEXT_CELL, cell[0]))
        actions = [each for each in cell if not isinstance(each, DEFINITIONS)]
        if not any(_mentions(each) & input_names for each in actions):
            body.append(_guarded(cell, CELL_GUARD))
        elif is_script:
            body += cell
        else:
            body += [_guarded([statement], STATEMENT_GUARD) for statement in cell]
    return body


def compile_file(source: str, path: str) -> CodeType:
    """Return a whole notebook compiled as cells."""
    statements = ast.parse(source, path).body
    body = as_cells(statements, source, names_that_need_input(statements))
    return compile(ast.Module(body, []), path, "exec", dont_inherit=True)


def names_that_need_input(statements: list[ast.stmt]) -> set[str]:
    """Return the functions and variables that depend on the keyboard or the command line."""
    names = set(SOURCES_OF_INPUT)
    waiting = {each: _mentions(each) for each in statements}
    while found := [each for each, mentioned in waiting.items() if mentioned & names]:
        for statement in found:
            del waiting[statement]
            names |= _names_set_by(statement)
    return names


def place_in_notebook(source: str, line: int) -> str:
    """Return "cell 3, line 2" for a line of a file that the kit made of a notebook, or else ""."""
    above = [marker for marker in marker_lines(source) if marker < line]
    if not source.startswith(HEADING) or not above:
        return ""
    cell = CELL_MARKER.findall(source.split("\n")[above[-1] - 1])[0]
    return f"cell {cell}, line {line - above[-1]}"


def provide_cells() -> None:
    """Make this interpreter able to run what `as_cells` returns."""
    vars(builtins)["__start_cells__"] = _start_cells


class Cells:
    """What the compiled code of one notebook calls on as it runs."""

    def __init__(self) -> None:
        self._crashes: list[Any] = []

    def may_go_on(self) -> bool:
        """Return whether the notebook may go on after the exception that is being handled."""
        error = sys.exc_info()[1]
        return isinstance(error, Exception) and not isinstance(error, EOFError | MemoryError)

    def keep_crash(self) -> bool:
        """Keep the exception that is being handled for `raise_crash`, and return `may_go_on`."""
        self._crashes.append(sys.exc_info()[1])
        return self.may_go_on()

    def close_figures(self) -> None:
        """Start a cell with no figure open, as Jupyter does."""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def raise_crash(self, index: int) -> None:
        """Raise again what ended a cell, unless fewer cells than that have crashed."""
        if index < len(self._crashes):
            raise self._crashes[index]

    def wait_for(self, awaitable: Any) -> Any:
        """Return the result of an `await` outside any function, which IPython allows."""
        import asyncio  # slow to import, and few notebooks need it

        async def wait() -> Any:
            return await awaitable

        return asyncio.run(wait())


def _start_cells(namespace: dict[str, Any]) -> Cells:
    install_stand_ins(namespace)
    cells = Cells()
    namespace[RAISE_CRASH] = cells.raise_crash
    return cells


def _as_file_allows(statement: ast.stmt) -> ast.stmt:
    # The transformer recurses, so it is kept from long expressions that don't need it.
    if any(isinstance(node, ast.Global | ast.Await) for node in ast.walk(statement)):
        statement = _TopLevel().visit(statement)
    return statement


class _TopLevel(ast.NodeTransformer):
    """Rewrites what IPython allows outside a function, and a Python file doesn't."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, (*DEFINITIONS, ast.Lambda)):
            return node
        if isinstance(node, ast.Global):
            return ast.copy_location(ast.Pass(), node)
        self.generic_visit(node)
        if isinstance(node, ast.Await):
            call = _parsed_at("__cells__.wait_for()", node).value
            call.args = [node.value]
            return call
        return node


def marker_lines(source: str) -> list[int]:
    """Return the lines of the comments that start a notebook's cells."""
    if "# In[" not in source:
        return []
    return [number for number, line in enumerate(source.split("\n"), 1) if CELL_MARKER.match(line)]


def _must_come_first(statement: ast.stmt, statements: list[ast.stmt]) -> bool:
    """Return whether a statement is the file's docstring or a `from __future__` import."""
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        return statement is statements[0] and isinstance(statement.value.value, str)
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _guarded(cell: list[ast.stmt], code: str) -> ast.stmt:
    guard: ast.Try = _parsed_at(code, cell[0])
    guard.body = cell
    return guard


def _parsed_at(code: str, place: ast.AST) -> Any:
    """Return a statement of ours that stands on the student's line, so that a trace skips it."""
    statement = ast.parse(code).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement


def _mentions(statement: ast.stmt) -> set[str]:
    """Return the variables and attributes that a statement reads."""
    reads = [node for node in ast.walk(statement) if type(getattr(node, "ctx", None)) is ast.Load]
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in reads}


def _names_set_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
