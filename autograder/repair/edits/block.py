"""A block of statements, for the edits that work on whole lines."""

import ast
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from autograder.course.source_edits import Source
from autograder.course.source_index import Definition
from autograder.repair.edits.site import Site
from autograder.repair.program import Edit


class Rewrite(NamedTuple):
    """Put `lines` in place of lines `first` to `last`, which are none if `last` is the smaller."""

    cost: float
    advice: str
    first: int
    last: int
    lines: list[str]
    line: int  # the one to show
    needs: int  # unless this line runs, the edit makes no difference

    def as_edit(self, source: Source) -> Edit:
        """Return the same, counted in characters."""
        start = source.start_of(self.first)
        end = source.start_of(self.last + 1)
        text = "".join(line + "\n" for line in self.lines)
        if start > len(source.text):  # the file's last line has no line break
            text = "\n" + text
        return Edit(0, start, end, text, self.cost, self.line, self.needs, self.advice)


class Block:
    """Statements that stand under one another, each on lines of its own."""

    def __init__(self, site: Site, owner: Any, body: list[Any]) -> None:
        self.site = site
        self.owner = owner
        self.body = body
        self.margin = site.margin(body[0])
        self.enclosing: list[Any] = []  # what it is part of within the site, from the inside out
        self.entry_line: int = body[0].lineno  # one that runs whenever the block could
        if owner is not site.scope:
            self.enclosing = [owner, *site.ancestors(owner)]
            self.entry_line = site.statement_of(owner).lineno

    def lines(self, first: int, last: int) -> list[str]:
        """Return these lines of the piece."""
        return self.site.source.lines[first - 1 : last]

    def shifted(self, first: int, last: int, old_margin: str, new_margin: str) -> list[str]:
        """Return these lines, moved from one margin to another."""
        return [
            new_margin + line.removeprefix(old_margin) if line.strip() else line
            for line in self.lines(first, last)
        ]

    def new_lines(self, statement: str) -> list[str]:
        """Return a statement as lines of this block. A tab in it is one step of indentation."""
        step = self.site.margin(self.site.body[0]) or "    "
        return [self.margin + line.replace("\t", step) for line in statement.split("\n")]

    def with_first(self, cost: float, advice: str, statement: str) -> Rewrite:
        """Return the rewrite that starts the block with a new statement."""
        line = self.body[0].lineno
        return Rewrite(cost, advice, line, line - 1, self.new_lines(statement), line, line)

    def with_after(self, node: Any, cost: float, advice: str, statement: str) -> Rewrite:
        """Return the rewrite that puts a new statement after one of the block's."""
        end = node.end_lineno
        shown = end if is_compound(node) else node.lineno
        return Rewrite(cost, advice, end + 1, end, self.new_lines(statement), shown, node.lineno)

    def else_line(self, node: Any) -> int:
        """Return the line of a statement's `else:`, or 0 if it has none on a line of its own."""
        if not getattr(node, "orelse", None):
            return 0
        for number in range(node.body[-1].end_lineno + 1, node.orelse[0].lineno):
            if re.match(r"\s*else\b", self.site.source.lines[number - 1]):
                return number
        return 0


def blocks_in(site: Site) -> Iterator[Block]:
    """Yield the site's body, and each block within it."""
    bodies = [(site.scope, site.body)]
    for node in site.nodes:
        if isinstance(node, ast.stmt | ast.ExceptHandler) and not isinstance(node, Definition):
            bodies += [(node, getattr(node, part, [])) for part in ("body", "orelse", "finalbody")]
    for owner, body in bodies:
        shares_a_line = any(site.margin(node).strip() for node in body)
        if body and not shares_a_line and not is_elif(body[0], site):
            yield Block(site, owner, body)


def is_compound(statement: ast.stmt) -> bool:
    """Return whether a statement has a block of its own."""
    return hasattr(statement, "body")


def is_elif(statement: ast.stmt, site: Site) -> bool:
    """Return whether a statement is written as an `elif`."""
    return isinstance(statement, ast.If) and site.text(statement).startswith("elif")
