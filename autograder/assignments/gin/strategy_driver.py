"""Runs beside the student's code: turn plain data into a View, and a choice into plain data.

The referee can't be an ordinary test: tournaments and replays use it too, where no test runs, and
one grading asks for some 15,000 choices, so each must be a single message.
"""

import inspect
import random
import sys
from functools import partial
from types import ModuleType
from typing import Any

import gin

CARDS = {card.code: card for card in gin.ALL_CARDS}
METHODS = ("draw", "discard", "should_end_game")
playing: list[gin.Strategy] = []  # holds the strategy of the current hand


def new_strategy(student: ModuleType) -> str:
    """Make the MyStrategy for one hand. Returns what prevents that, or ""."""
    kind = getattr(student, "MyStrategy", None)
    if not isinstance(kind, type):
        return "Your file has no class called MyStrategy. Start one: class MyStrategy(Strategy):"
    if not issubclass(kind, gin.Strategy):
        return "MyStrategy must inherit from gin.py's Strategy: class MyStrategy(Strategy):"
    if not accepts(kind):
        return "The grader calls MyStrategy(), so __init__ can't require more than self."
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(random.getrandbits(32))
    playing[:] = [kind()]
    for name in METHODS:
        if not accepts(getattr(playing[0], name), "view"):
            return f"MyStrategy's {name} must be a method that starts: def {name}(self, view):"
    return ""


def accepts(function: Any, *args: Any) -> bool:
    """Return whether the function could be called with these arguments."""
    try:
        inspect.signature(function).bind(*args)
    except TypeError:
        return False
    return True


def own_methods(student: ModuleType) -> list[str]:
    """Return the names of the choices that MyStrategy doesn't just inherit."""
    own = []
    for name in METHODS:
        function = getattr(getattr(playing[0], name), "__func__", None)
        if function is not getattr(gin.Strategy, name):
            own.append(name)
    return own


def reseed(student: ModuleType, seed: int) -> None:
    """Seed `random` for a new hand."""
    random.seed(seed)


def choose(method: str, student: ModuleType, *fields: Any) -> list[Any]:
    """Ask the strategy one question, given the fields of a View. Return its choice, tagged."""
    hand, pile, cards_in_deck, turn, just_taken, took_discard, opponent_took = fields
    view = gin.View(
        hand=tuple(CARDS[code] for code in hand),
        discard_pile=tuple(CARDS[code] for code in pile),
        cards_in_deck=cards_in_deck,
        turn=turn,
        just_taken=CARDS.get(just_taken),
        took_discard=took_discard,
        opponent_took=tuple(CARDS[code] for code in opponent_took),
    )
    choice = getattr(playing[0], method)(view)
    if isinstance(choice, gin.Card):
        return ["card", choice.code]
    from_numpy = getattr(choice, "shape", None) == ()
    return ["other", choice.item() if from_numpy else choice]


draw = partial(choose, "draw")
discard = partial(choose, "discard")
should_end_game = partial(choose, "should_end_game")
