"""data/shop uses all that docs/existing-tests.md promises."""

import os
import sys
from xml.etree import ElementTree

import pytest
from helpers import edited, failures, run

from autograder.harness.grade import list_tests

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


def test_the_solution_passes_everything_each_time(shop):
    before = os.getcwd(), list(sys.path), dict(os.environ), sys.stdout
    for sheet in shop.grade(shop.solution, shop.solution):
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
def test_an_empty_file_has_the_same_tests_and_passes_none(shop):
    [sheet] = shop.grade("", explain=False)
    assert [r.id for r in sheet.results] == [r.id for r in list_tests(shop.assignment)]
    assert (sheet.score, sheet.faults) == (0, [])
