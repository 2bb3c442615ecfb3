"""Make an assignment's files of the source notebooks among the solution's."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.authoring.folders import names_under
from autograder.authoring.gather import Sources
from autograder.authoring.notebooks import cells_in, check_readable
from autograder.authoring.source_notebooks.copies import with_copies
from autograder.authoring.source_notebooks.nbgrader import is_for_nbgrader, read_nbgrader
from autograder.authoring.source_notebooks.otter import is_for_otter, listed_files, read_otter
from autograder.authoring.source_notebooks.pieces import SourceCell, identifier
from autograder.authoring.source_notebooks.pytest_file import pytest_file
from autograder.course.text import read_text
from autograder.course.usage import Files
from autograder.errors import KitError
from autograder.submission.notebooks import Cell, notebook_of

# A word in a file's name that would be odd in the students' copy.
STAFF_WORD = re.compile(r"(?i)(^|_)(key|solutions?|soln?|answers?|source|master)(?=_|$)")
KEPT_METADATA = ("kernelspec", "language_info")
MOST_GUIDE = 300  # characters


@dataclass
class Unpacked:
    """What the source notebooks add to a draft."""

    reference: Files = field(default_factory=dict)
    template: Files = field(default_factory=dict)
    tests: Files = field(default_factory=dict)
    staff_marks: list[dict[str, Any]] = field(default_factory=list)


def unpack_notebooks(sources: Sources, assignment: str) -> Unpacked:
    """Return the files that source notebooks make.

    In `sources`, each such notebook gets the name of its Python file, and the files that it names
    move from the solution to the template.
    """
    unpacked = Unpacked()
    for name, path in list(sources.solution.items()):
        if path.suffix != ".ipynb":
            continue
        cells = cells_in(path.read_bytes(), path)
        if not is_for_otter(cells) and not is_for_nbgrader(cells):
            continue
        check_readable(cells, path)
        module = _module_name(name, assignment)
        del sources.solution[name]
        if f"{module}.py" in sources.solution or f"{module}.py" in sources.template:
            raise KitError(f"{path} makes its own {module}.py and template. Leave the others out.")
        sources.solution[f"{module}.py"] = path
        _unpack(cells, path, module, unpacked)
        _add_listed_files(listed_files(cells, path.name), path.parent, sources)
    _move_named_files(sources, b"".join(unpacked.template.values()).decode())
    return unpacked


def _unpack(cells: list[Cell], path: Path, module: str, unpacked: Unpacked) -> None:
    read = read_otter if is_for_otter(cells) else read_nbgrader
    pieces = list(with_copies(list(read(cells, path.name))))
    if tests := pytest_file(module, pieces):
        unpacked.tests[f"test_{module}_cells.py"] = tests.encode()
    kept = [piece for piece in pieces if isinstance(piece, SourceCell)]
    solved = [Cell(cell.kind, cell.solved) for cell in kept if cell.solved is not None]
    origin = f"# Made from {path.name}.\n"
    unpacked.reference[f"{module}.py"] = (origin + notebook_of("", solved).code).encode()

    for_students = [cell for cell in kept if cell.given is not None]
    given = [Cell(cell.kind, cell.given or "", cell.nbgrader) for cell in for_students]
    unpacked.template[f"{module}.py"] = notebook_of("", given).code.encode()
    metadata = json.loads(read_text(path)).get("metadata", {})
    students_notebook = {
        "cells": list(map(_as_json, for_students)),
        "metadata": {key: metadata[key] for key in KEPT_METADATA if key in metadata},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    text = json.dumps(students_notebook, indent=1, ensure_ascii=False) + "\n"
    unpacked.template[f"{module}.ipynb"] = text.encode()
    _add_staff_marks(given, path, unpacked.staff_marks)


def _as_json(cell: SourceCell) -> dict[str, Any]:
    text = cell.given or ""
    made: dict[str, Any] = {"cell_type": cell.kind, "metadata": {}, "source": text.splitlines(True)}
    if cell.nbgrader:
        made["metadata"]["nbgrader"] = cell.nbgrader
    if cell.kind == "code":
        made.update(execution_count=None, outputs=[])
    # A picture that only a solution showed must go with it.
    if shown := {name: data for name, data in cell.attachments.items() if name in text}:
        made["attachments"] = shown
    return made


def _add_staff_marks(cells: list[Cell], path: Path, staff_marks: list[dict[str, Any]]) -> None:
    """Add a part for each written question, with the question's text as its guide."""
    prompt = ""
    for cell in cells:
        if cell.kind == "markdown" and not cell.nbgrader.get("solution"):
            prompt = " ".join(re.sub(r"(?m)^[-#]+|\*\*", "", cell.text).split())
        if not cell.is_marked_by_hand:
            continue
        if any(part["title"].lower() == cell.grade_id.lower() for part in staff_marks):
            raise KitError(f"{path}: two questions are called {cell.grade_id}. Rename one.")
        points = float(cell.nbgrader.get("points") or 0)  # old notebooks have it as text
        staff_marks.append({"title": cell.grade_id, "points": points, "guide": prompt[:MOST_GUIDE]})


def _module_name(name: str, assignment: str) -> str:
    """Return a name that tests can import, and that doesn't call the students' copy a key."""
    stem = STAFF_WORD.sub("", identifier(Path(name).stem)).strip("_")
    stem = stem or assignment.replace("-", "_")
    return stem if stem.isidentifier() else f"lab_{stem}"


def _add_listed_files(names: list[str], folder: Path, sources: Sources) -> None:
    for name in names:
        path = folder / name
        if not path.exists() or not path.resolve().is_relative_to(folder.resolve()):
            raise KitError(
                f"The notebook's `files` lists {name}, which isn't in {folder.resolve()}."
            )
        for file in [path / inner for inner in names_under(path)] if path.is_dir() else [path]:
            sources.template[file.relative_to(folder).as_posix()] = file
            sources.solution.pop(file.relative_to(folder).as_posix(), None)


def _move_named_files(sources: Sources, students_text: str) -> None:
    """Give students the pictures that their notebooks show, and the modules that those import.

    Merely naming a file isn't enough, since it may be the answer that they are to write.
    """
    for name, path in list(sources.solution.items()):
        module = re.escape(name.removesuffix(".py"))
        use = rf"""\b(import|from) +{module}\b|(\]\(|src=\\?["']?)(\./)?{re.escape(name)}\b"""
        if path.suffix != ".ipynb" and re.search(use, students_text):
            sources.template[name] = sources.solution.pop(name)
