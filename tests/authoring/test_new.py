"""`racko-kit new`: what it makes of an instructor's files, and what students get to see of them."""

import ast
import doctest
import io
import json
import zipfile
from dataclasses import replace

import pytest
from helpers import assignment

from autograder.authoring.audit import possible_bugs, survivors
from autograder.authoring.draft import make_draft
from autograder.authoring.template_stubs import stubbed
from autograder.authoring.zips import gradescope_zip, handout_zip
from autograder.cli import main
from autograder.course.assignment import Course
from autograder.course.mutants import plant_bugs
from autograder.errors import KitError, Ungradable
from autograder.grading.grade import check_template, grade, list_tests
from autograder.sandbox.packages import import_name, installed
from autograder.submission.submission import find_submission
from autograder.submission.uploads import list_uploads

DOUBLE = "def double(n):\n    return 2 * n\n"
TEST = "from twice import double\n\ndef test_double():\n    assert double(2) == 4\n"
DECORATORS = "from gradescope_utils.autograder_utils.decorators import *\n"


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in files]


def new(arguments):
    return main(["new", *arguments.split()])


def unzipped(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """An empty course, as the working folder. The instructor's files go in its parent."""
    assert main(["init", str(tmp_path / "course"), "--empty"]) == 0
    monkeypatch.chdir(tmp_path / "course")
    return Course.at(tmp_path / "course")


@pytest.mark.parametrize(
    ("files", "arguments", "said"),
    [
        ({}, "lab --solution ../absent.py", "no file or folder"),
        ({}, "../lab --solution ../twice.py", "letters, digits and hyphens"),
        ({}, "lab --solution ../twice.py", "no doctests"),
        ({}, "lab --solution ../twice.py --tests ..", "holds the course itself"),
        ({"t.py": DOUBLE + TEST}, "lab --solution ../t.py --tests ../t.py", "and a test too"),
        ({"a.ipynb": "{"}, "lab --solution ../a.ipynb", "damaged notebook"),
        ({"check.py": '">>> 1"'}, "lab --solution ../check.py", "check.py"),
        ({"t.py": "x = 1"}, "lab --solution ../twice.py --tests ../t.py", "names no file with"),
        ({"t.py": "def test_a(:"}, "lab --solution ../twice.py --tests ../t.py", "Mend line 1"),
        ({"a.txt": ""}, "lab --solution ../a.txt", "has no Python file"),
        ({}, "lab --solution ../twice.py --template ../twice.py", "same as the template"),
        ({"t.py": TEST.replace("4", "5")}, "lab --solution ../twice.py --tests ../t.py", "1 of 1"),
        ({"t.py": "import nil\n" + TEST}, "lab --solution ../twice.py --tests ../t.py", "nil"),
    ],
)
def test_a_failure_says_why_and_leaves_nothing(files, arguments, said, empty, capsys):
    put(empty.root.parent, {"twice.py": DOUBLE, **files})
    before = sorted(empty.root.rglob("*"))
    assert new(arguments) == 2
    assert said in capsys.readouterr().err
    assert sorted(empty.root.rglob("*")) == before


def test_it_changes_neither_the_built_in_course_nor_an_assignment(empty, capsys, monkeypatch):
    put(empty.root, {"twice.py": DOUBLE, "t.py": TEST, "template/lab/mine.txt": "mine"})
    assert main(["new", "lab", "--solution", "twice.py", "--tests", "t.py"]) == 2
    assert "already there" in capsys.readouterr().err
    monkeypatch.chdir(empty.root.parent)
    assert main(["new", "lab", "--solution", "course/twice.py", "--tests", "course/t.py"]) == 2
    assert "racko-kit init DIR --empty" in capsys.readouterr().err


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


def test_tests_in_a_package_keep_it(tmp_path):
    paths = put(tmp_path, {"twice.py": DOUBLE, "tests/__init__.py": "", "tests/test_a.py": TEST})
    for tests in ([tmp_path / "tests"], paths[1:]):
        assert make_draft("lab", paths[:1], tests, []).tests == ["tests/test_a.py"]


RUNS = "def test_it():\n    os.system('python3 twice.py')\n"


@pytest.mark.parametrize(
    ("solution", "test", "template", "renamed", "provided"),
    [
        ("solution.py", TEST, {}, ["solution.py"], []),
        ("solution.py", RUNS, {}, ["solution.py"], []),
        ("solution.py", "def test_it(student): ...", {"twice.py": "..."}, ["solution.py"], []),
        ("solution.py", TEST, {"start.py": "..."}, ["solution.py", "start.py"], []),
        ("twice.py", TEST, {"start.py": "..."}, ["start.py"], []),
        ("twice.py", TEST, {"main.py": "import twice"}, [], ["main.py"]),
        ("twice.py", "import tools\n" + TEST, {"tools.py": "..."}, [], ["tools.py"]),
        ("twice.py", "def test_it(student): ...", {"units.py": "..."}, [], ["units.py"]),
    ],
)
def test_a_solution_and_its_template_take_the_name_that_the_tests_use(
    solution, test, template, renamed, provided, tmp_path
):
    solved = DOUBLE + "import units" * ("units.py" in template)
    paths = put(tmp_path, {solution: solved, "t.py": test, **template})
    draft = make_draft("lab", paths[:1], paths[1:2], paths[2:])
    assert (draft.files, draft.provided) == (["twice.py"], provided)
    assert [
        f["twice.py"].name
        for f in (draft.sources.solution, draft.sources.template)
        if f.get("twice.py", tmp_path / "twice.py").name != "twice.py"
    ] == renamed
    assert bool(draft.stubs) == (list(template) == provided)


def test_where_folders_overlap_a_file_belongs_to_the_nearest(tmp_path):
    files = ["tests/conftest.py", "tests/tools.py", "tests/a.txt", "start/twice.py", "start/b.csv"]
    put(tmp_path, {"twice.py": DOUBLE, "tests/t.py": TEST, **dict.fromkeys(files, "1")})
    put(tmp_path, dict.fromkeys(["env/pyvenv.cfg", "env/a.py", "start/Thumbs.db"], "1"))
    draft = make_draft("lab", [tmp_path], [tmp_path / "tests"], [tmp_path / "start"])
    assert (draft.files, draft.provided) == (["twice.py"], ["b.csv"])
    assert sorted(draft.package) == sorted([*files[:3], "tests/t.py"])
    draft = make_draft("lab", [tmp_path / "twice.py"], [tmp_path / "tests"], [tmp_path])
    assert draft.template["twice.py"] != DOUBLE.encode()


def test_doctests_may_be_in_a_python_file_of_their_own(tmp_path):
    examples = '"""\n>>> double(2)\n4\n"""\nfrom twice import *\nimport tools\n'
    model = 'def double(n):\n    """>>> double(1)"""'
    files = {"solution.py": DOUBLE, "checks.py": examples, "tools.py": '">>> 1"', "model.py": model}
    solution, *tests = put(tmp_path, files)
    draft = make_draft("lab", [solution], tests, [])
    assert (draft.files, draft.tests) == (["twice.py"], ["examples/checks.txt"])
    assert b">>> from twice import *" in draft.package["examples/checks.txt"]


def test_a_folder_of_tests_may_be_run_from_inside_and_saved_by_windows(empty, capsys):
    test = "# café\r\n" + TEST.replace("4", "int(open('four.txt').read())")
    put(empty.root.parent, {"sol.py": DOUBLE, "t/four.txt": "4", "start/README.md": "Double it."})
    (empty.root.parent / "t" / "a.py").write_bytes(test.encode("cp1252"))
    assert new("lab --solution ../sol.py --tests ../t --template ../start") == 0
    assert "sol.py as twice.py" in capsys.readouterr().out
    readme = empty.assignment("lab").template_file("README.md")
    assert readme.startswith("Double it.\n")
    assert "python check.py" in readme


def test_a_test_may_give_even_the_solution_part_marks(empty):
    part = "@partial_credit(4)\ndef test_part(set_score=None):\n    set_score(double(1))\n"
    put(empty.root.parent, {"twice.py": DOUBLE, "t.py": DECORATORS + TEST + part})
    assert new("lab --solution ../twice.py --tests ../t.py") == 0
    assert empty.assignment("lab").settings.reference_points == 3


def test_all_the_work_may_be_in_a_package(empty):
    files = {"p/__init__.py": "from .twice import *", "p/twice.py": DOUBLE}
    put(empty.root.parent, {**files, "t.py": TEST.replace("twice", "p")})
    assert new("lab --solution ../p --tests ../t.py") == 0
    lab, work = empty.assignment("lab"), empty.root / "work"
    put(work, {**files, "p/twice.py": "from .more import *", "p/more.py": DOUBLE, "a/twice.py": ""})
    found = find_submission(lab, work)
    assert (sorted(found.files), found.notes) == (sorted([*files, "main.py", "p/more.py"]), [])
    assert find_submission(lab, work / "p" / "twice.py").files == found.files
    assert grade(lab, found).passed
    with pytest.raises(Ungradable, match="Hand in p/twice.py"):
        find_submission(lab, empty.root / "README.md")


def test_a_file_stays_in_the_folder_that_the_tests_import_it_from(tmp_path):
    solution, test = put(tmp_path, {"src/twice.py": DOUBLE, "t.py": ""})
    for start, file in [("src.twice", "src/twice.py"), ("twice", "twice.py"), ("src", "src.py")]:
        test.write_text(TEST.replace("twice", start))
        assert make_draft("lab", [solution], [test], []).files == [file]


def notebook(source):
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]})


def test_the_solution_and_the_template_may_be_notebooks(empty):
    start = notebook("def double(n): ...")
    put(empty.root, {"key.ipynb": notebook("!ls\n" + DOUBLE), "start.ipynb": start, "t.py": TEST})
    assert new("lab --solution key.ipynb --tests t.py --template start.ipynb") == 0
    lab, work = empty.assignment("lab"), empty.root / "work"
    assert (lab.settings.handout, lab.template_file("twice.ipynb")) == (["twice.ipynb"], start)
    put(work, {"twice.py": lab.template_file("twice.py"), "twice.ipynb": notebook(DOUBLE)})
    assert find_submission(lab, work).source().strip() == DOUBLE.strip()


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


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Two files to hand in, a hidden test among visible ones, and a point for the template."""
    folder = tmp_path_factory.mktemp("shop")
    tests = f"""{DECORATORS}import shop, twice
def test_name():
    assert callable(shop.pair)
@weight(2)
def test_double():
    assert twice.double(2) == 4
@visibility("hidden")
def test_pair():
    assert shop.pair(4321) == 8642
"""
    main_file = "from twice import double\ndef pair(price):\n    return double(price)\n"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert main(["init", ".", "--empty"]) == 0
        put(folder, {"shop.py": main_file, "twice.py": DOUBLE, "checks.py": tests})
        assert (
            main(["new", "a_1", "--solution", "shop.py", "twice.py", "--tests", "checks.py"]) == 0
        )
    return Course.at(folder).assignment("a-1")


def test_the_template_may_earn_what_is_stated_and_no_more(shop):
    assert check_template(shop).score == shop.settings.template_points == 1
    with pytest.raises(KitError, match="`template_points = 1`"):
        check_template(replace(shop, settings=replace(shop.settings, template_points=0.5)))


def test_the_handout_has_each_template_and_no_hidden_test(shop):
    files = unzipped(handout_zip(shop, list_tests(shop)))
    assert b"Write double" in files["twice.py"]
    assert b"Write pair" in files["shop.py"]
    assert not any(b"8642" in files[name] for name in files if "a_1" in name)
    assert json.loads(files["_kit/kit.json"])["other_points"] == 1
    hidden = [replace(test, visibility="hidden") for test in list_tests(shop)]
    assert sorted(unzipped(handout_zip(shop, hidden))) == ["README.md", "shop.py", "twice.py"]


@pytest.mark.once
def test_build_takes_it_at_once(shop, monkeypatch, capsys):
    monkeypatch.chdir(shop.course.root)
    assert main(["build", "a-1"]) == 0
    assert "The reference gets 4/4 and the template 1." in capsys.readouterr().out


def test_a_missing_file_costs_only_its_own_points(shop, tmp_path):
    put(tmp_path, {"Twice (1).py": DOUBLE})
    sheet = grade(shop, find_submission(shop, list_uploads(tmp_path)))
    assert [result.passed for result in sheet.results] == [True, True, False]
    assert sheet.notes[0] == "shop.py is missing. Hand it in together with your other files."
    assert sheet.notes[1] == "Graded Twice (1).py. The file should be named twice.py."


@pytest.mark.parametrize("path", [".", "work/twice.py", "work/shop.py"])
def test_each_file_is_taken_from_beside_the_others(path, shop, tmp_path):
    put(tmp_path, {"work/shop.py": "a = 1", "work/twice.py": "b = 2", "old/twice.py": "b = 0"})
    assert find_submission(shop, tmp_path / path).files == {
        "shop.py": b"a = 1",
        "twice.py": b"b = 2",
    }


def test_a_file_in_a_folder_is_found_beside_a_program_that_is_named(shop, tmp_path):
    nested = replace(shop, settings=replace(shop.settings, other_files=["parts/b.py"]))
    program, _ = put(tmp_path, {"shop.py": "a = 1", "parts/b.py": "b = 2"})
    assert find_submission(nested, program).source("parts/b.py") == "b = 2"


def requirements(**settings):
    gin = assignment("gin")
    files = unzipped(gradescope_zip(replace(gin, settings=replace(gin.settings, **settings))))
    return [files.get(f"extra-{kind}.txt") for kind in ("requirements", "constraints")]


def test_a_package_brings_what_it_needs_with_todays_versions_as_ceilings():
    versions = {name: package.version for name, package in installed(("Jinja2",)).items()}
    ceilings = "jinja2<={jinja2}\nmarkupsafe<={markupsafe}\n".format(**versions).encode()
    assert requirements(packages=["Jinja2"]) == [b"Jinja2\n", ceilings]
    assert requirements(packages=["jinja2>=99"])[1].startswith(b"markupsafe<=")
    assert [import_name(name) for name in ("PyYAML", "python-absent==1")] == ["yaml", "absent"]


@pytest.mark.parametrize("source", [DOUBLE, DOUBLE.splitlines(True), "import math\n" + DOUBLE])
def test_a_notebook_that_holds_the_solution_stays_private(source, tmp_path):
    files = {"twice.py": DOUBLE, "t.py": TEST, "draft.ipynb": notebook(source)}
    solution, *tests = put(tmp_path, files)
    assert make_draft("lab", [solution], tests, []).private == ["draft.ipynb"]


def test_hidden_data_in_the_templates_folder_is_not_handed_out(tmp_path):
    start = {"twice.py": "def double(n): ...", "tests/t.py": TEST, "tests/hidden_cases.txt": "8642"}
    put(tmp_path / "start", start)
    solution = put(tmp_path, {"twice.py": DOUBLE})
    draft = make_draft("lab", solution, [tmp_path / "start" / "tests"], [tmp_path / "start"])
    assert list(draft.template) == ["twice.py"]
    assert draft.package["tests/hidden_cases.txt"] == b"8642"


def test_the_program_is_the_first_file_named_or_the_one_in_a_folder_that_none_imports(tmp_path):
    files = put(tmp_path / "lab", {"twice.py": DOUBLE, "zoo.py": "import twice"})
    tests = put(tmp_path, {"t.py": TEST})
    assert make_draft("lab", files, tests, []).files == ["twice.py", "zoo.py"]
    assert make_draft("lab", [tmp_path / "lab"], tests, []).files == ["zoo.py", "twice.py"]


def test_audit_plants_bugs_in_every_file_and_in_a_script(shop):
    bugs = [bug for bug in possible_bugs(shop, set()) if bug.function == "twice.double"][:1]
    assert [bug.line for bug in bugs] == [2]
    harmless = bugs[0]._replace(source=DOUBLE)
    assert survivors(shop, [*bugs, harmless]) == [harmless]
    assert "print((1 - n))" in [bug.source for bug in plant_bugs("print(1 + n)")]


@pytest.mark.once
def test_build_lists_the_data_that_students_can_read(empty, capsys):
    put(empty.root.parent, {"twice.py": DOUBLE, "t.py": TEST, "1.txt": "", "hidden.txt": ""})
    assert (
        new("lab --solution ../twice.py --tests ../t.py ../1.txt ../hidden.txt"),
        main(["build", "lab"]),
    ) == (0, 0)
    assert "students can read: 1.txt.\n" in capsys.readouterr().out
