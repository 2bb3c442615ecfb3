"""A notebook's cells under both kinds of test: what they cost, and what the student is told."""

import pytest
from drafting import notebook, put
from helpers import IMPORTS, kit_here

from autograder.course.assignment import Course
from autograder.grading.grade import grade
from autograder.grading.scope import Scope

DOUBLE = "def double(n):\n    return 2 * n"
HALF = "def half(n):\n    return n / 2"
TOTAL = "total = double(21)"
SETTINGS = 'version = 2\ntitle = "Lab"\nfolder = "lab"\nfile = "lab.py"\n'
ORDINARY = """import lab
def test_double():
    assert lab.double(4) == 8
def test_half():
    assert lab.half(4) == 2
    assert lab.half(9) == 4.5
def test_total():
    assert lab.total == 42
"""
KITS_OWN = """
@weight(1)
def test_double(student):
    student.call("double", 4).expect_returned(8)
@weight(1)
def test_half(student):
    student.call("half", 4).expect_returned(2.0)
    student.call("half", 9).expect_returned(4.5)
"""
SCRIPT = """
@weight(1)
def test_run(student):
    run = student.run(typed=["4"])
    run.expect_printed("8")
"""


def grader(root, tests, settings=""):
    """Return a function that grades some cells, or an exported file's text."""
    stubs = "def double(n):\n    pass\ndef half(n):\n    pass\n"
    files = {"reference/lab/lab.py": f"{DOUBLE}\n{HALF}\n{TOTAL}\n", "template/lab/lab.py": stubs}
    files["autograder/assignments/lab/settings.toml"] = SETTINGS + settings
    files["autograder/assignments/lab/test_lab.py"] = tests
    put(root, files)

    def graded(*cells, exported="", search=False):
        work = {"work/lab.py": exported} if exported else {"work/lab.ipynb": notebook(*cells)}
        [path] = put(root, work)
        return grade(Course.at(root).assignment("lab"), path, Scope(search=search))

    return graded


@pytest.fixture
def ordinary(tmp_path):
    return grader(tmp_path, ORDINARY, 'tests = ["test_lab.py"]\n')


@pytest.fixture(params=["ordinary", "student"])
def graded(request, tmp_path):
    if request.param == "ordinary":
        return request.getfixturevalue("ordinary")
    return grader(tmp_path, IMPORTS + KITS_OWN)


def only_failure(sheet):
    [failure] = [result for result in sheet.results if not result.passed]
    return failure


def test_commands_stand_ins_and_broken_cells_cost_nothing(graded, either_way):
    sheet = graded(
        "from google.colab import drive, files\ndrive.mount(\n  '/content')\nsent = files.upload()",
        "!pip install a \\\n  b\nfrom IPython.display import *\nimport otter\notter.Notebook()",
        "pip list",
        "def double(n):\n    display(HTML(n))\n    return 2 * n",
        "if double(2)\n    print(1)",
        "x = 1\ndouble(None)",
        HALF,
        "    total = %time double(21)",
    )
    assert sheet.passed
    _, unreadable, crash = sheet.notes
    assert "lab.ipynb, cell 5, line 1" in unreadable
    assert "lab.ipynb, cell 4, line 3" in crash
    assert "lab.ipynb, cell 6, line 2" in crash


@pytest.mark.parametrize(
    ("cell", "mistake", "words"),
    [
        (
            {"cell_type": "markdown", "source": HALF},
            "Code in a text cell",
            "cell 2, which is a Mark",
        ),
        (HALF + " +", "Syntax error", "line 2 of cell 2"),
        ("import nothing_here\n" + HALF, "Cell crashed", "line 1 of cell 2"),
    ],
)
def test_a_missing_function_is_put_down_to_its_cell(graded, cell, mistake, words):
    failure = only_failure(graded(DOUBLE, cell, TOTAL))
    assert (failure.subject, failure.mistake) == ("half", mistake)
    assert words in failure.message


@pytest.mark.once
def test_a_later_cell_that_overwrites_an_answer_is_named(ordinary):
    later = "total = 0\nfor n in [1, 2]:\n    total += n"
    failure = only_failure(ordinary(DOUBLE, HALF, TOTAL, later, search=True))
    assert failure.message.startswith("Cell 4 sets total again, after cell 3")
    assert "cell 3, line" not in failure.message


@pytest.mark.once
def test_the_search_finds_a_line_among_cells_that_crash(graded):
    wrong = "%pwd\ndef half(n):\n    display(n)\n    return n * 2"
    failure = only_failure(graded("oops", DOUBLE, "1 / 0\nx = 1", TOTAL, wrong, search=True))
    assert failure.places[0].proven
    assert "Look at lab.ipynb, cell 5, line 4" in failure.message


def test_an_exported_notebook_runs_as_cells(graded):
    cells = ["get_ipython().system('pip list')", DOUBLE, "oops", HALF]
    cells.append(f"get_ipython().run_cell_magic('time', '', {TOTAL!r})")
    sheet = graded(exported="".join(f"# In[ ]:\n\n\n{cell}\n\n\n" for cell in cells))
    assert sheet.passed
    assert "as a notebook" in sheet.notes[0]


def test_a_cell_that_asks_for_input_keeps_its_definitions(graded):
    sheet = graded(f"n = int(input())\nprint(n)\n{DOUBLE}", HALF, TOTAL)
    assert sheet.passed
    assert "guard" not in "".join(sheet.notes)


def test_in_a_run_only_the_cells_that_depend_on_input_can_crash_it(tmp_path):
    graded = grader(tmp_path, IMPORTS + SCRIPT)
    assert graded("oops", DOUBLE, "n = int(input())", "print(double(n))", "oops").passed
    failure = only_failure(graded(DOUBLE, "n = input()", "print(double(n) + 1)"))
    assert "lab.ipynb, cell 3, line 1" in failure.message


def test_an_answer_below_the_templates_stub_is_not_said_to_overwrite_it(ordinary):
    failure = only_failure(ordinary(DOUBLE, HALF, "total = None", "total = 41"))
    assert "again" not in failure.message


def test_no_innocent_line_is_proven_by_setting_what_a_crashed_cell_would_have(ordinary):
    sheet = ordinary(DOUBLE, HALF, "double(21)", "total = [42].average()", search=True)
    assert {place.code for place in only_failure(sheet).places} == {"total = [42].average()"}


def test_explain_tells_of_a_crashed_cell(ordinary, tmp_path):
    ordinary(DOUBLE, HALF, "total = [42].average()")
    said = kit_here("explain", "lab", "work/lab.ipynb", cwd=tmp_path).stdout
    assert "total wasn't set, since line 1 of cell 3 crashed" in said


def test_explain_mends_a_hidden_failure_in_a_file_with_visible_tests(tmp_path):
    hidden = ORDINARY.replace("def test_half", '@visibility("hidden")\ndef test_half')
    imports = "from gradescope_utils.autograder_utils.decorators import visibility\n"
    graded = grader(tmp_path, imports + hidden, 'tests = ["test_lab.py"]\n')
    graded(DOUBLE, HALF.replace("/", "//"), TOTAL)
    assert "+    return n / 2" in kit_here("explain", "lab", "work/lab.ipynb", cwd=tmp_path).stdout


def test_a_crash_in_an_exported_notebook_is_told_of(ordinary):
    cells = [DOUBLE, HALF, "oops\n" + TOTAL]
    sheet = ordinary(exported="".join(f"# In[ ]:\n{cell}\n" for cell in cells))
    assert "total wasn't set, since line 8 crashed" in only_failure(sheet).message
    assert "NameError" in sheet.notes[-1]
