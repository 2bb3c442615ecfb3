"""What a source notebook is made of, whichever tool it was written for."""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.course.markers import INSTEAD, derive_template, edge_in
from autograder.errors import KitError
from autograder.submission.ipython_syntax import as_python

WRITE_CODE = "# YOUR CODE HERE"
WRITE_TEXT = "YOUR ANSWER HERE"
LINE_MARKER = re.compile(r"\s*# *(SOLUTION( NO PROMPT)?|SEED)\s*$")


@dataclass
class SourceCell:
    """One cell, as the reference has it and as students get it. Either may be without it."""

    kind: str  # "code", "markdown" or "raw"
    solved: str | None
    given: str | None
    nbgrader: dict[str, Any] = field(default_factory=dict)  # it also says what a person marks
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass
class SourceTest:
    """Python that uses the notebook's variables, and fails by raising an exception."""

    name: str
    code: str
    points: float
    is_hidden: bool


Piece = SourceCell | SourceTest


def without_markers(code: str) -> str:
    """Return solved code less its markers, from which the kit would derive another template."""
    return "\n".join(LINE_MARKER.sub("", line) for line in code.split("\n") if not edge_in(line))


def without_blocks(text: str, where: str) -> str:
    """Return a cell less its marked blocks: solutions, hidden tests and mark schemes."""
    kept = []
    depth = 0
    for line in text.split("\n"):
        edge = edge_in(line)
        if edge and edge.opens and edge.is_solution and not depth:
            kept.append(WRITE_TEXT)
        if edge:
            depth += 1 if edge.opens else -1
        elif not depth:
            kept.append(line)
        if depth < 0:
            break
    if depth:
        raise KitError(f"{where}: give each BEGIN line its END line, in the same cell.")
    return "\n".join(kept)


def code_for_students(code: str, where: str) -> str | None:
    """Return a code cell with stubs for its marked solutions, or None if it marks none."""
    lines = []
    for line in textwrap.dedent(code).split("\n"):
        lines.append(line)
        edge = edge_in(line)
        if edge and edge.opens and edge.is_solution:
            if "NO PROMPT" in line:
                lines.append(INSTEAD)
            elif line.startswith("#"):
                lines.append(f"{INSTEAD} {WRITE_CODE}")
    # Markers are cut from Python, so IPython's own lines are turned into that and then back.
    python = as_python("\n".join(lines))
    template = derive_template(python, Path(where))
    if template is None:
        return None
    originals = dict(zip(python.split("\n"), lines, strict=True))
    return "\n".join(originals.get(line, line) for line in template.split("\n")).strip("\n")
