"""A submission that passes pays nothing for the words on failures."""

import re
import sys

import pytest
from helpers import ROOT, run


@pytest.mark.once
def test_a_passing_grade_imports_no_explanations():
    grade = ["-m", "autograder", "grade", "checkpoint-a", "reference/racko"]
    done = run(sys.executable, "-X", "importtime", *grade, cwd=ROOT)
    imported = set(re.findall(r"autograder\.(\w+\.\w+)", done.stderr))
    assert done.returncode == 0
    # These two are part of autograder.api.
    assert {n for n in imported if n.startswith("explain.")} == {"explain.failure", "explain.text"}
    assert not imported & {"checks.facts", "checks.moments", "checks.diagnoses", "locate.search"}
