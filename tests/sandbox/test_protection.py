"""Whichever command staff run on a student's code, they hear once of what is left open."""

import pytest
from helpers import assignment, kit_here


@pytest.mark.parametrize("words", [["sample"], ["1"], ["sample", "1"], ["1", "--trace"]])
def test_replay_warns_once(monkeypatch, tmp_path, words):
    monkeypatch.setenv("RACKO_KIT_WITHOUT", "namespaces,landlock")
    reference = assignment("checkpoint-a").reference
    done = kit_here("replay", "checkpoint-a", reference, *words, cwd=tmp_path)
    assert done.returncode == 0
    assert done.stderr.count("Warning: Here, student code can read files") == 1
