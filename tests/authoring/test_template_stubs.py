"""The template of a solution that has no markers."""

import ast
import doctest

import pytest
from drafting import put

from autograder.authoring.draft import make_draft
from autograder.authoring.template_stubs import stubbed

SOLUTION = '''\
"""A shop."""
import heapq  # LEAK
import random
from dataclasses import dataclass
from enum import Enum
from typing import Optional

TABLE = {"LEAK": 1}
RATE = "LEAK"
LIMIT = len("LEAK")
Money = Optional[float]

def _leak(): return "LEAK"

def _asked_for(x): return "LEAK"

def cached(function): return function

class Size(Enum):
    SMALL = "LEAK"

@dataclass
class Item:
    name: str
    count: int = 1

class Cart:
    """Holds things."""
    _LEAK = 2

    def __len__(self): return len("LEAK")

    @property
    def total(self) -> Money:
        # LEAK
        return 0

    def _leak(self): ...

@cached
async def pay(cart, most=LIMIT, *, size=Size.SMALL):
    """Pay for it.

    Say "thanks" \\\\ twice.
    """
    def leak(): ...

print("LEAK")
if __name__ == "__main__":
    print("LEAK")
'''


def test_a_stub_keeps_the_interface_and_none_of_the_answer():
    template, names = stubbed(ast.parse(SOLUTION), {"RATE", "_asked_for", "random"}), {}
    assert "leak" not in template.lower()
    assert "heapq" not in template
    exec(template, names)
    assert (names["RATE"], names["Item"]("tea").count, names["random"].__name__) == (
        None,
        1,
        "random",
    )
    assert 'Say "thanks" \\ twice.' in names["pay"].__doc__
    for use in ("_asked_for(1)", "len(Cart())", "Cart().total"):
        with pytest.raises(NotImplementedError):
            eval(use, names)


def test_a_stubs_doctests_still_line_up():
    source = 'def f():\n    """\n    >>> f()\n    1\n    """\n    return 1'
    docstring = ast.parse(stubbed(ast.parse(source), set())).body[0].body[0].value.value
    assert [example.want for example in doctest.DocTestParser().get_examples(docstring)] == ["1\n"]


def test_a_script_leaves_only_its_docstring(tmp_path):
    script = '"""Greet."""\nname = input()\nfor c in name:\n    print(c)\n'
    test = "def test_it(student):\n    student.run(typed=['a']).expect_printed('a')\n"
    paths = put(tmp_path, {"greet.py": script, "test_greet.py": test})
    draft = make_draft("lab", paths[:1], paths[1:], [])
    assert draft.template["greet.py"] == b'"""Greet."""\n\n\n# Write your program here.\n'
    assert draft.run_only
