"""`racko-kit cases`, and keeping generated.toml: questions, edits, `record` and `class`."""

import shutil

import pytest
from drafting import new_lab, put
from helpers import kit_here

from autograder.course.generated import parse_call, read_generated
from autograder.errors import KitError

TOTAL = "def total(xs):\n    result = 0\n    for x in xs:\n        result += x\n    return result\n"
FILE = "sample_io/lab/generated.toml"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("made")
    files = {"lab.py": TOTAL, "e.txt": "total([3, 1, 3, 8])\n"}
    new_lab(root, files, "--solution lab.py --examples e.txt")
    return root


@pytest.fixture
def root(made, tmp_path):
    return shutil.copytree(made, tmp_path / "course")


def lists_in(root):
    return [parse_call(case.call).args[0] for case in read_generated(root / "sample_io/lab").graded]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_yes_widens_the_inputs_and_is_not_asked_again(root, snapshot):
    assert [] not in lists_in(root)
    done = kit_here("cases", "lab", typed="what\nyes\nn\n", cwd=root)
    assert done.stdout == snapshot
    assert [] in lists_in(root)
    assert all(x > 0 for xs in lists_in(root) for x in xs)
    before = (root / FILE).read_text()
    assert "May xs be empty?" not in kit_here("cases", "lab", cwd=root).stdout
    assert (root / FILE).read_text() == before
    kit_here("cases", "lab", "--again", typed="no\n", cwd=root)
    assert [] not in lists_in(root)


def test_arguments_are_checked_only_after_a_yes(root):
    put(root, {"s/lab.py": "def total(xs):\n    xs.append(0)\n    return sum(xs)\n"})
    assert kit_here("grade", "lab", "s", cwd=root).returncode == 0
    kit_here("cases", "lab", typed="no\nno\nyes\n", cwd=root)
    assert kit_here("grade", "lab", "s", cwd=root).returncode == 1


def test_edited_struck_commented_and_added_cases_survive(root):
    _, edited, struck, commented, *_ = read_generated(root / "sample_io/lab").case
    edit(root / FILE, f'"{edited.call}"', '"total([700, 77])"')
    edit(root / FILE, f'"{struck.call}"', f'"{struck.call}"\nstruck = true')
    edit(root / FILE, f'"{commented.call}"', f'"{commented.call}"  # my favourite')
    with open(root / FILE, "a") as file:
        file.write('\n[[case]]\ncall = "total([900])"\n')
    done = kit_here("cases", "lab", "--requires", "total: len(xs) > 5", cwd=root)
    assert done.returncode == 0, done.stderr
    cases = {case.call: case for case in read_generated(root / "sample_io/lab").case}
    assert (cases["total([700, 77])"].returns, cases["total([900])"].returns) == ("777", "900")
    assert cases[struck.call].struck
    assert f'"{commented.call}"  # my favourite' in (root / FILE).read_text()
    assert sum(len(xs) <= 5 for xs in lists_in(root)) == 4


def test_record_keeps_the_results_current_and_build_waits_for_it(root):
    assert kit_here("record", "lab", "--check", cwd=root).returncode == 0
    inputs = lists_in(root)
    edit(root / "reference/lab/lab.py", "result = 0", "result = 100")
    assert kit_here("record", "lab", "--check", cwd=root).returncode == 1
    assert kit_here("build", "lab", cwd=root).returncode == 2
    assert kit_here("record", "lab", cwd=root).returncode == 0
    assert lists_in(root) == inputs
    assert read_generated(root / "sample_io/lab").case[0].returns == "115"


@pytest.mark.once
def test_both_zips_pass_the_reference(root):
    assert "The reference gets 100/100 and the template 0." in kit_here("build", cwd=root).stdout


def test_cases_can_be_added_to_an_assignment_with_written_tests(course):
    course.put("calls.txt", "half(8)\nhalf(31)\n")
    done = course.kit("cases", "halves", "--examples", "calls.txt")
    assert done.returncode == 0, done.stderr
    sheet = course.sheet("def half(number):\n    return round(number / 2)\n")
    assert (sheet.max_score, 1 < sheet.score < 2) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "version = 2", "upgrade racko-kit"),
        ("total([3, 1, 3, 8])", "total([3, 1", "case 1 can't be read"),
        ("visible", "visable", "Did you mean `visible`"),
    ],
)
def test_a_mistyped_file_is_named(root, old, new, words):
    edit(root / FILE, old, new)
    with pytest.raises(KitError, match=words):
        read_generated(root / "sample_io/lab")


def test_class_flags_a_case_that_many_otherwise_right_programs_fail(root):
    odd = lists_in(root)[-1]
    picky = f"def total(xs):\n    return 0 if xs == {odd} else sum(xs)\n"
    programs = [TOTAL, TOTAL, TOTAL, picky, picky, "def total(xs):\n    return 0\n"]
    put(root, {f"class/student{n}/lab.py": program for n, program in enumerate(programs)})
    done = kit_here("class", "lab", "class", "--out", "out", "--allow-unconfined", cwd=root)
    flagged = [line for line in done.stderr.splitlines() if "otherwise right" in line]
    assert len(flagged) == 1
    assert "2 of 5" in flagged[0]
    assert str(odd) in flagged[0]
