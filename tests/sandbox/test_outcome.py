"""A reply is checked and capped as it enters the judge."""

import json

import pytest

from autograder.sandbox.outcome import MAX_LISTED, read_outcome


def read(**fields):
    return read_outcome(json.dumps({"ending": "crashed", **fields}).encode())


@pytest.mark.parametrize(
    "fields",
    [
        {"ending": "won"},
        {"score": 100},
        {"pieces": []},
        {"pieces": [1]},
        {"error_kinds": [None]},
        {"frames": [["racko.py", "one", "f"]]},
        {"files": {"a.txt": 1}},
        {"keywords": {"a": {"eval": "1"}}},
        {"spent": -1.0},
        {"cpu": float("nan")},
    ],
)
def test_a_malformed_reply_ends_the_case(fields):
    outcome = read(**fields)
    assert (outcome.ending, outcome.last) == ("died", True)


def test_long_text_and_lists_are_cut():
    long = "x" * 100_000
    outcome = read(error=long, detail=long, stderr=long, frames=[[long, 1, long]] * 100)
    assert outcome.ending == "crashed"
    assert len(outcome.frames) == MAX_LISTED
    assert len(repr(outcome)) < 50_000
