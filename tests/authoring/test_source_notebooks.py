"""`new` on nbgrader's and otter's source notebooks: the scores, the answers and the handout."""

import json
import re

import pytest
from drafting import new_lab, notebook, put, unzipped
from helpers import ROOT

from autograder.authoring.draft import make_draft
from autograder.authoring.source_notebooks.otter import read_otter
from autograder.authoring.trial import try_draft
from autograder.authoring.zips import handout_zip
from autograder.errors import KitError
from autograder.grading.grade import grade, list_tests
from autograder.grading.scope import Scope
from autograder.submission.notebooks import read_cells


def nbgrader(source, grade_id, kind="code", **metadata):
    metadata["grade_id"] = grade_id
    return {"cell_type": kind, "source": source, "metadata": {"nbgrader": metadata}}


def text(source, kind="markdown"):
    return {"cell_type": kind, "source": source}


def block(name, *cells, config=""):
    return [text(f"# BEGIN {name}\n{config}", "raw"), *cells, text(f"# END {name}", "raw")]


def showing(source, value):
    return {
        "source": source,
        "outputs": [{"output_type": "execute_result", "data": {"text/plain": value}}],
    }


# Whatever students must not get has 77 in it.
FOR_NBGRADER = [
    "import math\n%matplotlib inline\nstack = [1, 2]",
    nbgrader(
        "def double(n):\n    ### BEGIN SOLUTION\n    return 2 * n + 0 * 771\n    ### END SOLUTION",
        "double",
        solution=True,
    ),
    {"source": "double(386)", "outputs": [{"text": "772"}]},
    nbgrader(
        '"""Doubles"""\nassert double(1) == 2\n'
        "### BEGIN HIDDEN TESTS\nassert double(-773) < 0\n### END HIDDEN TESTS",
        "doubles",
        grade=True,
        points=2,
    ),
    nbgrader("def four(n):\n    return double(double(n)) + 0 * 774", "four", solution=True),
    nbgrader(
        "def near(a, b): return math.isclose(a, b)\n"
        "real = double\ndouble = lambda n: 0\nassert four(1) == 0\ndouble = real",
        "uses-double",
        grade=True,
        points=1,
    ),
    nbgrader("answer = stack[1] + 0 * 775  # SOLUTION", "a", solution=True),
    nbgrader("assert near(answer, stack.pop())", "first", grade=True, points=1),
    nbgrader("answer = [n for n in 'ab'] or 776  # SOLUTION", "b", solution=True),
    nbgrader("assert [n for n in answer] == ['a', 'b']", "second", grade=True, points=0.5),
    nbgrader("assert stack and answer\nbefore = list(answer)", "saves", grade=True, points=0),
    "answer += 'c'",
    nbgrader("assert len(answer) == len(before) + 1", "goes-on", grade=True, points=0),
    text("Why does it work?"),
    nbgrader("Because 777.", "why", "markdown", grade=True, solution=True, points="3"),
    nbgrader(
        "Draw it.\n=== BEGIN MARK SCHEME ===\n778\n=== END MARK SCHEME ===",
        "draw",
        "markdown",
        task=True,
        points=4,
    ),
    text("The end."),
]
FOR_OTTER = [
    text("# ASSIGNMENT CONFIG\nfiles: [words.txt]\nseed: 770", "raw"),
    "## Ignore ##\nx = 771",
    "# Ignore\nx = 777",
    text("# IGNORE\nMost forget 778."),
    "y = 0  # end ignored rows\ny = 779  # IGNORE\n# BEGIN IGNORE\ny = 770\n# END IGNORE",
    *block(
        "QUESTION",
        text("Write greet."),
        *block(
            "SOLUTION",
            "def greet(name):\n    # BEGIN SOLUTION NO PROMPT\n    print('Hi', name or 772)\n"
            '    return [len(name)]\n    # END SOLUTION\n    """ # BEGIN PROMPT\n    pass\n'
            '    """; # END PROMPT',
        ),
        *block(
            "TESTS",
            showing("greet('Al')", "[2]"),
            {"source": "_ = greet('Bo')", "outputs": [{"name": "stdout", "text": "Hi Bo\n"}]},
            showing("# A long name\n# HIDDEN\ngreet('773') == [3]", "True"),
        ),
        config="name: q1",
    ),
    *block(
        "QUESTION",
        *block("SOLUTION", "count = len(open('words.txt').read().split()) or 774"),
        *block(
            "TESTS",
            "def test_type(count):\n    assert type(count) is int\n\ntest_type(count)  # IGNORE",
            '""" # BEGIN TEST CONFIG\nhidden: true\npoints: 3\n""" # END TEST CONFIG\n'
            "def test_value(env):\n    assert env['count'] == 2 or 775 < 0",
        ),
        config="name: q2\npoints: 4",
    ),
    *block(
        "QUESTION",
        text("Explain greet."),
        *block("SOLUTION", text("**SOLUTION:** 776")),
        config="name: q3\nmanual: true\npoints: 2",
    ),
]


def made(tmp_path_factory, cells):
    files = {"key.ipynb": notebook(*cells), "words.txt": "a b"}
    return new_lab(tmp_path_factory.mktemp("course"), files, "--solution key.ipynb")


@pytest.fixture(scope="module")
def from_nbgrader(tmp_path_factory):
    return made(tmp_path_factory, FOR_NBGRADER)


@pytest.fixture(scope="module")
def from_otter(tmp_path_factory):
    return made(tmp_path_factory, FOR_OTTER)


def handed_in(lab, folder, answers):
    """Grade the students' notebook, with new text for the cells that hold these words."""
    cells = json.loads(lab.template_file("lab.ipynb"))["cells"]
    for words, answer in answers:
        next(cell for cell in cells if words in "".join(cell["source"]))["source"] = answer
    put(folder, {"lab.ipynb": json.dumps({"cells": cells}), "lab.py": lab.template_file("lab.py")})
    return grade(lab, folder, Scope(search=False))


def scores(sheet, visible):
    return [(each.score, each.max_score) for each in sheet.results if each.visible == visible]


@pytest.mark.once
def test_nbgraders_tests_keep_their_points_and_see_the_notebook_at_their_place(
    from_nbgrader, tmp_path
):
    answers = [
        ("def double", "def double(n):\n    return abs(2 * n)"),
        ("def four", "def four(n):\n    return 4 * n"),
        ("answer = None", "answer = 2"),
        ("answer = None", "answer = 'ab'"),
        ("YOUR ANSWER", "It adds."),
    ]
    sheet = handed_in(from_nbgrader, tmp_path, answers)
    assert scores(sheet, visible=True) == [(0, 0), (0, 1), (1, 1), (0.5, 0.5), (0, 0), (0, 0)]
    assert [each.passed for each in sheet.results if not each.max_score] == [True] * 3
    assert scores(sheet, visible=False) == [(0, 2)]
    assert sheet.answers == {"why": "It adds.", "draw": "(No answer.)"}
    parts = [(part.title, part.points) for part in from_nbgrader.settings.staff_marks]
    assert parts == [("why", 3), ("draw", 4)]


@pytest.mark.once
def test_otters_tests_share_their_questions_points(from_otter, tmp_path):
    answers = [
        ("def greet", "def greet(name):\n    print('Hello', name)\n    return [len(name)]"),
        ("# YOUR CODE", "count = 3"),
        ("YOUR ANSWER", "It greets."),
    ]
    sheet = handed_in(from_otter, tmp_path, answers)
    assert scores(sheet, visible=True) == [(0.33, 0.33), (0, 0.34), (1, 1)]
    assert scores(sheet, visible=False) == [(0.33, 0.33), (0, 3)]
    assert sheet.answers == {"q3": "It greets."}
    assert from_otter.settings.provided == ["words.txt"]


@pytest.mark.once
@pytest.mark.parametrize("tool", ["from_nbgrader", "from_otter"])
def test_the_handout_has_no_answer_hidden_test_or_output(tool, request):
    lab = request.getfixturevalue(tool)
    files = unzipped(handout_zip(lab, list_tests(lab)))
    own = [name for name in files if "/" not in name or re.search(r"/lab/|baseline", name)]
    assert {"lab.ipynb", "check.py"} <= set(own)
    for name in own:
        assert not re.search(rb"(?<![\w.])77\d\b", files[name]), name


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([nbgrader("### AUTOTEST f(1)", "t", grade=True)], "cell 1 uses AUTOTEST"),
        ([nbgrader("### BEGIN HIDDEN TESTS\nassert 1", "t", grade=True)], "cell 1: give each"),
        (["x = 1", nbgrader("def f(:", "f", solution=True)], "line 1 of cell 2"),
        (block("QUESTION", *block("TESTS", "is_prime(7)")), "save it with its output"),
        (block("QUESTION", *block("TESTS", "assert 1"), config="points: [1, 2]"), "don't fit"),
        (block("QUESTION", *block("SOLUTION", "x = 1")[:-1]), "cell 4 is out of place"),
        (block("QUESTION", "x = 1\n# BEGIN IGNORE\nx = 2"), "cell 2: give each BEGIN IGNORE"),
        (block("QUESTION", "x = 1")[:-1], "close its last question"),
        (block("QUESTION", config="name: [q"), "must be YAML"),
        ([text("Set x.\n```\nBEGIN QUESTION\nname: q1\n```"), "x = 2 # SOLUTION"], "old format"),
    ],
)
def test_a_notebook_that_can_not_be_taken_as_meant_is_refused(cells, words, tmp_path):
    solution = put(tmp_path, {"key.ipynb": notebook(*cells)})
    with pytest.raises(KitError, match=words):
        make_draft("lab", solution, [], [])


@pytest.mark.once
def test_students_get_what_their_notebook_shows_or_reads_but_not_what_they_are_to_write(tmp_path):
    cells = [
        text("![A map](map.svg) Add up raw_data.csv, and save that as total.csv."),
        nbgrader("n = len(open('raw_data.csv').read())  # SOLUTION", "n", solution=True),
        nbgrader("assert n == 3", "t", grade=True, points=1),
    ]
    files = {"key.ipynb": notebook(*cells), "map.svg": "<svg/>", "raw_data.csv": "1,2"}
    files |= {"data.csv": "771", "total.csv": "772"}
    lab = new_lab(tmp_path, files, f"--solution {' '.join(files)}")
    handout = unzipped(handout_zip(lab, list_tests(lab)))
    assert {name for name in files if handout.get(name)} == {"map.svg", "raw_data.csv"}


@pytest.mark.parametrize(
    ("shown", "answer", "passes"),
    [
        ("{'a': 1,\n 'b': 2}", {"b": 2, "a": 1}, True),
        ("{'a': 'x  y'}", {"a": "x  y"}, True),
        ("[{1, 8}]", [{8, 1}], True),
        ("{'a': 1}", {"a": 2}, False),
    ],
)
def test_saved_dictionaries_and_sets_are_compared_in_any_order(shown, answer, passes):
    cells = block("QUESTION", *block("TESTS", showing("answer", shown)))
    [test] = read_otter(read_cells(notebook(*cells)), "key.ipynb")
    assert eval(test.code.removeprefix("assert "), {"answer": answer}) is passes


def test_new_names_the_cell_that_crashed_in_the_solution(tmp_path):
    cells = [
        nbgrader("n = len(open('absent.csv').read())  # SOLUTION", "n", solution=True),
        nbgrader("assert n == 3", "t", grade=True, points=1),
    ]
    with pytest.raises(KitError, match=r"(?s)n wasn't set.*absent\.csv"):
        try_draft(make_draft("lab", put(tmp_path, {"key.ipynb": notebook(*cells)}), [], []))


def test_a_tagged_test_is_hidden_and_points_add_up_despite_rounding():
    config = '""" # BEGIN TEST CONFIG\npoints: {}\n""" # END TEST CONFIG\nassert 1'
    tagged = {"source": config.format(0.2), "metadata": {"tags": ["hidden"]}}
    cells = block("QUESTION", *block("TESTS", config.format(0.1), tagged), config="points: 0.3")
    tests = read_otter(read_cells(notebook(*cells)), "key.ipynb")
    assert [(test.points, test.is_hidden) for test in tests] == [(0.1, False), (0.2, True)]


@pytest.mark.once
def test_the_manuals_source_notebook_works(tmp_path):
    page = (ROOT / "docs/notebooks.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (Raw|Code|Markdown) \| (.*) \|$", page)
    cells = [text(cell.replace("`", "").replace("<br>", "\n"), kind.lower()) for kind, cell in rows]
    lab = new_lab(tmp_path, {"key.ipynb": notebook(*cells)}, "--solution key.ipynb")
    assert [(test.max_score, test.visible) for test in list_tests(lab)] == [(1, True), (1, False)]
    assert [part.points for part in lab.settings.staff_marks] == [3]
