"""The laptop warns of what would fail on Gradescope, and of nothing else."""

import ast
import sys

import pytest
from helpers import assignment, failures, grade_source, reference, run, unpack_handout

from autograder.feedback.new_syntax import find_new_syntax
from autograder.feedback.portability import gradescope_warnings
from autograder.feedback.stdlib_versions import RUNNING, Python
from autograder.submission.submission import Submission

NEWER_SYNTAX = [
    ("try: pass\nexcept* OSError: pass", 2, 11),
    ("x = a[*b]", 1, 11),
    ("def f(*a: *tuple[int]): pass", 1, 11),
    ('x = f"{a["b"]}"', 1, 12),
    ("x = f\"{'\\n'.join(a)}\"", 1, 12),
    ('x = f"{a +\n b}"', 1, 12),
    ("x = f'''{f\"{a[\"b\"]}\"}'''", 1, 12),
    ("type Rack = list[int]", 1, 12),
    ("def top[T](pile: list[T]): pass", 1, 12),
    ("try: pass\nexcept ValueError, EOFError: pass", 2, 14),
    ('x = t"{a}"', 1, 14),
    ("lazy import os", 1, 15),
    ("x = [*pile for pile in piles]", 1, 15),
]
OLD_SYNTAX = r'''
type = t = lazy = 3
x = f"{a['b']!r:>{w}} {{'}} {a:#x} {a:'>3} \N{BULLET} \n {(lambda: 1)()} {x=}", f"""{a["b"]}"""
y = "type X = int", [*a, *b], rf"\{a}", print(*[i for i in a]), a[(*b,)]  # except* t"
for z in[*a]: pass
'''


def warned(source, there=10, here=15):
    submission = Submission("a.py", {"a.py": source.encode()})
    trees = {"a.py": ast.parse(source)}
    return "\n".join(gradescope_warnings(submission, trees, Python(there), Python(here, "win32")))


@pytest.mark.parametrize(("source", "line", "minor"), NEWER_SYNTAX)
def test_newer_syntax_is_warned_of_or_explained(source, line, minor):
    assert [(new.line, new.minor) for new in find_new_syntax(source)] == [(line, minor)]
    if RUNNING.minor >= minor:
        assert f"a.py, line {line} will fail on Gradescope, which has Python 3.10" in warned(source)
        assert warned(source, there=minor) == ""
    else:
        problem = grade_source("checkpoint-a", source, only=("1",)).problem
        assert f"needs Python 3.{minor}. The Python that runs your code here is older" in problem


def test_old_syntax_that_looks_new_is_not():
    ast.parse(OLD_SYNTAX)
    assert find_new_syntax(OLD_SYNTAX) == []


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import tomllib\ntomllib.loads('')", "`tomllib` needs Python 3.11. Do that"),
        ("from itertools import batched", "needs Python 3.12. Your code never uses that import"),
        ("import itertools as it\nit.batched(a, 2)\nit.batched(b, 2)", "So will line 3."),
        ("from itertools import *\nbatched(a, 2)", "`itertools.batched`"),
        ("import copy\ncopy.replace(a)", "`copy.replace` needs Python 3.13"),
        ("def f():\n n = int(input())\n return n.is_integer()", "`int.is_integer`"),
        ("from pathlib import Path\nPath('.').walk()", "`pathlib.Path.walk`"),
        ("try: f()\nexcept OSError as e: e.add_note('')", "`OSError.add_note`"),
        ("raise ExceptionGroup('', [])", "`ExceptionGroup` needs Python 3.11"),
        ("import typing\ndef f() -> typing.Self: pass", "`typing.Self`"),
        ("map(max, a, b, strict=True)", "`map(strict=...)` needs Python 3.14"),
        ("'a a'.replace('a', 'b', count=1)", "`str.replace(count=...)` needs Python 3.13"),
        ("import argparse\nargparse.ArgumentParser(color=False)", "(color=...)` needs Python 3.14"),
        ("from itertools import batched as b\nb(a, n=2)", "`itertools.batched` needs"),
        ("import msvcrt\nmsvcrt.getch()", "`msvcrt` works only on Windows"),
        ("import os\nos.startfile('a')", "`os.startfile` works only on Windows"),
        ("from asyncio.windows_events import NULL", "`asyncio.windows_events` works only on"),
        ("import os, winsound\nos.system('cls' if os.name == 'nt' else 'clear')", "`winsound`"),
        ("import os, copy\ndef f():\n if os.name: copy.replace(a)", "`copy.replace`"),
        ("try: import winsound\nexcept ValueError: pass", "`winsound`"),
        ("def f(rack: List[int]): pass", "uses `List`, which isn't defined."),
        ("class Card:\n def f(self) -> Card: pass", "`Card`, which isn't defined yet"),
        ("def f() -> tuple(int, int): pass", "round brackets after `tuple`"),
        ("def f() -> 'Card' | None: pass", "joins text in quotes"),
    ],
)
def test_a_name_or_hint_that_would_fail_gets_one_warning(source, words):
    assert words in warned(source)
    assert warned(source).count("will fail") == 1


@pytest.mark.parametrize(
    "source",
    [
        "try: import msvcrt\nexcept ImportError: msvcrt = None\nmsvcrt.getch()",
        "import os\ntry: os.startfile('a')\nexcept: pass",
        "import os\nif os.name == 'nt': os.startfile('a')",
        "import platform, os\nWIN = platform.system() == 'Windows'\nWIN and os.startfile('a')",
        "import sys\ndef f():\n if sys.platform != 'win32': return\n import winsound",
        "import os\ndef beep():\n import winsound\nif os.name == 'nt': beep()",
        "import sys\nif sys.version_info >= (3, 11):\n import tomllib",
        "import math\nroot = math.cbrt if hasattr(math, 'cbrt') else None",
        "import contextlib\nwith contextlib.suppress(ImportError): import winreg",
        "x = float(input())\nx.is_integer()\n(2.0).is_integer()",
        "import argparse\nargparse.ArgumentParser(prog='a')",
        "zip(a, b, strict=True)\nint('7', base=8)",
        "try: map(max, a, b, strict=True)\nexcept TypeError: pass",
        "def f(copy):\n return copy.replace('a', 'b')",
        "from __future__ import annotations\nimport typing\ndef f(a: Card) -> typing.Self: pass",
        "class Card: pass\ndef f(a: Card, b: 'Later'):\n c: Unknown = 1",
        "from typing import *\ndef f(a: List[int]): pass",
        "import os.path, random, collections.abc\nos.path.join(os.getcwd())",
        *map(reference, ["checkpoint-a", "checkpoint-c", "solitaire", "gin"]),
    ],
    ids=lambda source: source[:40],
)
def test_guarded_and_ordinary_code_gets_no_warning(source):
    assert warned(source) == ""


def test_a_removed_module_matters_only_where_it_is_gone():
    assert "`cgi` was removed in Python 3.13" in warned("import cgi", there=13, here=12)
    assert warned("import cgi", there=12) == ""


def test_a_type_hint_is_left_to_a_python_that_works_it_out():
    assert warned("def f(rack: List): pass", here=13) == ""
    assert warned("def f(rack: List): pass", there=14) == ""


@pytest.mark.skipif(RUNNING.minor >= 15, reason="this Python has every name")
def test_a_crash_on_a_newer_name_says_that_this_python_is_older():
    source = "import math\ndef show_top_card(pile):\n    return math.isnormal(1)\n"
    told = failures(grade_source("checkpoint-a", source, only=("1",)))
    assert "needs Python 3.15. The Python that runs your code here is older" in told


@pytest.mark.once
@pytest.mark.skipif(Python(10) == RUNNING, reason="this is the same Python as Gradescope's")
def test_check_py_warns_first_and_last_though_all_tests_pass(tmp_path):
    unpack_handout(assignment("checkpoint-a"), tmp_path)
    (tmp_path / "racko.py").write_text("import extras\n" + reference("checkpoint-a"))
    (tmp_path / "extras.py").write_text("def beep():\n    import winsound\n")
    done = run(sys.executable, "-S", "check.py", "1", cwd=tmp_path)  # -S hides typeshed-client
    paragraphs = done.stdout.strip().split("\n\n")
    assert done.returncode == 0, done.stderr
    assert paragraphs[1] == paragraphs[-1]
    assert paragraphs[1].startswith("WARNING: extras.py, line 2 will fail on Gradescope")
    assert (tmp_path / "_kit/licences/typeshed/NOTICE").is_file()
