"""Write a source notebook's tests as one ordinary pytest file.

In the notebook a test shares its variables with the cells above. Here it imports the notebook,
and each name that it takes from there becomes an attribute: `squares(2)` is `lab.squares(2)`.
"""

import ast
import builtins
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.authoring.source_notebooks.pieces import Piece, SourceCell, SourceTest
from autograder.course.source_index import (
    SCOPES,
    Function,
    imports_in,
    index_of,
    names_bound,
    names_read,
    own_nodes,
)
from autograder.course.text import parse
from autograder.submission.inside.stand_ins import PACKAGES
from autograder.submission.ipython_syntax import as_python

ALWAYS_THERE = {*vars(builtins), "display", "get_ipython", "capsys", "as_shown"}
DECORATORS = "from gradescope_utils.autograder_utils.decorators import visibility, weight"
AS_SHOWN = '''\
def as_shown(value):
    """Return a value as a notebook shows it, on one line, and alike for any version of NumPy."""
    if type(value).__module__ == "numpy" and value.shape == ():
        value = value.item()
    return " ".join(repr(value).split())'''
COPY = "# Leave this cell in: the tests read this copy, as {name} is set again below.\n{line}"
# These ask for the notebook's variables.
NAMESPACE_CALLS = {"globals": "vars", "locals": "vars", "vars": "vars", "dir": "dir"}


@dataclass
class Rewritten:
    """A test whose names have been resolved."""

    test: SourceTest
    body: list[ast.stmt]
    own_names: set[str]


class PytestFile:
    """Goes through a notebook in order, to learn which cell or test last set each name."""

    def __init__(self, module: str, pieces: list[Piece]) -> None:
        self.module = module
        self.cells: list[SourceCell] = []  # those given, and any that copy a variable
        self._tests: list[Rewritten] = []
        self._imports: list[str] = []
        self._given_imports: dict[str, str] = {}  # by name: a statement that students are given
        self._set_by_cell: dict[str, int] = {}  # by name: the place of the latest to set it
        self._set_by_tests: set[str] = set()
        self._carried: set[str] = set()  # from one test to a later one
        self._copies: dict[tuple[str, int], str] = {}
        trees = {place: _tree(piece) for place, piece in enumerate(pieces)}
        solved = {place: trees[place] for place in trees if isinstance(pieces[place], SourceCell)}
        self._last_set = {name: place for place in solved for name in _variables(solved[place])}
        self._used_by_functions = {name for tree in solved.values() for name in _globals_used(tree)}
        for place, piece in enumerate(pieces):
            if isinstance(piece, SourceCell):
                self._add_cell(piece, trees[place], place)
            else:
                self._add_test(piece, trees[place])

    def text(self) -> str:
        """Return the file, or "" if there are no tests."""
        if not self._tests:
            return ""
        functions: dict[str, str] = {}
        for each in self._tests:
            name = _identifier(f"test_{each.test.name}")
            while name in functions:
                name += "_more"
            functions[name] = self._function(name, each)
        imports = [*dict.fromkeys(self._imports), DECORATORS, "", f"import {self.module}"]
        helpers = [AS_SHOWN] if any("as_shown(" in text for text in functions.values()) else []
        return "\n\n\n".join(["\n".join(imports), *helpers, *functions.values()]) + "\n"

    def _add_cell(self, cell: SourceCell, tree: ast.Module, place: int) -> None:
        self.cells.append(cell)
        for name in index_of(tree).names_in():
            self._set_by_cell[name] = place
            self._set_by_tests.discard(name)
            self._given_imports.pop(name, None)
        for statement in tree.body:
            is_given = ast.unparse(statement) in (cell.given or "")
            for each in imports_in(statement):
                if is_given and not ast.unparse(statement).split()[1].startswith(PACKAGES):
                    self._given_imports[each.name] = ast.unparse(statement)

    def _add_test(self, test: SourceTest, tree: ast.Module) -> None:
        imports = [statement for statement in tree.body if imports_in(statement)]
        self._imports += map(ast.unparse, imports)
        self._set_by_tests |= {each.name for node in imports for each in imports_in(node)}
        tree = ast.Module([statement for statement in tree.body if statement not in imports], [])
        uses = list(_module_level_names(tree, tree, set()))
        written = {name.id for name in uses if not isinstance(name.ctx, ast.Load)}
        own = self._own_names(tree, uses)
        self._carried |= self._set_by_tests & _read_before_set(tree, uses)
        for name in uses:
            if name.id in written - own:
                name.id = f"{self.module}.{name.id}"
            elif name.id not in own:
                name.id = self._resolved(name.id, test)
        for node in ast.walk(tree):
            match node:
                case ast.Call(ast.Name(function) as callee, []) if function in NAMESPACE_CALLS:
                    callee.id = NAMESPACE_CALLS[function]
                    node.args = [ast.Name(self.module)]
        self._set_by_tests |= own
        self._tests.append(Rewritten(test, tree.body, own))

    def _own_names(self, tree: ast.Module, uses: list[ast.Name]) -> set[str]:
        """Return the names that a test sets, less those where it changes the notebook's own."""
        in_notebook = self._set_by_cell.keys() - self._set_by_tests
        shared = self._used_by_functions | (in_notebook & _read_before_set(tree, uses))
        # `def`, `class` and `except` can't set an attribute.
        defined = names_bound(node for node in own_nodes(tree) if not isinstance(node, ast.Name))
        return (index_of(tree).names_in() - shared) | defined

    def _resolved(self, name: str, test: SourceTest) -> str:
        """Return how the file reads a name that a test doesn't set."""
        if name in self._set_by_tests:
            return name
        if name in self._given_imports:
            self._imports.append(self._given_imports[name])
            return name
        if name not in self._set_by_cell:
            is_the_tests = name in ALWAYS_THERE or "*" in self._set_by_tests
            return name if is_the_tests else f"{self.module}.{name}"
        place = self._set_by_cell[name]
        if self._last_set.get(name, place) <= place:
            return f"{self.module}.{name}"
        if (name, place) not in self._copies:
            self._copies[name, place] = _identifier(f"{name}_for_{test.name}")
            text = COPY.format(name=name, line=f"{self._copies[name, place]} = {name}")
            self.cells.append(SourceCell("code", text, text))
        return f"{self.module}.{self._copies[name, place]}"

    def _function(self, name: str, rewritten: Rewritten) -> str:
        test = rewritten.test
        body = list(rewritten.body)
        title = ast.get_docstring(ast.Module(body, []))
        if title is not None:
            del body[0]
        if carried := sorted(rewritten.own_names & self._carried):
            body.insert(0, ast.Global(carried))
        body.insert(0, ast.Expr(ast.Constant(title or test.name)))
        has_capsys = "capsys.readouterr()" in test.code
        function = ast.parse(f"def {name}({'capsys' if has_capsys else ''}): pass").body[0]
        assert isinstance(function, ast.FunctionDef)
        function.body = body
        points = int(test.points) if test.points == int(test.points) else test.points
        decorators = [f"@weight({points})"]
        if test.is_hidden:
            decorators.append('@visibility("after_published")')
        return "\n".join([*decorators, ast.unparse(function)])


def _tree(piece: Piece) -> ast.Module:
    if isinstance(piece, SourceTest):
        # Laid out afresh, so that each statement has its own line.
        return ast.parse(ast.unparse(parse(as_python(piece.code), f"the test {piece.name}")))
    code = piece.solved if piece.kind == "code" else ""
    return parse(as_python(textwrap.dedent(code or "")), "the solution")


def _variables(tree: ast.Module) -> set[str]:
    """Return the names that a cell sets other than by importing."""
    return names_bound(node for node in own_nodes(tree) if not isinstance(node, ast.alias))


def _globals_used(tree: ast.Module) -> Iterator[str]:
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


def _read_before_set(tree: ast.Module, uses: list[ast.Name]) -> set[str]:
    """Return the names whose first use in a test needs an earlier value."""
    updated = [node.target for node in ast.walk(tree) if isinstance(node, ast.AugAssign)]
    reads = {*names_read(uses), *updated, *(each for each in uses if type(each.ctx) is ast.Del)}
    first_uses: dict[str, ast.Name] = {}
    for name in sorted(uses, key=lambda name: (name.lineno, name not in reads)):
        first_uses.setdefault(name.id, name)
    return {name for name, use in first_uses.items() if use in reads}


def _identifier(text: str) -> str:
    return re.sub(r"\W+", "_", text)
