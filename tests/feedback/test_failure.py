"""A failure is data until it is shown."""

from autograder.api import Failure
from autograder.results.explanation import SCREEN_HEADING
from autograder.results.sheet import Place


def test_the_order_of_the_words_does_not_depend_on_the_order_of_the_stages():
    failure = Failure("Headline")
    failure.advise("Advice")
    failure.screen = "Screen"
    failure.variables = "Variables"
    failure.quote(Failure("Crash"))
    failure.leads.append("Lead")
    lines = ["Lead", "Headline", "Crash", "Variables", SCREEN_HEADING, "Screen", "Advice"]
    assert str(failure).split("\n") == lines
    assert failure.parts().message == failure.message


def test_advice_is_given_once_with_its_place():
    failure = Failure("Wrong")
    for _ in range(2):
        failure.advise("Look here", Place("a.py", 3))
    assert (failure.advice, failure.places) == (["Look here"], [Place("a.py", 3)])


def test_a_copy_is_added_to_alone():
    shared = Failure(message="Wrong", mistake="Mistake", case="game")
    twin = shared.copy()
    twin.advise("More", Place("a.py", 3))
    assert (twin.symptom, twin.case, twin.message) == ("Mistake", "game", "Wrong\nMore")
    assert (shared.message, shared.places) == ("Wrong", [])


def test_a_course_may_set_the_whole_message():
    failure = Failure("Wrong", "Mistake")
    failure.advise("Advice")
    failure.message += "\nMore"
    assert (failure.message, failure.mistake) == ("Wrong\nAdvice\nMore", "Mistake")
