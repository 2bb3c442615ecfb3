"""Notebooks of many forms of cell end with the same variables in the sandbox as in IPython."""

import json
import random
import subprocess
import sys

import pycodestyle
import pytest
from drafting import new_lab, notebook, put

from autograder.grading.grade import grade
from autograder.student.session import Session
from autograder.submission.inside.cells import place_in_notebook
from autograder.submission.ipython_syntax import as_python
from autograder.submission.notebooks import Cell, notebook_of
from autograder.submission.submission import find_submission

# In each, V becomes a name of its own. `count` is shared, so that order and repeats show.
FORMS = [
    "V = 1",
    "count += 1\nV = count",
    "def V_f(n):\n    return n + count\nV = V_f(2)",
    "class V_C:\n    n = 3\nV = V_C.n",
    "    V = 2\n    count += V",
    "\n\n\tV = 3\n\tif V:\n\t\tcount += 1",
    "  # a comment\n  V = 4",
    "V = 5\r\ncount += 1\r\n",
    "",
    "# nothing but a comment?",
    "V = 6;",
    ">>> V = 7\n>>> for V_i in range(2):\n...     V += V_i",
    "In [3]: V = 8\n   ...: count += 1",
    "!echo it's (open\nV = 9",
    "!echo a \\\n   b \\\n c\nV = 10",
    "!!echo a\nV = 11",
    "for V in range(2):\n    !echo {V}\n    count += 1",
    "if count:\n    %pwd\nV = 12",
    "V = !true",
    "V = %time count + 1",
    "%time V = 13",
    "%time V = (14 +\\\n  1)",
    "%timeit -n1 -r1 V = 15",
    "%%time\nV = 16\n!echo a\ncount += 1",
    "\n%%time\n  V = 17",
    "%%capture\nV = 18\nprint(V)",
    "%%timeit -n1 -r1\nV = 19",
    "%%html\n<b>V = 20</b>",
    "%%sh\nV=21",
    "%%writefile V.txt\nsome text",
    "%%writefile V_m.py\nV = 22\n\f%run -i V_m.py 3",
    "%%writefile V.txt\n23\n\fV = open('V.txt').read()",
    "%load_ext autoreload\n%config Completer.greedy = False\nV = 24",
    "len?\nV = 25",
    "??len\nV = 26",
    "ls",
    "cd .",
    "pwd",
    "time V = 27",
    "V = (28\n  % 5\n  != 2)",
    "V = 29 \\\n  % 4",
    "V = '''\n!not a command\n%nor this?\n'''",
    "%pwd\nV = 'a = %d' % 30",
    "V = 31  # why?\n%pwd",
    "display(count)\nV = 32",
    "from IPython.display import HTML, display\ndisplay(HTML('<b>'))\nV = 33",
    "import IPython.display\nIPython.display.clear_output()\nV = 34",
    "get_ipython().run_line_magic('time', 'V = 35')",
    "get_ipython().run_cell_magic('time', '', 'V = 36\\ncount += 1')",
    "V = 37\nthis is my scratch work",
    "def V(:\n    pass",
    "V = (38,",
    "V = '''39",
    "V = 40\n    count += 1",
    "V = 41\n1 / 0\nV_after = 1\ndef V_f(): pass",
    "for V in range(5):\n    count += 6 // (3 - V)",
    "import no_such_module\nV = 42",
    "V = never_set",
    "V = 43\ndel V",
    "global count\ncount += 1",
    "from __future__ import division\nV = 44",
    "async def V_f():\n    return 45\nV = await V_f()",
    "from math import *\nV = floor(46.5)",
    "'''A docstring.'''\nV = 'é☃'",
]
LAST_CELL = """\
def variables():
    own = {name: value for name, value in globals().items() if name.startswith(('cell', 'count'))}
    return {name: 'callable' if callable(value) else repr(value) for name, value in own.items()}
"""
IN_IPYTHON = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.system = shell.system_raw
found = []
for cells in json.load(open("notebooks.json")):
    shell.reset()
    for cell in cells:
        shell.run_cell(cell)
    found.append(shell.user_ns["variables"]())
json.dump(found, open("variables.json", "w"))
"""


def random_notebooks(seed, count):
    """Return lists of cells in which each form comes twice. A form feed splits a form's cells."""
    forms = FORMS * 2
    random.Random(seed).shuffle(forms)
    named = [form.replace("V", f"cell{number}") for number, form in enumerate(forms)]
    return [["count = 1", *"\f".join(named[n::count]).split("\f"), LAST_CELL] for n in range(count)]


@pytest.mark.once
def test_the_variables_end_as_in_ipython(course, tmp_path, monkeypatch):
    notebooks = random_notebooks(seed=23, count=6)
    (tmp_path / "notebooks.json").write_text(json.dumps(notebooks))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    quiet = {"stdin": subprocess.DEVNULL, "capture_output": True}
    subprocess.run([sys.executable, "-c", IN_IPYTHON], cwd=tmp_path, check=True, **quiet)
    expected = json.loads((tmp_path / "variables.json").read_text())
    assert len(FORMS) >= 35
    assert sum(map(len, expected)) > 100
    for cells, in_ipython in zip(notebooks, expected, strict=True):
        course.put("work/half.ipynb", notebook(*cells))
        submission = find_submission(course.assignment, course.root / "work")
        with Session(course.assignment, submission) as session:
            assert session.load(), session.sheet.problem
            [outcome] = session.worker.call("variables", [{"args": []}], 5)
        assert outcome.value == in_ipython, cells


STARTS_IT = """\
import runpy, subprocess, sys

def test_list():
    command = [sys.executable, "-u", "lab.py", "3"]
    assert subprocess.check_output(command, input="4", text=True) == "12\\n"

def test_shell():
    assert subprocess.check_output("python3 lab.py 2", input="4", shell=True, text=True) == "8\\n"

def test_runpy(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda: "5")
    monkeypatch.setattr("sys.argv", ["lab.py", "2"])
    assert runpy.run_path("lab.py", run_name="__main__")["n"] == 10
"""


@pytest.mark.once
def test_a_notebook_that_a_test_starts_as_a_program_runs_as_cells(tmp_path, either_way):
    program = "import sys\nn = int(input()) * int(sys.argv[1])\nprint(n)\n"
    files = {"lab.py": program, "test_lab.py": STARTS_IT}
    lab = new_lab(tmp_path, files, "--solution lab.py --tests test_lab.py")
    cells = ["from google.colab import drive", "oops", "display(1)\n" + program]
    [work] = put(tmp_path, {"work/lab.ipynb": notebook(*cells)})
    sheet = grade(lab, work)
    assert sheet.score == 3, [result.message for result in sheet.results]


@pytest.mark.once
def test_a_cell_that_exits_costs_only_itself(tmp_path):
    program = "def double(n):\n    return 2 * n\n"
    tests = "from lab import double\n\ndef test_double():\n    assert double(2) == 4\n"
    files = {"lab.py": program, "test_lab.py": tests}
    lab = new_lab(tmp_path, files, "--solution lab.py --tests test_lab.py")
    cells = ["import sys", "sys.exit(0)", program]
    [work] = put(tmp_path, {"work/lab.ipynb": notebook(*cells)})
    assert grade(lab, work).passed


@pytest.mark.once
def test_each_cell_starts_a_figure_of_its_own(tmp_path):
    plots = ["import matplotlib.pyplot as plt\nplt.plot([1, 2])", "plt.bar(1, 3)"]
    lab = new_lab(tmp_path, {"lab.py": "\nplt.show()\n".join(plots)}, "--solution lab.py")
    [work] = put(tmp_path, {"work/lab.ipynb": notebook(*plots)})
    assert grade(lab, work).score == 100


def test_joining_cells_adds_no_fault_of_style():
    texts = ["import math\n", "def f():\n    return math.pi\n\n\n", "%pwd\nf()\n\n"]
    code = notebook_of("a.ipynb", [Cell("code", text) for text in texts]).code
    assert pycodestyle.Checker(lines=code.splitlines(True)).check_all() == 0


def test_every_form_keeps_its_number_of_lines():
    for form in FORMS:
        assert as_python(form).count("\n") == form.count("\n"), form


@pytest.mark.parametrize("code", ["time += 1", "cat = 3", "run (3)", "x = y % z", "x = a != b"])
def test_python_that_looks_like_a_command_is_left_alone(code):
    assert as_python(code) == code


def test_a_cell_that_writes_the_program_is_the_program():
    cell = "%%writefile half.py\nhalf = 1"
    assert as_python(cell, ["half.py"]).split("\n")[1] == "half = 1"


def test_any_number_of_cell_magics_is_read():
    assert as_python("%%time\n" * 2000 + "x = 1").endswith("\nx = 1")


def test_a_line_of_the_file_can_be_traced_to_its_cell_without_the_notebook():
    code = notebook_of("a.ipynb", [Cell("markdown", "Hi"), Cell("code", "x = 1\ny = 2")]).code
    line = code.split("\n").index("y = 2") + 1
    assert place_in_notebook(code, line) == "cell 2, line 2"
    assert place_in_notebook("# In[7]:\ny = 2", 2) == ""  # an export, which has its own lines
