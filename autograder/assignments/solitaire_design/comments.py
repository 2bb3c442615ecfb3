"""Find each function's comment, and tell a description from a note to write one later."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from itertools import pairwise

from .syntax import text_of

FILLER = (
    "a add an be code comment comments def describe description do docstring does done fill "
    "finish fixme for func function goes here i implement implemented in insert is it later me "
    "method my need needs not now pass placeholder return returns something stub stuff tbd "
    "temp the thing things this to todo will wip write xxx yet your"
)
CODE = re.compile(r"(def )?[\w.]+\(.*\):?|[\w.\[\]]+ = .*|(noqa|type:|pylint:).*")


def says_something(text: str, name: str) -> bool:
    words = set(re.findall(r"\w\w+", text.lower())) - {*FILLER.split(), name.lower()}
    return bool(words) and not CODE.fullmatch(text)


class Comments:
    def __init__(self, source: str, tree: ast.Module, skeleton: str) -> None:
        self._previous: dict[ast.stmt, ast.stmt] = {}
        for parent in ast.walk(tree):
            block = [node for node in ast.iter_child_nodes(parent) if isinstance(node, ast.stmt)]
            self._previous |= {later: earlier for earlier, later in pairwise(block)}
        given = {line.strip() for line in skeleton.split("\n")}
        self.at = {  # by line: the column and the text
            token.start[0]: (token.start[1], token.string.strip("#-=* \t"))
            for token in tokenize.generate_tokens(io.StringIO(source).readline)
            if token.type == tokenize.COMMENT and token.string.strip() not in given
        }

    def of(self, node: ast.FunctionDef, parent: ast.AST) -> str:
        """Its docstring, the comment above it or those inside it: the first that says something."""
        places = [[text_of(node.body[0])], self._above(node, parent), self._inside(node)]
        texts = [text for parts in places if (text := " ".join(" ".join(parts).split()))]
        return max(texts, key=lambda text: says_something(text, node.name), default="")

    def within(self, node: ast.FunctionDef) -> Iterator[tuple[int, str]]:
        """With those that are indented below its last statement."""
        line = (node.end_lineno or 0) + 1
        yield from (
            (each, self.at[each][1]) for each in range(node.lineno, line) if each in self.at
        )
        while line in self.at and self.at[line][0] > node.col_offset:
            yield line, self.at[line][1]
            line += 1

    def _inside(self, node: ast.FunctionDef) -> list[str]:
        return [text for _, text in self.within(node)] + [text_of(each) for each in node.body[1:]]

    def _above(self, node: ast.FunctionDef, parent: ast.AST) -> list[str]:
        """The comments, or the text in quotes, between it and the statement before it."""
        before = self._previous.get(node)
        start = (before.end_lineno or 0) if before else getattr(parent, "lineno", 0)
        between = [self.at[line] for line in range(start + 1, node.lineno) if line in self.at]
        texts = [text for column, text in between if column <= node.col_offset]
        if not before and isinstance(parent, ast.Module) and not self._is_habit(parent):
            texts = texts[len(texts) - self._touching(node) :]  # the rest is the file's heading
        # The first text in a file or class is about that, unless it touches a def in the file.
        touches = start + 1 == node.lineno and isinstance(parent, ast.Module)
        if before and (touches or before in self._previous):
            texts.append(text_of(before))
        return texts

    def _touching(self, node: ast.stmt) -> int:
        """How many lines of comment stand right above it."""
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        return next(count for count in range(first) if first - count - 1 not in self.at)

    def _is_habit(self, file: ast.Module) -> bool:
        """Whether later functions too have a blank line between the comment and the def."""
        later = [node for node in file.body[1:] if isinstance(node, ast.FunctionDef)]
        return any(not self._touching(node) and any(self._above(node, file)) for node in later)
