"""`racko-kit record`: it keeps derived files current, and loses nobody's edit."""

import shutil

import pytest
from drafting import DOUBLE, TEST, new_lab, put, unzipped
from helpers import kit_here

from autograder.authoring.zips import handout_zip
from autograder.course.assignment import Course

GAME = "def test_it(student, transcript):\n    student.replay(transcript)\n"


def test_record_adds_a_case_by_playing_it_and_keeps_comments(course):
    cases = course.root / "sample_io/halves/cases.toml"
    assert course.kit("record", "halves", "--add", "odd", typed="7\n").returncode == 0
    cases.write_text(cases.read_text() + "# Why: rounding.\n")
    course.kit("record", "halves", "--add", "word", "--hidden", "--title", "Zoë's", typed="x\n")
    assert (cases.parent / "odd.out").read_text() == "Number: Half is 3\n"
    assert (cases.parent / "word.in").read_text() == "x\nx\n"
    assert "# Why: rounding." in cases.read_text()
    assert course.kit("record", "halves", "--check").returncode == 0
    course.write("test_half.py", GAME)
    course.write("test_hidden.py", GAME)
    names = [test["name"] for test in course.grade()[1]["tests"] if test["score"]]
    assert names == ["test_it: odd", "test_it: Zoë's"]


def test_record_changes_nothing_when_the_reference_crashes(course):
    course.kit("record", "halves", "--add", "odd", typed="7\n")
    before = {path: path.read_bytes() for path in course.root.glob("[st]*/halves/*")}
    source = course.root / "reference/halves/half.py"
    source.write_text(source.read_text().replace("// 2", "// 0").replace("Number", "N"))
    done = course.kit("record", "halves")
    assert (done.returncode, "ZeroDivisionError" in done.stderr) == (2, True)
    assert before == {path: path.read_bytes() for path in course.root.glob("[st]*/halves/*")}


def copies(root):
    return {path.name.partition(".kept")[0]: path for path in root.rglob("*.kept-*")}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def recorded(course):
    assert course.kit("record", "halves", "--add", "odd", typed="7\n").returncode == 0
    return course


def test_edits_to_derived_files_are_kept_as_copies_and_never_handed_out(recorded):
    root = recorded.root
    names = ["template/halves/half.py", "sample_io/halves/README.md", "sample_io/halves/odd.out"]
    for name in names:
        recorded.put(name, (root / name).read_text() + "# mine\n")
    done = recorded.kit("record", "halves")
    assert sorted(copies(root)) == ["README", "half", "odd"]
    for copy in copies(root).values():
        assert copy.read_text().endswith("# mine\n")
        assert copy.name in done.stdout
    halves = Course.at(root).assignment("halves")
    assert not [name for name in unzipped(handout_zip(halves, [])) if ".kept-" in name]


@pytest.mark.parametrize("history", ["ledger", "a first run"])
def test_ordinary_use_leaves_no_copies(history, recorded):
    if history == "a first run":
        shutil.rmtree(recorded.root / ".racko-kit")
        assert recorded.kit("record", "halves").stdout == "Everything is current.\n"
    for old, new in [("Half is", "Half:"), ("Half:", "It is")]:
        edit(recorded.root / "reference/halves/half.py", old, new)
        assert recorded.kit("record", "halves").stdout.count("Wrote") == 2
    assert copies(recorded.root) == {}


def test_without_a_ledger_an_edit_is_kept(recorded):
    shutil.rmtree(recorded.root / ".racko-kit")
    edit(recorded.root / "template/halves/half.py", "Write half", "Please write half")
    edit(recorded.root / "reference/halves/half.py", "Half is", "Half:")
    recorded.kit("record", "halves")
    assert "Please" in copies(recorded.root)["half"].read_text()


def test_an_input_file_with_no_table_becomes_a_case(course):
    course.put("sample_io/halves/big-one.in", "70\n")
    assert course.kit("record", "halves", "--check").returncode == 1
    assert course.kit("record", "halves").returncode == 0
    [case] = Course.at(course.root).assignment("halves").transcripts
    assert (case.title, case.dialogue.screen()) == ("big one", "Number: 70\nHalf is 35\n")


def test_edited_doctests_reach_the_tests_and_the_template(tmp_path):
    def function(name, factor):
        examples = f'    """\n    >>> {name}(2)\n    {2 * factor}\n    """\n'
        return f"def {name}(n):\n{examples}    return {factor} * n\n"

    files = {"twice.py": function("double", 2) + function("triple", 3)}
    lab = new_lab(tmp_path, files, "--solution twice.py")
    assert kit_here("record", "lab", "--check", cwd=tmp_path).returncode == 0
    lab.template.write_text("# mine\n" + lab.template.read_text())
    changed = function("double", 2).replace("(2)\n    4", "(5)\n    10")
    lab.reference.write_text(changed + function("tenfold", 10))
    assert "out of date" in kit_here("build", "lab", cwd=tmp_path).stderr
    assert kit_here("record", "lab", cwd=tmp_path).returncode == 0
    lab = Course.at(tmp_path).assignment("lab")
    assert lab.settings.tests == ["examples/twice.double.txt", "examples/twice.tenfold.txt"]
    assert len(list(lab.package.glob("examples/*"))) == 2
    assert "double(5)\n10" in (lab.package / lab.settings.tests[0]).read_text()
    assert lab.template.read_text().startswith('# mine\ndef double(n):\n    """\n    >>> double(5)')
    assert kit_here("record", "lab", "--check", cwd=tmp_path).returncode == 0
    assert copies(tmp_path) == {}


def test_a_test_file_added_later_stops_build_until_it_is_listed(tmp_path):
    lab = new_lab(tmp_path, {"twice.py": DOUBLE, "t.py": TEST}, "--solution twice.py --tests t.py")
    edit(lab.package / "settings.toml", "tests =", "# mine\ntests =")
    put(lab.package, {"test_more.py": TEST})
    done = kit_here("build", "lab", cwd=tmp_path)
    assert (done.returncode, "test_more.py isn't graded" in done.stderr) == (2, True)
    assert kit_here("record", "lab", cwd=tmp_path).returncode == 0
    assert '# mine\ntests = ["t.py", "test_more.py"]' in (lab.package / "settings.toml").read_text()
