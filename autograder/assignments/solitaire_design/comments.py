"""Find each function's comment, and tell a description from a note to write one later."""

import ast
import io
import re
import tokenize
from itertools import pairwise
from typing import NamedTuple

from autograder.api import index_of

from .syntax import line_of, text_of

# Words that say nothing of a function's job.
FILLER = (
    "a add an be code comment comments def describe description do docstring does done fill "
    "finish fixme for func function goes here i implement implemented in insert is it later me "
    "method my need needs not now pass placeholder return returns something stub stuff tbd "
    "temp the thing things this to todo will wip write xxx yet your"
)
COMMENTED_OUT_CODE = re.compile(r"(def )?[\w.]+\(.*\):?|[\w.\[\]]+ = .*|(noqa|type:|pylint:).*")
# A name such as f, g2, foo or function_1.
EMPTY_NAME = re.compile(r"_*(my_?)?([a-z]|fn|func?|function|stub|foo|bar|baz)(_[a-z]|_?\d+)?", re.I)


def describes_job(comment: str, name: str) -> bool:
    """Return whether a comment says more than "todo" or the function's name."""
    words = set(re.findall(r"\w\w+", comment.lower())) - {*FILLER.split(), name.lower()}
    return bool(words) and not COMMENTED_OUT_CODE.fullmatch(comment)


def names_job(name: str) -> bool:
    """Return whether a function's name tells anything of what it is for."""
    return not EMPTY_NAME.fullmatch(name)


class Comment(NamedTuple):
    """One line's comment, without its # or any ruling."""

    column: int
    text: str


class Comments:
    """The comments of a file, apart from those that came with the skeleton."""

    def __init__(self, tree: ast.Module, source: str, skeleton: str) -> None:
        self._tree = tree
        self._previous: dict[ast.stmt, ast.stmt] = {}  # the statement before each, in its block
        for parent in index_of(tree).nodes:
            block = [node for node in ast.iter_child_nodes(parent) if isinstance(node, ast.stmt)]
            for earlier, later in pairwise(block):
                self._previous[later] = earlier

        handed_out = {line.strip() for line in skeleton.split("\n")}
        self._by_line: dict[int, Comment] = {}
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT and token.string.strip() not in handed_out:
                line, column = token.start
                self._by_line[line] = Comment(column, token.string.strip("#-=* \t"))

    def of(self, function: ast.FunctionDef) -> str:
        """Return the docstring, the comment above or those inside: the first that describes it."""
        docstring = [text_of(function.body[0])]
        inside = [*self.within(function).values(), *map(text_of, function.body[1:])]
        candidates = []
        for texts in (docstring, self._above(function), inside):
            if words := " ".join(texts).split():
                candidates.append(" ".join(words))
        for candidate in candidates:
            if describes_job(candidate, function.name):
                return candidate
        return candidates[0] if candidates else ""

    def within(self, function: ast.FunctionDef) -> dict[int, str]:
        """Return a function's comments by line, with those indented below its last statement."""
        end = (function.end_lineno or 0) + 1
        while end in self._by_line and self._by_line[end].column > function.col_offset:
            end += 1
        lines = [line for line in range(function.lineno, end) if line in self._by_line]
        return {line: self._by_line[line].text for line in lines}

    def _above(self, function: ast.FunctionDef) -> list[str]:
        """Return the comments, and any text in quotes, between a `def` and the code before it."""
        parent = index_of(self._tree).parents[function]
        previous = self._previous.get(function)
        start = (previous.end_lineno or 0) if previous else line_of(parent)
        texts = []
        for line in range(start + 1, function.lineno):
            if line in self._by_line and self._by_line[line].column <= function.col_offset:
                texts.append(self._by_line[line].text)

        if previous is None:
            if parent is self._tree and not self._leaves_blank_lines():
                # Comments further up are the file's heading.
                return texts[len(texts) - self._lines_touching(function) :]
            return texts
        # The first text in a file or class is about that, unless it touches a def in the file.
        is_first = previous not in self._previous
        touches = parent is self._tree and start + 1 == function.lineno
        if touches or not is_first:
            texts.append(text_of(previous))
        return texts

    def _lines_touching(self, function: ast.FunctionDef) -> int:
        """Return how many lines of comment stand right above a `def` or its decorators."""
        first = min(map(line_of, [function, *function.decorator_list]))
        count = 0
        while first - count - 1 in self._by_line:
            count += 1
        return count

    def _leaves_blank_lines(self) -> bool:
        """Return whether a later function has a blank line between its comment and its `def`."""
        later = [node for node in self._tree.body[1:] if isinstance(node, ast.FunctionDef)]
        return any(not self._lines_touching(node) and any(self._above(node)) for node in later)
