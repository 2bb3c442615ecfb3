"""Strings and comments are found in any source, alike on every Python."""

import io
import tokenize

import pytest
from helpers import reference

from autograder.course.source_scan import scan


def pieces(source):
    return [source[token.start : token.end] for token in scan(source).tokens]


def test_it_agrees_with_pythons_tokenizer():
    source = reference("gin").replace('f"', '"')  # from Python 3.12, an f-string is many tokens
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    expected = [each.string for each in tokens if each.type in (tokenize.STRING, tokenize.COMMENT)]
    assert pieces(source) == expected
    assert len(scan(source).masked) == len(source)


def test_an_unclosed_string_ends_with_its_line():
    source = "x = 'it # is\ny = r'\\''  # \"no\""
    assert scan(source).masked == "x = '_______\ny = r'__'        "
    assert [token.is_closed for token in scan(source).tokens] == [False, True, True]


@pytest.mark.parametrize(
    ("text", "needs_3_12"),
    [
        ('f"{a["b"]}"', True),
        ("f\"{'\\n'.join(a)}\"", True),
        ("f\"{a['b']:'>{w}} {{\"", False),
        ('f"{a"', False),
    ],
)
def test_an_f_string_is_one_token(text, needs_3_12):
    source = f"x = {text}\ny = 1"
    assert pieces(source) == [text]
    assert scan(source).tokens[0].needs_3_12 is needs_3_12
