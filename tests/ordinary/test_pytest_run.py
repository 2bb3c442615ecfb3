"""Real pytest decides, and one mistake of the student's doesn't fail every test."""

import os
import sys
from xml.etree import ElementTree

import pytest
from drafting import put
from helpers import edited, failures, kit_here, run

from autograder.grading.grade import grade, list_tests
from autograder.submission.submission import submission_of

SLIPS = [
    ("(1 + TAX)", "(1 - TAX)"),
    ("raise OutOfStock(name)", "raise ValueError(name)"),
    ("[] if items is None else items", "list(items or [])"),
    ('return shelves["top"]', 'return shelves["top"][:]'),
    ("Digits, please.", "Digits."),
    ("randint(1, 6)", "randint(0, 6)"),
    ('"\\n".join(lines)', '" ".join(lines)'),
    ("sys.exit(3)", "sys.exit(1)"),
]
TWO = "def one():\n    return 1\ndef two():\n    return 2\n"
TESTS = """
    from calc import one, two
    def test_one(): assert one() == 1
    def test_two(): assert two() == 2
    """


def test_the_solution_passes_everything_and_the_judge_imports_none_of_it(shop):
    before = os.getcwd(), list(sys.path), dict(os.environ)
    [sheet] = shop.grade(shop.solution)
    assert (failures(sheet), sheet.faults) == ("", [])
    assert sheet.score == len(sheet.results) > 45
    assert (os.getcwd(), sys.path, dict(os.environ)) == before
    assert not {"shop", "fakes", "test_functions"} & set(sys.modules)
    looks_inside = ["library_classes", "generator", "subclass_in_the_test", "looking_at_code"]
    assert shop.unwitnessed() == [f"test_{name}" for name in looks_inside]


@pytest.mark.once
def test_a_broken_solution_gets_plain_pytests_verdicts(shop, shop_copy):
    source = shop.solution
    for old, new in SLIPS:
        source = edited(source, old, new)
    (shop_copy / "shop.py").write_text(source)
    options = ["--disable-plugin-autoload", "--junitxml=report.xml", "--doctest-glob=*.txt"]
    run(sys.executable, "-m", "pytest", *options, *shop.assignment.settings.tests, cwd=shop_copy)
    theirs = {}
    for case in ElementTree.parse(shop_copy / "report.xml").iter("testcase"):
        name = case.get("name").replace("examples.txt", "test_examples")
        if case.find("skipped") is None:
            theirs[name] = theirs.get(name, True) and case.find("failure") is None
    [sheet] = shop.grade(source, explain=False)
    ours = {result.id.rpartition("::")[2]: result.passed for result in sheet.results}
    assert (ours, sheet.faults) == (theirs, [])
    assert 15 < list(ours.values()).count(False) < 35


@pytest.mark.once
def test_without_fork(shop, monkeypatch):
    list_tests(shop.assignment)
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    [sheet] = shop.grade(shop.solution)
    assert (failures(sheet), sheet.passed) == ("", True)


@pytest.mark.once
def test_an_empty_file_has_the_same_tests(shop):
    [sheet] = shop.grade("", explain=False)
    assert [r.id for r in sheet.results] == [r.id for r in list_tests(shop.assignment)]
    assert (sheet.score, sheet.faults) == (0, [])


@pytest.mark.parametrize(
    ("body", "words"),
    [
        pytest.param("while True: pass", "one() was still running", marks=pytest.mark.once),
        ("import os; os._exit(0)", "one() ended the program"),
        ("raise KeyboardInterrupt", "one() crashed"),
    ],
)
def test_a_test_that_ends_its_process_fails_alone(lab, body, words):
    [sheet] = lab(TWO, TESTS).grade(TWO.replace("return 1", body))
    assert [result.passed for result in sheet.results] == [False, True]
    assert words in failures(sheet)


def test_a_restart_forgets_neither_what_tests_stored_nor_a_gate_that_shut(lab):
    tests = """
        import calc
        state = {}
        def test_stores(): state["two"] = calc.two()
        def test_gate():
            try:
                calc.one()
            except Exception:
                state["shut"] = True
                raise
        def test_needs_the_first(): assert state["two"] == 2
        def test_behind_the_gate(): assert "shut" not in state
        """
    [sheet] = lab(TWO, tests).grade(TWO.replace("return 1", "import os; os._exit(0)"))
    assert [result.passed for result in sheet.results] == [True, False, True, False]


@pytest.mark.parametrize(
    "start",
    [
        "def main():\n    1 / 0\nmain()\n",
        "number = int(input())\nprint(number)\nexit()\n",
        pytest.param(
            "while True:\n    try: input()\n    except EOFError: pass\n", marks=pytest.mark.once
        ),
    ],
)
def test_an_unguarded_start_costs_nothing(lab, start):
    [sheet] = lab(TWO, TESTS).grade(TWO + start)
    assert sheet.score == 2
    assert "starts running at line" in sheet.notes[0]


def test_a_crash_beside_an_unguarded_main_still_counts(lab):
    [sheet] = lab(TWO, TESTS).grade(TWO + "def main(): pass\nprint(1 / 0)\nmain()\n")
    assert (sheet.score, sheet.results[0].places[0].line) == (0, 6)
    assert sheet.results[1].follows == sheet.results[0].id


def test_a_missing_name_fails_only_its_own_tests_and_never_falls_back_on_pythons(lab):
    tests = """
        import pytest
        from calc import one, two, sum
        def total(): return sum([1, 2])
        def test_one(): assert one() == 1
        def test_two(): assert two is not None
        def test_raises():
            with pytest.raises(Exception): two(2)
        def test_sum(): assert total() == 3
        """
    [sheet] = lab(TWO + "def sum(items): return 3", tests).grade("def one(): return 1")
    assert [result.passed for result in sheet.results] == [True, False, False, False]
    assert "no function called two" in sheet.results[1].message
    assert "no function called sum" in sheet.results[3].message


@pytest.mark.parametrize("how", ["from extra import three", "from extra import *"])
def test_a_syntax_error_in_a_second_file_fails_only_the_tests_that_use_it(lab, how):
    tests = f"""
        import calc, extra
        {how}
        def test_one(): assert calc.one() == 1
        def test_name(): assert three() == 3
        def test_module(): assert extra.three() == 3
        """
    assignment = lab(TWO, tests, settings={"other_files": ["extra.py"]}).assignment
    for path in (assignment.template, assignment.reference):
        path.with_name("extra.py").write_text("def three(): return 3")
    handed_in = submission_of(assignment, TWO)
    handed_in.files["extra.py"] = b"def three()\n    return 3\n"
    one, *others = grade(assignment, handed_in).results
    assert one.passed
    assert [(r.mistake, r.places[0].file) for r in others] == [("Syntax error", "extra.py")] * 2


def test_a_script_is_run_by_each_import_and_by_a_shell(lab):
    script = "name = input('Name: ')\nprint('Hi', name)\n"
    tests = """
        import importlib, os, sys
        def test_import(monkeypatch, capsys):
            for name in ("Ann", "Bo"):
                monkeypatch.setattr("builtins.input", lambda prompt: name)
                sys.modules.pop("calc", None)
                assert importlib.import_module("calc").name == name
            assert capsys.readouterr().out == "Hi Ann\\nHi Bo\\n"
        def test_shell():
            print("Cy", file=open("in.txt", "w"), flush=True)
            assert os.system("python3 calc.py < in.txt > out.txt") == 0
            assert open("out.txt").read() == "Name: Hi Cy\\n"
        """
    course = lab(script, tests, settings={"run_only": True})
    assert course.scores(script, script.replace("Hi", "Ho")) == [2, 0]
    assert course.unwitnessed() == []


def test_the_top_of_the_students_file_may_read_the_tests_data(lab):
    source = "WORDS = open('words.txt').read().split()\n"
    tests = "import calc\ndef test_it(): assert calc.WORDS == ['a', 'b']\n"
    course = lab(source, tests, words__txt="a b")
    assert (course.scores(source), course.unwitnessed()) == ([1], [])


@pytest.mark.once
def test_under_the_guard_alone_as_on_windows_and_macos(shop, monkeypatch):
    list_tests(shop.assignment)
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock,seccomp")
    monkeypatch.setattr("autograder.sandbox.scratch.is_root", lambda: False)
    [sheet] = shop.grade(shop.solution)
    assert (failures(sheet), sheet.passed, bool(sheet.guarded)) == ("", True, True)


@pytest.mark.once
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_doctest_file_may_be_in_any_usual_encoding(encoding, tmp_path):
    files = {"lab.py": "def drink():\n    return 'café'\n"}
    assert kit_here("init", tmp_path, "--empty").returncode == 0
    put(tmp_path, files)
    text = ">>> from lab import drink\r\n>>> drink()\r\n'café'\r\n"
    (tmp_path / "lab.txt").write_bytes(text.encode(encoding))
    done = kit_here("new", "lab", "--solution", "lab.py", "--tests", "lab.txt", cwd=tmp_path)
    assert "The solution gets 1/1" in done.stdout, done.stderr
