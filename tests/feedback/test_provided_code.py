"""Provided code is blamed for the whole games when it is their cause, and only then."""

import ast

import pytest
from helpers import ROOT, assignment, edited, failures, grade_source, reference

from autograder.feedback.provided_code import Changes, read_template, template_of
from autograder.results.views.words import causes_of
from autograder.submission.submission import submission_of

A = assignment("checkpoint-a")
PROGRAM = reference("checkpoint-a")
BUG = "return pile.pop()", "return pile.pop(0)"


def test_games_are_not_put_under_a_function_when_the_provided_code_is_gone():
    source = (ROOT / "tests/submissions/messages/games_blamed_on_a_function.py").read_text()
    sheet = grade_source("checkpoint-a", source, only=("4", "16"))
    function, provided, *games = sheet.results
    assert causes_of(sheet.results) == [function, provided]
    assert provided.mistake == "Provided code missing"
    assert {game.follows for game in games} == {provided.id}


def test_changed_code_is_one_cause_beside_a_faulty_function():
    source = edited(edited(PROGRAM, *BUG), 'f"Deck: {deck}"', 'f"Deck: {len(deck)}"')
    sheet = grade_source("checkpoint-a", source, only=("2", "16.1", "16.2"))
    function, provided = causes_of(sheet.results)
    assert (function.subject, provided.mistake) == ("get_top_card", "Provided code changed")
    assert provided.places[0].code == 'print(f"Deck: {len(deck)}")'
    assert sheet.results[-1].follows == provided.id


@pytest.mark.parametrize(
    "harmless",
    [('f"Deck: {deck}"', '"Deck:", deck'), ("def play_versus(", "def not_needed_yet(")],
)
def test_a_harmless_change_is_not_blamed_for_a_functions_fault(harmless):
    sheet = grade_source(
        "checkpoint-a", edited(edited(PROGRAM, *BUG), *harmless), only=("2", "16.1")
    )
    assert [cause.subject for cause in causes_of(sheet.results)] == ["get_top_card"]
    assert "was provided" not in failures(sheet)
    assert not sheet.results[-1].passed


def test_comments_layout_and_type_hints_are_no_change():
    tree = ast.parse(PROGRAM.replace("    rack = []", "    rack: list = []"))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns, node.body = None, node.body[1:]
        elif isinstance(node, ast.arg):
            node.annotation = None
    assert not Changes(template_of(A), submission_of(A, ast.unparse(tree)))
    changed = Changes(template_of(A), submission_of(A, PROGRAM.replace('"-" * 50', '"-" * 5')))
    assert changed.changed == ["show_table"]


@pytest.mark.parametrize("body", ["pass", "return 0", "x = []  # TODO\n    return x", "..."])
def test_a_templates_stub_is_not_provided_code(body):
    source = f"def stub():\n    {body}\ndef given():\n    print(stub())\n"
    assert list(read_template(source).functions) == ["given"]


def test_a_main_that_the_student_writes_can_be_uncalled_but_not_missing():
    lab = assignment("solitaire")
    uncalled = Changes(template_of(lab), submission_of(lab, "def main():\n    print(1)\n"))
    script = Changes(template_of(lab), submission_of(lab, "print(1)\n"))
    assert (uncalled.never_called, script.never_called, script.is_gone) == (True, False, False)


def test_a_guard_that_students_are_to_fill_in_is_not_provided_code():
    template = read_template('if __name__ == "__main__":\n    pass  # Write your program here.\n')
    own = 'def main():\n    print(1)\n\nif __name__ == "__main__":\n    main()\n'
    assert not Changes(template, submission_of(A, own))
