"""What a source notebook is made of, whichever tool it was written for."""

import ast
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.course.markers import INSTEAD, derive_template, edge_in
from autograder.course.text import parse
from autograder.errors import KitError
from autograder.submission.ipython_syntax import as_python

WRITE_CODE = "# YOUR CODE HERE"
WRITE_TEXT = "YOUR ANSWER HERE"
# The marks that otter puts at the end of a line.
OTTERS_MARK = re.compile(r"\s*# *(SOLUTION( NO PROMPT)?|SEED)\s*$")


@dataclass
class SourceCell:
    """One cell, as the reference has it and as students get it. Either may be without it."""

    kind: str  # "code", "markdown" or "raw"
    solved: str | None
    given: str | None
    nbgrader: dict[str, Any] = field(default_factory=dict)  # it also says what a person marks
    attachments: dict[str, Any] = field(default_factory=dict)

    def tree(self) -> ast.Module:
        """Return the syntax tree of its solved code."""
        code = self.solved if self.kind == "code" else ""
        return parse(as_python(code or ""), "the solution")


@dataclass
class SourceTest:
    """Python that uses the notebook's variables, and fails by raising an exception."""

    name: str
    code: str
    points: float
    is_hidden: bool
    copies: dict[str, str] = field(default_factory=dict)  # see copies.py

    def tree(self) -> ast.Module:
        """Return a new syntax tree of it, in which each statement has its own line."""
        return ast.parse(ast.unparse(parse(as_python(self.code), f"the test {self.name}")))


Piece = SourceCell | SourceTest


def identifier(text: str) -> str:
    """Return text with an underscore for whatever a name can't hold."""
    return re.sub(r"\W+", "_", text)


def without_markers(code: str) -> str:
    """Return solved code less its markers, from which the kit would derive another template."""
    return "\n".join(OTTERS_MARK.sub("", line) for line in code.split("\n") if not edge_in(line))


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
            # Say what takes the block's place. An indented one gets the kit's usual stub.
            if "NO PROMPT" in line:
                lines.append(INSTEAD)
            elif line.startswith("#"):
                lines.append(f"{INSTEAD} {WRITE_CODE}")
    # derive_template needs Python. as_python keeps lines one for one, so each can be put back.
    python = as_python("\n".join(lines))
    template = derive_template(python, Path(where))
    if template is None:
        return None
    originals = dict(zip(python.split("\n"), lines, strict=True))
    return "\n".join(originals.get(line, line) for line in template.split("\n")).strip("\n")
