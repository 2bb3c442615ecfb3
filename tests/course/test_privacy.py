"""What is private, and what is cut together with a hidden test."""

import ast

import pytest

from autograder.course.privacy import (
    data_shared_with_hidden,
    files_for_stage,
    files_for_students,
    is_private,
    visibility,
)
from autograder.course.settings import Settings

TESTS = """
def test_shown(): SHOWN
@visibility("hidden")
def test_late(): CASES, SHOWN, sys.path, os.environ
"""


def handed_out(top):
    files = {"t.py": (top + TESTS).encode(), "cases.json": b"LEAK"}
    return files_for_students(files, Settings("T", "t", "twice.py", tests=["t.py"]), [])


@pytest.mark.parametrize(
    "filling",
    [
        "CASES.append('LEAK')",
        "CASES += ['LEAK']",
        "CASES['LEAK'][0] = 1",
        "for n in 'LEAK':\n    if n:\n        pair = n, n\n        CASES.append(pair)",
        "with open('cases.json') as file:\n    CASES = json.load(file)",
    ],
)
def test_a_hidden_table_goes_with_all_that_fills_it(filling):
    public = handed_out(f"CASES = []\n{filling}")
    assert b"LEAK" not in public["t.py"]
    assert b"CASES" not in public["t.py"]
    assert ("cases.json" in public) == ("json" not in filling)


@pytest.mark.parametrize(
    "top",
    [
        "import sys\nsys.path.append('lib')",
        "import os\nos.environ['MODE'] = 'test'",
        "CASES = []\nSHOWN = []\nfor n in 'ab':\n    CASES.append(n)\n    SHOWN.append(n)",
        "CASES = []\nCASES.append(1)\nSHOWN = CASES[:1]",
        "CASES = []\nfor n in 'ab':\n    CASES.append(n)\n    prepare(n)",
    ],
)
def test_what_a_visible_test_may_need_stays(top):
    assert handed_out(top)["t.py"].decode().startswith(top)


@pytest.mark.parametrize(
    ("top", "shared"),
    [
        ("CASES = [(1, 2), (3, 6)]\nSHOWN = CASES[:1]", ["CASES in t.py"]),
        ("def SHOWN():\n    return {1: 2, 3: 6}", ["SHOWN in t.py"]),
        ("def SHOWN():\n    return load('cases.json')", ["cases.json"]),
        ("CASES = [(3, 6)]\nSHOWN = 2", []),
        ("CASES = load('cases.json')\nSHOWN = 2", []),
    ],
)
def test_data_that_both_kinds_of_test_use_is_named(top, shared):
    files = {"t.py": (top + TESTS).encode(), "cases.json": b""}
    settings = Settings("T", "t", "twice.py", tests=["t.py"])
    assert data_shared_with_hidden(files, settings, ["t.py::test_late"]) == shared


MIXED = """\
import unittest
import answers
SHARED, SHOWN = 1, 2
TEST_CASES = ["LEAK"]

def check(data):
    return answers.LEAK, TEST_CASES, open("data.txt"), glob("cases/*")

class Some(unittest.TestCase):
    def setUp(self):
        self.wanted = "LEAK"

    def test_shown(self):
        data = SHARED, open("open.txt")

    # LEAK
    @visibility("after_due_date")
    def test_late(self):
        check(self.wanted + SHARED)
        # LEAK

class Only(unittest.TestCase):
    @visibility("hidden")
    def test_shown(self): "LEAK"
"""


def test_hidden_tests_take_with_them_all_that_only_they_use():
    files = {
        "t.py": MIXED,
        "answers.py": "LEAK = 1",
        "data.txt": "LEAK",
        "cases/1.txt": "LEAK",
        "open.txt": "",
        "model.py": "LEAK",
        "compare.py": "import model\ndef test_a(): 'LEAK'",
        "made.py": "globals()['test_b'] = 'LEAK'",
        "secret_code_test.py": "def test_c(): ...",
    }
    listed = ["t.py", "compare.py", "made.py", "secret_code_test.py"]
    settings = Settings("", "", "secret_code.py", tests=listed, private=["model.py"])
    tests = ["made.py::test_b"]
    public = files_for_students(
        {name: text.encode() for name, text in files.items()}, settings, tests
    )
    assert list(public) == ["t.py", "open.txt", "secret_code_test.py"]
    assert b"LEAK" not in public["t.py"]
    assert b"SHARED, SHOWN = 1, 2" in public["t.py"]
    assert ast.unparse(ast.parse(public["t.py"])).count("def test_shown") == 1


def kept_by(function, files, hidden=(), **settings):
    settings = Settings("T", "t", "lab.py", **{"tests": ["t.py"], **settings})
    kept = function({name: text.encode() for name, text in files.items()}, settings, hidden)
    return {name: content.decode() for name, content in kept.items()}


def two_tests(shown, late):
    return f"def test_shown(): {shown}\n@visibility('hidden')\ndef test_late(): {late}\n"


@pytest.mark.parametrize(
    ("shown", "late"),
    [
        ("'data/a.in', 'data/a.out'", "f'data/case{n}.in', f'data/case{n}.out'"),
        ("join('data', 'a.in')", "'data/case' + str(n) + '.in'"),
        ("HERE / 'data' / 'a.in'", "'case%d.in' % n"),
        ("run('python lab.py < data/a.in')", "os.listdir('data')"),
        ("[f'data/{name}.in' for name in ['a']]", "[f'data/{name}.in' for name in ['case1']]"),
        ("glob('data/*.in'), 'a.out'", "os.path.join(HERE, 'data', 'case{}.in'.format(1))"),
    ],
)
def test_data_goes_with_the_tests_that_name_it_most_closely(shown, late):
    data = dict.fromkeys(["data/a.in", "data/a.out", "data/case1.in", "data/case1.out"], "")
    kept = kept_by(files_for_students, {"t.py": two_tests(shown, late), **data})
    assert list(kept) == ["t.py", "data/a.in", "data/a.out"]


def test_a_name_is_looked_up_where_python_would_look():
    files = {
        "t.py": "from h import A, B\nC = 'LEAK'\n" + two_tests("C = 1; A, C", "B, C"),
        "u.py": "from g import *\nC = 2\ndef test_u(): C, D",
        "h.py": "A = 1\nB = 'LEAK'\nD = 'LEAK'\nB += D",
        "g.py": "D = 4",
    }
    kept = kept_by(files_for_students, files, tests=["t.py", "u.py"])
    assert "LEAK" not in "".join(kept.values())
    assert kept["t.py"].startswith("from h import A\n")
    assert (kept["u.py"], kept["g.py"]) == (files["u.py"], files["g.py"])
    assert kept["t.py"].count("\n") == files["t.py"].count("\n")


def for_published_tests(files, settings, hidden):
    return files_for_stage(files, settings, hidden, ["visible", "after_published"], set())


def test_a_private_file_is_beside_later_tests_only_if_they_need_it():
    files = {
        "t.py": "import model\ndef test_a(): open('secret.csv'), glob('*.json')",
        "test_hidden.py": "def test_b(): ...",
        **dict.fromkeys(["model.py", "other.py", "secret.csv", "hidden.txt"], ""),
    }
    settings = {"tests": ["t.py", "test_hidden.py"], "private": ["model.py", "other.py"]}
    kept = kept_by(for_published_tests, files, **settings)
    assert list(kept) == ["t.py", "test_hidden.py", "model.py", "secret.csv"]
    assert kept_by(files_for_students, files, **settings) == {}


@pytest.mark.parametrize(
    ("program", "name", "private"),
    [
        ("hidden_word.py", "test_hidden_word.py", False),
        ("hidden_word.py", "test_hidden_word_hidden.py", True),
        ("hidden_word.py", "test_hidden_words.py", True),
        ("hidden.py", "test_hidden.py", True),
        ("lab.py", "examples/lab.hidden_letters.txt", False),
        ("lab.py", "Hidden/test_lab.py", True),
    ],
)
def test_the_programs_own_name_hides_nothing(program, name, private):
    settings = Settings("T", "t", program, tests=[name])
    assert is_private(name, settings) == private
    assert (visibility(None, name, settings) != "visible") == private


@pytest.mark.parametrize(
    ("stated", "file", "is_ordinary", "shown"),
    [
        ("hidden", "test_a.py", True, "hidden"),
        ("hidden", "test_a.py", False, "after_published"),
        ("hidden", "test_hidden.py", True, "hidden"),
        ("hidden", "test_hidden.py", False, "after_published"),
        (None, "test_hidden.py", True, "after_published"),
        ("visible", "test_hidden.py", True, "visible"),
    ],
)
def test_an_ordinary_test_marked_hidden_stays_hidden(stated, file, is_ordinary, shown):
    settings = Settings("T", "t", "lab.py", tests=[file])
    assert visibility(stated, file, settings, is_ordinary) == shown


def test_a_class_or_file_with_only_hidden_tests_goes_whole():
    late = """
class Late(unittest.TestCase):
    "LEAK"
    def setUp(self): shop.load("LEAK.txt")
    @visibility("hidden")
    def test_late(self): ...
"""
    inherits = "class More(Base):\n    @visibility('hidden')\n    def test_late(self): ...\n"
    files = {"t.py": inherits + late, "u.py": "prepare('LEAK')" + late, "LEAK.txt": ""}
    kept = kept_by(files_for_students, files, tests=["t.py", "u.py"])
    assert list(kept) == ["t.py"]
    assert kept["t.py"].startswith("class More")
    assert "LEAK" not in kept["t.py"]
