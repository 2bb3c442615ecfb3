"""Every small edit of one piece of a program."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any

from autograder.course.source_edits import Source
from autograder.repair.advice import Look
from autograder.repair.edits import calls, operators, statements
from autograder.repair.edits import expressions as values
from autograder.repair.edits import positions as roles
from autograder.repair.edits import printed_text as wording
from autograder.repair.edits.blocks import blocks
from autograder.repair.edits.site import Change, Facts, Site, is_stored
from autograder.repair.program import Edit


def edits_of(piece: int, text: str, facts: Facts, ran: set[int], dearest: float) -> list[Edit]:
    """Those that could matter when just these lines run. No two give the same text."""
    source = Source(text)
    found = [
        edit for site in _sites(source, source.tree, facts) for edit in _edits(site, ran, dearest)
    ]
    distinct: dict[str, Edit] = {}
    for edit in sorted(found, key=lambda edit: edit.cost):
        distinct.setdefault(text[: edit.start] + edit.text + text[edit.end :], edit)
    distinct.pop(text, None)
    return [edit._replace(piece=piece) for edit in distinct.values()]


def facts_of(tree: ast.Module) -> Facts:
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    outer = {getattr(node, "name", "") for node in tree.body}
    for top in tree.body:
        for node in [] if hasattr(top, "name") else ast.walk(top):
            if isinstance(node, ast.alias):
                outer.add((node.asname or node.name).partition(".")[0])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                outer.add(node.id)
    return Facts({node.name: [arg.arg for arg in node.args.args] for node in functions}, outer)


def _sites(source: Source, scope: Any, facts: Facts, around: Site | None = None) -> Iterator[Site]:
    site = Site(source, scope, facts, around)
    yield site
    for node in site.statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield from _sites(source, node, facts, site)


def _edits(site: Site, ran: set[int], dearest: float) -> Iterator[Edit]:
    source = site.source
    for node in site.nodes:
        if isinstance(node, ast.expr | ast.stmt | ast.ExceptHandler):
            statement = site.statement_of(node)
            if (needs := statement.lineno) in ran or node.lineno in ran:
                needs = needs if needs in ran else node.lineno
                start, end = source.span(node)
                margin = source.lines[statement.lineno - 1][: statement.col_offset]
                for cost, look, text in _changes(node, site):
                    if node is statement and "\n" not in site.of(node):
                        text = text.replace("\n", "; " if margin.strip() else "\n" + margin)
                    if cost <= dearest:
                        yield Edit(0, start, end, text, cost, node.lineno, needs, look)
    wider = (*_renamings(site), *_leftovers(site), *_shared_defaults(site))
    yield from (edit for edit in wider if edit.needs in ran)
    for block in blocks(site):
        for cost, look, line, needs, first, last, lines in (
            block.rewrites() if block.entry in ran else ()
        ):
            if needs in ran and cost <= dearest:
                start, end = source.start_of(first), source.start_of(last + 1)
                text = "".join(line + "\n" for line in lines)
                if start > len(source.text):  # the file's last line has no line break
                    text = "\n" + text
                yield Edit(0, start, end, text, cost, line, needs, look)


def _changes(node: ast.expr | ast.stmt | ast.ExceptHandler, site: Site) -> Iterator[Change]:
    if isinstance(node, ast.stmt):
        yield from statements.changes(node, site)
    elif isinstance(node, ast.ExceptHandler):
        if node.type:
            yield 2, Look.EXCEPT, site.with_parts(node, (node.type, "Exception"))
        else:
            yield 2, Look.EXCEPT, site.of(node).replace("except", "except Exception", 1)
    else:
        for kind in (operators, values, calls, roles, wording):
            yield from kind.changes(node, site)


def _renamings(site: Site) -> Iterator[Edit]:
    """A name that means nothing here is one slip, however often it is used."""
    unknown: dict[str, list[ast.Name]] = {}
    for node in site.nodes:
        if isinstance(node, ast.Name) and site.is_unknown(node):
            unknown.setdefault(node.id, []).append(node)
    for name, uses in unknown.items():
        spans, line = sorted(map(site.source.span, uses)), min(use.lineno for use in uses)
        entry = site.body[0].lineno
        start, end = spans[0][0], spans[-1][1]
        for other in [*site.spelt_like(name), *site.variables] if len(uses) > 1 else []:
            text = re.sub(rf"(?<![\w.'\"]){name}\b", other, site.source.text[start:end])
            yield Edit(0, start, end, text, 1.25, line, entry, Look.NAME)
        for parameter in site.scope.args.args if site.is_function else []:
            start = site.source.span(parameter)[0]
            end = start + len(parameter.arg)
            yield Edit(0, start, end, name, 2.25, parameter.lineno, entry, Look.NAME)


def _leftovers(site: Site) -> Iterator[Edit]:
    """So is a loop's variable that is used after the loop, in place of what the loop found."""
    for loop in site.statements:
        if not (isinstance(loop, ast.For) and isinstance(loop.target, ast.Name)):
            continue
        names = [node for node in site.nodes if isinstance(node, ast.Name)]
        later = [n for n in names if n.id == loop.target.id and n.lineno > (loop.end_lineno or 0)]
        uses = list(takewhile(lambda name: not is_stored(name), later))
        found = [n.id for n in names if is_stored(n) and loop in site.above(n)]
        for other in dict.fromkeys(found) if len(uses) > 1 else []:
            spans = sorted(map(site.source.span, uses))
            gaps = [site.source.text[end:start] for (_, end), (start, _) in pairwise(spans)]
            text, line = other.join(["", *gaps, ""]), uses[0].lineno
            yield Edit(0, spans[0][0], spans[-1][1], text, 2.25, line, loop.lineno, Look.AFTER_LOOP)


def _shared_defaults(site: Site) -> Iterator[Edit]:
    """A list or the like as a default keeps what earlier calls put in it."""
    if not (site.is_function and site.body):
        return
    source, args, first = site.source, site.scope.args, site.body[0]
    pairs = [*zip(args.args[::-1], args.defaults[::-1], strict=False)]
    for parameter, default in [*pairs, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]:
        if isinstance(default, ast.List | ast.Dict | ast.Set | ast.Call):
            (start, after), end, name = source.span(default), source.span(first)[0], parameter.arg
            margin = source.text[source.start_of(first.lineno) : end]
            text = f"None{source.text[after:end]}{name} = {site.of(default)} if {name} is None"
            text += f" else {name}" + ("; " if margin.strip() else "\n" + margin)
            yield Edit(0, start, end, text, 0.5, default.lineno, first.lineno, Look.DEFAULT)
