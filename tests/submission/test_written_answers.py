from autograder.submission.notebooks import Cell
from autograder.submission.written_answers import NOT_FOUND, written_answers

WHY = Cell("markdown", "**Question 4:** Why does the loop end?")
BLANK = Cell("markdown", "YOUR ANSWER HERE", {"grade_id": "q4", "grade": True, "solution": True})
NEXT = Cell("markdown", "Now sort the list.")
HANDED_OUT = [WHY, BLANK, NEXT]


def test_an_answer_takes_in_the_cells_that_were_added_below_it():
    cells = [WHY, Cell("markdown", "n falls.", BLANK.nbgrader), Cell("code", "f(3)"), NEXT]
    assert written_answers([*cells, Cell("code", "x")], HANDED_OUT) == {"q4": "n falls.\n\nf(3)"}


def test_without_its_id_an_answer_is_found_below_its_question():
    reworded = Cell("markdown", "<!-- BEGIN QUESTION -->\n**Question 1.4:** Why does the loop end?")
    cells = [reworded, Cell("markdown", "n falls."), NEXT]
    assert written_answers(cells, HANDED_OUT) == {"q4": "n falls."}


def test_an_answer_at_the_end_of_a_long_cell_is_found():
    blank = Cell("markdown", "Fill this in. " * 50, BLANK.nbgrader)
    answered = Cell("markdown", blank.text + "n falls.", BLANK.nbgrader)
    assert written_answers([WHY, answered], [WHY, blank])["q4"].endswith("n falls.")


def test_the_marker_is_told_when_the_question_is_gone():
    assert written_answers([NEXT], HANDED_OUT) == {"q4": NOT_FOUND}
