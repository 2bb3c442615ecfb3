"""Read a Jupyter or Colab notebook: its cells, and their code as one Python file."""

import json
import re
from bisect import bisect
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from autograder.submission.inside.cells import HEADING
from autograder.submission.ipython_syntax import as_python, commented_out, syntax_error

IMPORT = re.compile(r"(import|from \S+ import) [\w.,* ]+(#.*)?$")


@dataclass(frozen=True)
class Cell:
    """One cell of a notebook."""

    kind: str  # "code", "markdown" or "raw"
    text: str
    nbgrader: dict[str, Any] = field(default_factory=dict)  # that tool's metadata
    saved: dict[str, Any] = field(default_factory=dict)  # all its JSON, such as outputs and tags

    @property
    def is_test(self) -> bool:
        """Whether it is one of nbgrader's test cells."""
        is_graded = self.nbgrader.get("grade") and not self.nbgrader.get("solution")
        return self.kind == "code" and bool(is_graded)

    @property
    def is_marked_by_hand(self) -> bool:
        """Whether it is an answer or a task that a person marks."""
        is_answer = self.nbgrader.get("grade") and self.nbgrader.get("solution")
        return bool(is_answer or self.nbgrader.get("task"))

    @property
    def grade_id(self) -> str:
        """The name that nbgrader's metadata gives it, if any."""
        return str(self.nbgrader.get("grade_id", ""))


class Unreadable(NamedTuple):
    """A code cell with a syntax error, which is left out."""

    number: int
    code: str
    error: SyntaxError


class CellLine(int):
    """A line number that reads "2 of cell 3" in an f-string, so that any message names the cell.

    Everywhere else it is a plain int, to `str` too.
    """

    words: str

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else self.words


@dataclass(frozen=True)
class Notebook:
    """A notebook's code as one file for inside/cells.py, with the way back to each cell.

    Cells are numbered from 1, counting those of every kind.
    """

    name: str
    cells: list[Cell]
    code: str
    starts: dict[int, int]  # by the number of each code cell: its first line in `code`
    unreadable: list[Unreadable]

    def where(self, line: int) -> str:
        """Return the place of a line of `code`, as "game.ipynb, cell 3, line 2"."""
        return "{}, cell {}, line {}".format(self.name, *self.cell_and_line(line))

    def line(self, number: int) -> CellLine:
        """Return the number of a line of `code`, in a form that names its cell."""
        line = CellLine(number)
        line.words = "{1} of cell {0}".format(*self.cell_and_line(number))
        return line

    def cell_and_line(self, line: int) -> tuple[int, int]:
        """Return the cell that a line of `code` is in, and its number there."""
        cells = self._cells_and_starts
        cell, start = cells[max(bisect(cells, line, key=lambda pair: pair[1]) - 1, 0)]
        return cell, max(line - start + 1, 1)

    @cached_property
    def _cells_and_starts(self) -> list[tuple[int, int]]:
        return list(self.starts.items()) or [(1, 1)]

    def labels(self) -> dict[int, str]:
        """Return for each line of `code` its cell and line, as "3:2", or "" between cells."""
        labels = dict.fromkeys(range(1, self.code.count("\n") + 2), "")
        for cell, start in self.starts.items():
            for offset in range(self.cells[cell - 1].text.rstrip().count("\n") + 1):
                labels[start + offset] = f"{cell}:{offset + 1}"
        return labels


def read_cells(text: str) -> list[Cell] | None:
    """Return the cells in an .ipynb file's text, or None if that is damaged."""
    cells = []
    try:
        for cell in json.loads(text)["cells"]:
            source = re.sub(r"\r\n?", "\n", "".join(cell.get("source", "")))
            source = source.encode(errors="replace").decode().replace("\0", "\ufffd")
            nbgrader = dict((cell.get("metadata") or {}).get("nbgrader") or {})
            cells.append(Cell(cell["cell_type"], source, nbgrader, cell))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    return cells


def notebook_of(name: str, cells: list[Cell], programs: Collection[str] = ()) -> Notebook:
    """Return the notebook with these cells. `programs` are the files that are to be handed in."""
    lines = [HEADING]  # laid out so that a style checker blames the student for none of it
    starts = {}
    unreadable = []
    for number, cell in enumerate(cells, 1):
        if cell.kind != "code" or not cell.text.strip():
            continue
        code = as_python(cell.text.rstrip(), programs)
        own_lines = code.split("\n")
        if cell.is_test:
            # The assignment has the test itself, and a copy that ran first could spoil it.
            own_lines = [line if IMPORT.match(line) else f"# {line}".rstrip() for line in own_lines]
            code = "\n".join(own_lines)
        if error := syntax_error(code):
            unreadable.append(Unreadable(number, code, error))
            own_lines = commented_out(own_lines)
        lines += ["", "", f"# In[{number}]:"]
        starts[number] = len(lines) + 1
        lines += own_lines
    return Notebook(name, cells, "\n".join(lines) + "\n", starts, unreadable)
