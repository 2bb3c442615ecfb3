"""Read a notebook that was written for nbgrader, whose cells' metadata says what each is."""

import re
from collections.abc import Iterator
from typing import Any

from autograder.authoring.notebooks import is_tagged_private
from autograder.authoring.source_notebooks.pieces import (
    WRITE_CODE,
    WRITE_TEXT,
    Piece,
    SourceCell,
    SourceTest,
    code_for_students,
    without_blocks,
    without_markers,
)
from autograder.authoring.template_stubs import stubbed
from autograder.course.text import parse
from autograder.errors import KitError
from autograder.submission.ipython_syntax import as_python, syntax_error
from autograder.submission.notebooks import Cell

AUTOTEST = re.compile(r"^\s*#+ *(HASHED )?AUTOTEST\b", re.MULTILINE)
CHECKS_SOMETHING = re.compile(r"^(?!\s*#).*(assert|raise)", re.MULTILINE)


def is_for_nbgrader(cells: list[Cell]) -> bool:
    """Return whether any cell is one of nbgrader's answers, tests or tasks."""
    return any(cell.nbgrader.get(key) for cell in cells for key in ("solution", "grade", "task"))


def read_nbgrader(cells: list[Cell], name: str) -> Iterator[Piece]:
    """Yield a notebook's cells and tests, in order."""
    for number, cell in enumerate(cells, 1):
        where = f"{name}, cell {number}"
        kind, text = cell.kind, cell.text
        metadata = {key: value for key, value in cell.nbgrader.items() if key != "checksum"}
        if metadata:
            metadata.setdefault("grade_id", f"cell-{number}")
        if cell.is_test:
            visible = "" if is_tagged_private(cell) else without_blocks(text, where)
            yield from _tests(metadata, text, visible, where)
            yield SourceCell(kind, None, visible, metadata)
        elif metadata.get("solution"):
            yield SourceCell(kind, without_markers(text), _blank_answer(cell, where), metadata)
        elif is_tagged_private(cell):
            yield SourceCell(kind, without_markers(text), None)
        else:
            given = code_for_students(text, where) if kind == "code" else None
            if given is None:
                given = without_blocks(text, where)
            attachments = cell.saved.get("attachments", {})
            yield SourceCell(kind, without_markers(text), given, metadata, attachments)


def _tests(metadata: dict[str, Any], whole: str, visible: str, where: str) -> Iterator[SourceTest]:
    """Yield a test cell's tests. As in nbgrader, its points need the hidden part to pass too."""
    if AUTOTEST.search(whole):
        cure = "Use the notebook that `nbgrader generate_assignment --source_with_tests` makes."
        raise KitError(f"{where} uses AUTOTEST, which only nbgrader can expand. {cure}")
    name = metadata["grade_id"]
    has_hidden_part = visible != whole
    # What is left may not compile, as when the hidden part is all of a loop's body.
    is_a_test = CHECKS_SOMETHING.search(visible) and not syntax_error(as_python(visible))
    if has_hidden_part and is_a_test:
        yield SourceTest(name, visible, 0, is_hidden=False)
    yield SourceTest(name, whole, float(metadata.get("points") or 0), has_hidden_part)


def _blank_answer(cell: Cell, where: str) -> str:
    """Return an answer cell as students get it. With no markers, all of it is the answer."""
    text = cell.text
    if cell.kind != "code":
        given = without_blocks(text, where)
        return given if WRITE_TEXT in given else WRITE_TEXT
    if marked := code_for_students(text, where):
        return marked
    if cell.nbgrader.get("grade"):  # a person marks it, so even its names are the student's
        return WRITE_CODE
    return stubbed(parse(as_python(text), where), set()).strip() or WRITE_CODE
