"""Take the code out of an instructor's notebook, and the saved output out of a student's."""

import json
import re
from pathlib import Path
from typing import Any

from autograder.authoring.template_stubs import stubbed
from autograder.course.markers import BEGIN, END, INSTEAD, edge_in, first_marker
from autograder.course.text import decode, parse
from autograder.errors import KitError
from autograder.submission.notebooks import notebook_of, read_cells

Cell = dict[str, Any]

PRIVATE_TAG = re.compile("solution|answer|hidden|remove", re.IGNORECASE)


def notebook_code(path: Path, is_solution: bool) -> str:
    """Return a notebook's code as one Python file.

    In a solution, a cell that another tool marks as an answer gets our markers round it.
    """
    cells = _load(path.read_bytes(), path)["cells"]
    if is_solution:
        cells = [_with_markers(cell) for cell in cells]
    return notebook_of(path.name, read_cells(json.dumps({"cells": cells})) or []).code


def notebook_text(content: bytes, name: str) -> str:
    """Return the text of all of a notebook's cells."""
    return "\n".join(_source(cell) for cell in _load(content, name)["cells"])


def has_private_tag(content: bytes, name: str) -> bool:
    """Return whether any of a notebook's cells is tagged as a solution or as hidden."""
    tags = {tag.lower() for cell in _load(content, name)["cells"] for tag in _tags(cell)}
    return bool(tags & {"solution", "hidden", "hidden-test", "hidden-tests"})


def without_outputs(content: bytes, name: str) -> bytes:
    """Return a notebook less its saved output, which may have come from the solution."""
    notebook = _load(content, name)
    if not any(cell.get("outputs") for cell in notebook["cells"]):
        return content
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell.update(outputs=[], execution_count=None)
    notebook.get("metadata", {}).pop("widgets", None)  # the state of the widgets in the output
    return json.dumps(notebook, indent=1).encode() + b"\n"


def _load(content: bytes, name: Path | str) -> dict[str, Any]:
    text = decode(content)
    if read_cells(text) is None:
        raise KitError(f"{name} is a damaged notebook. Open it and save it again.")
    notebook: dict[str, Any] = json.loads(text)
    return notebook


def _source(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


def _tags(cell: Cell) -> list[str]:
    return list(map(str, cell.get("metadata", {}).get("tags", [])))


def _with_markers(cell: Cell) -> Cell:
    """Return a cell whose code itself says whether it is part of the solution."""
    source = _source(cell)
    if cell["cell_type"] == "raw":
        # otter opens and closes a block with cells of their own.
        markers = [f"# {line}" for line in source.split("\n") if edge_in(line)]
        return {"cell_type": "code", "source": "\n".join(markers)}
    is_answer = cell.get("metadata", {}).get("nbgrader", {}).get("solution")
    is_tagged = any(map(PRIVATE_TAG.search, _tags(cell)))
    if not (is_tagged or (is_answer and not first_marker(source, is_python=True))):
        return cell
    try:
        stub = stubbed(parse(source, ""), set()) if is_answer else ""
    except KitError:
        stub = ""  # it has a line that only IPython understands
    instead = [f"{INSTEAD} {line}".rstrip() for line in stub.splitlines()]
    return {**cell, "source": "\n".join([BEGIN, *instead, source, END])}
