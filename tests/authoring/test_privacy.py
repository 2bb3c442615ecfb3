"""A table that only hidden tests use stays out of the handout, however it is filled."""

import pytest

from autograder.authoring.privacy import public_part
from autograder.course.settings import Settings

TESTS = """
def test_shown(): SHOWN
@visibility("hidden")
def test_late(): CASES, SHOWN, sys.path, os.environ
"""


def handed_out(top):
    files = {"t.py": (top + TESTS).encode(), "cases.json": b"LEAK"}
    return public_part(files, Settings("T", "t", "twice.py", tests=["t.py"]), [])


@pytest.mark.parametrize(
    "filling",
    [
        "CASES.append('LEAK')",
        "CASES += ['LEAK']",
        "CASES['LEAK'][0] = 1",
        "for n in 'LEAK':\n    if n:\n        pair = n, n\n        CASES.append(pair)",
        "with open('cases.json') as file:\n    CASES = json.load(file)",
    ],
)
def test_a_hidden_table_goes_with_all_that_fills_it(filling):
    public = handed_out(f"CASES = []\n{filling}")
    assert b"LEAK" not in public["t.py"]
    assert b"CASES" not in public["t.py"]
    assert ("cases.json" in public) == ("json" not in filling)


@pytest.mark.parametrize(
    "top",
    [
        "import sys\nsys.path.append('lib')",
        "import os\nos.environ['MODE'] = 'test'",
        "CASES = []\nSHOWN = []\nfor n in 'ab':\n    CASES.append(n)\n    SHOWN.append(n)",
        "CASES = []\nCASES.append(1)\nSHOWN = CASES[:1]",
        "CASES = []\nfor n in 'ab':\n    CASES.append(n)\n    prepare(n)",
    ],
)
def test_what_a_visible_test_may_need_stays(top):
    assert handed_out(top)["t.py"].decode().startswith(top)
