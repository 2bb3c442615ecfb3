"""What a draft makes of an instructor's files: what is handed in, provided, tested or private."""

import pytest
from drafting import DOUBLE, TEST, notebook, put

from autograder.authoring.draft import make_draft


def test_a_project_folder_is_sorted_and_its_solutions_stay_private(tmp_path):
    solution = "import units\n" + DOUBLE + "NAMES = 'names.txt'\n"
    files = {
        "solution.py": solution,
        "twice_test.py": "import yaml\n" + TEST,
        "more/tests.py": TEST,
        "test_tools.py": "def close(a, b): ...",
        "units.py": "",
        "names.txt": "",
        "examples.md": ">>> 1\n1\n",
        "model.py": "def double(n): return n + n",
        "wrong/twice.py": "",
        "__pycache__/x.pyc": "",
    }
    draft = make_draft("lab", put(tmp_path, files)[:1], [tmp_path], [])
    assert draft.reference == {"twice.py": solution.encode()}
    assert draft.tests == ["examples.md", "more/tests.py", "twice_test.py"]
    assert set(draft.package) - {*draft.tests} == {*draft.provided, "test_tools.py", "model.py"}
    assert (draft.provided, draft.private) == (["names.txt", "units.py"], ["model.py"])
    assert draft.packages == ["PyYAML"]


def test_the_solutions_data_is_provided_and_its_written_answers_are_not(tmp_path):
    files = {"t.py": TEST, "twice.py": DOUBLE + "open('a.csv')", "a.csv": "1", "why.txt": "Because"}
    tests, *solution = put(tmp_path, files)
    draft = make_draft("lab", solution, [tests], [])
    assert (draft.files, draft.provided) == (["twice.py", "why.txt"], ["a.csv"])
    assert (draft.template["why.txt"], draft.template["a.csv"]) == (b"", b"1")


def test_doctests_may_be_in_a_python_file_of_their_own(tmp_path):
    examples = '"""\n>>> double(2)\n4\n"""\nfrom twice import *\nimport tools\n'
    model = 'def double(n):\n    """>>> double(1)"""'
    files = {"solution.py": DOUBLE, "checks.py": examples, "tools.py": '">>> 1"', "model.py": model}
    solution, *tests = put(tmp_path, files)
    draft = make_draft("lab", [solution], tests, [])
    assert (draft.files, draft.tests) == (["twice.py"], ["examples/checks.txt"])
    assert b">>> from twice import *" in draft.package["examples/checks.txt"]


@pytest.mark.parametrize("source", [DOUBLE, DOUBLE.splitlines(True), "import math\n" + DOUBLE])
def test_a_notebook_that_holds_the_solution_stays_private(source, tmp_path):
    files = {"twice.py": DOUBLE, "t.py": TEST, "draft.ipynb": notebook(source)}
    solution, *tests = put(tmp_path, files)
    assert make_draft("lab", [solution], tests, []).private == ["draft.ipynb"]


def test_the_program_is_the_first_file_named_or_the_one_in_a_folder_that_none_imports(tmp_path):
    files = put(tmp_path / "lab", {"twice.py": DOUBLE, "zoo.py": "import twice"})
    tests = put(tmp_path, {"t.py": TEST})
    assert make_draft("lab", files, tests, []).files == ["twice.py", "zoo.py"]
    assert make_draft("lab", [tmp_path / "lab"], tests, []).files == ["zoo.py", "twice.py"]


def draft_of(folder, solution, tests, template=None):
    paths = [put(folder, solution), put(folder, tests), put(folder / "start", template or {})]
    return make_draft("lab", *paths)


def test_a_helper_may_have_a_function_named_like_a_test(tmp_path):
    tests = {"t.py": "from support import tools\n" + TEST, "support/tools.py": "def test_x(f): ..."}
    assert draft_of(tmp_path, {"twice.py": DOUBLE}, tests).tests == ["t.py"]


def test_a_helper_of_the_solutions_doctests_is_provided(tmp_path):
    solution = 'def double(n):\n    """\n    >>> from rules import small\n    """'
    draft = draft_of(tmp_path, {"twice.py": solution}, {"rules.py": "def small(n): ..."})
    assert (draft.tests, draft.provided) == (["examples/twice.double.txt"], ["rules.py"])


def test_students_get_the_data_that_the_program_finds_but_not_what_tests_pick(tmp_path):
    solution = DOUBLE + "glob('data/day_*.csv'), open(f'data/{name}.txt')"
    data = dict.fromkeys(["data/day_1.csv", "data/day_2.csv", "data/final.txt"], "1")
    draft = draft_of(tmp_path, {"twice.py": solution}, {"t.py": TEST + "load('final')", **data})
    assert draft.provided == ["data/day_1.csv", "data/day_2.csv"]


def test_a_template_folders_private_files_and_answers_are_withheld(tmp_path):
    private = {"hidden_cases.txt": "1", "twice_solution.py": "x = 1", "notes.md": DOUBLE}
    template = {"twice.py": "def double(n): ...", "secret_words.txt": "a", **private}
    solution = {"twice.py": DOUBLE + "open('secret_words.txt')"}
    draft = draft_of(tmp_path, solution, {"t.py": TEST}, template)
    assert (draft.provided, draft.private) == (["secret_words.txt"], list(private))
    assert list(draft.template) == ["twice.py", "secret_words.txt"]


@pytest.mark.parametrize(
    ("test", "run_only"), [("student.run(typed=['4'])", True), ("student.call('ask')", False)]
)
def test_a_script_with_functions_needs_no_guard_unless_a_test_calls_one(test, run_only, tmp_path):
    script = {"twice.py": "def ask(): return input()\nprint(ask())"}
    draft = draft_of(tmp_path, script, {"t.py": f"def test_it(student): {test}"})
    assert draft.run_only == run_only


def test_students_tests_and_the_instructors_may_share_a_name(tmp_path):
    put(tmp_path, {"key/twice.py": DOUBLE, "key/test_a.py": TEST, "tests/test_a.py": TEST + "# 2"})
    draft = make_draft("lab", [tmp_path / "key"], [tmp_path / "tests"], [])
    assert (sorted(draft.files), draft.tests) == (["test_a.py", "twice.py"], ["tests/test_a.py"])
