"""A grading that is asked to observe knows which of the student's functions ran."""

from helpers import grade_source, reference


def test_the_sheet_names_the_functions_that_ran():
    sheet = grade_source("checkpoint-a", reference("checkpoint-a"), only=("7",), observe=True)
    assert sheet.used == {"find_and_replace", "add_card_to_discard"}
