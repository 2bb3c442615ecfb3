"""Give each mutant a twin: a correct program whose text differs from it by one digit.

Both hold the right statement and the wrong one, and the digit decides which of them runs. A test
that searches the source or the bytecode finds the same in both, and one that hashes it fails the
twin. Only a test of behaviour passes one and fails the other.
"""

import ast
import random
from typing import NamedTuple

from autograder.course.source_edits import Source
from autograder.course.source_index import Definition


class Pair(NamedTuple):
    """Two sources of the same file."""

    mutant: str
    twin: str


def bare(source: str) -> str:
    """Return a program without its comments, and without the examples in its docstrings."""
    return ast.unparse(_bare_tree(source))


def pair_of(source: str, faulty: str, chance: random.Random) -> Pair | None:
    """Return the pair for a mutant of `source`, or None if Python can't run that as one."""
    try:
        tree = _bare_tree(source)
        statements = zip(_statements(tree), _statements(_bare_tree(faulty)), strict=True)
        changed = [(old, new) for old, new in statements if ast.dump(old) != ast.dump(new)]
        if not changed:
            return None
        right, wrong = changed[-1]  # the innermost

        # A method's call, because the compiler would work out plain arithmetic and drop a branch.
        number = chance.randrange(100_000, 1_000_000)
        digits = ast.Constant(number)
        count = ast.Call(ast.Attribute(digits, "bit_count"), [], [])
        branches = [right, wrong] if number.bit_count() % 2 else [wrong, right]
        switch = ast.If(ast.BinOp(count, ast.Mod(), ast.Constant(2)), branches[:1], branches[1:])
        _Replacer(right, switch).visit(tree)
        twin = ast.unparse(tree)
        compile(twin, "twin", "exec", dont_inherit=True)
    except SyntaxError:
        return None
    digits.value = number ^ 1
    return Pair(ast.unparse(tree), twin)


class _Replacer(ast.NodeTransformer):
    """Puts one node in the place of another."""

    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old = old
        self.new = new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)


def _bare_tree(source: str) -> ast.Module:
    """Return a syntax tree whose docstrings have no examples for doctest to borrow."""
    tree = Source(source).tree
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | Definition):
            docstring = ast.get_docstring(node, clean=False)
            if docstring:
                node.body[0] = ast.Expr(ast.Constant(docstring.partition(">>>")[0]))
    return tree


def _statements(tree: ast.Module) -> list[ast.stmt]:
    """Return all the statements, outer ones first."""
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
