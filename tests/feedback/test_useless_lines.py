"""Lines that can't be doing what they were written for."""

import ast
import re

import pytest

from autograder.course.source_index import index_of
from autograder.feedback.useless_lines import useless_lines


def findings(body, below=""):
    """Return the findings in a function whose body starts on line 2."""
    tree = ast.parse("def tidy(text):\n    " + body.replace("\n", "\n    ") + "\n" + below)
    return list(useless_lines(index_of(tree).functions["tidy"], tree))


@pytest.mark.parametrize(
    "body",
    [
        "text.strip()",
        "text.replace('_', ' ')",
        "' '.join(text)",
        "text.strip().title()",
        "sorted(text)",
        "text == ''",
        "text + '!'",
        "text = text.lower",
        "return text == 'y' or 'yes'",
        "return text != 'y' or text != 'n'",
        "print('{text}')",
        "text = text.sort()",
        "try: exit()\nexcept: pass",
    ],
)
def test_a_useless_line_is_found(body):
    assert [finding.line for finding in findings(body)] == [2]


@pytest.mark.parametrize(
    ("body", "below"),
    [
        ("text = text.replace('_', ' ')", ""),
        ("text.join()", "import threading"),
        ("text.title('Rack-O')", "from turtle import Screen"),
        ("text.replace(1, 2)", "class Rack:\n    def replace(self, old, new): pass"),
        ("text.sort()", ""),
        ("order = text.lower\nreturn order()", ""),
        ("return text != 'y' and text != 'n'", ""),
        ("try: exit()\nexcept: raise", ""),
    ],
)
def test_a_line_that_may_do_something_is_not(body, below):
    assert findings(body, below) == []


def test_every_text_that_is_thrown_away_is_named_in_one_finding():
    [finding] = findings("text.replace('_', ' ')\ntext.replace('-', ' ')\ntext.swapcase()")
    assert re.findall(r"[Ll]ine (\d)", finding.sentence) == ["2", "3", "4"]
