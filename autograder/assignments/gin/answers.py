"""Reach the student's answers to questions 1 to 4, and check the form of the written ones."""

import re
from pathlib import Path
from typing import Any

from autograder.api import Failure, Student, shown

from .provided import gin

DRIVER = Path(__file__).with_name("answers_driver.py")
HEADINGS = {
    "build_game": "build_game()",
    "play_match": "play_match(player1, player2, set_points=3)",
}
CLASSES = {
    name: kind
    for name, kind in vars(gin).items()
    if isinstance(kind, type) and kind.__module__ == gin.__name__
}
NO_PANDAS = (
    "Your code uses pandas, and this Python doesn't have it. Install it with "
    "`python -m pip install pandas`, or use scorecard.totals() in place of scorecard.score. "
    "Gradescope has pandas, so either way is fine there."
)


def try_out(student: Student, function: str, *args: Any, what: str) -> dict[str, Any]:
    """What the driver of that name saw the student's function do."""
    call = student.drive(DRIVER, function, *args, what=what)
    outcome = call.outcome
    if outcome.error == "ModuleNotFoundError" and "pandas" in outcome.detail:
        call.fail(NO_PANDAS, "pandas not installed")
    if outcome.value == "parameters":
        message = f"{function} can't be called as {what}. It must start: def {HEADINGS[function]}:"
        call.fail(message, "Other parameters")
    if outcome.value == "missing" or outcome.error == "NotImplementedError":
        call.expect_defined(function, missing=bool(outcome.value))
    if not isinstance(seen := call.returned, dict):
        call.fail(f"{what} gave back or printed more than the grader can hold.", "Too much output")
    return seen


def _variables(student: Student) -> dict[str, Any]:
    found = student.drive(DRIVER, "variables", what="Reading your answers").returned
    return found if isinstance(found, dict) else {}


def written(student: Student, name: str) -> Any:
    """A variable's value. Lines of text with commas between them are joined."""
    variables = student.once(_variables)
    if name not in variables:
        cure = "Put it back, spelt exactly so and starting at the left edge."
        raise Failure(f"Your file has no variable called {name}. {cure}", "Answer missing", name)
    value = variables[name]
    is_lines = isinstance(value, list) and all(isinstance(line, str) for line in value)
    return " ".join(value) if is_lines and name != "QUESTION_2_PAIRS" else value


def expect_sentence(value: Any, where: str, about: str) -> None:
    if not isinstance(value, str):
        message = f"{where} should be text in quotes, but it is {shown(value)}."
        raise Failure(message, "Answer malformed", where)
    if not any(map(str.isalpha, value)):
        raise Failure(f"{where} is blank. Say {about}.", "Answer blank", where)


def choice_of(student: Student) -> str:
    return str(written(student, "QUESTION_1_CHOICE")).strip(" \n.").lower()


def pairs_of(student: Student) -> list[Any]:
    """The first three lines of QUESTION_2_PAIRS that aren't blank."""
    pairs = written(student, "QUESTION_2_PAIRS")
    if not isinstance(pairs, list):
        message = f"QUESTION_2_PAIRS should be a list of three lines, but it is {shown(pairs)}."
        raise Failure(message, "Answer malformed", "QUESTION_2_PAIRS")
    filled = [pair for pair in pairs if pair != ["", "", ""]]
    if len(filled) > 3:
        student.note("QUESTION_2_PAIRS has more than three lines. Only the first three count.")
    return filled[:3]


def class_named(text: Any) -> str | None:
    """Letter case, spaces, a plural, `gin.` and `()` are all forgiven."""
    word = re.sub(r"^gin\.|\(\)$|\s", "", str(text).strip().lower())
    return next((name for name in CLASSES if word in (name.lower(), name.lower() + "s")), None)
