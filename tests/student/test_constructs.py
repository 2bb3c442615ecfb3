"""Bans and requirements, as read from the source."""

import pytest
from helpers import failure_of

from autograder.errors import KitError
from autograder.student.constructs import Code
from autograder.submission.submission import Submission


def uses(source, thing, banned, inside="f", **others):
    files = {"a.py": source, **{f"{name}.py": text for name, text in others.items()}}
    code = Code(Submission("a.py", {name: text.encode() for name, text in files.items()}), [])
    return bool(code.uses(thing, code.units_named(inside), certain=banned))


# Each row: the code, the thing, whether a ban is broken, and whether a requirement is met.
@pytest.mark.parametrize(
    ("source", "thing", "breaks", "meets"),
    [
        ("def f(x): return sorted(x)", "sorted", True, True),
        ("def f(x): return 'sorted'  # sorted(x)", "sorted", False, False),
        ("def f(x): return x\ndef g(x): return sorted(x)", "sorted", False, False),
        ("def f(x): return g(x)\ndef g(x): return sorted(x)", "sorted", True, True),
        ("s = sorted\ndef f(x): return s(x)", "sorted", True, True),
        ("sorted = sorted\ndef f(x): return sorted(x)", "sorted", True, True),
        ("def f(x, sorted=sorted): return sorted(x)", "sorted", True, True),
        ("from builtins import sorted as s\ndef f(x): return s(x)", "sorted", True, True),
        ("def f(x):\n def g(): x.sort()\n g()", "sort", True, True),
        ("def f(x):\n sum = 0\n sum = sum + x\n return sum", "sum", False, False),
        ("sum = 0\nsum = sum + 1\ndef f(): return sum", "sum", False, False),
        ("def max(a): return a\ndef f(x): return max(x)", "max", False, True),
        ("import math\ndef f(x): return math.sqrt(x)", "math", True, True),
        ("from math import sqrt\ndef f(x): return sqrt(x)", "math", True, True),
        ("def f(x):\n from heapq import merge as m\n return m(x)", "merge", True, True),
        ("def f(n): return f(n - 1)", "recursion", True, True),
        ("def f(n): return g(n)\ndef g(n): return f(n)", "recursion", True, True),
        ("def f(n):\n def go(k): return go(k)\n return go(n)", "recursion", True, True),
        ("def f(t): return max(map(f, t))", "recursion", True, True),
        ("def f(n):\n f = 1\n return g(f)\ndef g(n): return n", "recursion", False, False),
        ("def f(n): return n\ndef unused(n): return unused(n)", "recursion", False, False),
        ("class T:\n def f(self): return self.left.f()", "recursion", True, True),
        ("class T:\n def f(self): return self.f()", "recursion", True, True),
        ("class T(U):\n def f(self): return super().f()", "recursion", False, False),
        ("class T:\n def f(s): s.pop()\n def pop(s): s.items.pop()", "recursion", False, True),
        ("def f(x): return [y for y in x]", "loop", True, True),
        ("def f(x): return [y for y in x]", "for", False, False),
        ("def f(x): return {x: 1}", "dict", False, True),
        ("def f(x): return {x}", "dict", False, False),
        ("def f(x):\n if type(x).__name__ == 'int': pass", "if", True, True),
        ("def f(x): x **= 2", "**", True, True),
        ("def f(x): return x[::-1]", "slice", True, True),
        ("def f(x):\n for y in x: pass", "in", False, False),
    ],
)
def test_names_and_constructs_are_told_from_their_lookalikes(source, thing, breaks, meets):
    assert (uses(source, thing, banned=True), uses(source, thing, banned=False)) == (breaks, meets)


def test_a_ban_reaches_into_the_students_other_files():
    helper = "def order(x): return sorted(x)"
    assert uses("import b\ndef f(x): return b.order(x)", "sorted", True, b=helper)
    assert uses("from b import order\ndef f(x): return order(x)", "sorted", True, b=helper)
    assert uses("from b import order as o\ndef f(x): return o(x)", "sorted", True, b=helper)
    assert not uses("import b", "sorted", True, None, b="1" + "+1" * 200_000)
    assert not uses("if __name__ == '__main__': pass", "if", True, None)


@pytest.mark.parametrize(
    ("source", "thing", "breaks"),
    [
        ("def f(x: list[int]) -> list:\n    y: list = x", "list", False),
        ("def f(x: list):\n    y: list = list(x)", "list", True),
        ("def f(x):\n    return 'is %d' % x", "%", False),
        ("def f(x):\n    return 'is %d' % (x % 2)", "%", True),
        ("def f(x):\n    return max(x)\nif __name__ == '__main__':\n    max = 3", "max", True),
    ],
)
def test_bans_see_through_hints_formats_and_the_guard(source, thing, breaks):
    assert bool(uses(source, thing, banned=True)) == breaks


def test_a_broken_ban_shows_its_line(student):
    student.expect_uses("json", "lambda", inside="fail")
    failure = failure_of(student.expect_avoids, "while", "open")
    assert "without `open`, but it is used here:\n  racko.py, line 20" in failure.message
    assert failure.places[0].line == 20
    assert (
        "third must use a loop" in failure_of(student.expect_uses, "loop", inside="third").message
    )
    assert "nothing called g" in failure_of(student.expect_avoids, "for", inside="g").message
    for unknown in ("for loop", "else"):  # a ban on which could never be broken
        with pytest.raises(KitError, match="neither a name nor"):
            student.expect_avoids(unknown)
