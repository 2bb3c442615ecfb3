"""What would give an answer away if students saw it before the deadline."""

import my_gin
from gradescope_utils.autograder_utils.decorators import number, partial_credit, weight

from autograder.api import Failure, shown

from .answers import choice_of, class_named, pairs_of
from .hidden_pairs import HAS_A


@number("1.2")
@weight(6)
def test_choice():
    """Question 1: the choice is right"""
    if choice_of(my_gin) != "composition":
        why = "It has no parent class, and it holds a Strategy and Cards in its attributes."
        raise Failure(f"Player uses composition. {why}", "Question 1 wrong")


@number("2.2")
@partial_credit(9)
def test_pairs(set_score=None):
    """Question 2: in each pair, the first class has the second"""
    right = set()
    faults = []
    for pair in pairs_of(my_gin)[:3]:
        names = tuple(map(class_named, pair[:2])) if isinstance(pair, list) else ()
        if names in HAS_A - {("Game", "Deck")} - right:
            right.add(names)
        elif len(names) != 2 or None in names or names in HAS_A:
            faults.append(f"{shown(pair)} is not a new pair of gin.py's classes.")
        elif names[::-1] in HAS_A:
            faults.append(f"It is the {names[1]} that has the {names[0]}, not the other way round.")
        else:
            faults.append(f"No attribute of {names[0]} holds a {names[1]}.")
    set_score(3 * len(right))
    if len(right) < 3:
        message = "\n".join([f"{len(right)} of three pairs are right.", *faults])
        raise Failure(message, "Question 2 wrong")
