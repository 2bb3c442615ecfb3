"""Matches that a program can't be fitted to."""

import random

from gradescope_utils.autograder_utils.decorators import number, weight

from .scripts import Match, Script


def random_script(chance):
    """Return a whole match with random winners and points."""
    set_points = chance.randint(1, 4)
    sets = []
    won = {"A": 0, "B": 0}
    while max(won.values()) < set_points:
        hands = []
        points = {"A": 0, "B": 0}
        while max(points.values()) < 100:
            winner = chance.choice("AB")
            gain = chance.randint(5, 70)
            # Exactly 100 has a test of its own, and one mistake shouldn't cost points twice.
            if points[winner] + gain == 100:
                gain += 1
            points[winner] += gain
            hands.append(f"{winner}{gain}")
        won[winner] += 1
        sets.append(" ".join(hands))
    return Script(" | ".join(sets), set_points, tuple(chance.sample(["Red", "Blue", "Gold"], 2)))


def other_matches(student):
    """Play six matches that depend on the course's secret."""
    chance = random.Random(student.assignment.secret)
    return [Match(student, random_script(chance)) for _ in range(6)]


@number("4.9")
@weight(2)
def test_other_matches(student):
    """Question 4: matches with other hands"""
    for match in student.once(other_matches):
        match.expect_right_hands()
        match.expect_result()
