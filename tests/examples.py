"""Build whole programs from the small examples in submissions/racko, and check their results."""

import json
import re
from collections import defaultdict

import pytest
from helpers import ROOT, reference

from autograder.results.views.gradescope import results_json
from autograder.results.views.words import causes_of

EXAMPLES = sorted(path.stem for path in (ROOT / "tests/submissions/racko").glob("*.py"))
TEST_COUNT = {"checkpoint-a": 51, "checkpoint-b": 42}
GUARD = 'if __name__ == "__main__":\n    main()\n'


def example(name):
    """Returns what its comment lines expect, its assignment, and the whole program."""
    text = (ROOT / f"tests/submissions/racko/{name}.py").read_text(encoding="utf-8")
    expected = defaultdict(list)
    for key, value in re.findall(r"^# ([a-z ]+): (.*)", text, re.M):
        expected[key].append(value)
    [assignment] = expected["assignment"] or ["checkpoint-a"]
    code = re.sub(r"\A(# .*\n)+", "", text)
    if expected["whole file"]:
        return expected, assignment, code
    program = reference(assignment).removesuffix(GUARD)
    for function in expected["without"] + re.findall(r"^def (\w+)", code, re.M):
        program = re.sub(rf"^def {function}\(.*\n([ )].*\n|\n)*", "", program, flags=re.M)
    return expected, assignment, f"{program}{code}\n\n{'' if expected['guard'] else GUARD}"


def check_example(name, sheet):
    """Check an example's sheet against the comment lines at the top of its file."""
    expected, assignment, _ = example(name)
    text = results_json(sheet)
    results = json.loads(text)
    visible = [test for test in results["tests"] if test["visibility"] == "visible"]
    told = "\n".join([results["output"], *(test["output"] for test in visible)])

    assert not sheet.faults
    assert len(text.encode()) < 100_000
    assert len(results["tests"]) == TEST_COUNT[assignment]
    assert sum(test["max_score"] for test in results["tests"]) == pytest.approx(100)
    assert results["score"] == float(*expected["score"])
    for words in expected["says"]:
        assert words in told
    assert "autograder" not in told, "only the student's own frames are shown"
    for function in expected["touches"]:
        first, *others = causes_of(sheet.results)
        assert {first.subject, *(c.subject for c in others if not c.slipped)} == {function}
        for result in sheet.results:
            assert result.passed or result.slipped or function in [result.subject, *result.used]
