"""The line that a failure names when no fix is known."""

import random
import re

import pytest
from examples import example
from helpers import grade_source, student_of

from autograder.api import Dialogue, Failure
from autograder.grading.investigation import Investigation
from autograder.sandbox.interpreters import shared_starter
from autograder.student.session import Session
from autograder.tracing import evidence
from autograder.tracing.annotate import FROM_PROVIDED_CODE


@pytest.fixture(scope="module", autouse=True)
def one_python_for_all():
    with shared_starter():
        yield


def told(source, check, name="checkpoint-a"):
    """The failure that `check(student)` raises, and the lines of `source` that it names."""
    with student_of(source, name) as student:
        with pytest.raises(Failure) as raised:
            check(student)
        Investigation(student.session, []).look_into(raised.value)
    lines = source.split("\n")
    return raised.value, [lines[place.line - 1].strip() for place in raised.value.places]


def variables_in(failure):
    return re.findall(r"`([\w.]+)", failure.variables)


def is_racko(student):
    student.call("check_racko", [1, 2, 3]).expect_returned(True)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("if rack[0] < rack[1]:\n        return False\n    return True", "return False"),
        ("try:\n        return 0\n    finally:\n        rack = []", "return 0"),
        ("return (\n        rack[0] >\n        rack[1]\n    )", "return ("),
        (
            "if len(rack) > 1:\n        return check_racko(rack[1:])\n    return 5",
            "return check_racko(rack[1:])",
        ),
        ("for i in range(300_000):\n        pass\n    return i", "return i"),
        ("try:\n        rack[9]\n    except IndexError:\n        return -1", "return -1"),
    ],
)
def test_a_wrong_value_names_its_return(body, line):
    assert told(f"def check_racko(rack):\n    {body}\n", is_racko)[1][0] == line


def test_a_crash_shows_the_variables_on_its_line_alone(either_way):
    source = (
        "LAST = 1\ndef check_racko(rack):\n    slot, other = 5, 7\n    return rack[slot - LAST]\n"
    )
    failure, lines = told(source, is_racko)
    assert lines == ["return rack[slot - LAST]"]
    assert variables_in(failure) == ["rack", "slot", "LAST"]


@pytest.mark.parametrize(
    "body",
    ["try:\n        return rack[9]\n    except IndexError:\n        pass", "if not rack: return 1"],
    ids=["it raised", "one line"],
)
def test_a_return_that_gave_nothing_is_not_said_to_have(body, snapshot):
    failure, _ = told(f"def check_racko(rack):\n    {body}\n", is_racko)
    assert failure.places[-1].says == snapshot


def test_a_crash_after_the_last_watched_step_still_shows_its_variables():
    source = (
        "def check_racko(rack):\n    for slot in range(30_000):\n        pass\n    rack[slot]\n"
    )
    assert "`slot = 29999`" in told(source, is_racko)[0].variables


def test_describing_a_variable_runs_no_code_of_the_students(snapshot):
    source = """
class Pile:
    def __init__(self):
        self.cards = [4]
    def __repr__(self):
        while True: pass
    def top(self, spare):
        return [self.cards[i] for i in range(2)], spare
def check_racko(rack):
    return Pile().top(Pile())
"""
    failure, _ = told(source, is_racko)
    assert variables_in(failure) == ["self.cards", "spare"]  # only some Pythons still have `i`
    assert failure.variables == snapshot


@pytest.mark.parametrize("seed", range(5))
def test_a_changed_argument_names_the_last_line_to_change_it(seed):
    chance = random.Random(seed)
    changes = ["cards.append(9)", "alias[0] += 10", "cards[1].append(3)", "cards += [7]"]
    others = ["copy = cards[:]", "copy.append(1)", "cards[0] = cards[0]", "size = len(alias)"]
    body = chance.sample(changes + others, 6)
    statements = "\n    ".join(["alias, copy = cards, []", *body])

    def check(student):
        student.call("check_racko", [1, [2]]).expect_unchanged("rack")

    _, lines = told(f"def check_racko(cards):\n    {statements}\n", check)
    assert lines[-1] == [line for line in body if line in changes][-1]


SCREEN = """
def ask(prompt):
    return input(prompt)
name = ask("Name: ")
print("Hello", end=" ")
print(name, 1)
scores = [1]
print(scores)
scores.append(3)
print("Scores:", scores)
"""


@pytest.mark.parametrize(
    ("screen", "lines"),
    [
        ("Name 1: <Al>\n", ['name = ask("Name: ")']),
        ("Name: <Al>\nHello Al 2\n[1]\nScores: [1, 3]\n", ["print(name, 1)"]),
        (
            "Name: <Al>\nHello Al 1\n[1]\nScores: [1, 2]\n",
            ['print("Scores:", scores)', "scores.append(3)"],
        ),
    ],
)
def test_wrong_output_names_the_statement_that_printed_it(screen, lines):
    def check(student):
        student.run(typed=["Al"]).expect_dialogue(Dialogue.parse(screen))

    assert told(SCREEN, check, "solitaire")[1] == lines


COUNTING = """
seen = []
while True:
    print("Seen:", seen)
    print("-")
    seen.append(input("? "))
"""


@pytest.mark.parametrize(
    ("printed", "lines"),
    [
        ("SEEN:", ['seen.append(input("? "))', 'print("Seen:", seen)']),
        (92, ['print("-")']),
        (0, ['seen.append(input("? "))']),
    ],
)
def test_an_assignment_can_blame_a_conversation_that_then_goes_on(printed, lines):
    def check(student):
        talk = student.converse()
        for number in range(30):
            talk.type(str(number))
        failure = talk.blame(Failure("Wrong."), printed)
        talk.type("later")
        assert failure.attempt.typed[-1] == "29"
        raise failure

    assert told(COUNTING, check, "solitaire")[1] == lines


def test_a_forfeit_names_the_return_of_the_illegal_move():
    source = (
        "def take_discard(card, rack, discard):\n    return False\n"
        "def choose_card_to_replace(card, rack, discard):\n"
        "    if card == 47:\n        return 0\n    return None\n"
    )
    [result] = grade_source("checkpoint-c", source, only=("2",)).results
    assert [place.code for place in result.places] == ["return 0"]
    assert "`card = 47`" in result.message


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("one_capital_letter", 'print("Your new Rack is:", rack)'),
        ("print_in_get_top_card", 'print("taking", pile[-1])'),
    ],
)
def test_a_slip_names_its_print(name, code):
    _, assignment, source = example(name)
    sheet = grade_source(assignment, source, only=("2", "9"))
    result = next(result for result in sheet.results if result.slipped)
    assert result.places[0].code == code
    assert f"line {result.places[0].line}" in result.message


def test_a_line_of_provided_code_is_not_named():
    _, assignment, source = example("drawn_card_lost")
    [result] = grade_source(assignment, source, only=("then taken back",)).results
    assert FROM_PROVIDED_CODE in result.message
    assert not [place for place in result.places if "print" in place.code]


def test_a_failure_costs_one_rerun(monkeypatch):
    reruns, repeat = [], Session.repeat
    monkeypatch.setattr(Session, "repeat", lambda *args: reruns.append(args) or repeat(*args))
    failure, _ = told("def check_racko(rack):\n    return False\n", is_racko)
    assert (len(reruns), failure.used) == (1, ["check_racko"])


def test_nothing_is_claimed_of_a_change_that_came_after_the_last_watched_step(monkeypatch):
    monkeypatch.setattr(evidence, "MOST_STEPS", 50)
    source = (
        "def check_racko(rack):\n    rack.pop()\n    for i in range(99): pass\n    rack += [8]\n"
    )
    _, lines = told(source, lambda s: s.call("check_racko", [1]).expect_unchanged("rack"))
    assert not {"rack.pop()", "def check_racko(rack):"} & set(lines)


@pytest.mark.once
def test_an_ordinary_tests_wrong_attribute_names_the_line_that_set_it(course):
    source = """
class Till:
    def add(self, amount):
        self.sum = amount
    def total(self):
        return self.sum
"""
    test = "def test_it():\n    it = Till(); it.add(1); it.add(2)\n    assert it.total() == 3\n"
    course.write("test_half.py", "from half import Till\n" + test)
    course.configure("find_faulty_line = false\n")
    right = source.replace("self.sum = amount", "self.sum = 3")
    course.put("reference/halves/half.py", right)
    _, results = course.grade(source)
    assert re.findall(r"half.py, line (\d)", results["tests"][0]["output"]) == ["6", "4"]
