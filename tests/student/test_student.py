"""The `student` fixture: values that cross, keywords, processes and shared work."""

import datetime
import random
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import pytest
from helpers import student_of

from autograder.api import Ending, Failure, KitError
from autograder.student.compare_values import same
from autograder.student.session import Session
from autograder.student.student import Student
from autograder.submission.submission import submission_of

ECHO = "def echo(value, **more):\n    return more or value\n"


PROGRAM = "if __name__ == '__main__':\n    print(input('A: ') + input('B: '))\n"


VALUES = [
    list(range(25_000)),
    "x" * 300_000,
    -(7**20_000),
    [b"a\xff", bytearray(b"b"), 2 + 3j, range(1, 9, 2), frozenset({1}), deque([1], 5)],
    [datetime.date(2024, 2, 29), datetime.time(1, 2), datetime.timedelta(3, 4, 5)],
    datetime.datetime(2024, 1, 2, 3, 4, tzinfo=datetime.timezone.utc),
    {Decimal("1.10"): Fraction(10**30, 3), (1, 2): {3.5, None}},
]


@pytest.mark.usefixtures("either_way")
def test_values_of_a_first_course_cross_whole():
    with student_of(ECHO) as student:
        for value in VALUES:
            assert same(value, student.call("echo", value).returned)
        student.call("echo", Counter("aa")).expect_returned(Counter("aa"))
        call = student.call("echo", 1, key=[b"k"])
        assert (call.what, call.returned) == ("echo(1, key=[b'k'])", {"key": [b"k"]})
        with pytest.raises(Failure, match=r"returned \d+\.\.\., but it should return 1\."):
            student.call("echo", 7**20_000).expect_returned(1)


@pytest.mark.parametrize("value", [lambda: 1, [object()], [0] * 600_000], ids=type)
def test_a_value_that_cannot_cross_is_the_authors_error(value):
    with student_of(ECHO) as student:
        with pytest.raises(KitError, match="An argument of echo holds"):
            student.call("echo", value)
        with pytest.raises(KitError, match="The expected value holds"):
            student.call("echo", 1).expect_returned(value)


def test_nothing_watches_a_scored_call_and_a_rerun_finds_what_ran():
    source = "import sys\nseen = []\ndef note(): seen.append(1)\ndef later(): pass\n"
    source += "def f():\n    note() if not seen else later()\n    return sys.gettrace() is None\n"
    with student_of(source) as student:
        first, second = student.call("f"), student.call("f")
        assert (first.returned, second.returned) == (True, True)
        assert (list(first.used), list(second.used)) == (["f", "note"], ["f", "later"])
        assert [outcome.value for outcome in second.repeat()] == [True, True]


@pytest.mark.usefixtures("either_way")
def test_a_test_can_have_two_cases_and_call_during_a_conversation():
    source = "total = []\ndef count():\n    total.append(1)\n    return len(total)\n" + PROGRAM
    with student_of(source) as student:
        other = student.another()
        talk, second_talk = student.converse(), other.converse()
        talk.type("a"), second_talk.type("c")
        assert [each.call("count").returned for each in (student, other, student)] == [1, 1, 2]
        assert (talk.type("b"), second_talk.type("d")) == ("ab\n", "cd\n")
        assert student.run([], ["x", "y"]).ending is Ending.RETURNED
        assert student.call("count").returned == 3


def test_a_stub_method_is_not_taken_for_the_function(course):
    source = "def half(number):\n    return 9\nclass Pie:\n    def half(self):\n        pass\n"
    assert "half(4) returned 9" in course.grade(source)[1]["output"]


def test_a_missing_default_value_is_shown(course):
    course.put("template/halves/half.py", "def half(number: int, by: int = 2):\n    pass\n")
    output = course.grade("def half(number, by):\n    return number // by\n")[1]["output"]
    assert "yours | def half(number, by):\n  expected | def half(number, by=2):" in output


KEYWORDS = """\
def greet(name, self="", args=0, keywords=0):
    return [name, self, args, keywords]

def roll(seed, *, typed=0):
    return [seed, typed]

def draw(seed):
    import random
    return random.random()
"""


def test_a_keyword_goes_to_the_function_even_if_the_kit_uses_that_name(course):
    course.put("template/halves/half.py", KEYWORDS)
    with Session(course.assignment, submission_of(course.assignment, KEYWORDS)) as session:
        assert session.load()
        call = Student(session).call
        greeting = call("greet", name="Ada", self=1, args=2, keywords=3)
        assert greeting.returned == ["Ada", 1, 2, 3]
        greeting.expect_after(self=1)
        assert call("roll", seed=5, typed=6).returned == [5, 6]
        assert call("draw", 1, seed=5).returned == random.Random(5).random()


def test_shared_work_is_done_once_and_counts_as_each_tests_own(session):
    def work(student):
        return student.call("third", 3)

    first, second, third = Student(session), Student(session), Student(session)
    assert first.once(work) is second.once(work) is second.log.latest()
    assert (len(first.attempts), len(second.attempts)) == (1, 0)
    third.once(lambda student: student.source)
    assert third.log.latest() is None
    session.end_cases()
