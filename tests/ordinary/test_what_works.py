"""data/shop uses all that docs/existing-tests.md promises."""

import os
import sys
from xml.etree import ElementTree

import pytest
from helpers import edited, failures, run

from autograder.grading.grade import list_tests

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


def test_the_solution_passes_everything(shop):
    before = os.getcwd(), list(sys.path), dict(os.environ), sys.stdout
    [sheet] = shop.grade(shop.solution)
    assert (failures(sheet), sheet.faults) == ("", [])
    assert sheet.score == len(sheet.results) > 45
    assert (os.getcwd(), sys.path, dict(os.environ), sys.stdout) == before
    assert not {"shop", "fakes"} & set(sys.modules)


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
    monkeypatch.setenv("RACKO_KIT_PORTABLE", "1")
    only = ("tmp_path", "conversation", "input_and_stdout", "callbacks")
    [sheet] = shop.grade(shop.solution, only=only)
    assert (failures(sheet), sheet.score) == ("", 4)


@pytest.mark.once
def test_an_empty_file_has_the_same_tests_and_leaves_nothing_for_the_next(shop):
    sheet, after = shop.grade("", shop.solution, explain=False)
    assert (failures(after), after.faults) == ("", [])
    assert [r.id for r in sheet.results] == [r.id for r in list_tests(shop.assignment)]
    assert (sheet.score, sheet.faults) == (0, [])


def test_a_script_is_run_by_each_import(lab):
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
    sheets = course.grade(script, script.replace("Hi", "Ho"), explain=False)
    assert [(sheet.score, sheet.faults) for sheet in sheets] == [(2, []), (0, [])]


@pytest.mark.once
def test_numpy_arrays(lab):
    numpy = pytest.importorskip("numpy")
    source = "import numpy\ndef doubled(a): return 2 * a\n"
    tests = """
        import numpy, calc
        def test_it():
            given = numpy.eye(2)
            numpy.testing.assert_array_equal(calc.doubled(given), [[2, 0], [0, 2]])
            assert given.sum() == 2
        """
    in_place = source.replace("return 2 * a", "a *= 2; return a")
    pointer = """
        class Array:
            __array_interface__ = {"shape": (2, 2), "typestr": "<f8", "data": (8, 0), "version": 3}
        def doubled(a): return Array()
        """
    course = lab(source, tests, settings={"packages": [f"numpy=={numpy.__version__}"]})
    sheets = course.grade(source, in_place, pointer, explain=False)
    assert [(sheet.score, sheet.faults) for sheet in sheets] == [(1, []), (0, []), (0, [])]
