"""Change one part of a program's text, and leave the rest of its layout alone."""

import ast
import warnings
from itertools import accumulate
from typing import Any


class Source:
    """A program's text and its syntax tree. An offset counts characters from the start."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = ast.parse(text)

    def start_of(self, line: int) -> int:
        """Return the offset of a line, counting lines from 1."""
        return self._line_starts[line - 1]

    def span(self, node: Any) -> tuple[int, int]:
        """Return the offsets at which a node starts and ends."""
        start = self._offset(node.lineno, node.col_offset)
        end = self._offset(node.end_lineno, node.end_col_offset)
        return start, end

    def of(self, node: ast.AST) -> str:
        """Return a node's code as it is written."""
        start, end = self.span(node)
        return self.text[start:end]

    def replaced(self, node: ast.AST, text: str) -> str:
        """Return the whole program with `text` in place of a node."""
        start, end = self.span(node)
        return self.text[:start] + text + self.text[end:]

    def _offset(self, line: int, column: int) -> int:
        text = self.lines[line - 1]
        if not text.isascii():  # the parser counts bytes
            column = len(text.encode()[:column].decode(errors="ignore"))
        return self._line_starts[line - 1] + column
