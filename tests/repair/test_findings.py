"""What is shown must be the fault itself, once, with advice that is true of it."""

import ast
import math

import pytest
from helpers import edited, failures, grade_source, reference

from autograder.course.settings import Output
from autograder.course.transcripts import Dialogue
from autograder.repair.advice import Advice
from autograder.repair.edits.catalog import edits_of
from autograder.repair.edits.site import Context
from autograder.results.views.words import causes_of
from autograder.student.compare_dialogues import first_difference

A, B = reference("checkpoint-a"), reference("checkpoint-b")


def searched(source, *only):
    return grade_source("checkpoint-a", source, only=only, search=True)


def first_code(sheet):
    return causes_of(sheet.results)[0].places[0].code


@pytest.mark.once
def test_a_new_crash_is_no_error_exit():
    source = edited(A, 'sys.exit("The answer must be yes or no.")', "return ask_yes_or_no()")
    source = "def slot(a):\n    return a - 1\n" + source
    assert first_code(searched(source, "9", "13")) == "return ask_yes_or_no()"


def test_a_fault_that_refuses_every_answer_is_found():
    sheet = searched(edited(A, ".lower()", ".lower"), "9", "13")
    assert failures(sheet).strip().startswith("Look at")
    assert causes_of(sheet.results)[0].places[0].says == Advice.BRACKETS.value


def test_a_faulty_line_is_named_before_the_exit():
    source = edited(A, '"yes" and answer', '"yes" or answer')
    [result] = grade_source("checkpoint-a", source, only=("9",)).results
    assert "is always true" in result.message.partition("\n")[0]
    assert result.places[0].code == 'if answer != "yes" or answer != "no":'


def test_every_debugging_print_is_listed_for_removal():
    source = edited(A, "    return pile[-1]", "    print(pile)\n    return pile[-1]")
    source = edited(source, "    return pile.pop()", "    print(pile)\n    return pile.pop()")
    told = failures(searched(source, "1", "2"))
    assert told.count(Advice.STRAY.value) == 2
    assert "other failures" not in told


def test_a_line_of_provided_code_follows_the_broken_function():
    source = edited(B, "return human_rack, computer_rack", "return computer_rack, human_rack")
    sheet = grade_source("checkpoint-b", source, only=("8", "computer's rack is dealt in order"))
    assert [cause.subject for cause in causes_of(sheet.results)] == ["deal_initial_hands"]
    assert "wording" not in failures(sheet)


def test_other_wording_in_provided_code_is_called_a_change():
    sheet = grade_source("checkpoint-a", edited(A, '"-" * 50', '"=" * 30'), only=("sample",))
    assert "show_table was provided, and has been changed" in failures(sheet)


def test_a_printed_answer_is_not_called_debugging():
    source = edited(A, "return pile[-1]", "print(pile[-1])")
    told = failures(grade_source("checkpoint-a", source, only=("1", "9")))
    assert "must return its answer" in told
    assert "debugging" not in told


def test_a_missing_line_is_quoted_by_its_first_words():
    expected, actual = map(Dialogue.parse, ["Hi\nThe deck is empty.\nBye\n", "Hi\n"])
    words = first_difference(expected, actual, Output()).in_words()
    assert words.endswith("go on to print `The deck is empty.`")


@pytest.mark.parametrize(
    ("wrong", "right", "look"),
    [
        ("print(a)", "return a", Advice.PRINTED),
        ("g(a)", "return g(a)", Advice.RETURN),
        ("return a", "print(a)", Advice.UNPRINTED),
        ("return a.pop()", "return a[-1]", Advice.TAKING),
        ("return a(b)", "return a[b]", Advice.SQUARE),
        ("return a & b", "return a and b", Advice.CONDITION),
        ("return '{a}'", "return f'{a}'", Advice.UNFILLED),
    ],
)
def test_the_advice_fits_the_edit(wrong, right, look):
    source = f"def f(a, b):\n    {wrong}\n"
    edits = edits_of(0, source, Context.of(ast.parse(source)), {1, 2}, math.inf)
    looks = {source[: e.start] + e.text + source[e.end :]: e.advice for e in edits}
    assert looks[f"def f(a, b):\n    {right}\n"] is look


def test_no_edit_is_offered_for_a_file_that_is_out_of_reach():
    source = edited(
        A, "    return pile[-1]", '    print(open("/my/note.txt"))\n    return pile[-1]'
    )
    told = failures(searched(source, "1"))
    assert "only the files in its own folder" in told
    assert "Look at" not in told
