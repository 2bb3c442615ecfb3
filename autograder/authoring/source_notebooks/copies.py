"""Let a test see a variable as it was at the test's place, though tests run after the last cell."""

import ast
from collections.abc import Iterator

from autograder.authoring.source_notebooks.names import needed_names
from autograder.authoring.source_notebooks.pieces import Piece, SourceCell, identifier
from autograder.course.source_index import Function, names_bound, own_nodes

NOTE = "# Leave this cell in: the tests read this copy, as {name} changes below.\n"
COPY = NOTE + "{copy} = {name}"
DEEP_COPY = NOTE + "from copy import deepcopy\n{copy} = deepcopy({name})"
CHANGING_METHODS = {"append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"}
CHANGING_METHODS |= {"add", "discard", "update", "setdefault"}


def with_copies(pieces: list[Piece]) -> Iterator[Piece]:
    """Yield the pieces, with a new cell above a test for each of its variables that changes later.

    The test's `copies` then says what to read in place of the variable.
    """
    below = [piece.tree() for piece in pieces if isinstance(piece, SourceCell)]
    own = {node.name for tree in below for node in ast.walk(tree) if isinstance(node, Function)}
    set_above: set[str] = set()
    copies: dict[str, str] = {}  # tests with no cell between them share these
    for piece in pieces:
        if isinstance(piece, SourceCell):
            set_above |= _set_in([below.pop(0)])
            copies = {}
        else:
            changed = _changed_in_place(below, CHANGING_METHODS | own)
            at_risk = needed_names(piece.tree()) & set_above & (changed | _set_in(below))
            for name in sorted(at_risk - copies.keys()):
                copies[name] = identifier(f"{name}_for_{piece.name}")
                code = (DEEP_COPY if name in changed else COPY).format(name=name, copy=copies[name])
                yield SourceCell("code", code, code)
            piece.copies = dict(copies)
        yield piece


def _set_in(cells: list[ast.Module]) -> set[str]:
    """Return the names that cells set other than by importing."""
    nodes = [node for cell in cells for node in own_nodes(cell)]
    return names_bound(node for node in nodes if not isinstance(node, ast.alias))


def _changed_in_place(cells: list[ast.Module], methods: set[str]) -> set[str]:
    """Return the variables whose values cells change, by assignment or by one of `methods`."""
    names = set()
    for node in (node for cell in cells for node in own_nodes(cell)):
        match node:
            case ast.Call(ast.Attribute(ast.Name(name), method)) if method in methods:
                names.add(name)
            case ast.Subscript(ast.Name(name), ctx=ast.Store() | ast.Del()):
                names.add(name)
            case ast.Attribute(ast.Name(name), ctx=ast.Store()) | ast.AugAssign(ast.Name(name)):
                names.add(name)
    return names
