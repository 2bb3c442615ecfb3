"""What would give an answer away, or could be fitted to, if students saw it before the deadline."""

import random
from typing import get_args, get_type_hints

from gradescope_utils.autograder_utils.decorators import number, partial_credit, weight

from autograder.api import Failure, shown

from .answers import CLASSES, choice_of, class_named, pairs_of
from .scripts import Match, Script


def classes_in(annotation):
    yield annotation
    for inner in get_args(annotation):
        yield from classes_in(inner)


# Read from the attributes that gin.py declares, so it follows any change to the engine.
HAS_A = {
    (owner, part)
    for owner, kind in CLASSES.items()
    for annotation in get_type_hints(kind).values()
    for part in CLASSES
    if CLASSES[part] in classes_in(annotation)
}


@number("1.2")
@weight(6)
def test_choice(student):
    """Question 1: the choice is right"""
    if choice_of(student) != "composition":
        why = "It has no parent class, and it holds a Strategy and Cards in its attributes."
        raise Failure(f"Player uses composition. {why}", "Question 1 wrong")


@number("2.2")
@partial_credit(9)
def test_pairs(student, set_score=None):
    """Question 2: in each pair, the first class has the second"""
    right, faults = set(), []
    for pair in pairs_of(student):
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


def random_script(chance):
    set_points, sets, won = chance.randint(1, 4), [], {"A": 0, "B": 0}
    while max(won.values()) < set_points:
        hands, points = [], {"A": 0, "B": 0}
        while max(points.values()) < 100:
            winner, gain = chance.choice("AB"), chance.randint(5, 70)
            # Exactly 100 has a test of its own, and one slip shouldn't cost points twice.
            gain += points[winner] + gain == 100
            points[winner] += gain
            hands.append(f"{winner}{gain}")
        won[winner] += 1
        sets.append(" ".join(hands))
    return Script(" | ".join(sets), set_points, tuple(chance.sample(["Red", "Blue", "Gold"], 2)))


def other_matches(student):
    chance = random.Random(student.assignment.secret)
    return [Match(student, random_script(chance)) for _ in range(6)]


@number("4.9")
@weight(2)
def test_other_matches(student):
    """Question 4: matches with other hands"""
    for match in student.once(other_matches):
        match.expect_right_hands()
        match.expect_result()
