"""`racko-kit new`, and the assignments that it makes."""

import json
from dataclasses import replace

import pytest
from drafting import DECORATORS, DOUBLE, TEST, new_lab, notebook, put, run_new, unzipped
from helpers import kit_here

from autograder.authoring.audit import possible_bugs, survivors
from autograder.authoring.zips import handout_of, handout_zip
from autograder.cli import main
from autograder.course.assignment import Course
from autograder.course.mutants import plant_bugs
from autograder.errors import KitError, Ungradable
from autograder.grading.grade import check_template, grade, list_tests
from autograder.submission.submission import find_submission
from autograder.submission.uploads import list_uploads


def new(arguments):
    return main(["new", *arguments.split()])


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
        ({}, "lab --solution ../twice.py", "--examples FILE"),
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


def test_the_solution_and_the_template_may_be_notebooks(empty):
    start = notebook("def double(n): ...")
    put(empty.root, {"key.ipynb": notebook("!ls\n" + DOUBLE), "start.ipynb": start, "t.py": TEST})
    assert new("lab --solution key.ipynb --tests t.py --template start.ipynb") == 0
    lab, work = empty.assignment("lab"), empty.root / "work"
    assert (lab.settings.handout, lab.template_file("twice.ipynb")) == (["twice.ipynb"], start)
    put(work, {"twice.py": lab.template_file("twice.py"), "twice.ipynb": notebook(DOUBLE)})
    assert DOUBLE in find_submission(lab, work).source()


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
    assert sheet.notes[0] == (
        "shop.py is missing. Hand it in together with your other files, under just that name."
    )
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


MARKED = "def double(n):\n    # BEGIN SOLUTION\n    return 2 * n\n    # END SOLUTION\n"
TRIPLE = "def triple(n):\n    return 3 * n\n"
BOTH = TEST + "def test_triple():\n    import twice\n    assert twice.triple(2) == 6\n"


@pytest.mark.parametrize(
    ("solution", "template"), [(MARKED + TRIPLE, ""), (DOUBLE + TRIPLE, "--template start.py")]
)
def test_an_answer_left_in_the_template_gets_no_allowance(solution, template, tmp_path):
    files = {"twice.py": solution, "t.py": BOTH, "start.py": "def double(n): ...\n" + TRIPLE}
    done = run_new(tmp_path, files, f"--solution twice.py --tests t.py {template}")
    assert 'it earns points on "test_triple"' in done.stdout
    assert Course.at(tmp_path).assignment("lab").settings.template_points == 0
    assert kit_here("build", "lab", cwd=tmp_path).returncode == 2
    assert not list(tmp_path.glob("*.zip"))


def test_another_tools_hidden_tests_in_a_test_file_stop_it(tmp_path):
    test = (
        TEST + "    ### BEGIN HIDDEN TESTS\n    assert double(3) == 6\n    ### END HIDDEN TESTS\n"
    )
    done = run_new(tmp_path, {"twice.py": DOUBLE, "t.py": test}, "--solution twice.py --tests t.py")
    assert (done.returncode, "t.py, whose line 5" in done.stderr) == (2, True)
    assert not (tmp_path / "template/lab").exists()


@pytest.mark.once
def test_data_that_a_shared_helper_opens_goes_with_the_tests_that_use_it(tmp_path):
    tests = f"""{DECORATORS}from twice import double
def check(case):
    assert double(int(open(f"cases/{{case}}.in").read())) == int(open(f"cases/{{case}}.out").read())
def test_first():
    check(1)
@visibility("after_published")
def test_second():
    check(2)
@visibility("hidden")
def test_third():
    check(2)
"""
    data = {"cases/1.in": "1", "cases/1.out": "2", "cases/2.in": "4321", "cases/2.out": "8642"}
    files = {"twice.py": DOUBLE, "t.py": tests, **data}
    lab = new_lab(tmp_path, files, "--solution twice.py --tests t.py cases")
    assert lab.settings.private == ["cases/2.in", "cases/2.out"]
    assert [result.visibility for result in list_tests(lab)] == [
        "visible",
        "after_published",
        "hidden",
    ]
    assert sorted(handout_of(lab, list_tests(lab)).package)[:-2] == ["cases/1.in", "cases/1.out"]
    assert grade(lab, lab.reference).passed


def test_a_program_called_hidden_word_keeps_its_tests_visible(tmp_path):
    files = {"hidden_word.py": DOUBLE, "test_hidden_word.py": TEST.replace("twice", "hidden_word")}
    lab = new_lab(tmp_path, files, "--solution hidden_word.py --tests test_hidden_word.py")
    assert [result.visibility for result in list_tests(lab)] == ["visible"]
    assert "check.py" in unzipped(handout_zip(lab, list_tests(lab)))


def test_the_readme_mentions_check_py_only_if_the_handout_has_it(tmp_path):
    files = {"twice.py": DOUBLE, "model.py": DOUBLE, "t.py": "import model\n" + TEST}
    done = run_new(tmp_path, files, "--solution twice.py --tests t.py model.py")
    assert "no check.py" in done.stdout
    lab = Course.at(tmp_path).assignment("lab")
    handout = unzipped(handout_zip(lab, list_tests(lab)))
    assert sorted(handout) == ["README.md", "twice.py"]
    assert b"check.py" not in handout["README.md"]
