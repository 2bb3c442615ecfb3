"""Makes the provided engine importable as `gin`, as it is beside a student's file."""

import importlib.util
import random
import sys
from pathlib import Path

import pytest
from helpers import assignment, student_of

from autograder.api import Failure

ENGINE = Path(__file__).resolve().parents[3] / "template" / "gin" / "gin.py"

# By path, since this folder is called gin too, and the template's other files must stay out.
spec = importlib.util.spec_from_file_location("gin", ENGINE)
gin = sys.modules["gin"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(gin)


@pytest.fixture
def new_game():
    """Builds a seeded game. A strategy that is left out is the default."""

    def build(first=None, second=None, seed=0, deck=gin.Deck, names=("One", "Two")):
        one = gin.Player(names[0], first or gin.Strategy())
        two = gin.Player(names[1], second or gin.Strategy())
        rng = random.Random(seed)
        return gin.Game(gin.Scorecard(one, two), deck(rng), gin.Ruleset(rng), one, two)

    return build


@pytest.fixture
def failure_of():
    """Runs one graded test that takes `student`, without starting pytest for it."""

    def run(source, module, number):
        tests = vars(assignment("gin").module(module)).values()
        [test] = [test for test in tests if getattr(test, "__number__", None) == number]
        with student_of(source, "gin") as student, pytest.raises(Failure) as caught:
            test(student)
        return caught.value

    return run


@pytest.fixture
def double_deck():
    class DoubleDeck(gin.Deck):
        def all_cards(self):
            return super().all_cards() * 2

    return DoubleDeck
