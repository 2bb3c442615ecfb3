"""Matches that a program can't be fitted to."""

import random

from gradescope_utils.autograder_utils.decorators import number, weight

from .scripts import Match, Script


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
