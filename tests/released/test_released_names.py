"""Every function, class, method and parameter of the first release is still there.

names.txt lists them as they were at 4aaf2e7, and is never regenerated.
"""

import importlib
import inspect
import re
from pathlib import Path

import pytest

from autograder.released import RENAMED

# The release's own hooks into pytest. Nothing but pytest ever called them.
MACHINERY = re.compile(r"autograder\.judge\.plugin:(Tests|Plugin)")
LINES = (Path(__file__).parent / "names.txt").read_text().splitlines()


def problem_with(line):
    module, path, old = re.fullmatch(r"([\w.]+):([\w.]+)(?:\((.*)\))?", line).groups()
    found = importlib.import_module(module)
    for name in path.split("."):
        if not hasattr(found, name) and name not in getattr(found, "__annotations__", {}):
            return "is gone"
        found = getattr(found, name, None)
    if old is None:
        return None
    kinds = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    now = [p for p in inspect.signature(found).parameters.values() if p.kind not in kinds]
    function = found.__init__ if isinstance(found, type) else found
    renamed = RENAMED if hasattr(function, "__wrapped__") else {}
    old = [name for name in old.split(", ") if name]
    names = [renamed.get(name.rstrip("="), name.rstrip("=")) for name in old]
    if [parameter.name for parameter in now[: len(old)]] != names:
        return f"now takes {[parameter.name for parameter in now]}"
    optional = [name.endswith("=") for name in old] + [True] * len(now)
    required = [
        p.name for p, was in zip(now, optional, strict=False) if was and p.default is p.empty
    ]
    return f"now requires {required}" if required else None


def test_every_released_name_takes_its_released_arguments():
    problems = {line: problem_with(line) for line in LINES if not MACHINERY.match(line)}
    assert {line: problem for line, problem in problems.items() if problem} == {}


def test_a_program_written_against_the_release_runs():
    from autograder.judge import Student
    from autograder.judge.grade import grade
    from autograder.judge.grading import Grading, Scope
    from autograder.record.record import Record

    from autograder.course.assignment import Course
    from autograder.show.gradescope import results_json

    assignment = Course().assignment("checkpoint-a")
    record = grade(assignment, assignment.reference, Scope(only=("1",)))
    assert isinstance(record, Record)
    assert '"score": 3' in results_json(record=record)
    with Grading(assignment, assignment.reference) as grading:
        assert grading.load(), grading.record.problem
        outcome = Student(grading=grading).call("play_hand", [2], [3], [1], typed=["?"]).outcome
        assert (outcome.ending, f"{outcome.ending}") == ("exited", "exited")
        assert outcome.used + ["x"] == ["ask", "ask_yes_or_no", "play_hand", "show_top_card", "x"]
    with pytest.raises(ImportError):
        from autograder.judge import Nothing  # noqa: F401
