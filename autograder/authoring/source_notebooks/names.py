"""Rewrite a test cell to reach the notebook's variables through its module.

In a notebook, cells and tests share one namespace. Here `squares` is the notebook's, and `math` is
an import that students are given:

    got = squares(2)                     got = lab.squares(2)
    assert math.isclose(got[1], 4)       assert math.isclose(got[1], 4)

`got` stays the test's own, and is carried to any later test that reads it.
"""

import ast
import builtins
from collections.abc import Iterator
from typing import NamedTuple

from autograder.authoring.source_notebooks.pieces import Piece, SourceCell, SourceTest
from autograder.course.source_index import (
    SCOPES,
    Function,
    imports_in,
    index_of,
    names_bound,
    own_nodes,
)
from autograder.submission.inside.stand_ins import PACKAGES

ALWAYS_THERE = {*vars(builtins), "display", "get_ipython", "capsys", "as_shown"}
# These ask for the notebook's variables.
NAMESPACE_CALLS = {"globals": "vars", "locals": "vars", "vars": "vars", "dir": "dir"}


class Rewritten(NamedTuple):
    """A test whose names have been resolved."""

    test: SourceTest
    body: list[ast.stmt]
    own_names: set[str]
    borrowed: set[str]  # the names that it needs of earlier tests


class Resolver:
    """Goes through a notebook in order, to know who last set each name."""

    def __init__(self, module: str, pieces: list[Piece]) -> None:
        self.module = module
        self.imports: list[str] = []  # that the tests need
        self.tests: list[Rewritten] = []
        # By name: the cell or test that last set it, or the statement that imported it.
        self._setters: dict[str, Piece | str] = {}
        self._used_by_functions: set[str] = set()
        for piece in pieces:
            if isinstance(piece, SourceCell):
                self._used_by_functions.update(_globals_of_functions(piece.tree()))
        for piece in pieces:
            if isinstance(piece, SourceCell):
                self._add_cell(piece)
            else:
                self._add_test(piece)

    def _add_cell(self, cell: SourceCell) -> None:
        tree = cell.tree()
        self._setters |= dict.fromkeys(index_of(tree).names_in(), cell)
        for statement in tree.body:
            for each in imports_in(statement):
                code = ast.unparse(statement)
                is_stand_in = each.dotted_name.startswith(PACKAGES)
                if code in (cell.given or "") and not is_stand_in and each.name != "*":
                    self._setters[each.name] = code

    def _add_test(self, test: SourceTest) -> None:
        tree = test.tree()
        for statement in list(filter(imports_in, tree.body)):
            tree.body.remove(statement)
            self.imports.append(ast.unparse(statement))
            self._setters |= {each.name: self.imports[-1] for each in imports_in(statement)}
        needed = needed_names(tree)
        # A test may replace one of the notebook's variables or functions, for the notebook to use.
        replaced = {name for name in needed if isinstance(self._setters.get(name), SourceCell)}
        replaced |= self._used_by_functions
        # `def`, `class` and `except` can't set an attribute.
        replaced -= names_bound(node for node in own_nodes(tree) if not isinstance(node, ast.Name))
        written = index_of(tree).names_in()
        own = written - replaced
        borrowed = {name for name in needed if isinstance(self._setters.get(name), SourceTest)}

        for node in list(_module_level_names(tree, tree, set())):
            if node.id in written and node.id in replaced:
                node.id = f"{self.module}.{node.id}"  # which unparses as an attribute
            elif node.id not in own:
                node.id = self._to_read(node.id, test)
        for call in ast.walk(tree):
            match call:
                case ast.Call(ast.Name(function) as callee, []) if function in NAMESPACE_CALLS:
                    callee.id = NAMESPACE_CALLS[function]
                    call.args = [ast.Name(self.module)]
        self._setters |= dict.fromkeys(own, test)
        self.tests.append(Rewritten(test, tree.body, own, borrowed))

    def _to_read(self, name: str, test: SourceTest) -> str:
        """Return the code that reads a name which a test doesn't set."""
        match self._setters.get(name):
            case str(statement):
                self.imports.append(statement)
                return name
            case SourceTest():
                return name
            case None if name in ALWAYS_THERE or isinstance(self._setters.get("*"), str):
                return name
        return f"{self.module}.{test.copies.get(name, name)}"


def needed_names(tree: ast.Module) -> set[str]:
    """Return the names whose first use in a test needs an earlier value."""
    updated = [node.target for node in ast.walk(tree) if isinstance(node, ast.AugAssign)]

    def only_sets(name: ast.Name) -> bool:
        return isinstance(name.ctx, ast.Store) and name not in updated

    first_uses: dict[str, ast.Name] = {}
    uses = _module_level_names(tree, tree, set())
    for name in sorted(uses, key=lambda name: (name.lineno, only_sets(name))):
        first_uses.setdefault(name.id, name)
    return {name for name, use in first_uses.items() if not only_sets(use)}


def _globals_of_functions(tree: ast.Module) -> Iterator[str]:
    """Yield the names that a cell's functions look up in the notebook."""
    for function in ast.walk(tree):
        if isinstance(function, Function):
            yield from (name.id for name in _module_level_names(function, tree, set()))


def _module_level_names(node: ast.AST, tree: ast.Module, local: set[str]) -> Iterator[ast.Name]:
    """Yield each use of a name within a node that isn't a function's or a comprehension's own."""
    if isinstance(node, ast.Name) and node.id not in local:
        yield node
    if isinstance(node, SCOPES):
        local = local | index_of(tree).local_names(node)
    for child in ast.iter_child_nodes(node):
        yield from _module_level_names(child, tree, local)
