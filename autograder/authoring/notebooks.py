"""Take the code out of an instructor's notebook, and the saved output out of a student's."""

import json
import re
from pathlib import Path

from autograder.course.markers import BEGIN, END, edge_in
from autograder.course.text import decode
from autograder.errors import KitError
from autograder.submission.ipython_syntax import as_python
from autograder.submission.notebooks import Cell, notebook_of, read_cells

# Not otter_answer_cell, which is where students write, nor remove-output.
PRIVATE_TAG = re.compile("(?i)solution|answer(?!_cell)|hidden|ignore|remove(?![-_](output|std))")


def cells_in(content: bytes, name: Path | str) -> list[Cell]:
    """Return a notebook's cells. Raises KitError if it is damaged."""
    cells = read_cells(decode(content))
    if cells is None:
        raise KitError(f"{name} is a damaged notebook. Open it and save it again.")
    return cells


def notebook_code(path: Path, is_solution: bool) -> str:
    """Return a notebook's code as one Python file.

    In a solution, a cell that is tagged as private gets our markers round it.
    """
    cells = cells_in(path.read_bytes(), path)
    if not is_solution:
        return notebook_of("", [Cell(cell.kind, cell.text) for cell in cells]).code
    check_readable(cells, path)
    return notebook_of("", list(map(_with_markers, cells))).code


def check_readable(cells: list[Cell], path: Path) -> None:
    """Raise KitError if a cell of a solution has a syntax error, and so would be left out."""
    for cell in notebook_of("", cells).unreadable:
        where = f"line {cell.error.lineno or 1} of cell {cell.number} of {path}"
        raise KitError(f"Mend {where}: {cell.error.msg}.")


def is_tagged_private(cell: Cell) -> bool:
    """Return whether any tag of a cell may mean that students aren't to see it."""
    tags = (cell.saved.get("metadata") or {}).get("tags", [])
    return any(PRIVATE_TAG.search(str(tag)) for tag in tags)


def without_outputs(content: bytes, name: str) -> bytes:
    """Return a notebook less its saved output, which may have come from the solution."""
    if not any(cell.saved.get("outputs") for cell in cells_in(content, name)):
        return content
    notebook = json.loads(decode(content))
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell.update(outputs=[], execution_count=None)
    notebook.get("metadata", {}).pop("widgets", None)  # the state of the widgets in the output
    return json.dumps(notebook, indent=1).encode() + b"\n"


def _with_markers(cell: Cell) -> Cell:
    """Return a cell whose code itself says whether it is part of the solution."""
    if cell.kind == "raw":  # it may open or close a block of cells
        markers = filter(edge_in, cell.text.split("\n"))
        return Cell("code", "\n".join(f"# {line}" for line in markers))
    if cell.kind == "code" and is_tagged_private(cell):
        return Cell("code", "\n".join([BEGIN, as_python(cell.text), END]))
    return Cell(cell.kind, cell.text)
