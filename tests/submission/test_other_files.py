"""A submission of several files."""

from dataclasses import replace

from helpers import (
    assignment,
)

from autograder.submission.submission import submission_of


def test_submission_of_takes_other_files_from_the_reference():
    racko = assignment("checkpoint-a")
    both = replace(racko, settings=replace(racko.settings, other_files=["strategy.py"]))
    theirs = (racko.reference.parent / "strategy.py").read_text(encoding="utf-8")
    assert submission_of(both, "x = 1").source("strategy.py") == theirs
    assert submission_of(both, {"strategy.py": "y = 2"}).source("strategy.py") == "y = 2"
