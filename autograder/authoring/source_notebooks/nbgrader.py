"""Read a notebook that was written for nbgrader, whose cells' metadata says what each is."""

import re
from collections.abc import Iterator

from autograder.authoring.notebooks import JsonCell, is_tagged_private, source_of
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

AUTOTEST = re.compile(r"^\s*#+ *(HASHED )?AUTOTEST\b", re.MULTILINE)
CHECKS_SOMETHING = re.compile(r"^(?!\s*#).*(assert|raise)", re.MULTILINE)


def is_for_nbgrader(cells: list[JsonCell]) -> bool:
    """Return whether any cell is one of nbgrader's answers, tests or tasks."""
    return any(_metadata(cell).get(key) for cell in cells for key in ("solution", "grade", "task"))


def read_nbgrader(cells: list[JsonCell], name: str) -> Iterator[Piece]:
    """Yield a notebook's cells and tests, in order."""
    for number, cell in enumerate(cells, 1):
        where = f"{name}, cell {number}"
        kind = cell["cell_type"]
        text = source_of(cell)
        metadata = {key: value for key, value in _metadata(cell).items() if key != "checksum"}
        if metadata:
            metadata.setdefault("grade_id", f"cell-{number}")
        if kind == "code" and metadata.get("grade") and not metadata.get("solution"):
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
            attachments = cell.get("attachments", {})
            yield SourceCell(kind, without_markers(text), given, metadata, attachments)


def _tests(metadata: JsonCell, whole: str, visible: str, where: str) -> Iterator[SourceTest]:
    """Yield a test cell's tests. As in nbgrader, its points need the hidden part to pass too."""
    if AUTOTEST.search(whole):
        cure = "Write its tests as asserts, or copy them from nbgrader's autograded notebook."
        raise KitError(f"{where} uses AUTOTEST, which only nbgrader can expand. {cure}")
    name = metadata["grade_id"]
    has_hidden_part = visible != whole
    # What is left may not compile, as when the hidden part is all of a loop's body.
    is_a_test = CHECKS_SOMETHING.search(visible) and not syntax_error(as_python(visible))
    if has_hidden_part and is_a_test:
        yield SourceTest(name, visible, 0, is_hidden=False)
    yield SourceTest(name, whole, float(metadata.get("points", 0)), has_hidden_part)


def _blank_answer(cell: JsonCell, where: str) -> str:
    """Return an answer cell as students get it. With no markers, all of it is the answer."""
    text = source_of(cell)
    if cell["cell_type"] != "code":
        given = without_blocks(text, where)
        return given if WRITE_TEXT in given else WRITE_TEXT
    if marked := code_for_students(text, where):
        return marked
    if _metadata(cell).get("grade"):  # a person marks it, so even its names are the student's
        return WRITE_CODE
    return stubbed(parse(as_python(text), where), set()).strip() or WRITE_CODE


def _metadata(cell: JsonCell) -> JsonCell:
    metadata: JsonCell = cell.get("metadata", {}).get("nbgrader") or {}
    return metadata
