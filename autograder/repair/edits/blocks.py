"""Edits of whole lines: indent them, move them, remove them, add one."""

import ast
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from autograder.repair.advice import Look
from autograder.repair.edits import printed_text as wording
from autograder.repair.edits import statements
from autograder.repair.edits.site import LOOPS, Site


class Rewrite(NamedTuple):
    """Put `lines` in place of lines `first` to `last`, which are none if `last` is the smaller."""

    cost: float
    look: Look
    line: int
    needs: int
    first: int
    last: int
    lines: list[str]


class Block:
    """Statements that stand under one another, each on lines of its own."""

    def __init__(self, site: Site, owner: Any, body: list[Any]) -> None:
        self.site, self.owner, self.body = site, owner, body
        self.margin = self.margin_of(body[0])
        self.inside = [] if owner is site.scope else [owner, *site.above(owner)]
        self.entry = (site.statement_of(owner) if self.inside else body[0]).lineno

    def margin_of(self, node: ast.stmt) -> str:
        return self.site.source.lines[node.lineno - 1][: node.col_offset]

    def text(self, first: int, last: int, old: str = "", new: str = "") -> list[str]:
        """Those lines, moved from one margin to another."""
        lines = self.site.source.lines[first - 1 : last]
        return [new + line.removeprefix(old) if line.strip() else line for line in lines]

    def written(self, statement: str) -> list[str]:
        step = self.margin_of(self.site.body[0]) or "    "
        return [self.margin + line.replace("\t", step) for line in statement.split("\n")]

    def rewrites(self) -> Iterator[Rewrite]:
        for place, node in enumerate(self.body):
            yield from self._removals(node)
            yield from self._dedents(place, node)
            yield from self._keywords(node)
            if place:
                for more, final in enumerate(self.body[place : place + 5]):
                    cost = 2 + min(more, 1) / 2
                    yield from self._indents(
                        self.body[place - 1], node.lineno, final.end_lineno, cost
                    )
            yield from self._moves(place, node)
        yield from self._additions()

    def _removals(self, node: Any) -> Iterator[Rewrite]:
        line, last = node.lineno, node.end_lineno
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.Pass):
            return
        cost = 3.5 if hasattr(node, "body") else 2.25
        left = self.written("pass") if len(self.body) == 1 else []
        look = Look.EXTRA
        if self.site.facts.stray and self.site.of(node).startswith("print("):
            cost, look = 0.5, Look.STRAY  # before any edit that only makes it print nothing
        yield Rewrite(cost, look, line, line, line, last, left)
        if (top := self._else_line(node)) and isinstance(node, ast.If):
            yield Rewrite(3, Look.EXTRA, top, line, top, last, [])
        if isinstance(node, ast.If) and not node.orelse and node.body[0].lineno > line:
            inner = self.text(line + 1, last, self.margin_of(node.body[0]), self.margin)
            yield Rewrite(3.5, Look.EXTRA, line, line, line, last, inner)

    def _dedents(self, place: int, node: Any) -> Iterator[Rewrite]:
        """The end of a block belongs after it, or an `else` after its loop."""
        last = self.body[-1].end_lineno
        for depth, outer in enumerate(n for n in self.inside if isinstance(n, ast.stmt)):
            margin, end = self.margin_of(outer), outer.end_lineno or last
            if self.site.of(outer).startswith("elif") or depth > 3:
                continue
            between, cost = self.text(last + 1, end), 1.5 + depth / 2 + (end > last)
            stub = [] if place else self.written("pass")
            top = node.lineno
            if not place and self._else_line(self.owner) and self.body is self.owner.orelse:
                top, stub = self._else_line(self.owner), []
            moved = [*stub, *between, *self.text(node.lineno, last, self.margin, margin)]
            cost += bool(stub) + (len(self.body) - place - 1) / 4
            yield Rewrite(cost, Look.INDENT, node.lineno, outer.lineno, top, end, moved)

    def _indents(self, before: Any, line: int, last: int, cost: float) -> Iterator[Rewrite]:
        """Those lines belong at the end of a block of the statement before them."""
        while inner := getattr(before, "orelse", None) or getattr(before, "body", None):
            if isinstance(before, ast.FunctionDef | ast.ClassDef):
                return
            margin = self.margin_of(inner[-1])
            if len(margin) > len(self.margin) and not margin.strip():
                lines = self.text(line, last, self.margin, margin)
                yield Rewrite(cost, Look.INDENT, line, self.body[0].lineno, line, last, lines)
            before, cost = inner[-1], cost + 0.5

    def _keywords(self, node: Any) -> Iterator[Rewrite]:
        meant = {"if": ["elif", "while"], "elif": ["if", "else"], "while": ["if"]}
        while isinstance(node, ast.If | ast.While):
            line = node.lineno
            header = self.site.source.lines[line - 1]
            word = re.findall(r"\w+", header)[0]
            for other in meant.get(word, []):
                new = f"{self.margin}else:" if other == "else" else header.replace(word, other, 1)
                yield Rewrite(2.5, Look.BRANCH, line, self.entry, line, line, [new])
            node = node.orelse[0] if node.orelse and not self._else_line(node) else None

    def _moves(self, place: int, node: Any) -> Iterator[Rewrite]:
        line, last = node.lineno, node.end_lineno
        own = self.text(line, last)
        for distance, earlier in enumerate(reversed(self.body[max(0, place - 3) : place])):
            lines = own + self.text(earlier.lineno, line - 1)
            top = earlier.lineno
            yield Rewrite(2.75 + distance / 2, Look.ORDER, line, top, top, last, lines)
        for later in self.body[place + 2 : place + 4]:
            lines = self.text(last + 1, later.end_lineno) + own
            yield Rewrite(3.25, Look.ORDER, line, line, line, later.end_lineno, lines)
        if not isinstance(node, ast.Assign | ast.If):
            return
        for outer in self.inside:  # out of a loop, to before it
            if isinstance(outer, LOOPS) and len(self.body) > 1:
                top = outer.lineno
                lines = self.text(line, last, self.margin, self.margin_of(outer))
                yield Rewrite(
                    2.5, Look.ORDER, line, top, top, last, lines + self.text(top, line - 1)
                )
        for later in self.body[place + 1 :]:  # or into one
            if isinstance(later, LOOPS) and isinstance(node, ast.Assign):
                first = later.body[0]
                lines = self.text(last + 1, first.lineno - 1)
                lines += self.text(line, last, self.margin, self.margin_of(first))
                yield Rewrite(2.75, Look.ORDER, line, line, line, first.lineno - 1, lines)

    def _additions(self) -> Iterator[Rewrite]:
        site, first, final = self.site, self.body[0], self.body[-1]

        def before(cost: float, look: Look, text: str) -> Rewrite:
            line = first.lineno
            return Rewrite(cost, look, line, line, line, line - 1, self.written(text))

        def after(node: Any, cost: float, look: Look, text: str) -> Rewrite:
            end = node.end_lineno
            line = end if hasattr(node, "body") else node.lineno
            return Rewrite(cost, look, line, node.lineno, end + 1, end, self.written(text))

        if site.is_function and not self.inside:
            for cost, look, text in statements.openings(site):
                yield before(cost, look, text)._replace(line=self._first_use(look, text))
            if not isinstance(final, ast.Return):
                for cost, value in statements.results(site):
                    yield after(final, cost - 0.25, Look.END, f"return {value}")
        for node in self.body if site.is_function else []:
            if isinstance(node, LOOPS) and not node.orelse and "break" in site.of(node):
                for cost, value in statements.results(site):
                    yield after(node, cost + 0.5, Look.NO_BREAK, f"else:\n\treturn {value}")
        for cost, text in [*statements.missing(site, self.inside), *wording.prints(site)]:
            jumps = text.startswith(("return", "break", "sys.exit", "raise"))
            if not jumps or isinstance(final, ast.Pass):
                yield before(cost + 0.05, Look.BEFORE, text)
            for node in [final] if jumps else self.body:
                if not isinstance(node, statements.JUMPS):
                    yield after(node, cost, Look.AFTER, text)

    def _first_use(self, look: Look, statement: str) -> int:
        """The first line that uses the name which a new opening statement is about."""
        name = re.findall(r"\w+", statement)[2 if look is Look.EMPTY else 0]
        uses = [n.lineno for n in self.site.nodes if isinstance(n, ast.Name) and n.id == name]
        return min(uses, default=self.body[0].lineno)

    def _else_line(self, node: Any) -> int:
        """The line of its `else:`, or 0 if it has none on a line of its own."""
        if not getattr(node, "orelse", None) or isinstance(node, ast.IfExp):
            return 0
        lines = range(node.body[-1].end_lineno + 1, node.orelse[0].lineno)
        return next((n for n in lines if re.match(r"\s*else\b", self.site.source.lines[n - 1])), 0)


def blocks(site: Site) -> Iterator[Block]:
    bodies = [(site.scope, site.body)]
    for node in site.nodes:
        if isinstance(node, ast.stmt | ast.ExceptHandler) and not hasattr(node, "decorator_list"):
            bodies += [(node, getattr(node, part, [])) for part in ("body", "orelse", "finalbody")]
    for owner, body in bodies:
        lines = site.source.lines
        apart = all(not lines[node.lineno - 1][: node.col_offset].strip() for node in body)
        if body and apart and not site.of(body[0]).startswith("elif"):
            yield Block(site, owner, body)
