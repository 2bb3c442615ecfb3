"""List every small edit of one piece of a program."""

import ast
from collections.abc import Iterator
from functools import cache

from autograder.course.source_edits import Source

# Importing these declares their kinds.
from autograder.repair.edits import (  # noqa: F401
    calls,
    expressions,
    lines,
    operators,
    positions,
    printed_text,
    statements,
    variables,
)
from autograder.repair.edits.block import blocks_in
from autograder.repair.edits.kinds import BLOCK_KINDS, NODE_KINDS, SITE_KINDS, NodeKind
from autograder.repair.edits.site import Context, Site
from autograder.repair.program import Edit


def edits_of(piece: int, text: str, context: Context, ran: set[int], max_cost: float) -> list[Edit]:
    """Return the edits that could matter when just these lines run, the cheapest first.

    No two give the same text.
    """
    source = Source(text)
    found: list[Edit] = []
    for site in _with_inner_sites(Site(source, source.tree, context)):
        found += _node_edits(site, ran)
        for kind in SITE_KINDS:
            found += kind(site)
        found += _block_edits(site, ran)
    by_result: dict[str, Edit] = {}
    for edit in sorted(found, key=lambda edit: edit.cost):
        if edit.cost <= max_cost and edit.needs in ran:
            by_result.setdefault(edit.applied_to(text), edit)
    by_result.pop(text, None)
    return [edit._replace(piece=piece) for edit in by_result.values()]


def _with_inner_sites(site: Site) -> Iterator[Site]:
    """Yield a site, and then one for each function and class within it."""
    yield site
    for node in site.statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield from _with_inner_sites(Site(site.source, node, site.context, site))


@cache
def _kinds_for(node_type: type) -> list[NodeKind]:
    return [kind for types, kind in NODE_KINDS if issubclass(node_type, types)]


def _node_edits(site: Site, ran: set[int]) -> Iterator[Edit]:
    for node in site.nodes:
        if not isinstance(node, ast.expr | ast.stmt | ast.ExceptHandler):
            continue
        statement = site.statement_of(node)
        needs = statement.lineno if statement.lineno in ran else node.lineno
        if needs not in ran:
            continue
        start, end = site.source.span(node)
        # In place of a one-line statement, a line break starts a further statement.
        may_split = node is statement and node.lineno == node.end_lineno
        node_type: type = type(node)
        for kind in _kinds_for(node_type):
            for cost, advice, text in kind(node, site):
                if may_split:
                    text = text.replace("\n", site.separator_at(statement))
                yield Edit(0, start, end, text, cost, node.lineno, needs, advice)


def _block_edits(site: Site, ran: set[int]) -> Iterator[Edit]:
    for block in blocks_in(site):
        if block.entry_line in ran:
            for kind in BLOCK_KINDS:
                yield from (rewrite.as_edit(site.source) for rewrite in kind(block))
