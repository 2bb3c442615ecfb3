"""Find in a student's notebook the answers that a person marks."""

import difflib
import re

from autograder.submission.notebooks import Cell

COMMENT = re.compile(r"<!--.{0,300}?-->", re.DOTALL)
ALIKE = 0.8  # a question whose wording was mended after release is still found
COMPARED = 300  # characters
UNANSWERED = "(No answer.)"
NOT_FOUND = "(This question's cells are not in the notebook. Open it to look for the answer.)"


def written_answers(cells: list[Cell], handed_out: list[Cell]) -> dict[str, str]:
    """Return each answer's text by its question's id, with any cells that were added below it."""
    answers = {}
    for place, question in enumerate(handed_out):
        if not question.is_marked_by_hand:
            continue
        start = _start_of_answer(cells, handed_out, place)
        if start is None:
            answers[question.grade_id] = NOT_FOUND
            continue
        texts = []
        for cell in cells[start:]:
            if _ends_answer(cell, question, handed_out[place + 1 :]):
                break
            if _written(cell) not in ("", _written(question)):
                texts.append(cell.text.strip())
        answers[question.grade_id] = "\n\n".join(texts) or UNANSWERED
    return answers


def _start_of_answer(cells: list[Cell], handed_out: list[Cell], place: int) -> int | None:
    """Return the index of the cell with the question's id, or else of the one below its text."""
    for index, cell in enumerate(cells):
        if cell.grade_id == handed_out[place].grade_id:
            return index
    is_task = handed_out[place].nbgrader.get("task")
    prompt = handed_out[place if is_task else max(place - 1, 0)]
    texts = [_opening(cell) for cell in cells]
    closest = difflib.get_close_matches(_opening(prompt), texts, n=1, cutoff=ALIKE)
    return texts.index(closest[0]) + 1 if closest else None


def _ends_answer(cell: Cell, question: Cell, later: list[Cell]) -> bool:
    """Return whether a cell belongs to what comes after a question."""
    if cell.grade_id:
        return cell.grade_id != question.grade_id
    if "<!-- END QUESTION -->" in cell.text:  # otter's
        return True
    prompts = [_opening(each) for each in later if each.kind == "markdown" and not each.grade_id]
    return bool(difflib.get_close_matches(_opening(cell), filter(None, prompts), cutoff=ALIKE))


def _written(cell: Cell) -> str:
    return COMMENT.sub("", cell.text).strip()


def _opening(cell: Cell) -> str:
    return _written(cell)[:COMPARED]
