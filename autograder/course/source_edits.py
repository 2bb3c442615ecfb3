"""Change one part of a program's text, and leave the rest of its layout alone."""

import ast
import warnings
from itertools import accumulate
from typing import Any


class Source:
    """Places in `text` are counted in characters from its start."""

    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = ast.parse(text)

    def start_of(self, line: int) -> int:
        return self._starts[line - 1]

    def span(self, node: Any) -> tuple[int, int]:
        start = self._place(node.lineno, node.col_offset)
        return start, self._place(node.end_lineno, node.end_col_offset)

    def of(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def replaced(self, node: ast.AST, text: str) -> str:
        start, end = self.span(node)
        return self.text[:start] + text + self.text[end:]

    def _place(self, line: int, column: int) -> int:
        text = self.lines[line - 1]
        if not text.isascii():  # the parser counts bytes
            column = len(text.encode()[:column].decode(errors="ignore"))
        return self._starts[line - 1] + column
