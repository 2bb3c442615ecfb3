"""How a kind of edit is declared: as one function, in the file that has others like it.

Most kinds put other text in the place of one node. They yield (cost, advice, text):

    @of_node(ast.IfExp)
    def swap_branches(node: ast.IfExp, site: Site) -> Iterator[Change]:
        '''Yield `b if test else a` for `a if test else b`.'''
        yield 2, Advice.SWAPPED, site.swapped(node, node.body, node.orelse)

The cost is about 1 for the commonest mistakes and up to 5 for far-fetched ones. The cheapest edit
that passes the tests is chosen. The advice is all that the student sees of it: a member of
`Advice`, or a sentence of your own that doesn't give the edit away.

Kinds that move, add or remove whole lines are in lines.py, and those that change several places
at once are in variables.py.
"""

from collections.abc import Callable, Iterator
from typing import Any

from autograder.repair.edits.block import Block, Rewrite
from autograder.repair.edits.site import Site
from autograder.repair.program import Edit

Change = tuple[float, str, str]  # the cost, the advice, and the text to put in a node's place

NodeKind = Callable[[Any, Site], Iterator[Change]]
BlockKind = Callable[[Block], Iterator[Rewrite]]
SiteKind = Callable[[Site], Iterator[Edit]]

NODE_KINDS: list[tuple[tuple[type, ...], NodeKind]] = []
BLOCK_KINDS: list[BlockKind] = []
SITE_KINDS: list[SiteKind] = []


def of_node(*node_types: type) -> Callable[[NodeKind], NodeKind]:
    """Declare a kind that is given each node of these types, and replaces its text."""

    def declare(kind: NodeKind) -> NodeKind:
        NODE_KINDS.append((node_types, kind))
        return kind

    return declare


def of_block(kind: BlockKind) -> BlockKind:
    """Declare a kind that is given each block of statements, and rewrites whole lines."""
    BLOCK_KINDS.append(kind)
    return kind


def of_site(kind: SiteKind) -> SiteKind:
    """Declare a kind that is given each function, and may change any stretch of it."""
    SITE_KINDS.append(kind)
    return kind
