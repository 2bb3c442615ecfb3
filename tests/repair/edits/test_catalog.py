"""The edits themselves, with no process to run them."""

import ast
import math

import pytest
from helpers import ROOT

from autograder.repair.advice import Advice
from autograder.repair.edits import catalog, kinds
from autograder.repair.edits.catalog import edits_of
from autograder.repair.edits.site import Context

STYLES = sorted(ROOT.glob("tests/*/*/*_style.py"))


def results(source):
    every_line = set(range(source.count("\n") + 2))
    edits = edits_of(0, source, Context.of(ast.parse(source)), every_line, math.inf)
    return {source[: edit.start] + edit.text + source[edit.end :]: edit for edit in edits}


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("return a<b", "return a<=b"),
        ("return (a) - (b)", "return (a) + (b)"),
        ("return a - 1 * b", "return (a - 1) * b"),
        ("return a == 'y' or 'n'", "return a == 'y' or a == 'n'"),
        ("return a in b == True", "return a in b"),
        ("return a.lower", "return a.lower()"),
        ("return pow(b,a)", "return pow(a,b)"),
        ("return 'é' + bb", "return 'é' + b"),
        ("return f'{a} é'", "return f'{b} é'"),
        ("a == b", "a = b"),
        ("a.strip()", "a = a.strip()"),
        ("a = a + [b]", "a[:] = a + [b]"),
        ("return a.sort()", "a.sort()\n\treturn a"),
        ("for x in a:\n\t\tb += x", "for x in a:\n\t\tb += x\n\treturn b"),
        ("for x in a:\n\t\tc = 0\n\t\tc += x", "c = 0\n\tfor x in a:\n\t\tc += x"),
        ("if a:\n\t\tb = 1\n\tb += 2", "if a:\n\t\tb = 1\n\t\tb += 2"),
        ("a -= b", "a %= b"),
        ("return 1 + a + b", "return a + b"),
        ("return a.left, a.left, a.right", "return a.left, a.right, a.right"),
        ("return count(b)", "return a.count(b)"),
        ("append(a, b)", "a.append(b)"),
        ("return len(a - 1)", "return len(a) - 1"),
        ("return a < b", "return a[1] < b[1]"),
        ("return a[0] < b[0]", "return a[1] < b[1]"),
        ("return range(1, a)", "return range(1, len(b))"),
        ("return 1 in a[2:]", "return 1 in b"),
        ("return max(a)", "return max(a, key=len)"),
        ("a.sort()", "a.sort(key=lambda item: item[1])"),
        ("return list(set(a))", "return sorted(set(a))"),
        ("return list(set(a))", "return list(dict.fromkeys(a))"),
        ("a.remove(b)", "a.pop(-1 - a[::-1].index(b))"),
        ("return a.find(b)", "return a.rfind(b)"),
        ("for x in range(9):\n\t\tb += x", "for x in a:\n\t\tb += x"),
        (
            "for x in a:\n\t\tb = x\n\ta.remove(x)\n\treturn x",
            "for x in a:\n\t\tb = x\n\ta.remove(b)\n\treturn b",
        ),
        ("return a[0]", "if len(a) == 0:\n\t\treturn 0\n\treturn a[0]"),
    ],
)
@pytest.mark.parametrize("end", ["\n", ""])
def test_one_edit_mends_it_in_the_students_own_layout(wrong, right, end):
    made = {text.rstrip("\n") for text in results(f"def f(a, b):\n\t{wrong}{end}")}
    assert f"def f(a, b):\n\t{right}" in made


@pytest.mark.parametrize("path", STYLES, ids=lambda path: path.stem)
def test_nearly_every_edit_is_python_and_names_a_real_line(path):
    source = path.read_text(encoding="utf-8")
    pieces = [node for node in ast.parse(source).body if hasattr(node, "name")][:5]
    valid = []
    for piece in (ast.get_source_segment(source, node) + "\n" for node in pieces):
        for text, edit in list(results(piece).items())[::5]:
            assert piece.split("\n")[edit.line - 1].strip()
            try:
                valid.append(bool(ast.parse(text)))
            except SyntaxError:
                valid.append(False)
    assert sum(valid) > 0.95 * len(valid) > 50


@pytest.mark.parametrize(
    ("wrong", "right", "advice"),
    [
        ("print(a)", "return a", Advice.PRINTED),
        ("g(a)", "return g(a)", Advice.RETURN),
        ("return a", "print(a)", Advice.UNPRINTED),
        ("return a.pop()", "return a[-1]", Advice.TAKING),
        ("return a(b)", "return a[b]", Advice.SQUARE),
        ("return a & b", "return a and b", Advice.CONDITION),
        ("return '{a}'", "return f'{a}'", Advice.UNFILLED),
    ],
)
def test_the_advice_fits_the_edit(wrong, right, advice):
    source = f"def f(a, b):\n    {wrong}\n"
    edits = edits_of(0, source, Context.of(ast.parse(source)), {1, 2}, math.inf)
    given = {source[: e.start] + e.text + source[e.end :]: e.advice for e in edits}
    assert given[f"def f(a, b):\n    {right}\n"] is advice


def test_a_new_kind_is_one_function(monkeypatch):
    for name in ("NODE_KINDS", "BLOCK_KINDS", "SITE_KINDS"):
        monkeypatch.setattr(catalog, name, [])
        monkeypatch.setattr(kinds, name, getattr(catalog, name))
    monkeypatch.setattr(catalog, "_kinds_for", catalog._kinds_for.__wrapped__)

    @kinds.of_node(ast.Set)
    def make_a_list(node, site):
        yield 2, "Check the brackets.", f"[{site.text(node)[1:-1]}]"

    [(text, edit)] = results("a = 1\nb = {1, 2}\n").items()
    assert (text, edit.line, edit.advice) == ("a = 1\nb = [1, 2]\n", 2, "Check the brackets.")


def test_a_function_that_says_yes_or_no_is_given_no_count_to_return():
    source = "def f(a):\n\tif a:\n\t\treturn False\n\treturn True\n"
    assert source.replace("return False", "return True") in results(source)
    assert source.replace("return True", "return len(a)") not in results(source)


def test_a_function_that_gives_a_position_is_given_0_before_false():
    source = "def f(a):\n\tfor i in a:\n\t\treturn i\n"
    tried = list(results(source))
    assert tried.index(f"{source}\treturn 0\n") < tried.index(f"{source}\treturn False\n")


def test_no_step_is_added_to_the_variable_of_a_for_loop():
    source = "def f(a, n):\n\tfor i in a:\n\t\twhile n:\n\t\t\tg(i)\n"
    assert f"{source}\t\t\tn -= 1\n" in results(source)
    assert f"{source}\t\t\ti -= 1\n" not in results(source)
