"""Makes the provided engine importable as `gin`, as it is beside a student's file."""

import importlib.util
import random
import sys
from pathlib import Path

import pytest

ENGINE = Path(__file__).resolve().parents[2] / "template" / "gin" / "gin.py"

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
def double_deck():
    class DoubleDeck(gin.Deck):
        def all_cards(self):
            return super().all_cards() * 2

    return DoubleDeck
