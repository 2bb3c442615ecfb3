"""The index of a source file."""

import ast
import symtable

import pytest

from autograder.course.source_index import block_nodes, index_of, is_main_guard, own_nodes

PROGRAM = """\
import os.path, random as chance
from math import floor

def deal(deck):
    raise NotImplementedError

def shuffle(deck):
    global seed
    seed = [card for card in deck]
    def swap(first, *rest):
        try:
            spare = first
        except ValueError as error:
            match rest:
                case {"top": top, **others}:
                    pass
    return swap

def deal(deck):
    return sorted(deck, key=shuffle)

try:
    def main():
        deal([])
except ImportError:
    def deal(deck): ...

if __name__ == "__main__":
    def shuffle(): ...
    def unseen(): ...
    main()
"""
INDEX = index_of(ast.parse(PROGRAM))


def test_a_tree_is_indexed_once():
    tree = ast.parse(PROGRAM)
    assert index_of(tree) is index_of(tree)


def test_the_definitions_that_count_are_those_that_an_import_leaves():
    imported = {"__name__": "cards"}
    exec(PROGRAM, imported)
    lines = {name: node.lineno for name, node in INDEX.functions.items()}
    assert lines == {n: imported[n].__code__.co_firstlineno for n in ("deal", "shuffle", "main")}


def test_local_names_agree_with_the_compiler():
    [shuffle] = [
        table
        for table in symtable.symtable(PROGRAM, "cards.py", "exec").get_children()
        if (table.get_name(), table.get_lineno()) == ("shuffle", 7)
    ]
    [swap] = [table for table in shuffle.get_children() if table.get_name() == "swap"]
    assert INDEX.local_names(INDEX.function_at(12)) == set(swap.get_locals())
    # From Python 3.12, symtable counts the comprehension's variable too.
    assert INDEX.local_names(INDEX.function_at(9)) == set(shuffle.get_locals()) - {"card"}


def test_bindings_come_in_the_order_of_their_lines():
    assert [node.lineno for node in INDEX.bindings("deal")] == [4, 19, 26]
    assert INDEX.bindings("seed") == []
    assert [node.lineno for node in INDEX.bindings("seed", INDEX.functions["shuffle"])] == [9]


def test_imports_have_their_own_name_and_the_dotted_one():
    found = [each[:2] for each in INDEX.imports]
    assert found == [("os", "os.path"), ("chance", "random"), ("floor", "math.floor")]


def test_a_function_that_is_handed_on_is_reachable():
    assert INDEX.reachable("main") == ["main", "deal", "shuffle"]
    assert INDEX.reachable("shuffle", "absent") == ["shuffle", "absent"]


def test_what_stands_around_a_line():
    statements = INDEX.statements_at(16)
    assert [node.lineno for node in statements] == [7, 10, 11, 14, 16]
    assert list(INDEX.ancestors(statements[1])) == [statements[0], INDEX.tree]
    assert INDEX.function_at(10).name == "shuffle"
    assert INDEX.function_at(7) is None
    assert INDEX.main_guard.lineno == 28


def test_only_a_block_is_followed_into_comprehensions():
    function = INDEX.functions["shuffle"]
    own = {node.id for node in own_nodes(function) if isinstance(node, ast.Name)}
    in_block = {node.id for node in block_nodes(function.body) if isinstance(node, ast.Name)}
    assert own == {"seed", "swap"}
    assert in_block == {"seed", "swap", "card", "deck"}


@pytest.mark.parametrize(
    ("test", "expected"),
    [("'__main__' == __name__", True), ("__name__ in ['__main__']", True), ("name == 1", False)],
)
def test_main_guard(test, expected):
    assert is_main_guard(ast.parse(f"if {test}: pass").body[0]) is expected
