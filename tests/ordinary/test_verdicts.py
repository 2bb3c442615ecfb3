"""Tests that once acted otherwise than under their own runner get that runner's scores."""

from pathlib import Path

import pytest
from helpers import failures, mostly_once

FAULTS = Path(__file__).parent / "data" / "faults"
# For each folder: its solution, and the score of that and of each other program.
SCORES = {
    "shared-state-full-marks": {
        "sol/cart.py": 4,
        "wrong_classattr/cart.py": 3,
        "wrong_default/cart.py": 3,
    },
    "logging-handler": {"sol/worker.py": 3, "wrong_noisy/worker.py": 2},
    "gate-ignored": {"hello.py": 2, "student/hello.py": 0},
    "top-level-crash-full-marks": {
        "sol/temp.py": 2,
        "crash_top/temp.py": 0,
        "assert_top/temp.py": 0,
    },
    "callback-timeout": {"sol/srt.py": 1, "ok_insertion/srt.py": 1},
    "correct-code-zero": {"sol/text.py": 1, "ok_import_pytest/text.py": 1},
    "correct-code-zero/debug_print": {"sol/tab.py": 2, "ok_debug/tab.py": 2},
    "bonus-dropped": {"hello.py": 12},
    "buffered-stdout": {"hello.py": 1},
    "gradescope-paths": {"hello.py": 2},
    "function-name-at-top": {"lab.py": 2},
    "one-case-skips-itself": {"lab.py": 2},
    "mock-turtle-times-out": {"square.py": 1},
    "slow-rerun": {"sol/bst.py": 4, "wrong/bst.py": 2},
}
QUICK = ["shared-state-full-marks", "gate-ignored", "top-level-crash-full-marks", "bonus-dropped"]
ADD = "def add(a, b):\n    return a + b\n"


@pytest.mark.parametrize("folder", mostly_once(SCORES, QUICK))
def test_scores_are_their_own_runners(lab, folder):
    programs = [FAULTS / folder / name for name in SCORES[folder]]
    sources = [program.read_text() for program in programs]
    [tests] = (FAULTS / folder).glob("test_*.py")
    course = lab(sources[0], tests.read_text(), file=programs[0].name)
    assert course.scores(*sources) == list(SCORES[folder].values())


@pytest.mark.once
def test_a_linter_works_as_a_library_and_as_a_program(lab):
    tests = """
        import subprocess, sys, pycodestyle
        def test_library():
            assert pycodestyle.StyleGuide().check_files(["calc.py"]).total_errors == 0
        def test_program():
            assert subprocess.run([sys.executable, "-m", "pycodestyle", "calc.py"]).returncode == 0
        """
    course = lab(ADD, tests, settings={"packages": ["pycodestyle"]})
    right, untidy = course.grade(ADD, ADD.replace("a + b", "a +  b"))
    assert (right.score, untidy.score, course.unwitnessed()) == (2, 0, ["test_program"])
    assert "E222" in untidy.results[0].message


@pytest.mark.once
def test_state_in_a_library_async_tests_warnings_and_exec(lab):
    source = """
        import decimal, logging, warnings
        def narrow(): decimal.getcontext().prec = 3
        async def later(): return 1
        def old(): warnings.warn("old", DeprecationWarning); logging.warning("old")
        """
    tests = """
        import decimal, unittest, pytest, calc
        def test_library():
            calc.narrow()
            assert decimal.getcontext().prec == 3
        class Later(unittest.IsolatedAsyncioTestCase):
            async def test_async(self): self.assertEqual(await calc.later(), 1)
        def test_old(caplog):
            with pytest.warns(DeprecationWarning): calc.old()
            assert caplog.messages == ["old"]
        def test_exec():
            exec(open("calc.py").read(), names := {})
            assert "narrow" in names
        """
    assert lab(source, tests).scores(source, "async def later(): pass") == [4, 0]


def test_gradescopes_decorators_and_files(lab):
    tests = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import *
        from gradescope_utils.autograder_utils.files import check_submitted_files
        from calc import add
        class All(unittest.TestCase):
            @weight(2)
            def test_files(self):
                self.assertEqual(check_submitted_files(["calc.py", "b.py"]), ["b.py"])
                print("All there")
            @leaderboard("sum")
            def test_leader(self, set_leaderboard_value=None):
                set_leaderboard_value(add(2, 3))
            @partial_credit(10)
            def test_partial(self, set_score=None):
                set_score(add(2, 3))
        """
    right, wrong = lab(ADD, tests).grade(ADD, ADD.replace("+", "-"))
    assert (right.score, wrong.score, wrong.max_score) == (7, 1, 12)
    assert (right.results[0].message, wrong.leaderboard[0].value) == ("All there", -1)


def test_a_missing_package_fails_only_the_tests_that_use_it(lab, monkeypatch):
    tests = """
        import pycodestyle, calc
        def test_works(): assert calc.add(1, 2) == 3
        def test_style(): assert pycodestyle.StyleGuide()
        """
    course = lab(ADD, tests, settings={"packages": ["pycodestyle"]})
    assert course.scores(ADD) == [2]
    # As on a laptop that lacks it, where pytest comes with the handout.
    for module in ("worker_setup", "pytest_libraries"):
        monkeypatch.setattr(f"autograder.sandbox.{module}.package_folders", lambda pins: [])
    [sheet] = course.grade(ADD)
    assert [result.passed for result in sheet.results] == [True, False]
    assert "python -m pip install pycodestyle" in failures(sheet)


def test_an_installed_package_that_the_course_does_not_list_is_out_of_sight(lab):
    tests = "import calc\ndef test_it(): assert calc.add(1, 2) == 3\n"
    [sheet] = lab(ADD, tests).grade("import pycodestyle\n" + ADD)
    assert (sheet.score, sheet.results[0].mistake) == (0, "Import not installed")


def test_a_file_may_also_hold_tests_that_take_student(lab):
    tests = """
        import calc
        from autograder.api import Failure, template_module
        def test_ordinary():
            if calc.add(1, 2) != template_module(__file__, "lab/calc.py").add(1, 2):
                raise Failure("Add them.", "No sum")
        def test_the_kits(student): student.call("add", 1, 2).expect_returned(3)
        """
    right, wrong = lab(ADD, tests).grade(ADD, ADD.replace("+", "-"))
    assert (right.score, right.max_score, wrong.score) == (2, 2, 0)
    assert ("Add them.", "No sum") in [(each.message, each.mistake) for each in wrong.results]


def test_the_judge_never_imports_an_ordinary_file_beside_one_of_its_own(lab):
    ordinary = (
        "import calc, os\nassert os.path.isdir('/autograder')\ndef test_it(): assert calc.add"
    )
    own = "def test_the_kits(student): student.call('add', 1, 2).expect_returned(3)\n"
    course = lab(ADD, ordinary, settings={"tests": ["test_it.py", "test_own.py"]}, test_own__py=own)
    assert course.scores(ADD) == [2]


GATED = """
    import unittest, calc
    class All(unittest.TestCase):
        def test_b_gate(self):
            All.is_open = calc.add(1, 2) == 3
        def test_a_behind(self):
            assert All.is_open and open("/autograder/source/made.txt").read() == "made"
    """
RUN_SCRIPT = """
    import pathlib, unittest
    if __name__ == "__main__":
        pathlib.Path("/autograder/source/made.txt").write_text("made")
        loader = unittest.TestLoader()
        loader.sortTestMethodsUsing = lambda a, b: -1 if a > b else 1
        unittest.TextTestRunner().run(loader.discover("."))
        raise SystemExit("never reached")
    """


def test_the_courses_run_script_sets_up_and_chooses_the_order(lab):
    course = lab(ADD, GATED, run_tests__py=RUN_SCRIPT)
    assert (course.scores(ADD, ADD.replace("+", "-")), course.unwitnessed()) == ([2, 1], [])


@pytest.mark.once
@pytest.mark.parametrize("script", ["print('by hand')", "import nowhere", "raise SystemExit"])
def test_a_run_script_that_is_of_no_use_here_is_passed_over(lab, script):
    tests = "import calc\ndef test_it(): assert calc.add(1, 2) == 3\n"
    assert lab(ADD, tests, run_tests__py=script).scores(ADD) == [1]
