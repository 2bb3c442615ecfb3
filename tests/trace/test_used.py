"""A score sheet knows which functions ran, and finds that out only if it is asked."""

import pickle
from dataclasses import replace

from helpers import grade_source, reference

from autograder.harness.suite import Suite


def test_the_names_are_found_once_and_only_when_read(monkeypatch):
    gradings, grade = [], Suite.grade
    monkeypatch.setattr(Suite, "grade", lambda *args: gradings.append(args) or grade(*args))
    sheet = replace(grade_source("checkpoint-a", reference("checkpoint-a"), only=("7",)))
    assert len(gradings) == 1
    assert sheet.used == {"find_and_replace", "add_card_to_discard"}
    assert sheet.used - {"find_and_replace"} == {"add_card_to_discard"}
    assert sheet.used.union(["x"]) == {"x"} | pickle.loads(pickle.dumps(sheet)).used
    assert len(gradings) == 2
