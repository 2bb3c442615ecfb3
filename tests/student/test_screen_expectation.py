"""A whole screen against a transcript, and how the program then ends."""

from dataclasses import replace

import pytest
from helpers import (
    HALVES,
    failure_of,
)

from autograder.course.transcripts import Dialogue


@pytest.mark.parametrize(
    ("asking", "passes"),
    [
        ("print('Hi'); input('Your word, please? ')", True),
        ("print('Hi'); input()", True),
        ("print('Hi'); print('Type a word'); input('> ')", True),
        ("print('Hi'); input('Type a word\\n')", True),
        ("input('Word: ')", False),
        ("print('Ho'); input()", False),
        ("print('Hi'); print('debug'); input('Word: ')", False),
        ("print('Hi'); print('Word:')", False),
    ],
)
def test_prompts_may_be_in_any_words_but_nothing_else_may(student, asking, passes):
    run, wanted = student.run([f"{asking}; print(3)"], ["cat"]), "Hi\nWord: <cat>\n3\n"
    assert failure_of(run.expect_dialogue, Dialogue.parse(wanted))
    if passes:
        run.expect_dialogue(Dialogue.parse(wanted), any_prompts=True)
        assert not student.log.notes
    else:
        assert failure_of(run.expect_dialogue, Dialogue.parse(wanted), any_prompts=True)


@pytest.mark.parametrize(
    ("setting", "old", "new"),
    [
        ('match = "exact"', '"Half is"', '"Half  is"'),
        ("traceback_is_error_exit = false", "raise SystemExit", "raise ValueError"),
    ],
)
def test_stricter_settings_cost_what_the_default_only_notes(course, setting, old, new):
    course.put("sample_io/halves/cases.toml", '[good]\ntitle = "g"\n[bad]\ntitle = "b"\n')
    course.put("sample_io/halves/good.in", "8\n")
    course.put("sample_io/halves/bad.in", "x\n8\n")
    course.write(
        "test_half.py", "def test_it(student, transcript):\n    student.replay(transcript)"
    )
    assert course.kit("record", "halves").returncode == 0
    source = (course.root / "reference/halves/half.py").read_text().replace(old, new)
    _, results = course.grade(source)
    assert (results["score"], results["output"].count("Note: ")) == (1, 1)
    course.configure(f"[output]\n{setting}")
    assert course.grade(source)[1]["score"] == 0.5


def test_an_error_status_is_a_refusal_only_if_the_settings_say_so(course):
    course.configure("version = 2")
    course.write(
        "test_half.py", "def test_it(student, transcript):\n    student.replay(transcript)"
    )
    assert course.kit("record", "halves", "--add", "word", typed="x\n").returncode == 0
    other_status = HALVES.replace('"Not a number"', "3")
    assert course.grade(other_status)[1]["score"] == 0
    assert course.grade()[1]["score"] == 1
    course.configure("version = 2\n[output]\nerror_exit_is_refusal = true")
    assert course.grade(other_status)[1]["score"] == 1
    course.configure("version = 3")
    assert "no version 3" in course.kit("list").stderr


REFUSAL = replace(Dialogue.parse("Card: <x>\n"), refused=True)


@pytest.mark.parametrize(
    ("code", "expected", "mistake"),
    [
        ("input('Card: '); input('Again: ')", REFUSAL, "Bad input accepted"),
        ("input('Card: ')", REFUSAL, "Bad input accepted"),
        ("input('Card: '); sys.exit()", REFUSAL, "Exit status 0 on bad input"),
        ("sys.exit(3)", replace(Dialogue.parse(""), status=1), "Wrong exit status"),
        ("input('Card: '); input()", Dialogue.parse("Card: <x>\nBye\n"), "Asks for too much input"),
    ],
    ids=["asks again", "ends", "status 0", "other status", "asks more"],
)
def test_a_wrong_ending(student, code, expected, mistake, snapshot):
    run = student.run([code], ["x", "y"])
    failure = failure_of(run.expect_dialogue, expected)
    assert failure.mistake == mistake
    assert run.mismatches(run.outcome) == [failure.mismatch]
    assert failure.message == snapshot


def test_a_mismatch_says_how_far_the_screen_was_right(student):
    expected = Dialogue.parse("1\n2\n3\n")
    early, late = (student.run([f"print(*{lines}, sep=chr(10))"]) for lines in ([9], [1, 2, 9]))
    first, second = (failure_of(run.expect_dialogue, expected).mismatch for run in (early, late))
    assert (second.expected, second.actual) == ("3", "9")
    assert 0 < first.progress < second.progress < 1
