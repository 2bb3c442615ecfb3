"""Causes are ranked, and a slide shows nothing private."""

import re
from dataclasses import replace

import pytest
from classroom.made_up import A, finals_of, student
from helpers import reference

from autograder.classroom.anonymous import MASK
from autograder.classroom.common_mistakes import common_mistakes
from autograder.results.sheet import Place


def slide_of(*grades):
    return common_mistakes(finals_of(grades), A)[0].slide


def text_of(slide):
    return "\n".join([slide.title, slide.explanation, *(text for _, text in slide.lines)])


@pytest.mark.parametrize("name", ["Zoë Quill", "quillzoe", "anon_aB3xZ"])
def test_a_slide_names_nobody(name):
    code = (
        '"""By Zoë Quill, with Bartholomew."""\n'
        "def top(pile):  # bartholomew helped\n"
        "    '''Quill wrote this'''\n"
        '    print("Zoë\'s top # card\\nQuill", max(pile), "z.q@example.edu 20301234")\n'
        "    return quill_tools.first(pile)\n"
    )
    message = 'quill_tools.py, line 2:\n    def top(pile):  # bartholomew helped\nIt printed "Zoë"'
    slide = slide_of(student(1, name, code, message, mistake="Crash with QuillError"))
    assert not re.search("zo|quill|barth|z\\.q|2030", text_of(slide), re.I)
    assert [number for number, _ in slide.lines] == [2, 4, 5]
    assert "top # card" in text_of(slide)
    assert "max(pile)" in text_of(slide)


@pytest.mark.parametrize("name", ["Ada", "Loop", "Max", "Will", "Rack", "Line"])
@pytest.mark.parametrize("whose", ["the author's", "a classmate's"])
def test_a_name_is_masked_though_the_kit_uses_the_word(name, whose):
    code = f'def top(rack):\n    print("Hello from {name}", max(rack))\n'
    message = f"This loop will never end, on line 2. It printed:\n    Hello from {name}"
    names = [f"{name} Example", "Bo Sample"]
    author, other = names if whose == "the author's" else reversed(names)
    shown = text_of(slide_of(student(1, author, code, message), student(0, other)))
    assert name not in shown
    assert "This loop will never end, on line 2." in shown
    assert "max(rack)" in shown


def test_a_name_in_lower_case_is_masked_in_code():
    slide = slide_of(student(1, "Ada Loop", "def top(pile):\n    return ada_loop(pile)\n"))
    assert slide.lines[1] == (2, f"    return {MASK}_{MASK}(pile)")


def test_the_name_of_the_file_to_hand_in_stays():
    lab = replace(A, settings=replace(A.settings, file="snowman.py"))
    finals = finals_of([student(1, "Ann", message="python snowman.py draws nothing.")])
    finals[0].entry.submission.files["snowman.py"] = b""
    assert "snowman.py" in common_mistakes(finals, lab)[0].slide.explanation


def test_a_word_that_starts_a_comment_stays_in_the_kits_sentences():
    code = "def top(pile):  # The top. Your turn\n    return pile[0]\n"
    assert slide_of(student(1, "Ann", code, "The pile. Your code")).explanation == (
        "The pile. Your code"
    )


@pytest.mark.parametrize("visibility", ["hidden", "after_published", "after_due_date"])
def test_only_a_visible_test_gives_a_slide(visibility):
    hidden = student(1, "Ann", message="Secret", visibility=visibility)
    [mistake] = common_mistakes(finals_of([hidden]), A)
    assert (mistake.points, mistake.slide) == (10, None)
    assert slide_of(hidden, student(2, "Bo", message="A longer message")).explanation == (
        "A longer message"
    )


def test_the_solution_with_one_slip_is_not_projected():
    code = reference("checkpoint-a")
    start = code.index("def find_and_replace")
    solution = code[start:].split("# BEGIN")[1].split("# END")[0].split("\n")[1:-1]
    slip = solution[-1] + " + 1"
    code = code[:start] + code[start:].replace(solution[-1], slip, 1)
    line = code.split("\n").index(slip) + 1
    slide = slide_of(student(1, "Ann", code, places=[Place("racko.py", line, proven=True)]))
    shown = [text for _, text in slide.lines]
    assert len(solution) > 1
    assert slip in shown
    assert not set(solution) & set(shown)


def test_a_shared_mistake_ranks_above_a_costlier_one_of_one_student():
    grades = [student(1, "Ann"), student(2, "Bo"), student(9, "Cy", mistake="Syntax error")]
    mistakes = common_mistakes(finals_of(grades), A)
    assert [(each.students, each.points) for each in mistakes] == [(2, 30), (1, 90)]
