"""Values and screens in messages."""

from autograder.feedback.formatting import shown_apart


def test_long_values_are_never_cut_to_look_alike():
    first, second = shown_apart([*range(500), 1], [*range(500), 2])
    assert (first[-4:], second[-4:]) == (", 1]", ", 2]")
    assert len(first) < 100
