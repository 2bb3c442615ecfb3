"""Take the code out of an instructor's notebook, and the saved output out of a student's."""

import json
import re
from pathlib import Path
from typing import Any

from autograder.course.markers import BEGIN, END, edge_in
from autograder.course.text import decode
from autograder.errors import KitError
from autograder.submission.ipython_syntax import as_python
from autograder.submission.notebooks import Cell, notebook_of, read_cells

JsonCell = dict[str, Any]

PRIVATE_TAG = re.compile("solution|answer|hidden|remove|ignore", re.IGNORECASE)


def notebook_code(path: Path, is_solution: bool) -> str:
    """Return a notebook's code as one Python file.

    In a solution, a cell that is tagged as private gets our markers round it.
    """
    cells = load_notebook(path.read_bytes(), path)["cells"]
    if not is_solution:
        return notebook_of("", [Cell(cell["cell_type"], source_of(cell)) for cell in cells]).code
    check_readable(path)
    return notebook_of("", list(map(_with_markers, cells))).code


def check_readable(path: Path) -> None:
    """Raise KitError if a cell of a solution has a syntax error, and so would be left out."""
    for cell in notebook_of("", read_cells(decode(path.read_bytes())) or []).unreadable:
        where = f"line {cell.error.lineno or 1} of cell {cell.number} of {path}"
        raise KitError(f"Mend {where}: {cell.error.msg}.")


def notebook_text(content: bytes, name: str) -> str:
    """Return the text of all of a notebook's cells."""
    return "\n".join(source_of(cell) for cell in load_notebook(content, name)["cells"])


def has_private_tag(content: bytes, name: str) -> bool:
    """Return whether any of a notebook's cells is tagged as a solution or as hidden."""
    tags = {tag.lower() for cell in load_notebook(content, name)["cells"] for tag in _tags(cell)}
    return bool(tags & {"solution", "hidden", "hidden-test", "hidden-tests"})


def is_tagged_private(cell: JsonCell) -> bool:
    """Return whether any tag of a solution's cell may mean that students aren't to see it."""
    return any(map(PRIVATE_TAG.search, _tags(cell)))


def without_outputs(content: bytes, name: str) -> bytes:
    """Return a notebook less its saved output, which may have come from the solution."""
    notebook = load_notebook(content, name)
    if not any(cell.get("outputs") for cell in notebook["cells"]):
        return content
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell.update(outputs=[], execution_count=None)
    notebook.get("metadata", {}).pop("widgets", None)  # the state of the widgets in the output
    return json.dumps(notebook, indent=1).encode() + b"\n"


def load_notebook(content: bytes, name: Path | str) -> dict[str, Any]:
    """Return all that an .ipynb file holds. Raises KitError if it is damaged."""
    text = decode(content)
    if read_cells(text) is None:
        raise KitError(f"{name} is a damaged notebook. Open it and save it again.")
    notebook: dict[str, Any] = json.loads(text)
    return notebook


def source_of(cell: JsonCell) -> str:
    """Return a cell's text, with plain line ends."""
    return re.sub(r"\r\n?", "\n", "".join(cell.get("source", "")))


def _tags(cell: JsonCell) -> list[str]:
    return list(map(str, cell.get("metadata", {}).get("tags", [])))


def _with_markers(cell: JsonCell) -> Cell:
    """Return a cell whose code itself says whether it is part of the solution."""
    source = source_of(cell)
    if cell["cell_type"] == "raw":  # it may open or close a block of cells
        return Cell("code", "\n".join(f"# {line}" for line in source.split("\n") if edge_in(line)))
    if cell["cell_type"] == "code" and is_tagged_private(cell):
        return Cell("code", "\n".join([BEGIN, as_python(source), END]))
    return Cell(cell["cell_type"], source)
