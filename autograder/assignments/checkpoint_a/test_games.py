"""The visible transcripts in sample_io/checkpoint-a. They share the points."""

from gradescope_utils.autograder_utils.decorators import weight

from .turns import replay


@weight(16)
def test_game(student, transcript):
    """Whole game"""
    replay(student, transcript)
