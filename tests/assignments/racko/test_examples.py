"""The grader's own test: every example submission gets its expected score and message."""

import json

import pytest
from examples import EXAMPLES, example
from helpers import grade_source, mostly_once

from autograder.results.views.gradescope import results_json
from autograder.results.views.words import causes_of

TEST_COUNT = {"checkpoint-a": 51, "checkpoint-b": 42}
QUICK = ("b_rebinds_the_deck", "load_curly_quotes", "load_missing_colon", "no_main_guard")


@pytest.mark.parametrize("name", mostly_once(EXAMPLES, QUICK))
def test_example(name):
    expected, assignment, source = example(name)
    sheet = grade_source(assignment, source)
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
