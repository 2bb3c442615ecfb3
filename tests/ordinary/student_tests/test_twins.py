"""A mutant and its twin behave as the bug and the reference do, and look alike."""

import random

from autograder.course.mutants import plant_bugs
from autograder.ordinary.student_tests.twins import bare, pair_of

SOURCE = '''\
calls = 0


def score(word, bonus):
    """Return a word's score.

    >>> score("ab", 1)
    3
    """
    global calls
    calls += 1  # a comment
    total = 0
    for letter in word:
        if letter == "q":
            total += 10
        elif letter in "ab":
            total += 1
    try:
        return f"{total + bonus} of {word}"
    except TypeError:
        return total - 1
'''


def behaviour(source):
    names = {}
    exec(source, names)
    results = []
    for args in [("abq", 2), ("", 0), ("xa", None)]:
        try:
            results.append(names["score"](*args))
        except TypeError:
            results.append(TypeError)
    return results, names["calls"]


def test_each_pair_differs_in_one_character_and_behaves_as_it_should():
    bugs = list(plant_bugs(SOURCE))
    assert len(bugs) > 20
    right_comes_first = set()
    for seed, bug in enumerate(bugs):
        mutant, twin = pair_of(SOURCE, bug.source, random.Random(seed))
        assert behaviour(twin) == behaviour(SOURCE)
        assert behaviour(mutant) == behaviour(bug.source)
        assert sum(one != other for one, other in zip(mutant, twin, strict=True)) == 1
        right_comes_first.add(mutant < twin)
    assert right_comes_first == {True, False}


def test_comments_and_examples_are_taken_out():
    assert "Return a word's score." in bare(SOURCE)
    assert ">>>" not in bare(SOURCE)
    assert "a comment" not in bare(SOURCE)
