"""What traced reruns add to the results of a whole grading."""

from helpers import edited, grade_source, reference

from autograder.results.views.words import causes_of

A = reference("checkpoint-a")
B = reference("checkpoint-b")


def test_a_return_is_shown_with_the_variables_that_decided_it(snapshot):
    source = (
        "def check_racko(rack):\n    first = rack[0]\n"
        "    if first <= rack[-1]:\n        return first < 0\n    return False\n"
    )
    cause = causes_of(grade_source("checkpoint-a", source, only=("check_racko",)).results)[0]
    assert cause.places[-1].line == 4
    assert cause.explanation.advice[-1] == snapshot


def test_a_faulty_line_is_named_before_the_exit():
    source = edited(A, '"yes" and answer', '"yes" or answer')
    [result] = grade_source("checkpoint-a", source, only=("9",)).results
    assert result.places[0].code == 'if answer != "yes" or answer != "no":'


def test_a_line_of_provided_code_follows_the_broken_function():
    source = edited(B, "return human_rack, computer_rack", "return computer_rack, human_rack")
    sheet = grade_source("checkpoint-b", source, only=("8", "computer's rack is dealt in order"))
    assert [cause.subject for cause in causes_of(sheet.results)] == ["deal_initial_hands"]
    assert "Wording differs" not in [result.mistake for result in sheet.results]


def test_other_wording_in_provided_code_is_called_a_change():
    sheet = grade_source("checkpoint-a", edited(A, '"-" * 50', '"=" * 30'), only=("sample",))
    assert [cause.mistake for cause in causes_of(sheet.results)] == ["Provided code changed"]


def test_a_printed_answer_is_not_also_called_debugging():
    source = edited(A, "return pile[-1]", "print(pile[-1])")
    sheet = grade_source("checkpoint-a", source, only=("1", "9"))
    [cause] = causes_of(sheet.results)
    assert (cause.subject, cause.slipped) == ("show_top_card", False)
    assert "debugging" not in cause.message


def test_a_long_function_that_calls_a_broken_helper_follows_from_it():
    source = edited(A, "return pile.pop()", "return pile.pop(0)")
    source += "\ndef show_top_card(pile):\n    for turn in range(30_000):\n        pass\n"
    source += "    return get_top_card(list(pile))\n"
    sheet = grade_source("checkpoint-a", source, only=("1", "2"))
    assert [cause.subject for cause in causes_of(sheet.results)] == ["get_top_card"]
