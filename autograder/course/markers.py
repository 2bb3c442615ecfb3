"""Derive a template from a reference solution by cutting out its marked blocks."""

import ast
import re
from pathlib import Path

from autograder.course.text import parse, read_text
from autograder.errors import KitError

BEGIN, END, INSTEAD = "# BEGIN SOLUTION", "# END SOLUTION", "# TEMPLATE:"
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def solution_blocks(source: str, path: Path) -> list[range]:
    """The line numbers of each block, its markers included."""
    blocks, start = [], None
    for number, line in enumerate(source.split("\n"), 1):
        if line.strip() == BEGIN and start is None:
            start = number
        elif line.strip() == END and start is not None:
            blocks.append(range(start, number + 1))
            start = None
        elif re.fullmatch(r"\s*#\s*(BEGIN|END)\s+SOLUTION.*", line, re.IGNORECASE):
            raise KitError(f"{path}, line {number}: write `{END if start else BEGIN}` here.")
    if start is not None:
        raise KitError(f"{path}, line {start}: close this block with `{END}`.")
    return blocks


def derive_template(reference: Path, source: str = "") -> str | None:
    """The student's version, or None if the reference (or `source`, its code) has no markers."""
    if not reference.is_file():
        raise KitError(f"{reference} is missing. Write the reference solution first.")
    source = source or read_text(reference)
    blocks = solution_blocks(source, reference)
    if not blocks:
        return None
    scopes = [node for node in ast.walk(parse(source, reference)) if isinstance(node, Definition)]
    lines = source.split("\n")
    for block in reversed(blocks):
        cut = lines[block.start - 1 : block.stop - 1]
        indent = cut[0][: cut[0].index("#")]
        stub = [line.replace(INSTEAD + " ", "", 1) for line in cut if INSTEAD in line]
        stub = ["" if line.strip() == INSTEAD else line for line in stub]
        if indent and not stub:
            stub = [indent + _stub(scopes, block.start, len(indent))]
        lines[block.start - 1 : block.stop - 1] = stub
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines)).rstrip() + "\n"


def _stub(scopes: list[Definition], line: int, indent: int) -> str:
    """What stands in for a block. Only in a function can that raise without stopping an import."""
    around = [s for s in scopes if s.lineno < line <= (s.end_lineno or 0) and s.col_offset < indent]
    owner = max(around, key=lambda scope: scope.lineno, default=None)
    if owner is None or isinstance(owner, ast.ClassDef):
        return "pass  # Write this part, then delete this line."
    return unwritten(owner.name)


def unwritten(function: str) -> str:
    """The line that stands in a template for a function's body."""
    return f'raise NotImplementedError("Write {function}, then delete this line.")'
