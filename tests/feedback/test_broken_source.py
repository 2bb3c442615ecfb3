"""Source is cut into statements as Python would, and the parser is kept from harm."""

import ast
import re

import pytest
from helpers import reference

from autograder.feedback.broken_source import compiles, statements


def test_statements_start_where_the_parser_says():
    program = reference("checkpoint-a")
    starts = {node.lineno for node in ast.walk(ast.parse(program)) if isinstance(node, ast.stmt)}
    assert {s.line for s in statements(program) if not re.match("else|except", s.text)} == starts


def test_after_an_unclosed_bracket_each_line_stands_alone():
    found = statements("x = [1,\n     2]\nprint(x\ny = 3\n")
    assert [list(statement.lines) for statement in found] == [[1, 2], [3], [4]]


@pytest.mark.parametrize(
    "text", ["(" * 7 + ")" * 7, "x = " + "-" * 500 + "1", "x = " + "lambda: " * 9 + "1"]
)
def test_what_could_trouble_the_parser_never_reaches_it(text):
    ast.parse(text)
    assert not compiles(text)
